//! Counters that never repeat or skip: a rolled-back number is given out again.

use std::ops::RangeInclusive;

use kernel::{Op, Result};

/// The next `count` numbers after `stem`, from 1. Others who want that stem wait for the commit.
pub async fn next_serials(op: &mut Op, stem: &str, count: usize) -> Result<RangeInclusive<i64>> {
    let take = sqlx::query_scalar(
        "INSERT INTO serial_number AS s VALUES ($1, $2) ON CONFLICT (stem) DO UPDATE SET last = s.last + $2 RETURNING last",
    );
    let last: i64 = take.bind(stem).bind(count as i64).fetch_one(op.db()).await?;
    Ok(last + 1 - count as i64..=last)
}

/// `FH202603020001`
pub async fn document_number(op: &mut Op, prefix: &str) -> Result<String> {
    Ok(document_numbers(op, prefix, 1).await?.concat())
}

pub(crate) async fn document_numbers(op: &mut Op, prefix: &str, count: usize) -> Result<Vec<String>> {
    let stem = format!("{prefix}{}", op.clock.today().format("%Y%m%d"));
    Ok(next_serials(op, &stem, count).await?.map(|serial| format!("{stem}{serial:04}")).collect())
}
