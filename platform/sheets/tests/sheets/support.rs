use chrono::{NaiveDate, NaiveDateTime};
use doulian_sheets::{Cell, ColumnKind, OutCell, OutColumn, ReadError, ReadOptions, Table, Wanted, Writer};
use rust_xlsxwriter::{Workbook, Worksheet, XlsxError};
use tempfile::NamedTempFile;

pub const MACHINES_XLS: &[u8] = include_bytes!("fixtures/machines.xls");

pub fn options() -> ReadOptions {
    let fields: [(&str, &[&str]); 6] = [
        ("serialNo", &["机器编号", "序列号"]),
        ("model", &["机型"]),
        ("imei", &["IMEI"]),
        ("madeOn", &["出厂日期"]),
        ("price", &["售价"]),
        ("remark", &["备注"]),
    ];
    ReadOptions { wanted: fields.map(|(key, names)| wanted(key, names)).into(), ..ReadOptions::default() }
}

pub fn wanted(key: &str, names: &[&str]) -> Wanted {
    Wanted { key: key.to_owned(), names: names.iter().map(|&name| name.to_owned()).collect() }
}

pub fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, ReadError> {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    doulian_sheets::read(file.path(), options)
}

pub fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &options()).unwrap()
}

pub fn refusal(bytes: impl AsRef<[u8]>) -> ReadError {
    read_with(bytes, &options()).map(|table| table.columns).unwrap_err()
}

/// `-` for a column without a key.
pub fn keys(table: &Table) -> Vec<&str> {
    table.columns.iter().map(|column| column.key.as_deref().unwrap_or("-")).collect()
}

pub fn headers(table: &Table) -> Vec<&str> {
    table.columns.iter().map(|column| column.header.as_str()).collect()
}

/// Each row's cells, joined by `|`.
pub fn rows(table: &Table) -> Vec<String> {
    let join = |cells: &[Cell]| cells.iter().map(|cell| cell.shown().trim().to_owned()).collect::<Vec<_>>().join("|");
    table.rows.iter().map(|row| join(&row.cells)).collect()
}

pub fn numbers(table: &Table) -> Vec<u32> {
    table.rows.iter().map(|row| row.number).collect()
}

#[track_caller]
pub fn assert_noted(table: &Table, words: &str) {
    assert!(table.notes.iter().any(|note| note.contains(words)), "no {words} in {:?}", table.notes);
}

pub fn text(text: &str) -> Cell {
    Cell::Text(text.to_owned())
}

pub fn day(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

pub fn moment(text: &str) -> NaiveDateTime {
    text.parse().unwrap()
}

/// A workbook of one sheet: `headers` in its first row, and what `fill` writes.
pub fn xlsx(headers: &[&str], fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet().write_row(0, 0, headers.iter().copied()).unwrap()).unwrap();
    workbook.save_to_buffer().unwrap()
}

pub fn column(header: &str, kind: ColumnKind) -> OutColumn {
    OutColumn { header: header.to_owned(), kind, note: None, choices: Vec::new() }
}

pub fn export<R: AsRef<[OutCell]>>(title: &str, columns: Vec<OutColumn>, rows: impl IntoIterator<Item = R>) -> Vec<u8> {
    let mut writer = Writer::new(title, "导出人:张三", columns).unwrap();
    for row in rows {
        writer.push(row.as_ref()).unwrap();
    }
    let file = NamedTempFile::new().unwrap();
    writer.finish(file.path()).unwrap();
    std::fs::read(file).unwrap()
}

pub mod package {
    use std::io::{Cursor, Read, Write};

    use zip::write::SimpleFileOptions;
    use zip::{ZipArchive, ZipWriter};

    pub fn part(xlsx: &[u8], name: &str) -> String {
        let mut text = String::new();
        ZipArchive::new(Cursor::new(xlsx)).unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    }

    pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in parts {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    /// `xlsx` with `from` replaced by `to` in one part.
    pub fn edit(xlsx: &[u8], name: &str, from: &str, to: &str) -> Vec<u8> {
        let archive = ZipArchive::new(Cursor::new(xlsx)).unwrap();
        let names: Vec<String> = archive.file_names().map(|name| name.unwrap().into_owned()).collect();
        assert!(part(xlsx, name).contains(from));
        let content = |each: &String| if each == name { part(xlsx, each).replace(from, to) } else { part(xlsx, each) };
        let contents: Vec<String> = names.iter().map(content).collect();
        zip(&names.iter().zip(&contents).map(|(name, content)| (&**name, &**content)).collect::<Vec<_>>())
    }
}
