use doulian_sheets::ValueError::*;
use doulian_sheets::{Cell, fold};

use crate::support::{day, moment, text};

#[test]
fn free_text_keeps_its_punctuation_and_loses_what_is_invisible() {
    assert_eq!(text("\u{3000}首批，已检（A）\r\n第二\0行\u{200B} ").text().unwrap(), "首批，已检（A）\n第二行");
    assert_eq!(Cell::Number(0.1 + 0.2).text().unwrap(), "0.3");
    assert!(text(" \u{FEFF}\u{A0}").is_blank());
}

#[test]
fn codes_lose_their_width_wrappers_and_stray_spaces() {
    for (typed, code) in [
        ("ＤＬ－０１", "DL-01"),
        ("\u{202D}DL01\u{202C}\t", "DL01"),
        ("=\"000731\"", "000731"),
        ("'000731", "000731"),
        ("138 0013 8000", "13800138000"),
        ("X1\u{3000} Pro", "X1 Pro"),
        ("89860012345678901234", "89860012345678901234"),
        ("8E14", "8E14"),
        ("1.0", "1.0"),
    ] {
        assert_eq!(text(typed).code().unwrap(), code);
        assert_eq!(fold(typed), code);
    }
}

#[test]
fn a_long_code_saved_as_a_quantity_gives_its_digits() {
    for cell in [Cell::Number(13_800_138_000.0), text("13,800,138,000"), text("13800138000.0")] {
        assert_eq!(cell.code().unwrap(), "13800138000");
    }
}

#[test]
fn a_code_that_excel_has_spoiled_is_an_error_even_when_sent_again() {
    let iccid = Cell::Number(8.986_001_234_567_89e19);
    assert_eq!(iccid.code(), Err(DigitsLost));
    assert_eq!(iccid.text(), Err(DigitsLost));
    assert_eq!(text(&iccid.shown()).code(), Err(DigitsLost));
    assert_eq!(text("8.6E+14").code(), Err(DigitsLost));
    assert_eq!(Cell::DateTime(day("2026-03-01").into()).code(), Err(TurnedIntoDate));
    assert_eq!(text("DL01\nDL02").code(), Err(SeveralLines));
}

#[test]
fn money_is_exact_to_the_fen() {
    for (yuan, fen) in [(19.99, 1999), (2_087.024_999_999_999_6, 208_703), (-0.07, -7), (1.234, 123), (1e-17, 0)] {
        assert_eq!(Cell::Number(yuan).fen(), Ok(fen), "{yuan}");
    }
    for (typed, fen) in [
        ("19.99", 1999),
        ("￥１，２３４．５", 123_450),
        ("1 234.50元", 123_450),
        ("rmb 12", 1200),
        (".5", 50),
        ("-¥5", -500),
        ("¥-5", -500),
        ("(5.00)", -500),
        ("1.234万元", 1_234_000),
    ] {
        assert_eq!(text(typed).fen(), Ok(fen), "{typed}");
    }
}

#[test]
fn doubtful_money_is_never_guessed() {
    for (typed, error) in [
        ("1.234", AmbiguousPoint),
        ("19,99", MisplacedComma),
        ("1.234,56", MisplacedComma),
        ("$5", NotMoney),
        ("5分", NotMoney),
        ("10-20", NotMoney),
        ("15%", NotMoney),
        ("99999999999999999999", OutOfRange),
        ("#DIV/0!", FormulaFailed),
    ] {
        assert_eq!(text(typed).fen(), Err(error), "{typed}");
    }
}

#[test]
fn integers_take_separators_but_no_fraction() {
    for (typed, value) in [("１２", Ok(12)), ("1,200", Ok(1200)), ("12.0", Ok(12)), ("−3", Ok(-3))] {
        assert_eq!(text(typed).integer(), value, "{typed}");
    }
    assert_eq!(text("1.000").integer(), Err(AmbiguousPoint));
    assert_eq!(Cell::Number(1.5).integer(), Err(NotInteger));
    assert_eq!(Cell::Empty.integer(), Err(NotInteger));
}

#[test]
fn the_usual_date_spellings_give_the_same_day() {
    for typed in [
        "2026-3-1",
        "2026/03/01",
        "2026.3.1",
        "２０２６年３月１日",
        "2026年3月1号 星期日",
        "20260301",
        "46082",
        "1 Mar 2026",
        "01-MAR-2026",
        "Sunday, March 1st, 2026",
        "2026-03-01 00:00:00",
        "2026-02-28T16:00:00Z",
    ] {
        assert_eq!(text(typed).date(), Ok(day("2026-03-01")), "{typed}");
    }
    assert_eq!(Cell::Number(46082.0).date(), Ok(day("2026-03-01")));
    assert_eq!(Cell::Number(20_260_301.0).date(), Ok(day("2026-03-01")));
}

#[test]
fn a_date_with_the_year_last_is_read_only_when_one_order_is_possible() {
    assert_eq!(text("25/12/2025").date(), Ok(day("2025-12-25")));
    assert_eq!(text("12/25/2025").date(), Ok(day("2025-12-25")));
    assert_eq!(text("2/2/2026").date(), Ok(day("2026-02-02")));
    for typed in ["01/02/2024", "26-3-1", "1-Mar-26"] {
        assert_eq!(text(typed).date(), Err(AmbiguousDate), "{typed}");
    }
}

#[test]
fn partial_and_impossible_dates_are_errors() {
    for typed in ["2026", "2026.3", "202603", "3月1日", "下周"] {
        assert_eq!(text(typed).date(), Err(NotDate), "{typed}");
    }
    assert_eq!(text("2026-02-30").date(), Err(NoSuchDate));
    assert_eq!(text("2026-03-01 25:00").date_time(), Err(NoSuchDate));
}

#[test]
fn times_are_beijing_wall_time() {
    for typed in [
        "2026-03-01 20:30",
        "2026/3/1 8:30:00 PM",
        "2026/3/1 下午8:30",
        "2026年3月1日20时30分",
        "20260301203000",
        "2026-03-01T20:30:00.250+08:00",
        "2026-03-01 07:30:00 GMT-0500",
        "46082.8541666667",
    ] {
        assert_eq!(text(typed).date_time(), Ok(moment("2026-03-01T20:30:00")), "{typed}");
    }
}

#[test]
fn yes_and_no_come_in_many_words() {
    for cell in [text("是"), text("Ｙ"), text("True"), Cell::Number(1.0), Cell::Bool(true)] {
        assert_eq!(cell.boolean(), Ok(true));
    }
    for cell in [text("否"), text("停用"), Cell::Number(0.0), Cell::Bool(false)] {
        assert_eq!(cell.boolean(), Ok(false));
    }
    assert_eq!(text("也许").boolean(), Err(NotBoolean));
}

#[test]
fn lists_split_on_every_usual_separator() {
    assert_eq!(text("甲, 乙，丙、丁;戊；\r\n己 庚,").list().unwrap(), ["甲", "乙", "丙", "丁", "戊", "己 庚"]);
}

#[test]
fn placeholders_are_told_from_values() {
    assert!(["-", "——", "N/A", " 无 ", "NULL", "／"].iter().all(|typed| text(typed).is_placeholder()));
    assert!(["0", "-1", "无锡", "#N/A"].iter().all(|typed| !text(typed).is_placeholder()));
}
