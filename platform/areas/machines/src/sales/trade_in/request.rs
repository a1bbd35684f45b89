//! Asking for a trade-in, and what it would come to.

use chrono::NaiveDate;
use kernel::{Error, Id, Op, Params, Result};
use resource::{Resources, Row, Values};

use super::credit::{Basis, Working};
use super::{FLOOR_PERCENT, MONTHLY_PERCENT, priced};
use crate::custody::{self, Machine, Place};
use crate::sales::{requests, selling};

/// Takes what `add` takes.
pub(super) async fn quote(op: &mut Op, params: Params) -> Result<Working> {
    let given = resource::parse_new(op, &Resources::current(op).fields, &params)?;
    let old = custody::find(op, "sn", given.text("sn").unwrap_or_default()).await?;
    let new = custody::find(op, "newSn", given.text("newSn").unwrap_or_default()).await?;
    Ok(appraise(op, &old, &new, &given).await?.1.on(op.clock.today()))
}

pub(super) async fn ask(op: &mut Op, params: Params) -> Result<Row> {
    let resource = Resources::current(op);
    let given = resource::parse_new(op, &resource.fields, &params)?;
    let old = custody::lock(op, "sn", given.text("sn").unwrap_or_default(), |_| Ok(())).await?;
    let new = custody::lock(op, "newSn", given.text("newSn").unwrap_or_default(), |_| Ok(())).await?;
    let (old_sale, basis) = appraise(op, &old, &new, &given).await?;
    requests::check_unclaimed(op, &new, "newSn").await?;
    let copied = [
        ("newSn", new.id.into()),
        ("oldSaleId", old_sale.into()),
        ("oldSoldOn", basis.old_sold_on.into()),
        ("oldPriceFen", basis.old_price_fen.into()),
        ("newPriceFen", basis.new_price_fen.into()),
        ("monthlyPercent", basis.monthly_percent.into()),
        ("floorPercent", basis.floor_percent.into()),
    ];
    let values = given.with(resource, copied).with(resource, priced(&basis.on(op.clock.today())));
    requests::file(op, &old, values).await
}

/// Gives the old machine's sale, and what the credit follows from.
async fn appraise(op: &mut Op, old: &Machine, new: &Machine, given: &Values) -> Result<(Id, Basis)> {
    let Place::InService(site) = old.place else {
        return Err(old.refusal(&format!("{}，使用中的机器才能换新", old.wrong_state())).on("sn"));
    };
    selling::judge(new).map_err(|reason| new.refusal(&reason).on("newSn"))?;
    let list_price_fen = check_sellable(op, new, site.terminal).await?;

    let sale = sqlx::query_as("SELECT id, sold_on, price_fen FROM sale WHERE machine_id = $1 AND ended_on IS NULL");
    let sale: Option<(Id, Option<NaiveDate>, Option<i64>)> = sale.bind(old.id).fetch_optional(op.db()).await?;
    let (sale, old_sold_on, price_fen) = sale.ok_or_else(|| old.refusal("没有销售记录，不能换新").on("sn"))?;
    let unpriced = || Error::field("oldPriceFen", format!("机器「{}」的销售记录没有价格，请填写旧机原价", old.sn));
    let basis = Basis {
        old_sold_on,
        old_price_fen: price_fen.or(given.value("oldPriceFen").as_int()).ok_or_else(unpriced)?,
        new_price_fen: given.value("newPriceFen").as_int().unwrap_or(list_price_fen),
        monthly_percent: MONTHLY_PERCENT.get(op).await?,
        floor_percent: FLOOR_PERCENT.get(op).await?,
    };
    Ok((sale, basis))
}

/// Refuses a new machine that could not be sold to the shop today. Gives its list price.
pub(super) async fn check_sellable(op: &mut Op, new: &Machine, terminal: Id) -> Result<i64> {
    let terminal = resource::find_unscoped(op, Resources::of(op).get("terminal"), terminal).await?;
    let today = op.clock.today();
    Ok(selling::appraise(op, new, Some(&terminal), today).await?.stocked.list_price_fen)
}
