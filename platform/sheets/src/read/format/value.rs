//! Turns a workbook's stored value into the cell that its user sees.

use calamine::{Data, ExcelDateTime};
use chrono::SubsecRound;

use crate::Cell;
use crate::cell::show_number;

/// The day number of 9999-12-31, past which Excel shows no date.
const LAST_SERIAL: f64 = 2_958_465.0;

/// A number format that changes what a number says, not only how it looks.
#[derive(Clone)]
pub(super) enum NumberFormat {
    /// `000000` or `"DL"000000`: a serial number.
    Padded {
        prefix: String,
        digits: usize,
    },
    Percent,
    /// `0.00"万元"`: typed in tens of thousands.
    TenThousands,
}

impl NumberFormat {
    pub fn parse(code: &str) -> Option<Self> {
        let positive = code.split(';').next()?.trim_end_matches("_ ");
        let literal = positive.replace(['"', '\\'], "");
        if positive.ends_with("0%") {
            return Some(Self::Percent);
        }
        // With `!` or an escaped point the format does the dividing, and the stored number is in yuan.
        let divides = positive.contains('!') || positive.contains("\\.") || positive.contains("\".\"");
        if (literal.ends_with("0万") || literal.ends_with("0万元")) && !divides {
            return Some(Self::TenThousands);
        }
        let digits = positive.len() - positive.trim_end_matches('0').len();
        let prefix = &literal[..literal.len() - digits];
        let is_quoted = positive.starts_with('"') && positive[..positive.len() - digits].ends_with('"');
        let is_label = is_quoted || prefix.chars().all(|c| c.is_alphabetic() || c == '-');
        (digits > 1 && is_label).then(|| Self::Padded { prefix: prefix.to_owned(), digits })
    }

    fn apply(&self, value: f64) -> Option<String> {
        match self {
            Self::Padded { prefix, digits } => (value.fract() == 0.0 && (0.0..1e15).contains(&value))
                .then(|| format!("{prefix}{:0>digits$}", value as u64)),
            Self::Percent => Some(format!("{}%", show_number(value * 100.0))),
            Self::TenThousands => Some(format!("{}万", show_number(value))),
        }
    }
}

pub(super) fn cell(data: Data, format: Option<&NumberFormat>) -> Cell {
    let number = |value| format.and_then(|format| format.apply(value)).map_or(Cell::Number(value), Cell::Text);
    match data {
        Data::Empty => Cell::Empty,
        Data::Int(value) => number(value as f64),
        Data::Float(value) => number(value),
        Data::Bool(value) => Cell::Bool(value),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::Text(text),
        Data::DateTime(value) => date_time(&value),
        Data::Error(error) => Cell::Text(error.to_string()),
    }
}

fn date_time(value: &ExcelDateTime) -> Cell {
    let serial = value.as_f64();
    if !(0.0..LAST_SERIAL + 1.0).contains(&serial) {
        // Such as 20260301 typed into a date column.
        return Cell::Number(serial);
    }
    if value.is_duration() || serial < 1.0 {
        let seconds = (serial * 86_400.0).round() as u64;
        return Cell::Text(format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60));
    }
    value.as_datetime().map_or(Cell::Number(serial), |value| Cell::DateTime(value.round_subsecs(0)))
}
