//! Net sales over a span of days.

use kernel::{Endpoint, Ids, Op, Result};
use resource::{Binds, Resources, within_scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BASE;
use crate::period::Period;

#[derive(Deserialize, JsonSchema)]
struct NetSalesIn {
    /// The first of the last day's month by default.
    day_begin: Option<String>,
    /// Today by default.
    day_end: Option<String>,
    #[serde(rename = "dealerId")]
    dealers: Option<Ids>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct NetSales {
    begin: String,
    end: String,
    /// Clean sales dated in the span, whether or not they were reversed later.
    sold: i64,
    /// Reversals in the span, of clean sales of any date.
    reversed: i64,
    net: i64,
    net_fen: i64,
    /// Sales dated in the span that wait to be vetted.
    flagged: i64,
}

pub(super) fn endpoint() -> Endpoint {
    Endpoint::query(format!("{BASE}/summary"), "净销量", "machine/sales-log:view", summary)
}

async fn summary(op: &mut Op, input: NetSalesIn) -> Result<NetSales> {
    let Period { first: begin, last: end } = Period::read(op, input.day_begin.as_deref(), input.day_end.as_deref())?;
    let mut binds = Binds::default();
    let mut reached = within_scope(op, Resources::current(op), &mut binds);
    if let Some(Ids(dealers)) = input.dealers {
        reached = format!("{reached} AND t.dealer_id = ANY({})", binds.add(dealers));
    }
    let (begin, end) = (binds.add(begin), binds.add(end));
    let span = format!("BETWEEN {begin} AND {end}");
    let statement = format!(
        "SELECT to_char({begin}, 'YYYY-MM-DD') AS begin, to_char({end}, 'YYYY-MM-DD') AS end,
                count(*) FILTER (WHERE units > 0) AS sold,
                count(*) FILTER (WHERE units < 0) AS reversed, coalesce(sum(units), 0) AS net,
                coalesce(sum(amount_fen), 0)::bigint AS net_fen,
                (SELECT count(*) FROM sale t WHERE status = 'flagged' AND sold_on {span} AND {reached}) AS flagged
         FROM net_sale JOIN sale t ON t.id = sale_id WHERE day {span} AND {reached}"
    );
    Ok(binds.query_as(statement).fetch_one(op.db()).await?)
}
