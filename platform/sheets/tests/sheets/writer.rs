use doulian_sheets::{Cell, ColumnKind, OutCell, OutColumn, ReadOptions, Writer};

use crate::support::*;

const SHEET: &str = "xl/worksheets/sheet1.xml";

fn out(text: &str) -> OutCell {
    OutCell::Text(text.to_owned())
}

#[test]
fn an_export_reads_back_with_its_types() {
    let columns = vec![
        column("机器编号", ColumnKind::Text),
        column("数量", ColumnKind::Integer),
        column("售价", ColumnKind::Money),
        column("出厂日期", ColumnKind::Date),
        column("创建时间", ColumnKind::DateTime),
    ];
    let (made, created) = (day("2026-03-01"), moment("2026-03-01T08:30:59"));
    let full =
        vec![out("000731"), OutCell::Integer(3), OutCell::Fen(1999), OutCell::Date(made), OutCell::DateTime(created)];
    let file = export("机器", columns, [full, vec![out("=1+1"), OutCell::Empty]]);

    for options in [options(), ReadOptions::default()] {
        let table = read_with(&file, &options).unwrap();
        assert_eq!((table.header_row, table.notes.len()), (3, 0));
        let dates = [made.into(), created].map(Cell::DateTime);
        assert_eq!(
            table.rows[0].cells,
            [&[text("000731"), Cell::Number(3.0), Cell::Number(19.99)][..], &dates].concat()
        );
        assert_eq!(table.rows[1].cells[..2], [text("=1+1"), Cell::Empty]);
    }
    assert!(package::part(&file, SHEET).contains(r#"<pane ySplit="3""#));
}

#[test]
fn values_that_excel_cannot_hold_are_written_as_text() {
    let cells =
        [OutCell::Integer(1_912_345_678_901_234_567), OutCell::Date(day("1899-12-31")), out(&"😀".repeat(20_000))];
    let table = read(export("表", vec![column("备注", ColumnKind::Text)], cells.map(|cell| [cell])));
    assert_eq!(rows(&table)[..2], ["1912345678901234567", "1899-12-31"]);
    assert!(rows(&table)[2].ends_with("已截断）"));
}

#[test]
fn a_template_has_notes_and_dropdowns_of_any_length() {
    let choices = (0..200).map(|n| format!("机型,{n}")).collect();
    let model = OutColumn { note: Some("请选择".into()), choices, ..column("机型", ColumnKind::Text) };
    let file = export::<[OutCell; 0]>("模板", vec![column("*机器编号", ColumnKind::Text), model], []);
    assert!(package::part(&file, SHEET).contains("!$B$1:$B$200"));
    assert!(package::part(&file, "xl/comments1.xml").contains("请选择"));

    let table = read(file);
    assert_eq!((keys(&table), table.rows.len(), table.notes.len()), (vec!["serialNo", "model"], 0, 0));
    assert_eq!(table.sheets, ["模板"]);
}

#[test]
fn any_title_gives_a_legal_sheet_name() {
    for (title, name) in
        [("进/销[存]", "进 销 存"), ("", "数据"), ("History", "数据"), (&"长".repeat(40), &"长".repeat(25))]
    {
        assert_eq!(read(export(title, vec![column("备注", ColumnKind::Text)], [[out("x")]])).sheets, [name]);
    }
}

#[test]
fn rows_past_excels_limit_continue_on_a_new_sheet() {
    let blanks = std::iter::repeat_n(OutCell::Empty, 1_048_572);
    let cells = blanks.chain([out("末"), out("续")]).map(|cell| [cell]);
    let file = export("机器", vec![column("备注", ColumnKind::Text)], cells);
    assert_eq!(numbers(&read(&file)), [1_048_576]);
    let second = read_with(&file, &ReadOptions { sheet: Some("机器 (2)".into()), ..options() }).unwrap();
    assert_eq!((numbers(&second), rows(&second)), (vec![4], vec!["续".to_owned()]));
}

#[test]
fn a_writer_moves_between_threads_and_refuses_a_row_wider_than_its_header() {
    let mut writer = Writer::new("表", "", vec![column("备注", ColumnKind::Text)]).unwrap();
    assert!(std::thread::spawn(move || writer.push(&[out("a"), out("b")])).join().unwrap().is_err());
}
