//! What an old machine is worth against a new one.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;

use crate::sales::warranty::full_months;

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Basis {
    /// An opening sale may have none, and then earns the floor.
    #[schemars(with = "Option<String>")]
    pub(super) old_sold_on: Option<NaiveDate>,
    pub(super) old_price_fen: i64,
    pub(super) new_price_fen: i64,
    pub(super) monthly_percent: i64,
    pub(super) floor_percent: i64,
}

/// The credit, with every step on the way to it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TradeInWorking")]
pub(super) struct Working {
    #[serde(flatten)]
    basis: Basis,
    #[schemars(with = "String")]
    pub(super) priced_on: NaiveDate,
    pub(super) full_months: Option<i64>,
    pub(super) rate_percent: i64,
    /// The old price at that rate, before the new price caps it.
    worth_fen: i64,
    pub(super) credit_fen: i64,
    payable_fen: i64,
}

impl Basis {
    pub(super) fn on(self, day: NaiveDate) -> Working {
        let full_months = self.old_sold_on.map(|sold_on| i64::from(full_months(sold_on, day)));
        let rate_percent = full_months.map_or(0, |months| 100 - self.monthly_percent * months).max(self.floor_percent);
        let worth_fen = (self.old_price_fen * rate_percent + 50) / 100;
        let credit_fen = worth_fen.min(self.new_price_fen);
        let payable_fen = self.new_price_fen - credit_fen;
        Working { basis: self, priced_on: day, full_months, rate_percent, worth_fen, credit_fen, payable_fen }
    }
}

#[cfg(test)]
mod tests {
    use chrono::Days;
    use proptest::prelude::*;

    use super::*;

    const SOLD_ON: NaiveDate = NaiveDate::from_ymd_opt(2024, 5, 10).unwrap();

    fn basis(old_price_fen: i64, new_price_fen: i64) -> Basis {
        Basis { old_sold_on: Some(SOLD_ON), old_price_fen, new_price_fen, monthly_percent: 3, floor_percent: 10 }
    }

    #[test]
    fn the_credit_falls_monthly_to_a_floor_rounds_half_up_and_never_passes_the_new_price() {
        for (old, new, day, credit) in [
            (1_200_000, 1_500_000, "2026-08-09", 264_000),
            (1_200_000, 1_500_000, "2026-08-10", 228_000),
            (1_200_000, 1_500_000, "2036-01-01", 120_000),
            (1_200_000, 900_000, "2024-05-10", 900_000),
            (150, 1_000, "2024-06-10", 146),
            (151, 1_000, "2024-06-10", 146),
        ] {
            assert_eq!(basis(old, new).on(day.parse().unwrap()).credit_fen, credit, "{old} on {day}");
        }
    }

    proptest! {
        #[test]
        fn waiting_never_raises_the_credit(
            old in 0..=kernel::money::MAX_FEN, new in 0..=kernel::money::MAX_FEN, days in 0..1_500_u64,
        ) {
            let [today, tomorrow] = [days, days + 1].map(|days| basis(old, new).on(SOLD_ON + Days::new(days)));
            prop_assert!((0..=today.credit_fen).contains(&tomorrow.credit_fen));
            prop_assert!(today.credit_fen <= old.min(new));
        }
    }
}
