//! Dropdowns. Their choices live on a hidden sheet, because an inline list holds only 255 characters and no commas.

use rust_xlsxwriter::{DataValidation, DataValidationErrorStyle, Formula, Workbook, XlsxError};

use super::OutColumn;
use crate::text::column_letters;

/// A data sheet's name never has an underscore, so this one is free.
const SHEET: &str = "_choices";

pub(super) fn dropdown(at: usize, column: &OutColumn) -> Option<DataValidation> {
    let (letters, count) = (column_letters(at), column.choices.len());
    (count > 0).then(|| {
        DataValidation::new()
            .allow_list_formula(Formula::new(format!("='{SHEET}'!${letters}$1:${letters}${count}")))
            // Only a warning: a saved template outlives its choices, and the import checks the value anyway.
            .set_error_style(DataValidationErrorStyle::Warning)
    })
}

pub(super) fn add_sheet(workbook: &mut Workbook, columns: &[OutColumn]) -> Result<(), XlsxError> {
    if columns.iter().all(|column| column.choices.is_empty()) {
        return Ok(());
    }
    let sheet = workbook.add_worksheet().set_name(SHEET)?.set_hidden(true);
    for (at, column) in (0..).zip(columns) {
        sheet.write_column(0, at, &column.choices)?;
    }
    Ok(())
}
