use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

/// The cells of a workbook's first sheet.
pub fn rows_of(workbook: &[u8]) -> Vec<Vec<Data>> {
    let sheet = Xlsx::new(Cursor::new(workbook)).unwrap().worksheet_range_at(0).unwrap().unwrap();
    sheet.rows().map(<[Data]>::to_vec).collect()
}

/// A valid IMEI, different for each number.
pub fn imei(number: usize) -> String {
    (0..10).map(|check| format!("86{number:012}{check}")).find(|imei| machines::check_imei(imei).is_ok()).unwrap()
}
