//! One cell, and the typed values that can be read from it.

mod date;
mod error;
mod number;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

pub use error::ValueError;
pub(crate) use number::show as show_number;

use crate::text::{clean, fold, trim};

/// What Excel shows for a failed formula, and so what it saves to CSV.
const FORMULA_ERRORS: [&str; 10] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#DATA!"];
const PLACEHOLDERS: [&str; 13] =
    ["/", "\\", "\\n", "n/a", "n.a.", "na", "nan", "null", "(null)", "none", "无", "暂无", "空"];
const YES: [&str; 15] = ["是", "对", "有", "真", "开", "开启", "启用", "true", "t", "yes", "y", "on", "1", "√", "✓"];
const NO: [&str; 16] =
    ["否", "不是", "错", "无", "假", "关", "关闭", "停用", "禁用", "false", "f", "no", "n", "off", "0", "×"];

/// A cell as the file holds it. Delimited text has only `Empty` and `Text`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    /// Also a failed formula (`#N/A`), and a number whose format adds meaning (`000731`, `15%`).
    Text(String),
    Number(f64),
    Bool(bool),
    DateTime(NaiveDateTime),
}

impl Cell {
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(text) => trim(text).is_empty(),
            _ => false,
        }
    }

    /// Whether the cell says "no value" in words, such as `-`, `N/A` or `无`.
    pub fn is_placeholder(&self) -> bool {
        let Self::Text(text) = self else { return false };
        let text = fold(text).to_lowercase();
        PLACEHOLDERS.contains(&text.as_str()) || (!text.is_empty() && text.bytes().all(|byte| byte == b'-'))
    }

    /// Roughly what the user sees. Read again as text, it never gives another value.
    pub fn shown(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Number(value) => number::show(*value),
            Self::Bool(value) => if *value { "TRUE" } else { "FALSE" }.to_owned(),
            Self::DateTime(value) if value.time() == NaiveTime::MIN => value.date().to_string(),
            Self::DateTime(value) => value.to_string(),
        }
    }

    /// Free text, trimmed, with its punctuation as typed.
    pub fn text(&self) -> Result<String, ValueError> {
        self.check_intact()?;
        Ok(match self {
            Self::Text(text) => clean(text),
            _ => self.shown(),
        })
    }

    /// An identifier, [folded](fold).
    pub fn code(&self) -> Result<String, ValueError> {
        match self {
            Self::DateTime(_) => return Err(ValueError::TurnedIntoDate),
            Self::Text(text) if trim(text).contains(['\n', '\r']) => return Err(ValueError::SeveralLines),
            _ => {}
        }
        let code = self.folded()?;
        if number::is_scientific(&code) {
            return Err(ValueError::DigitsLost);
        }
        Ok(number::long_number_digits(&code).unwrap_or(code))
    }

    pub fn integer(&self) -> Result<i64, ValueError> {
        number::integer(&self.numeral()?)
    }

    /// An amount in yuan, as fen. Further decimals round half up, as Excel displays them.
    pub fn fen(&self) -> Result<i64, ValueError> {
        number::fen(&self.numeral()?)
    }

    /// The Beijing day; a time of day is dropped.
    pub fn date(&self) -> Result<NaiveDate, ValueError> {
        self.date_time().map(|value| value.date())
    }

    /// Beijing wall time. Text that names another offset is converted.
    pub fn date_time(&self) -> Result<NaiveDateTime, ValueError> {
        match self {
            Self::DateTime(value) => Ok(*value),
            _ => date::parse(&self.folded()?),
        }
    }

    pub fn boolean(&self) -> Result<bool, ValueError> {
        match self.folded()?.to_lowercase().as_str() {
            word if YES.contains(&word) => Ok(true),
            word if NO.contains(&word) => Ok(false),
            _ => Err(ValueError::NotBoolean),
        }
    }

    /// The non-blank items between commas, semicolons, `、` and line breaks.
    pub fn list(&self) -> Result<Vec<String>, ValueError> {
        let text = self.text()?;
        let items = text.split([',', '，', '、', ';', '；', '\n']).map(trim);
        Ok(items.filter(|item| !item.is_empty()).map(str::to_owned).collect())
    }

    fn folded(&self) -> Result<String, ValueError> {
        self.check_intact()?;
        Ok(match self {
            Self::Text(text) => fold(text),
            _ => self.shown(),
        })
    }

    fn numeral(&self) -> Result<number::Numeral, ValueError> {
        match self {
            Self::Number(value) => number::Numeral::from_float(*value),
            _ => Ok(number::Numeral::Typed(self.folded()?)),
        }
    }

    /// Refuses what the spreadsheet program had destroyed before the file was saved.
    fn check_intact(&self) -> Result<(), ValueError> {
        match self {
            Self::Text(text) if FORMULA_ERRORS.contains(&trim(text)) => Err(ValueError::FormulaFailed),
            Self::Number(value) if !number::is_exact(*value) => Err(ValueError::DigitsLost),
            _ => Ok(()),
        }
    }
}
