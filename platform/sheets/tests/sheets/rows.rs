use doulian_sheets::{MAX_ROWS, ReadError};

use crate::support::*;

#[test]
fn repeated_headers_totals_and_sign_offs_are_skipped_with_notes() {
    let table = read(
        "台账\n机器编号,售价\n---,---\nA1,1\n小计,1\n台账\n机器编号,售价\nA2,2\n合 计：,¥3.00\n共 2 条\n说明：\n1、含税\n制表人：张三,审核：李四\n",
    );
    assert_eq!(rows(&table), ["A1|1", "A2|2"]);
    assert_noted(&table, "第 6、7 行是重复");
    assert_noted(&table, "第 5、9、10 行是合计");
    assert_noted(&table, "第 11、12、13 行是表尾");
}

#[test]
fn data_that_resembles_a_footer_is_kept() {
    let table = read("备注,机型\n合计,家用型\nTotal100,5\n1.5米,\n注：易碎,商用型\n");
    assert_eq!(numbers(&table), [2, 3, 4, 5]);
}

#[test]
fn a_second_header_in_another_order_is_refused() {
    assert!(matches!(refusal("机器编号,机型\nA1,甲\n机型,机器编号\n乙,A2\n"), ReadError::HeadersReordered(3)));
}

#[test]
fn a_header_alone_is_a_table_without_rows() {
    let table = read("机器编号,机型");
    assert_eq!((keys(&table), table.rows.len()), (vec!["serialNo", "model"], 0));
}

#[test]
fn the_row_limit_counts_only_data() {
    let file = format!("台账\n机器编号\n{}合计\n", "A\n".repeat(MAX_ROWS));
    assert_eq!(read(&file).rows.len(), MAX_ROWS);
    assert!(matches!(refusal(file + "A\n"), ReadError::TooManyRows));
}
