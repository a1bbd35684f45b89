//! Tells the data below the header from what people put around it. Nothing with content is dropped without a note.

use std::collections::HashSet;

use super::name::{is_unit, normalise};
use crate::read::grid::Line;
use crate::text::{fold, trim};
use crate::{Cell, ReadError};

const TOTALS: [&str; 10] =
    ["合计", "总计", "小计", "共计", "汇总", "总合计", "本页合计", "total", "subtotal", "grandtotal"];
/// What a closing remark or a signature says before its colon.
const SIGN_OFFS: [&str; 25] = [
    "注",
    "备注",
    "说明",
    "注意",
    "注意事项",
    "填表说明",
    "填写说明",
    "制表",
    "制表人",
    "制表日期",
    "填表人",
    "填表日期",
    "审核",
    "审核人",
    "审批人",
    "经办人",
    "负责人",
    "签字",
    "导出人",
    "导出时间",
    "打印时间",
    "数据来源",
    "note",
    "notes",
    "source",
];

/// The data among `lines`. `top` is the header and what stands above it. A row of units is added to the `titles`.
pub(super) fn data_lines(
    mut lines: Vec<Line>,
    top: &[Line],
    titles: &mut [String],
    notes: &mut Vec<String>,
) -> Result<Vec<Line>, ReadError> {
    lines.retain(|line| !is_rule(line));
    if lines.first().is_some_and(|line| is_units(line, titles.len())) {
        let units = lines.remove(0);
        for (title, unit) in titles.iter_mut().zip(&units.cells).filter(|(_, unit)| **unit != Cell::Empty) {
            *title = format!("{title}({})", fold(&unit.shown()).trim_matches(['(', ')', '[', ']']));
        }
        notes.push(format!("第 {} 行是单位，已并入表头", units.number));
    }
    let footer: Vec<u32> = lines.drain(footer_start(&lines)..).map(|line| line.number).collect();

    let header_texts: HashSet<&str> = top.last().into_iter().flat_map(Line::filled).filter_map(text).collect();
    let (mut repeats, mut totals, mut data) = (Vec::new(), Vec::new(), Vec::with_capacity(lines.len()));
    for line in lines {
        let is_header_text = |cell| text(cell).is_some_and(|text| header_texts.contains(text));
        if top.iter().any(|above| same_texts(above, &line)) {
            repeats.push(line.number);
        } else if line.filled().all(is_header_text) && line.filled().count() >= header_texts.len().max(2) {
            return Err(ReadError::HeadersReordered(line.number));
        } else if is_total(&line) {
            totals.push(line.number);
        } else {
            data.push(line);
        }
    }
    for (numbers, what) in [(repeats, "重复的标题或表头"), (totals, "合计行"), (footer, "表尾说明")] {
        if !numbers.is_empty() {
            notes.push(format!("{}是{what}，已跳过", row_list(&numbers)));
        }
    }
    Ok(data)
}

fn text(cell: &Cell) -> Option<&str> {
    match cell {
        Cell::Text(text) => Some(trim(text)),
        _ => None,
    }
}

fn same_texts(one: &Line, other: &Line) -> bool {
    let same = |(a, b)| a == b || (text(a).is_some() && text(a) == text(b));
    one.cells.len() == other.cells.len() && one.cells.iter().zip(&other.cells).all(same)
}

/// A line drawn with dashes.
fn is_rule(line: &Line) -> bool {
    let is_stroke = |text: &str| text.len() >= 3 && text.chars().all(|c| "-=_+:─—".contains(c));
    line.filled().all(|cell| text(cell).is_some_and(is_stroke))
}

/// A one-column list may well start with 台 or 箱, so it never has a row of units.
fn is_units(line: &Line, width: usize) -> bool {
    let states_unit = |text| is_unit(normalise(text).trim_matches(['(', ')']).trim_start_matches("单位"));
    width > 1 && line.filled().all(|cell| text(cell).is_some_and(states_unit))
}

/// `合计` or `共 12 条`, followed by nothing but figures.
fn is_total(line: &Line) -> bool {
    let mut cells = line.filled();
    // This check spares ordinary rows the cost of normalising.
    let label = cells.next().and_then(text).filter(|text| {
        text.len() < 40 && (text.contains(['计', '总', '共']) || text.to_ascii_lowercase().contains("total"))
    });
    let Some(label) = label.map(normalise) else { return false };
    let (word, count) = label.split_at(label.find(|c: char| c.is_ascii_digit() || c == '(').unwrap_or(label.len()));
    let counts = count.ends_with(['条', '行', '台', '个', '项', '元', ')']) || count.ends_with("记录");
    ((TOTALS.contains(&word) && (count.is_empty() || counts)) || (word == "共" && counts)) && cells.all(is_figure)
}

/// A number, perhaps with a unit, or a dash in its place.
fn is_figure(cell: &Cell) -> bool {
    let shown = cell.shown();
    cell.is_placeholder() || (shown.contains(char::is_numeric) && shown.matches(char::is_alphabetic).count() <= 2)
}

/// Where the closing remarks begin: a sign-off, then only more of them or numbered points.
fn footer_start(lines: &[Line]) -> usize {
    let mut start = lines.len();
    for (at, line) in lines.iter().enumerate().rev() {
        let first = line.filled().next().and_then(text).map(fold).unwrap_or_default();
        let after_number = first.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_point = after_number.len() < first.len() && after_number.starts_with(['.', '、', ')']);
        if first.split_once(':').is_some_and(|(word, _)| SIGN_OFFS.contains(&normalise(word).as_str())) {
            start = at;
        } else if !is_point || line.filled().count() > 1 {
            break;
        }
    }
    start
}

fn row_list(numbers: &[u32]) -> String {
    let first: Vec<String> = numbers.iter().take(5).map(u32::to_string).collect();
    let rest = if numbers.len() > first.len() { format!("等 {} 行", numbers.len()) } else { String::new() };
    format!("第 {} 行{rest}", first.join("、"))
}
