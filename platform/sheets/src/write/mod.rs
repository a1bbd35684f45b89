//! Writes xlsx in constant memory: rows go to a temporary file as they come.

mod choices;
mod sheet;

use std::path::Path;

use chrono::{NaiveDate, NaiveDateTime};
use rust_xlsxwriter::{Workbook, XlsxError};

use sheet::{Layout, Sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    Text,
    Integer,
    Money,
    Date,
    DateTime,
}

#[derive(Clone, Debug)]
pub struct OutColumn {
    pub header: String,
    pub kind: ColumnKind,
    /// Shown on the header cell.
    pub note: Option<String>,
    /// Offered in a dropdown, for templates.
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OutCell {
    Empty,
    Text(String),
    Integer(i64),
    Decimal(f64),
    /// Written as yuan.
    Fen(i64),
    Date(NaiveDate),
    DateTime(NaiveDateTime),
}

/// Never the user's fault; the source is for the log.
#[derive(Debug, thiserror::Error)]
#[error("生成 Excel 文件失败，请稍后重试")]
pub struct WriteError(#[from] XlsxError);

/// A workbook with a title in row 1, a subtitle in row 2, headers in row 3 and data below.
pub struct Writer {
    workbook: Workbook,
    layout: Layout,
    sheet: Sheet,
}

impl Writer {
    pub fn new(title: &str, subtitle: &str, columns: Vec<OutColumn>) -> Result<Self, WriteError> {
        let mut workbook = Workbook::new();
        let layout = Layout::new(title, subtitle, columns);
        let sheet = Sheet::start(&mut workbook, &layout)?;
        Ok(Self { workbook, layout, sheet })
    }

    /// Adds a row, on a new sheet once Excel's row limit is reached.
    pub fn push(&mut self, row: &[OutCell]) -> Result<(), WriteError> {
        if self.sheet.is_full() {
            self.sheet.finish(&mut self.workbook, &self.layout)?;
            self.sheet = Sheet::start(&mut self.workbook, &self.layout)?;
        }
        Ok(self.sheet.push(&mut self.workbook, &self.layout, row)?)
    }

    pub fn finish(mut self, path: &Path) -> Result<(), WriteError> {
        self.sheet.finish(&mut self.workbook, &self.layout)?;
        choices::add_sheet(&mut self.workbook, &self.layout.columns)?;
        Ok(self.workbook.save(path)?)
    }
}
