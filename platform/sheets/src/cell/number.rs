//! Numbers, worked as decimal digits: in binary, 19.99 × 100 is 1998.99….

use super::ValueError;
use crate::text::is_digits;

/// A number on its way to being read.
pub(super) enum Numeral {
    /// Folded text, which may carry separators and units, and may be ambiguous.
    Typed(String),
    /// The digits of a number cell, where a point is always a decimal point.
    Stored(String),
}

impl Numeral {
    pub(super) fn from_float(value: f64) -> Result<Self, ValueError> {
        if is_exact(value) { Ok(Self::Stored(show(value))) } else { Err(ValueError::OutOfRange) }
    }
}

/// Excel keeps 15 significant digits and zeroes the rest.
pub(super) fn is_exact(value: f64) -> bool {
    value.abs() < 1e15
}

/// `value` to 15 significant digits. A longer one stays scientific, so that it cannot pass for a good serial number
/// when it comes back in a file of failed rows.
pub(crate) fn show(value: f64) -> String {
    if !is_exact(value) {
        return format!("{value:E}").replace('E', "E+");
    }
    if value.fract() == 0.0 {
        return (value as i64).to_string();
    }
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

/// `8.6E+14` or `8.6E14`, but not `8E14`, which is as likely a hexadecimal code.
pub(super) fn is_scientific(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.split_once(['E', 'e']) else { return false };
    match mantissa.split_once(['.', ',']) {
        Some((whole, fraction)) => {
            is_digits(whole) && is_digits(fraction) && is_digits(exponent.trim_start_matches('+'))
        }
        None => is_digits(mantissa) && exponent.strip_prefix('+').is_some_and(is_digits),
    }
}

/// The digits of a phone number or IMEI that was saved as a quantity: `13,800,138,000` or `13800138000.0`. Anything
/// shorter may be a version or a list, and is left alone.
pub(super) fn long_number_digits(text: &str) -> Option<String> {
    let decimal = Decimal::parse(text, ValueError::NotInteger).ok()?;
    let digits = decimal.whole.replace([',', ' '], "");
    (digits.len() >= 11 && decimal.fraction.bytes().all(|digit| digit == b'0')).then_some(digits)
}

pub(super) fn integer(numeral: &Numeral) -> Result<i64, ValueError> {
    let (Numeral::Typed(text) | Numeral::Stored(text)) = numeral;
    let (negative, digits) = split_sign(text);
    let decimal = Decimal::parse(digits, ValueError::NotInteger)?;
    if matches!(numeral, Numeral::Typed(_)) && decimal.point_may_group_thousands() {
        return Err(ValueError::AmbiguousPoint);
    }
    if decimal.fraction.bytes().any(|digit| digit != b'0') {
        return Err(ValueError::NotInteger);
    }
    decimal.scaled(0, negative)
}

pub(super) fn fen(numeral: &Numeral) -> Result<i64, ValueError> {
    let (Numeral::Typed(text) | Numeral::Stored(text)) = numeral;
    // The sign goes on either side of the currency: -¥5 and ¥-5.
    let text = text.to_ascii_uppercase();
    let (negative, amount) = split_sign(strip_currency(&text));
    let amount = strip_currency(amount);
    let (digits, places) = amount.strip_suffix('万').map_or((amount, 2), |digits| (digits.trim_end(), 6));
    let decimal = Decimal::parse(digits, ValueError::NotMoney)?;
    if matches!(numeral, Numeral::Typed(_)) && places == 2 && decimal.point_may_group_thousands() {
        return Err(ValueError::AmbiguousPoint);
    }
    decimal.scaled(places, negative)
}

fn strip_currency(mut text: &str) -> &str {
    for mark in ["人民币", "RMB", "CNY", "CN¥", "¥"] {
        text = text.strip_prefix(mark).or(text.strip_suffix(mark)).unwrap_or(text).trim();
    }
    text.strip_suffix("元整").or(text.strip_suffix('元')).unwrap_or(text).trim()
}

/// Accountants also write a negative as `(5)` or `5-`.
fn split_sign(text: &str) -> (bool, &str) {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-')) {
        Some(digits) => (true, digits.trim()),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

struct Decimal<'a> {
    /// With its thousands separators.
    whole: &'a str,
    fraction: &'a str,
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a str, invalid: ValueError) -> Result<Self, ValueError> {
        if is_scientific(text) {
            return Err(ValueError::DigitsLost);
        }
        let is_numeric = |byte: u8| byte.is_ascii_digit() || b"., ".contains(&byte);
        if !text.bytes().all(is_numeric) || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return Err(invalid);
        }
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let well_formed =
            (whole.is_empty() || is_digits(whole) || is_grouped(whole)) && (fraction.is_empty() || is_digits(fraction));
        match well_formed {
            true => Ok(Self { whole, fraction }),
            false if text.contains(',') => Err(ValueError::MisplacedComma),
            false => Err(invalid),
        }
    }

    /// In much of the world `1.234` is a thousand and more.
    fn point_may_group_thousands(&self) -> bool {
        self.fraction.len() == 3 && is_leading_group(self.whole)
    }

    /// The number times 10^`places`, rounded half away from zero.
    fn scaled(&self, places: usize, negative: bool) -> Result<i64, ValueError> {
        let fraction = self.fraction.bytes().chain(std::iter::repeat(b'0')).take(places);
        let mut digits = self.whole.bytes().filter(u8::is_ascii_digit).chain(fraction);
        let round_up = self.fraction.as_bytes().get(places).is_some_and(|&digit| digit >= b'5');
        digits
            .try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add(i128::from(digit - b'0')))
            .and_then(|sum| sum.checked_add(i128::from(round_up)))
            .and_then(|sum| i64::try_from(if negative { -sum } else { sum }).ok())
            .ok_or(ValueError::OutOfRange)
    }
}

fn is_grouped(whole: &str) -> bool {
    let mut groups = whole.split([',', ' ']);
    groups.next().is_some_and(is_leading_group) && groups.all(|group| group.len() == 3)
}

fn is_leading_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}
