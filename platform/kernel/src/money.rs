//! Money is integer fen everywhere but on screen and in sheets.

/// ¥100 billion: sums of such amounts stay far inside both `i64` and a JavaScript number.
pub const MAX_FEN: i64 = 10_000_000_000_000;

pub fn yuan(fen: i64) -> String {
    let sign = if fen < 0 { "-" } else { "" };
    format!("{sign}{}.{:02}", fen.unsigned_abs() / 100, fen.unsigned_abs() % 100)
}

#[cfg(test)]
mod tests {
    #[test]
    fn yuan_keeps_two_decimals_and_the_sign() {
        assert_eq!([1999, 5, -5, 0].map(super::yuan), ["19.99", "0.05", "-0.05", "0.00"]);
    }
}
