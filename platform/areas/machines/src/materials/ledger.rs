//! The only code that changes stock. Every change is an entry dated today, and none may take a lot
//! below zero, so no balance is negative on any day.

use kernel::{Error, Id, Op, Result};
use resource::Row;

use super::Holder;

/// SQL over a lot `l`: whether it may be issued on the day `$1`.
pub const USABLE: &str = "(l.status = 'passed' AND (l.expires_on IS NULL OR l.expires_on >= $1))";

#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub material: Id,
    /// With none, those that expire first are taken, and then the oldest.
    pub lot: Option<Id>,
    pub quantity: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Portion {
    pub material: Id,
    pub lot: Id,
    pub quantity: i64,
}

/// Whether a lot that is named may be one that is unfit for use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Use,
    Removal,
}

#[derive(sqlx::FromRow)]
struct Held {
    material_id: Id,
    lot_id: Id,
    quantity: i64,
    usable: bool,
}

/// Takes passed, unexpired stock out for a document. If any is short, the refusal names them all.
pub async fn issue(op: &mut Op, from: Holder, needs: &[Need], action: &str, document: &Row) -> Result<Vec<Portion>> {
    let portions = pick(op, from, needs, Purpose::Use).await?;
    post(op, from, portions.iter().map(|portion| (portion.lot, -portion.quantity)).collect(), action, document).await?;
    Ok(portions)
}

/// Locks a holder's stock of these materials, and chooses the lots that meet the needs.
pub(super) async fn pick(op: &mut Op, from: Holder, needs: &[Need], purpose: Purpose) -> Result<Vec<Portion>> {
    let select = sqlx::query_as(sqlx::AssertSqlSafe(format!(
        "SELECT l.material_id, s.lot_id, s.quantity, {USABLE} AS usable FROM material_stock s JOIN lot l ON l.id = s.lot_id \
         WHERE s.holder_id = $2 AND l.material_id = ANY($3) AND s.quantity > 0 ORDER BY l.expires_on, l.id FOR NO KEY UPDATE OF s"
    )));
    let materials: Vec<_> = needs.iter().map(|need| need.material).collect();
    let mut held: Vec<Held> = select.bind(op.clock.today()).bind(from.0).bind(materials).fetch_all(op.db()).await?;
    let (mut portions, mut faults) = (Vec::new(), Vec::new());
    // Named lots go first, so that a need which names none cannot use them up.
    let (named, unnamed): (Vec<Need>, Vec<Need>) = needs.iter().partition(|need| need.lot.is_some());
    for need in named.into_iter().chain(unnamed) {
        let wanted =
            |stock: &Held| stock.material_id == need.material && need.lot.is_none_or(|lot| lot == stock.lot_id);
        let allowed = |stock: &Held| stock.usable || (purpose == Purpose::Removal && need.lot.is_some());
        let mut left = need.quantity;
        for stock in held.iter_mut().filter(|stock| wanted(stock) && allowed(stock)) {
            let quantity = left.min(stock.quantity);
            (left, stock.quantity) = (left - quantity, stock.quantity - quantity);
            portions.extend((quantity > 0).then_some(Portion { material: need.material, lot: stock.lot_id, quantity }));
        }
        if left > 0 {
            let unfit = held.iter().filter(|stock| wanted(stock) && !allowed(stock)).map(|stock| stock.quantity).sum();
            faults.push(shortage(op, need, need.quantity - left, unfit).await?);
        }
    }
    if faults.is_empty() { Ok(portions) } else { Err(short(op, from, &faults).await?) }
}

async fn shortage(op: &mut Op, need: Need, found: i64, unfit: i64) -> Result<String> {
    let name = sqlx::query_scalar(
        "SELECT name || coalesce(' ' || (SELECT no FROM lot WHERE id = $2), '') FROM material WHERE id = $1",
    );
    let name: String = name.bind(need.material).bind(need.lot).fetch_one(op.db()).await?;
    let more = if unfit > 0 { format!("（另有 {unfit} 待检、不合格或已过期）") } else { String::new() };
    Ok(format!("「{name}」需要 {}，可用 {found}{more}", need.quantity))
}

async fn short(op: &mut Op, holder: Holder, faults: &[String]) -> Result<Error> {
    Ok(Error::conflict(format!("「{}」库存不足：{}", holder.name(op).await?, faults.join("；"))))
}

