use chrono::TimeDelta;
use doulian_sheets::{Cell, ColumnKind, OutCell, Table, fold};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// What `Table` promises, whatever the file was.
fn is_well_formed(table: &Table) -> bool {
    let headers = headers(table);
    headers.iter().enumerate().all(|(at, header)| !header.is_empty() && !headers[..at].contains(header))
        && table.rows.iter().all(|row| row.cells.len() == headers.len() && row.number > table.header_row)
        && numbers(table).is_sorted()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_amount_survives_as_a_number_cell_and_as_shown(fen in -999_999_999_999_999_i64..=999_999_999_999_999) {
        let cell = Cell::Number(fen as f64 / 100.0);
        prop_assert_eq!(cell.fen(), Ok(fen));
        prop_assert_eq!(text(&cell.shown()).fen(), Ok(fen));
    }

    #[test]
    fn any_moment_reads_back_as_shown(seconds in 0..6_000_000_000_i64) {
        let value = moment("1900-01-01T00:00:00") + TimeDelta::seconds(seconds);
        prop_assert_eq!(text(&Cell::DateTime(value).shown()).date_time(), Ok(value));
    }

    #[test]
    fn folding_twice_changes_nothing(typed in "[ '\"=0-2aＡ１＇\u{3000}\u{200B}\u{301}\t]{0,10}") {
        prop_assert_eq!(fold(&fold(&typed)), fold(&typed));
    }

    #[test]
    fn typed_values_agree_with_each_other(typed in "(2026-3-1 )?[-+0-9:.,/ ()tzE年月日时分万元¥]{0,12}") {
        let cell = text(&typed);
        prop_assert_eq!(cell.date(), cell.date_time().map(|value| value.date()));
        if let (Ok(yuan), Ok(fen)) = (cell.integer(), cell.fen()) {
            prop_assert_eq!(yuan * 100, fen);
        }
    }

    #[test]
    fn quoted_values_come_back_unchanged(
        values in vec("x[a\",;\t\n|好 ]{0,8}", 1..5),
        separator in select(&[",", ";", "\t"][..]),
    ) {
        let lines = values.iter().map(|value| format!("A1{separator}\"{}\"\r\n", value.replace('"', "\"\"")));
        let table = read(format!("机器编号{separator}备注\r\n{}", lines.collect::<String>()));
        prop_assert_eq!(table.rows.iter().map(|row| row.cells[1].shown()).collect::<Vec<_>>(), values);
    }

    #[test]
    fn any_text_gives_a_well_formed_table_or_names_a_cause(file in "(机型|备注|合计|元|注：|[a1,,;\"\n\n\r (-]){0,40}") {
        match read_with(file, &options()) {
            Ok(table) => prop_assert!(is_well_formed(&table)),
            // A caught panic would be reported as damage.
            Err(error) => prop_assert!(!error.to_string().contains("损坏")),
        }
    }

    #[test]
    fn a_corrupted_xls_gives_a_well_formed_table_or_a_refusal(changes in vec(any::<(Index, u8)>(), 1..8)) {
        let mut file = MACHINES_XLS.to_vec();
        for (at, byte) in changes {
            *at.get_mut(&mut file) = byte;
        }
        prop_assert!(read_with(file, &options()).ok().is_none_or(|table| is_well_formed(&table)));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn exported_text_and_money_read_back(rows in vec(("x(_x000A_|[<&\"'=\u{1}\u{FFFF}\r\n 好😀]){0,8}", any::<i64>()), 1..20)) {
        let columns = vec![column("备注", ColumnKind::Text), column("售价", ColumnKind::Money)];
        let cells = rows.iter().map(|(remark, fen)| [OutCell::Text(remark.clone()), OutCell::Fen(*fen)]);
        let table = read(export("表", columns, cells));
        let back: Vec<_> = table.rows.iter().map(|row| (row.cells[0].shown(), row.cells[1].fen().unwrap())).collect();
        prop_assert_eq!(back.iter().map(|(remark, fen)| (remark.trim(), fen)).collect::<Vec<_>>(),
            rows.iter().map(|(remark, fen)| (remark.trim(), fen)).collect::<Vec<_>>());
    }
}
