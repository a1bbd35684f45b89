use doulian_sheets::{Cell, ReadError, ReadOptions, ValueError};
use rust_xlsxwriter::{Format, Formula, Workbook};

use crate::support::*;

fn formatted(value: f64, code: &str) -> Vec<u8> {
    xlsx(&["备注"], |sheet| sheet.write_with_format(1, 0, value, &Format::new().set_num_format(code)))
}

#[test]
fn an_xls_gives_what_its_user_sees() {
    let table = read(MACHINES_XLS);
    assert_eq!((table.sheet.as_deref(), table.header_row), (Some("机器"), 3));
    assert_eq!(rows(&table), ["000731|家用型|860123456789003|2026-03-03", "000732|家用型|860123456789004|2026-03-04"]);
}

#[test]
fn number_formats_that_add_meaning_are_kept() {
    for (value, code, cell) in [
        (731.0, "000000", text("000731")),
        (731.0, "\"DL\"0000", text("DL0731")),
        (0.15, "0.00%", text("15%")),
        (1.5, "0.00\"万元\"", text("1.5万")),
        (15000.0, "0!.0,\"万\"", Cell::Number(15000.0)),
        (731.0, "#,##0.00", Cell::Number(731.0)),
        (731.0, "0.00E+00", Cell::Number(731.0)),
        (46082.0, "yyyy\"年\"m\"月\"d\"日\"", Cell::DateTime(day("2026-03-01").into())),
        (46_082.999_999_99, "yyyy-mm-dd hh:mm", Cell::DateTime(day("2026-03-02").into())),
        (20_260_301.0, "yyyy-mm-dd", Cell::Number(20_260_301.0)),
        (0.4375, "h:mm", text("10:30:00")),
    ] {
        assert_eq!(read(formatted(value, code)).rows[0].cells, [cell], "{code}");
    }
}

#[test]
fn a_1904_workbook_gives_the_date_excel_shows() {
    let file = package::edit(
        &formatted(44620.0, "yyyy-mm-dd"),
        "xl/workbook.xml",
        "<workbookPr",
        "<workbookPr date1904=\"1\"",
    );
    assert_eq!(rows(&read(file)), ["2026-03-01"]);
}

#[test]
fn a_formula_gives_its_result_or_its_error() {
    let formulas = [Formula::new("=1+1").set_result("2"), Formula::new("=NA()").set_result("#N/A")];
    let table = read(xlsx(&["售价", "机型"], |sheet| sheet.write_row(1, 0, formulas)));
    assert_eq!(table.rows[0].cells[0].fen(), Ok(200));
    assert_eq!(table.rows[0].cells[1].text(), Err(ValueError::FormulaFailed));
}

#[test]
fn a_merged_cell_counts_for_each_of_its_rows() {
    let table = read(xlsx(&["机器编号", "机型"], |sheet| {
        sheet.write_column(1, 0, ["A1", "A2", "A3"])?.merge_range(1, 1, 2, 1, "甲", &Format::new())
    }));
    assert_eq!(rows(&table), ["A1|甲", "A2|甲", "A3|"]);
    assert_noted(&table, "合并单元格");
}

#[test]
fn the_lower_half_of_a_merged_header_is_not_data() {
    let table = read(xlsx(&["", "售价"], |sheet| {
        sheet.merge_range(0, 0, 1, 0, "机器编号", &Format::new())?.write(1, 1, "万元")?.write_row(2, 0, ["A1", "1"])
    }));
    assert_eq!((headers(&table), keys(&table)), (vec!["机器编号", "售价(万元)"], vec!["serialNo", "-"]));
    assert_eq!(numbers(&table), [3]);
}

#[test]
fn a_table_may_start_anywhere_and_skip_a_million_rows() {
    let table = read(xlsx(&[], |sheet| sheet.write(500, 30, "机器编号")?.write(1_048_575, 30, "A1")));
    assert_eq!((table.header_row, numbers(&table), keys(&table)), (501, vec![1_048_576], vec!["serialNo"]));
}

fn several_sheets() -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in [
        ("封面", &[["机型", "说明"], ["甲", "乙"]][..]),
        ("旧", &[["机器编号", "机型"], ["A0", "甲"]]),
        ("模板", &[["机器编号", "机型"]]),
        ("三月", &[["机器编号", "机型"], ["A1", "甲"]]),
        ("空", &[]),
    ] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap().set_hidden(name == "旧");
        sheet.write_row_matrix(0, 0, rows.iter().copied()).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn the_visible_sheet_that_fits_best_is_read_and_the_others_are_named() {
    let table = read(several_sheets());
    assert_eq!(table.sheets, ["封面", "模板", "三月", "空"]);
    assert_eq!(table.sheet.as_deref(), Some("三月"));
    assert_noted(&table, "“封面”、“旧”（已隐藏）、“模板”也有内容");
}

#[test]
fn a_sheet_can_be_asked_for_by_name() {
    let ask = |name: &str| read_with(several_sheets(), &ReadOptions { sheet: Some(name.into()), ..options() });
    assert_eq!(rows(&ask("封面").unwrap()), ["甲|乙"]);
    assert!(matches!(ask("空"), Err(ReadError::Empty)));
    assert!(matches!(ask("四月"), Err(ReadError::NoSuchSheet(_))));
}

#[test]
fn a_zip_whose_directory_and_parts_disagree_on_the_time_or_a_flag_is_read() {
    for (place, bits) in [(8, 0b110), (9, 0b1000), (12, 1)] {
        let mut file = formatted(731.0, "000000");
        let entries: Vec<_> = (0..file.len()).filter(|&at| file[at..].starts_with(b"PK\x01\x02")).collect();
        entries.iter().for_each(|entry| file[entry + place] ^= bits);
        assert_eq!(rows(&read(file)), ["000731"], "byte {place}");
    }
}
