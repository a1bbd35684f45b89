//! One data sheet: its heading, its cells and its column widths.

use std::borrow::Cow;

use chrono::Datelike;
use rust_xlsxwriter::{Format, FormatBorder, Note, Workbook, XlsxError};

use super::{ColumnKind, OutCell, OutColumn, choices};

const HEADER_ROW: u32 = 2;
const LAST_ROW: u32 = 1_048_575;
const MAX_CELL_UNITS: usize = 32_767;
/// Excel keeps 15 digits of a number.
const EXACT_BELOW: u64 = 1_000_000_000_000_000;
const MAX_WIDTH: usize = 50;

/// What every sheet of a workbook has in common.
pub(super) struct Layout {
    title: String,
    subtitle: String,
    pub columns: Vec<OutColumn>,
    /// In the order of `ColumnKind`.
    formats: [Format; 5],
}

impl Layout {
    pub fn new(title: &str, subtitle: &str, columns: Vec<OutColumn>) -> Self {
        let formats = ["@", "0", "#,##0.00", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"];
        let formats = formats.map(|code| Format::new().set_num_format(code));
        Self { title: title.to_owned(), subtitle: subtitle.to_owned(), columns, formats }
    }

    fn format(&self, kind: ColumnKind) -> &Format {
        &self.formats[kind as usize]
    }
}

pub(super) struct Sheet {
    index: usize,
    last_row: u32,
    widths: Vec<usize>,
}

impl Sheet {
    pub fn start(workbook: &mut Workbook, layout: &Layout) -> Result<Self, XlsxError> {
        let index = workbook.worksheets().len();
        let sheet = workbook.add_worksheet_with_constant_memory()?;
        sheet.set_name(sheet_name(&layout.title, index))?.set_freeze_panes(HEADER_ROW + 1, 0)?;
        sheet.write_string_with_format(0, 0, fit(&layout.title), &Format::new().set_bold().set_font_size(14))?;
        sheet.write_string_with_format(1, 0, fit(&layout.subtitle), &Format::new().set_font_color("#666666"))?;

        let header = Format::new().set_bold().set_background_color("#F2F2F2").set_border(FormatBorder::Thin);
        for (at, column) in (0..).zip(&layout.columns) {
            sheet.write_string_with_format(HEADER_ROW, at, fit(&column.header), &header)?;
            // Rows typed in later take this format, so a serial number keeps its zeros.
            sheet.set_column_format(at, layout.format(column.kind))?;
            if let Some(note) = &column.note {
                sheet.insert_note(HEADER_ROW, at, &Note::new(note).add_author_prefix(false).set_width(240))?;
            }
            if let Some(dropdown) = choices::dropdown(at.into(), column) {
                sheet.add_data_validation(HEADER_ROW + 1, at, LAST_ROW, at, &dropdown)?;
            }
        }
        Ok(Self { index, last_row: HEADER_ROW, widths: layout.columns.iter().map(least_width).collect() })
    }

    pub fn is_full(&self) -> bool {
        self.last_row == LAST_ROW
    }

    pub fn push(&mut self, workbook: &mut Workbook, layout: &Layout, cells: &[OutCell]) -> Result<(), XlsxError> {
        if cells.len() > self.widths.len() {
            return Err(XlsxError::ParameterError("a row has more cells than there are columns".to_owned()));
        }
        let sheet = workbook.worksheet_from_index(self.index)?;
        self.last_row += 1;
        let row = self.last_row;
        for ((at, cell), width) in (0..).zip(cells).zip(&mut self.widths) {
            if let Some(text) = as_text(cell) {
                *width = display_width(&text).max(*width);
                sheet.write_string_with_format(row, at, text, layout.format(ColumnKind::Text))?;
                continue;
            }
            match *cell {
                OutCell::Empty | OutCell::Text(_) => continue,
                OutCell::Integer(value) => {
                    *width = number_width(value).max(*width);
                    sheet.write_number_with_format(row, at, value as f64, layout.format(ColumnKind::Integer))
                }
                OutCell::Decimal(value) => {
                    *width = value.to_string().len().max(*width);
                    sheet.write_number_with_format(row, at, value, &Format::new().set_num_format("General"))
                }
                OutCell::Fen(fen) => {
                    *width = number_width(fen).max(*width);
                    sheet.write_number_with_format(row, at, fen as f64 / 100.0, layout.format(ColumnKind::Money))
                }
                OutCell::Date(value) => {
                    sheet.write_datetime_with_format(row, at, value, layout.format(ColumnKind::Date))
                }
                OutCell::DateTime(value) => {
                    sheet.write_datetime_with_format(row, at, value, layout.format(ColumnKind::DateTime))
                }
            }?;
        }
        Ok(())
    }

