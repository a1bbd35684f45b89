use doulian_sheets::{ReadError, ReadOptions};
use encoding_rs::{BIG5, GB18030, WINDOWS_1252};

use crate::support::*;

const CLEAN: &str = "机器编号,机型,备注\n000731,家用型,\"甲,乙\"\nDL02,商用型,\n";

#[test]
fn every_usual_encoding_gives_the_same_table() {
    let with_bom = format!("\u{FEFF}{CLEAN}");
    let mut files = vec![with_bom.clone().into_bytes(), GB18030.encode(CLEAN).0.into_owned()];
    for text in [CLEAN, &with_bom] {
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    assert_eq!(rows(&read(CLEAN)), ["000731|家用型|甲,乙", "DL02|商用型|"]);
    for file in files {
        assert_eq!(read(file), read(CLEAN));
    }
}

#[test]
fn big5_latin_and_gbk_that_passes_for_utf8_are_recognised() {
    assert_eq!(rows(&read(BIG5.encode("機器編號,備註\nA1,這是門市的展示機器\n").0)), ["A1|這是門市的展示機器"]);
    assert_eq!(rows(&read(WINDOWS_1252.encode("imei,remark\n1,Café de Málaga\n").0)), ["1|Café de Málaga"]);
    assert_eq!(headers(&read(GB18030.encode("imei,状态\n1,2\n").0)), ["imei", "状态"]);
}

#[test]
fn mixed_encodings_are_refused_at_their_line() {
    let file = [CLEAN.as_bytes(), &GB18030.encode("DL03,商用型,\n").0].concat();
    assert!(matches!(refusal(file), ReadError::BadEncoding(4)));
}

#[test]
fn every_usual_separator_and_line_end_gives_the_same_table() {
    for separator in [",", ";", "\t", "|", "，", ", "] {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let file = "机器编号_机型_备注\n000731_家用型_\"甲,乙\"\nDL02_商用型_\n"
                .replace('_', separator)
                .replace('\n', end);
            let table = read(&file);
            assert_eq!((rows(&table), numbers(&table)), (rows(&read(CLEAN)), vec![2, 3]), "{file:?}");
            assert_eq!(read_with(&file, &ReadOptions::default()).unwrap().columns.len(), 3, "{file:?}");
        }
    }
}

#[test]
fn a_sep_line_names_the_separator_and_is_not_counted() {
    let table = read("sep=^\r\n机器编号^机型\r\nA1^甲,乙\r\n");
    assert_eq!((table.header_row, rows(&table)), (1, vec!["A1|甲,乙".to_owned()]));
}

#[test]
fn a_single_column_is_not_split_at_punctuation() {
    assert_eq!(rows(&read("备注\n甲，乙\n丙，丁\n")), ["甲，乙", "丙，丁"]);
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_would() {
    assert_eq!(numbers(&read("\n机器编号,备注\nA1,\"两\n行\"\n\n , \nA2,x")), [3, 6]);
}

#[test]
fn quotes_inside_a_value_are_text() {
    let table = read("机器编号,备注\n=\"007\",7\" 屏\nA2,\"特价\"机\nA3,\"说\"\"好\"\"\"\n");
    assert_eq!(rows(&table), ["=\"007\"|7\" 屏", "A2|\"特价\"机", "A3|说\"好\""]);
}

#[test]
fn an_unclosed_quote_is_refused_at_its_row() {
    for rest in ["A2,好\n", "A2,\"好\"\n"] {
        assert!(matches!(refusal(format!("机器编号,备注\nA1,\"坏\n{rest}")), ReadError::UnclosedQuote(2)));
    }
}

#[test]
fn two_stray_quotes_that_swallow_rows_are_a_problem() {
    let table = read("机器编号,机型,备注\nA1,甲,\"坏\nA2,乙,好\nA3,丙,屏 7\"\n");
    assert!(table.rows[0].problem.as_ref().unwrap().contains("双引号"));
}

#[test]
fn a_row_shifted_by_an_unquoted_separator_is_a_problem() {
    let table = read("机器编号,售价,备注\nA1,1,999,新\nA2,1,999,\nA3,5,\nA4,5,\nA5\n");
    let problems: Vec<bool> = table.rows.iter().map(|row| row.problem.is_some()).collect();
    assert_eq!(problems, [true, true, false, false, false]);
    assert!(table.rows.iter().all(|row| row.cells.len() == 3));
}

#[test]
fn a_spare_separator_on_every_row_is_harmless() {
    let table = read("机器编号,机型\nA1,甲,\nA2,乙,\n");
    assert_eq!(table, read("机器编号,机型\nA1,甲\nA2,乙\n"));
}

#[test]
fn a_file_cut_off_in_its_last_row_flags_that_row() {
    let table = read("机器编号,机型,售价\nA1,甲,1\nA2,乙,2\nA3,丙");
    assert!(table.rows[2].problem.as_ref().unwrap().contains("不完整"));
}