/// Adds to a holder's lots, or with a negative quantity takes from them, whatever their state.
pub(super) async fn post(
    op: &mut Op,
    holder: Holder,
    changes: Vec<(Id, i64)>,
    action: &str,
    document: &Row,
) -> Result<()> {
    let (lots, quantities): (Vec<Id>, Vec<i64>) = changes.into_iter().unzip();
    if quantities.iter().any(|quantity| *quantity > 0) {
        holder.require_open(op).await?;
    }
    let open = sqlx::query(
        "INSERT INTO material_stock (holder_id, lot_id, create_time) SELECT $1, lot, $3 FROM unnest($2::bigint[]) lot ORDER BY lot \
         ON CONFLICT DO NOTHING",
    );
    open.bind(holder.0).bind(&lots).bind(op.now()).execute(op.db()).await?;
    let write = sqlx::query_scalar(
        "WITH change AS (
             SELECT lot, sum(quantity)::bigint AS quantity FROM unnest($2, $3) given(lot, quantity)
             GROUP BY lot HAVING sum(quantity) <> 0),
         changed AS (
             UPDATE material_stock s SET quantity = s.quantity + c.quantity FROM change c
             WHERE s.holder_id = $1 AND s.lot_id = c.lot AND s.quantity + c.quantity >= 0 RETURNING c.lot, c.quantity),
         entered AS (
             INSERT INTO material_entry (holder_id, lot_id, quantity, moved_on, action, document_base, document_id,
                 document_no, create_by, create_time)
             SELECT $1, lot, quantity, $4, $5, $6, $7, $8, $9, $10 FROM changed ORDER BY lot)
         SELECT format('「%s %s」已不足 %s', l.label, l.no, -c.quantity) FROM change c JOIN lot l ON l.id = c.lot
         WHERE c.lot NOT IN (SELECT lot FROM changed) ORDER BY l.id",
    );
    let faults: Vec<String> = write
        .bind(holder.0)
        .bind(lots)
        .bind(quantities)
        .bind(op.clock.today())
        .bind(action)
        .bind(document.resource().base())
        .bind(document.id)
        .bind(document.text("no").unwrap_or_default())
        .bind(op.actor.username.clone())
        .bind(op.now())
        .fetch_all(op.db())
        .await?;
    if faults.is_empty() { Ok(()) } else { Err(short(op, holder, &faults).await?) }
}

/// What a document has done to stock so far: holder, lot and quantity, in the order of holders.
pub(super) async fn effect_of(op: &mut Op, document: &Row) -> Result<Vec<(Id, Id, i64)>> {
    let sums = sqlx::query_as(
        "SELECT holder_id, lot_id, sum(quantity)::bigint FROM material_entry WHERE document_id = $1 AND document_base = $2 \
         GROUP BY 1, 2 ORDER BY 1, 2",
    );
    Ok(sums.bind(document.id).bind(document.resource().base()).fetch_all(op.db()).await?)
}

/// Undoes a document with opposite entries. It is refused if what the document brought in has gone since.
pub async fn reverse(op: &mut Op, action: &str, document: &Row) -> Result<()> {
    for entries in effect_of(op, document).await?.chunk_by(|one, next| one.0 == next.0) {
        let changes = entries.iter().map(|(_, lot, quantity)| (*lot, -quantity)).collect();
        post(op, Holder(entries[0].0), changes, action, document).await?;
    }
    Ok(())
}

/// Strikes a lot from the books, as if it had never been there, unless it has more than its first entry.
pub(super) async fn erase(op: &mut Op, lot: Id) -> Result<bool> {
    sqlx::query("SELECT FROM material_stock WHERE lot_id = $1 FOR UPDATE").bind(lot).execute(op.db()).await?;
    let entries = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM material_entry WHERE lot_id = $1");
    if entries.bind(lot).fetch_one(op.db()).await? > 1 {
        return Ok(false);
    }
    for statement in ["DELETE FROM material_entry WHERE lot_id = $1", "DELETE FROM material_stock WHERE lot_id = $1"] {
        sqlx::query(statement).bind(lot).execute(op.db()).await?;
    }
    Ok(true)
}
