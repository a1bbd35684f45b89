//! Whether a licence or a contract still holds.

use resource::{Dictionary, Entry};

pub(crate) static VALIDITY: Dictionary = Dictionary {
    code: "validity",
    entries: &[
        Entry::state("valid", "有效", "green"),
        Entry::state("expiring", "即将到期", "orange"),
        Entry::state("expired", "已过期", "red"),
    ],
};

/// SQL for the [`VALIDITY`] of what holds through the day `$last`, and null when that is null.
macro_rules! validity {
    ($last:literal) => {
        concat!(
            "CASE WHEN ",
            $last,
            " < {today} THEN 'expired' WHEN ",
            $last,
            " <= {today} + 30 THEN 'expiring' ",
            "WHEN ",
            $last,
            " IS NOT NULL THEN 'valid' END"
        )
    };
}
pub(crate) use validity;
