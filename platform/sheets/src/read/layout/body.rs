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

/// Adds the line to the `titles` if it only continues the header: it gives units, or header cells are merged into it.
pub(super) fn join_subheader(line: &Line, has_merged_cells: bool, titles: &mut [String]) -> bool {
    let repeats = |cell: &Cell, title: &str| text(cell).is_some_and(|text| normalise(text) == normalise(title));
    let is_merged = has_merged_cells && line.cells.iter().zip(&*titles).any(|(cell, title)| repeats(cell, title));
    // A one-column list may well start with 台 or 箱.
    if !(is_merged || (titles.len() > 1 && is_units(line))) {
        return false;
    }
    for (title, cell) in titles.iter_mut().zip(&line.cells) {
        if !cell.is_blank() && !cell.is_placeholder() && !repeats(cell, title) {
            *title = format!("{title}({})", fold(&cell.shown()).trim_matches(['(', ')', '[', ']']));
        }
    }
    true
}

/// The data among `lines`. `top` is the header and what stands above it.
pub(super) fn data_lines(mut lines: Vec<Line>, top: &[Line], notes: &mut Vec<String>) -> Result<Vec<Line>, ReadError> {
    lines.retain(|line| !is_rule(line));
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

/// A line of nothing but dashes or the like.
fn is_rule(line: &Line) -> bool {
    let is_stroke = |text: &str| text.chars().all(|c| "-=_+:`─—".contains(c));
    line.filled().all(|cell| text(cell).is_some_and(is_stroke))
}

fn is_units(line: &Line) -> bool {
    let states_unit = |text| is_unit(normalise(text).trim_matches(['(', ')']).trim_start_matches("单位"));
    let mut cells = line.filled().filter(|cell| !cell.is_placeholder()).peekable();
    cells.peek().is_some() && cells.all(|cell| text(cell).is_some_and(states_unit))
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
        if is_sign_off(&first, line) {
            start = at;
        } else if !is_point || line.filled().count() > 1 {
            break;
        }
    }
    start
}

/// A data row may start with `注：` too, but then plain values follow it.
fn is_sign_off(first: &str, line: &Line) -> bool {
    let Some((word, rest)) = first.split_once(':') else { return false };
    let all_labelled = || line.filled().all(|cell| cell.shown().contains([':', '：']));
    SIGN_OFFS.contains(&normalise(word).as_str()) && (rest.is_empty() || all_labelled())
}

fn row_list(numbers: &[u32]) -> String {
    let first: Vec<String> = numbers.iter().take(5).map(u32::to_string).collect();
    let rest = if numbers.len() > first.len() { format!("等 {} 行", numbers.len()) } else { String::new() };
    format!("第 {} 行{rest}", first.join("、"))
}