    pub fn finish(&self, workbook: &mut Workbook, layout: &Layout) -> Result<(), XlsxError> {
        let sheet = workbook.worksheet_from_index(self.index)?;
        for (at, &width) in (0..).zip(&self.widths) {
            sheet.set_column_width(at, (width.min(MAX_WIDTH) + 2) as f64)?;
        }
        if let Some(last_column) = layout.columns.len().checked_sub(1).filter(|_| self.last_row > HEADER_ROW) {
            sheet.autofilter(HEADER_ROW, 0, self.last_row, last_column as u16)?;
        }
        Ok(())
    }
}

/// Text, and the values that Excel cannot hold as numbers.
fn as_text(cell: &OutCell) -> Option<Cow<'_, str>> {
    let out_of_range = |year| !(1900..=9999).contains(&year);
    match *cell {
        OutCell::Text(ref text) => Some(fit(text)),
        OutCell::Integer(value) if value.unsigned_abs() >= EXACT_BELOW => Some(value.to_string().into()),
        OutCell::Fen(fen) if fen.unsigned_abs() >= EXACT_BELOW => {
            Some(format!("{}.{:02}", fen / 100, fen.unsigned_abs() % 100).into())
        }
        OutCell::Date(value) if out_of_range(value.year()) => Some(value.to_string().into()),
        OutCell::DateTime(value) if out_of_range(value.year()) => Some(value.to_string().into()),
        _ => None,
    }
}

/// Cuts text that no cell can hold, visibly, so that one value does not fail a whole export.
fn fit(text: &str) -> Cow<'_, str> {
    const MARK: &str = "…（内容过长，已截断）";
    if text.len() <= MAX_CELL_UNITS || text.encode_utf16().count() <= MAX_CELL_UNITS {
        return text.into();
    }
    format!("{}{MARK}", first_units(text, MAX_CELL_UNITS - MARK.chars().count())).into()
}

/// Excel measures text in UTF-16 units.
fn first_units(text: &str, max: usize) -> &str {
    let mut units = 0;
    let end = text.find(|c: char| {
        units += c.len_utf16();
        units > max
    });
    &text[..end.unwrap_or(text.len())]
}

fn sheet_name(title: &str, index: usize) -> String {
    let allowed = title.replace(|c: char| c.is_control() || "*?:[]\\/'_".contains(c), " ");
    let name = first_units(allowed.trim(), 25).trim_end();
    let name = if name.is_empty() || name.eq_ignore_ascii_case("history") { "数据" } else { name };
    if index == 0 { name.to_owned() } else { format!("{name} ({})", index + 1) }
}

fn least_width(column: &OutColumn) -> usize {
    let for_values = match column.kind {
        ColumnKind::Integer => 8,
        ColumnKind::Money | ColumnKind::Date => 11,
        ColumnKind::Text => 14,
        ColumnKind::DateTime => 19,
    };
    // The filter button covers the end of the header.
    for_values.max(display_width(&column.header) + 2)
}

fn display_width(text: &str) -> usize {
    text.chars().take(MAX_WIDTH).map(|c| if c.is_ascii() { 1 } else { 2 }).sum()
}

/// With room for sign and separators, since a number that does not fit shows as `####`.
fn number_width(value: i64) -> usize {
    let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1;
    digits + digits / 3 + 1
}
