//! From a file to a [`Table`]: `format` turns the bytes into a grid of cells, and `layout` finds the table in it.

mod error;
mod format;
mod grid;
mod layout;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub use error::ReadError;

use crate::Cell;
use format::{Source, Workbook};
use grid::Extent;
use layout::Matcher;

/// A field and the headers that mean it.
#[derive(Clone, Debug)]
pub struct Wanted {
    /// Also matches as a header.
    pub key: String,
    /// The label, then its aliases.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub wanted: Vec<Wanted>,
    /// From a header, as [`Column::header`] shows it, to a key, or to `""` to ignore the column. Wins over automatic
    /// matching.
    pub mapping: BTreeMap<String, String>,
    /// By default, the visible sheet that matches the most wanted columns. Delimited text ignores this.
    pub sheet: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The visible sheets; none for delimited text.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub header_row: u32,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// What the user should know about how the file was read.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Trimmed, unique within the table, never empty.
    pub header: String,
    pub key: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As the spreadsheet numbers it, blank rows counted.
    pub number: u32,
    /// One per column.
    pub cells: Vec<Cell>,
    /// Why the cells cannot be trusted to sit under their headers.
    pub problem: Option<String>,
}

/// Reads the table in an xlsx, xls or delimited text file, whatever its extension says.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Table, ReadError> {
    let matcher = Matcher::new(options);
    let attempt = || match format::open(path)? {
        Source::Text(text) => {
            let grid = format::delimited::parse(&text, |lines| layout::rate(lines, &matcher))?;
            layout::table(grid, &matcher)
        }
        Source::Workbook(mut workbook) => read_workbook(workbook.as_mut(), options.sheet.as_deref(), &matcher),
    };
    // The workbook parsers are not ours, and may panic on a damaged file.
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Err(ReadError::Damaged))
}

fn read_workbook(workbook: &mut dyn Workbook, asked: Option<&str>, matcher: &Matcher) -> Result<Table, ReadError> {
    let sheets = workbook.sheets();
    let mut with_data = Vec::new();
    for sheet in &sheets {
        let preview = workbook.load(&sheet.name, Extent::Preview)?;
        if let Some(fit) = layout::rate(&preview.lines, matcher) {
            with_data.push((sheet, fit));
        }
    }
    let visible = || with_data.iter().filter(|(sheet, _)| !sheet.hidden);
    let chosen = match asked {
        Some(name) => sheets.iter().find(|sheet| sheet.name == name).ok_or(ReadError::NoSuchSheet(name.to_owned()))?,
        None => match visible().min_by_key(|(_, fit)| Reverse((fit.matches, fit.has_rows))) {
            Some((sheet, _)) => sheet,
            None if with_data.is_empty() => return Err(ReadError::Empty),
            None => return Err(ReadError::OnlyHiddenSheets),
        },
    };

    let mut table = layout::table(workbook.load(&chosen.name, Extent::Whole)?, matcher)?;
    // Hidden sheets mostly hold dropdown choices, which are not worth a note.
    let unread: Vec<String> = with_data
        .iter()
        .filter(|(sheet, fit)| sheet.name != chosen.name && (!sheet.hidden || fit.matches > 1))
        .map(|(sheet, _)| format!("“{}”{}", sheet.name, if sheet.hidden { "（已隐藏）" } else { "" }))
        .collect();
    if !unread.is_empty() {
        table.notes.push(format!("只读取了工作表“{}”；{}也有内容，如需导入请另行选择", chosen.name, unread.join("、")));
    }
    table.sheet = Some(chosen.name.clone());
    table.sheets = sheets.iter().filter(|sheet| !sheet.hidden).map(|sheet| sheet.name.clone()).collect();
    Ok(table)
}
