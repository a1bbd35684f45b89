//! Finds the table in a grid: which row is the header, what each column means, and which rows are data.

mod body;
mod header;
mod matcher;
mod name;

use std::collections::HashMap;

pub(super) use matcher::Matcher;

use super::grid::{Grid, Line};
use super::{ReadError, Row, Table};
use crate::text::{excerpt, fold};
use crate::{Cell, MAX_CELLS, MAX_ROWS};

/// How well some lines read as the wanted table.
pub(super) struct Fit {
    pub matches: usize,
    pub has_rows: bool,
    /// In delimited text, the lines that split into as many fields as a header of several.
    pub aligned_lines: usize,
}

pub(super) fn rate(lines: &[Line], matcher: &Matcher) -> Option<Fit> {
    let header = header::find(lines, matcher)?;
    let fields = lines[header.last_line].fields.filter(|&fields| fields > 1);
    Some(Fit {
        matches: header.matches,
        has_rows: header.last_line + 1 < lines.len(),
        aligned_lines: lines.iter().filter(|line| fields.is_some() && line.fields == fields).count(),
    })
}

pub(super) fn table(grid: Grid, matcher: &Matcher) -> Result<Table, ReadError> {
    let mut top = grid.lines;
    let header = header::find(&top, matcher).ok_or(ReadError::Empty)?;
    let mut below = top.split_off(header.last_line + 1);
    let header_line = &top[header.last_line];

    let mut notes = Vec::from_iter(scale_note(&top[..header.last_line]));
    let mut titles = header.titles;
    let mut filled_down = grid.filled_down;
    if below.first().is_some_and(|line| body::join_subheader(line, filled_down.contains(&line.number), &mut titles)) {
        notes.push(format!("第 {} 行是表头的一部分，已并入表头", below.remove(0).number));
    }
    let mut lines = body::data_lines(below, &top, &mut notes)?;
    if let Some(fields) = header_line.fields {
        flag_overflow(&mut lines, fields.max(titles.len()));
    }
    filled_down.retain(|&row| lines.first().is_some_and(|first| row >= first.number));
    if let Some(row) = filled_down.iter().min() {
        notes.push(format!("表中有合并单元格（如第 {row} 行），合并的每一行都按同一个值读取"));
    }

    // A column exists if it has a header or a value.
    titles.resize(lines.iter().map(|line| line.cells.len()).fold(titles.len(), usize::max), String::new());
    let used: Vec<bool> = (0..titles.len())
        .map(|at| !titles[at].is_empty() || lines.iter().any(|line| *line.cell(at) != Cell::Empty))
        .collect();
    let columns = matcher.columns(&titles, &used, &mut notes);
    if lines.len() > MAX_ROWS {
        return Err(ReadError::TooManyRows);
    }
    if lines.len() * columns.len() > MAX_CELLS {
        return Err(ReadError::TooManyCells);
    }
    let rows = lines.into_iter().map(|line| row(line, &used, columns.len())).collect();
    Ok(Table { sheets: Vec::new(), sheet: None, header_row: header_line.number, columns, rows, notes })
}

fn row(line: Line, used: &[bool], width: usize) -> Row {
    let mut cells = line.cells;
    let mut used = used.iter();
    cells.retain(|_| used.next() == Some(&true));
    cells.resize(width, Cell::Empty);
    cells.shrink_to_fit();
    Row { number: line.number, cells, problem: line.problem }
}

/// Reports often say `单位：万元` once, above the table. We cannot tell which columns that means.
fn scale_note(above: &[Line]) -> Option<String> {
    above.iter().flat_map(Line::filled).find_map(|cell| {
        let text = fold(&cell.shown());
        let unit = text.split_once("单位")?.1.trim_start_matches([':', ' ']).split([')', ' ', ',']).next()?;
        name::rescales_money(unit)
            .then(|| format!("表头上方写着“单位：{unit}”，但金额一律按元读取，请先换算成元再导入"))
    })
}

/// An unquoted separator inside a value shifts the rest of its line. The extra field shows it even when blank,
/// unless most lines end with a spare separator.
fn flag_overflow(lines: &mut [Line], width: usize) {
    let mut counts = HashMap::new();
    for line in lines.iter().filter(|line| line.cells.len() <= width) {
        *counts.entry(line.fields).or_insert(0) += 1;
    }
    let usual = counts.into_iter().max_by_key(|&(fields, count)| (count, fields)).and_then(|(fields, _)| fields);
    let allowed = usual.unwrap_or(0).max(width);
    for line in lines.iter_mut().filter(|line| line.cells.len() > width || line.fields > Some(allowed)) {
        let extra: Vec<String> = line.cells.drain(width.min(line.cells.len())..).map(|cell| cell.shown()).collect();
        let extra =
            if extra.is_empty() { String::new() } else { format!("（多出“{}”）", excerpt(&extra.join(","))) };
        line.problem =
            Some(format!("这一行的列数比表头多{extra}，内容可能已错位；含逗号等分隔符的内容请用双引号括起来"));
    }
}
