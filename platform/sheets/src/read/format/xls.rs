//! Excel 97–2003 workbooks, which the parser loads whole.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek};

use calamine::{Reader, XlsError, XlsOptions};
use cfb::CompoundFile;

use super::biff::{self, CellFormats};
use super::{Sheet, Workbook, value, worksheets};
use crate::read::grid::{Extent, Grid};
use crate::{MAX_BYTES, MAX_CELLS, ReadError};

pub(super) struct Xls {
    workbook: calamine::Xls<BufReader<File>>,
    formats: HashMap<String, CellFormats>,
}

impl Xls {
    pub fn open(file: File) -> Result<Self, ReadError> {
        let mut file = BufReader::new(file);
        let formats = biff::scan(&workbook_stream(&mut file)?)?;
        file.rewind()?;
        let mut options = XlsOptions::default();
        options.max_cells = MAX_CELLS;
        let workbook = calamine::Xls::new_with_options(file, options).map_err(refusal)?;
        let formats = workbook.sheet_names().into_iter().zip(formats).collect();
        Ok(Self { workbook, formats })
    }
}

impl Workbook for Xls {
    fn sheets(&self) -> Vec<Sheet> {
        worksheets(self.workbook.sheets_metadata())
    }

    fn load(&mut self, sheet: &str, extent: Extent) -> Result<Grid, ReadError> {
        let range = self.workbook.worksheet_range(sheet).map_err(refusal)?;
        let (top, left) = range.start().unwrap_or_default();
        let formats = self.formats.get(sheet);
        let mut grid = Grid::new(extent);
        for (row, column, data) in range.used_cells() {
            if grid.is_full() {
                break;
            }
            let (row, column) = (top + row as u32, left as usize + column);
            let format = formats.and_then(|formats| formats.get(&(row, column)));
            grid.put(row, column, value::cell(data.clone(), format.map(AsRef::as_ref)))?;
        }
        grid.fill_down(&self.workbook.merge_cells_by_sheet_name(sheet).map_err(refusal)?)?;
        Ok(grid)
    }
}

/// The same container also holds Word documents, and any xlsx that has a password.
fn workbook_stream(file: impl Read + Seek) -> Result<Vec<u8>, ReadError> {
    let mut container = CompoundFile::open(file).map_err(|_| ReadError::Damaged)?;
    if container.exists("EncryptedPackage") {
        return Err(ReadError::Encrypted);
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
    let name = name.ok_or(ReadError::NotASpreadsheet("其他类型的 Office 文档"))?;
    let mut bytes = Vec::new();
    match container.open_stream(name).and_then(|stream| stream.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Ok(length) if (length as u64) < MAX_BYTES => Ok(bytes),
        _ => Err(ReadError::Damaged),
    }
}

fn refusal(error: XlsError) -> ReadError {
    match error {
        XlsError::CellLimitExceeded { .. } => ReadError::TooManyCells,
        _ => ReadError::Damaged,
    }
}
