use doulian_sheets::ReadOptions;

use crate::support::*;

fn mapped(pairs: &[(&str, &str)]) -> ReadOptions {
    ReadOptions { mapping: pairs.iter().map(|&(header, key)| (header.into(), key.into())).collect(), ..options() }
}

#[test]
fn decorated_headers_match() {
    for header in
        ["*机器编号（必填）", "机器 编号:", "【机器编号】", "\"机器\n编号\"", "序列号", "SERIAL_NO", "ｓｅｒｉａｌＮｏ"]
    {
        let table = read(format!("售价(元),{header},出厂日期(yyyy-mm-dd)\n1,A1,\n"));
        assert_eq!(keys(&table), ["price", "serialNo", "madeOn"], "{header}");
        assert!(table.notes.is_empty(), "{header}");
    }
}

#[test]
fn a_unit_that_changes_the_meaning_does_not_match() {
    for header in [
        "售价(万元)",
        "售价（分）",
        "售价/万元",
        "售价(单位：千元)",
        "售价(USD)",
        "售价(万元/台，必填)",
        "售价(必填 以分为单位)",
    ] {
        let table = read(format!("机器编号,{header}\nA1,1\n"));
        assert_eq!(keys(&table), ["serialNo", "-"], "{header}");
        assert_noted(&table, "单位");
    }
}

#[test]
fn a_field_with_a_unit_matches_only_that_unit_or_none() {
    let options = ReadOptions { wanted: vec![wanted("volume", &["容量(ml)"])], ..ReadOptions::default() };
    for (header, key) in [("容量（ML）", "volume"), ("容量", "volume"), ("容量(L)", "-")] {
        assert_eq!(keys(&read_with(format!("{header}\n1\n"), &options).unwrap()), [key]);
    }
}

#[test]
fn units_below_or_above_the_header_are_noticed() {
    let table = read("机器编号,售价\n-,(元)\nA1,1\n");
    assert_eq!((keys(&table), numbers(&table)), (vec!["serialNo", "price"], vec![3]));
    assert_eq!(keys(&read("机器编号,售价\n,万元\nA1,1\n")), ["serialNo", "-"]);
    assert_noted(&read("价目表（单位：万元）\n机器编号,售价\nA1,1\n"), "万元");
}

#[test]
fn an_unknown_bracket_matches_with_a_note() {
    let table = read("机器编号,售价(含税)\nA1,1\n");
    assert_eq!(keys(&table), ["serialNo", "price"]);
    assert_noted(&table, "售价(含税)");
}

#[test]
fn of_two_columns_for_one_field_only_a_more_exact_one_wins() {
    let table = read("机器编号(旧),机器编号\nA,B\n");
    assert_eq!(keys(&table), ["-", "serialNo"]);
    assert_noted(&table, "已使用“机器编号”");

    let table = read("备注,机型,备注\nA,B,C\n");
    assert_eq!((headers(&table), keys(&table)), (vec!["备注", "机型", "备注 (2)"], vec!["-", "model", "-"]));
    assert_noted(&table, "均未使用");
}

#[test]
fn a_header_that_means_two_fields_is_left_to_the_user() {
    let wanted = vec![wanted("a", &["机器编号", "编号"]), wanted("b", &["订单编号", "编号"])];
    let table = read_with("编号\n1\n", &ReadOptions { wanted, ..ReadOptions::default() }).unwrap();
    assert_eq!(keys(&table), ["-"]);
    assert_noted(&table, "订单编号");
}

#[test]
fn a_mapping_wins_over_automatic_matching() {
    let options = mapped(&[("设备 号", "serialNo"), ("机型", ""), ("备注 (2)", "remark"), ("F列", "price")]);
    let table = read_with("机器编号,设备号,机型,备注,备注,\na,b,c,d,e,1\n", &options).unwrap();
    assert_eq!(keys(&table), ["-", "serialNo", "-", "-", "remark", "price"]);
}

#[test]
fn a_mapping_helps_find_the_header_row() {
    let table = read_with("华东,一月\n设备,型号\nA1,甲\n", &mapped(&[("设备", "serialNo")])).unwrap();
    assert_eq!((table.header_row, keys(&table)), (2, vec!["serialNo", "-"]));
}

#[test]
fn the_header_is_found_below_titles_even_when_nothing_matches() {
    let file = "设备台账\n日期,2026-03-01\n\n设备,型号,数量\nA1,甲,1\n";
    for options in [options(), ReadOptions::default()] {
        let table = read_with(file, &options).unwrap();
        assert_eq!((table.header_row, headers(&table), keys(&table)), (4, vec!["设备", "型号", "数量"], vec!["-"; 3]));
    }
}

#[test]
fn a_header_may_take_two_rows() {
    let table = read("机器编号,基本信息,,售价\n,机型,IMEI,万元\nA1,甲,860,1\n");
    assert_eq!((keys(&table), numbers(&table)), (vec!["serialNo", "model", "imei", "-"], vec![3]));
}

#[test]
fn blank_columns_go_and_untitled_ones_with_values_are_named_by_letter() {
    let table = read(",机器编号,,,机型\n,A1,,x,甲\n");
    assert_eq!((headers(&table), rows(&table)), (vec!["机器编号", "D列", "机型"], vec!["A1|x|甲".to_owned()]));
}
