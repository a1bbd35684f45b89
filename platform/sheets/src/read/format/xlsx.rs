//! xlsx, streamed cell by cell so that cells far apart cost nothing.

use std::fs::File;
use std::io::{BufReader, Seek};

use calamine::{Reader, XlsxError};

use super::mended::Mended;
use super::value::{self, NumberFormat};
use super::{Sheet, Workbook, package, worksheets};
use crate::read::grid::{Extent, Grid};
use crate::{MAX_SHEETS, ReadError};

pub(super) struct Xlsx(calamine::Xlsx<BufReader<Mended>>);

impl Xlsx {
    pub fn open(file: File) -> Result<Self, ReadError> {
        let mut file = BufReader::new(Mended::new(file, package::MAX_PARTS));
        package::check(&mut file)?;
        file.rewind()?;
        let workbook = calamine::Xlsx::new(file).map_err(damaged)?;
        if workbook.sheets_metadata().len() > MAX_SHEETS {
            return Err(ReadError::TooManySheets);
        }
        Ok(Self(workbook))
    }

    fn cells(&mut self, sheet: &str, extent: Extent) -> Result<Grid, ReadError> {
        let mut reader = self.0.worksheet_cells_reader(sheet).map_err(damaged)?;
        let styles = reader.styles().iter();
        let formats: Vec<_> =
            styles.map(|style| NumberFormat::parse(&style.number_format.as_ref()?.format_code)).collect();
        let mut grid = Grid::new(extent);
        while !grid.is_full()
            && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)?
        {
            let (row, column) = cell.get_position();
            let format = formats.get(style).and_then(Option::as_ref);
            grid.put(row, column as usize, value::cell(cell.get_value().clone().into(), format))?;
        }
        Ok(grid)
    }
}

impl Workbook for Xlsx {
    fn sheets(&self) -> Vec<Sheet> {
        worksheets(self.0.sheets_metadata())
    }

    fn load(&mut self, sheet: &str, extent: Extent) -> Result<Grid, ReadError> {
        let mut grid = self.cells(sheet, extent)?;
        // Merges are listed after the last cell, too far for a preview.
        if extent == Extent::Whole {
            grid.fill_down(&self.0.merge_cells_by_sheet_name(sheet).map_err(damaged)?)?;
        }
        Ok(grid)
    }
}

fn damaged(_: XlsxError) -> ReadError {
    ReadError::Damaged
}
