use std::io::{Cursor, Write};

use doulian_sheets::{MAX_BYTES, ReadError};

use crate::support::*;

const SHEET: &str = "xl/worksheets/sheet1.xml";

fn small_xlsx() -> Vec<u8> {
    xlsx(&["机器编号"], |sheet| sheet.write(1, 0, "A1"))
}

fn container(stream: &str, content: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(stream).unwrap().write_all(content).unwrap();
    file.into_inner().into_inner()
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

#[test]
fn other_kinds_of_file_are_named() {
    let cases: [(Vec<u8>, &str); 13] = [
        (b"".into(), "没有内容"),
        ("\u{FEFF}\r\n,,\r\n".into(), "没有内容"),
        (b"%PDF-1.7\n".into(), "PDF"),
        (b"\x89PNG\r\n\x1A\n".into(), "图片"),
        ("\u{FEFF}\n<html><table><tr><td>机器编号".into(), "HTML"),
        (b"<?xml version=\"1.0\"?><Workbook>".into(), "XML"),
        (b"[{\"imei\": 1}]".into(), "JSON"),
        ((0..=255).collect(), "不是表格"),
        (package::zip(&[("机器.csv", "a,b")]), "压缩包"),
        (package::zip(&[("word/document.xml", "")]), "Word"),
        (container("WordDocument", b""), "不是表格"),
        (container("EncryptedPackage", b""), "密码"),
        (container("Workbook", &[record(0x0809, &[0, 6, 5, 0]), record(0x002F, &[0; 6])].concat()), "密码"),
    ];
    for (file, words) in cases {
        let error = refusal(file);
        assert!(error.to_string().contains(words) && !error.is_too_large(), "{words}: {error}");
    }
}

#[test]
fn a_truncated_workbook_is_damaged() {
    for file in [&small_xlsx(), MACHINES_XLS] {
        for length in [8, file.len() / 2, file.len() - 600] {
            assert!(matches!(refusal(&file[..length]), ReadError::Damaged), "{length}");
        }
    }
}

#[test]
fn a_file_over_the_size_limit_is_too_large() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_BYTES + 1).unwrap();
    let error = doulian_sheets::read(file.path(), &options()).unwrap_err();
    assert!(error.is_too_large() && error.to_string().contains("64 MB"));
}

#[test]
fn cells_far_apart_are_too_large() {
    let error = refusal(xlsx(&["机器编号"], |sheet| sheet.write(1_048_575, 16_383, "x")));
    assert!(error.is_too_large() && error.to_string().contains("XFD1048576"));
    assert!(refusal(include_bytes!("fixtures/far-apart.xls")).is_too_large());
}

#[test]
fn short_rows_under_a_wide_header_count_at_full_width() {
    let file = format!("机器编号{}\n{}", ",列".repeat(255), "A1\n".repeat(40_000));
    assert!(matches!(refusal(file), ReadError::TooManyCells));
}

#[test]
fn a_zip_bomb_is_refused_whatever_size_it_declares() {
    let mut bomb = package::edit(&small_xlsx(), SHEET, "<sheetData>", &format!("<sheetData>{}", " ".repeat(5 << 20)));
    assert!(matches!(refusal(&bomb), ReadError::UnpacksTooLarge));

    // The size is 22 bytes before the name in the central directory, which is the name's last occurrence.
    let size = bomb.windows(SHEET.len()).rposition(|window| window == SHEET.as_bytes()).unwrap() - 22;
    bomb[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(matches!(refusal(&bomb), ReadError::UnpacksTooLarge));
    bomb[size..size + 4].copy_from_slice(&1000_u32.to_le_bytes());
    assert!(matches!(refusal(&bomb), ReadError::UnpacksTooLarge | ReadError::Damaged));
}

#[test]
fn one_long_string_shared_by_many_xlsx_cells_is_too_large() {
    let cells = r#"<row><c t="s"><v>1</v></c></row>"#.repeat(5000);
    let file = xlsx(&["备注"], |sheet| sheet.write(1, 0, "x".repeat(32_000)));
    let file = package::edit(&file, SHEET, "</sheetData>", &format!("{cells}</sheetData>"));
    assert!(matches!(refusal(file), ReadError::UnpacksTooLarge));
}

#[test]
fn one_long_string_shared_by_many_xls_cells_is_too_large() {
    let (begin, end) = (record(0x0809, &[0, 6, 5, 0]), record(0x000A, &[]));
    let first_half = [&[0; 8][..], &16_000_u16.to_le_bytes(), &[0], &[b'x'; 8000]].concat();
    let strings = [record(0x00FC, &first_half), record(0x003C, &[&[0][..], &[b'x'; 8000]].concat())].concat();
    let sheet_at = (begin.len() + strings.len() + 13 + end.len()) as u32;
    let sheet = record(0x0085, &[&sheet_at.to_le_bytes()[..], &[0, 0, 1, 0, b'S']].concat());
    let cells = record(0x00FD, &[0; 10]).repeat(10_000);
    let stream = [&begin[..], &strings, &sheet, &end, &begin, &cells, &end].concat();
    assert!(matches!(refusal(container("Workbook", &stream)), ReadError::UnpacksTooLarge));
}
