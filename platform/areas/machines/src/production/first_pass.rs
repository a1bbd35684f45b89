//! First-pass yield: machines that passed their first test ÷ machines tested. A machine counts on the day of that test.

use kernel::{Endpoint, Op, Result};
use resource::{Binds, Resources, within_scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::electrical;
use crate::period::Period;

pub(super) fn endpoint() -> Endpoint {
    Endpoint::query("quality/electrical-report/yield", "一次合格率", "quality/electrical-report:view", first_pass)
}

#[derive(Deserialize, JsonSchema)]
struct YieldIn {
    /// The first of this month by default.
    day_begin: Option<String>,
    /// Today by default.
    day_end: Option<String>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct YieldFigures {
    /// Null in the total.
    model_code: Option<String>,
    model_name: Option<String>,
    tested: i64,
    passed: i64,
    /// To two decimals; null when none was tested.
    percent: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct FirstPassYield {
    period: Period,
    total: YieldFigures,
    models: Vec<YieldFigures>,
}

async fn first_pass(op: &mut Op, input: YieldIn) -> Result<FirstPassYield> {
    let (period, mut binds) =
        (Period::read(op, input.day_begin.as_deref(), input.day_end.as_deref())?, Binds::default());
    let statement = format!(
        "SELECT d.code AS model_code, d.name AS model_name, count(*) AS tested, count(*) FILTER (WHERE t.passed) AS passed,
             round(100 * avg(t.passed::integer), 2)::float8 AS percent
         FROM first_electrical_test t JOIN machine m ON m.id = t.machine_id JOIN machine_model d ON d.id = m.model_id
         WHERE (t.tested_at AT TIME ZONE INTERVAL '08:00')::date BETWEEN {} AND {} AND {}
         GROUP BY GROUPING SETS ((), (d.code, d.name)) ORDER BY d.code NULLS FIRST",
        binds.add(period.first),
        binds.add(period.last),
        within_scope(op, Resources::of(op).get(electrical::BASE), &mut binds),
    );
    let mut models: Vec<YieldFigures> = binds.query_as(statement).fetch_all(op.db()).await?;
    Ok(FirstPassYield { period, total: models.remove(0), models })
}
