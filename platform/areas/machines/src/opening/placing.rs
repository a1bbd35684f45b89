//! Puts machines where the sheet says, each installed one with its sale and warranty.

use std::collections::HashMap;

use kernel::{Id, Op, Result};
use network::opening::ACTION;
use resource::{Resources, Value, Values, table};

use super::entry::{MachineEntry, SaleFacts};
use super::machines::Verdict;
use crate::custody::{self, Cause, Machine, Place};
use crate::sales::warranty::{Terms, last_day};
use crate::sales::{self, Origin};

pub(super) struct Placement<'a> {
    pub(super) entry: &'a MachineEntry<'a>,
    pub(super) remark: Option<&'a str>,
    pub(super) model: Id,
    /// The stock machine that it is, with its blank fields that the row fills; `None` for a new one.
    pub(super) adopted: Option<(&'a Machine, &'a [String])>,
    pub(super) to: Place,
}

impl<'a> Placement<'a> {
    pub(super) fn of(
        entry: &'a MachineEntry<'a>,
        verdict: &'a Verdict,
        remark: Option<&'a str>,
        to: Place,
    ) -> Option<Self> {
        let (model, adopted) = match verdict {
            Verdict::New { model } => (*model, None),
            Verdict::Adopted { machine, filled } => (machine.model_id, Some((machine, &filled[..]))),
            Verdict::AlreadyThere => return None,
        };
        Some(Self { entry, remark, model, adopted, to })
    }

    fn details(&self) -> [(&'static str, Value); 3] {
        let MachineEntry { imei, iccid, built_on, .. } = *self.entry;
        [("imei", imei.into()), ("iccid", iccid.into()), ("builtOn", built_on.into())]
    }

    /// A stated end stands, and key parts are covered at least as long. With neither date there is no cover.
    fn warranty(&self, terms: Terms) -> [(&'static str, Value); 2] {
        let SaleFacts { sold_on, warranty_ends_on: stated, .. } = self.entry.sale;
        let [whole, key_parts] = [terms.months, terms.key_parts_months].map(|months| Some(last_day(sold_on?, months)));
        [("warrantyEndsOn", stated.or(whole).into()), ("keyPartsEndOn", key_parts.max(stated).into())]
    }
}

pub(super) struct Placed {
    pub(super) machine: Id,
    pub(super) sale: Option<Id>,
    pub(super) move_id: Option<Id>,
}

/// Answers in the order of `placements`.
pub(super) async fn place(op: &mut Op, placements: &[Placement<'_>]) -> Result<Vec<Placed>> {
    let models = sqlx::query_as("SELECT id, warranty_months, key_parts_months FROM machine_model");
    let models: Vec<(Id, i32, i32)> = models.fetch_all(op.db()).await?;
    let terms = models.into_iter().map(|(id, months, key_parts)| {
        (id, Terms { months: months.unsigned_abs(), key_parts_months: key_parts.unsigned_abs() })
    });
    let terms: HashMap<_, _> = terms.collect();

    let mut new = create(op, placements, &terms).await?.into_iter();
    let moves = adopt(op, placements, &terms).await?;
    let machines: Vec<Id> =
        placements.iter().filter_map(|one| one.adopted.map(|(machine, _)| machine.id).or_else(|| new.next())).collect();
    let mut sales = sell(op, placements, &machines, &terms).await?.into_iter();
    let placed = placements.iter().zip(machines).map(|(one, machine)| Placed {
        machine,
        sale: one.to.site().and_then(|_| sales.next()),
        move_id: moves.get(&machine).copied(),
    });
    Ok(placed.collect())
}

/// A new machine begins in its place, so it never passes through a warehouse's figures.
async fn create(op: &mut Op, placements: &[Placement<'_>], terms: &HashMap<Id, Terms>) -> Result<Vec<Id>> {
    let resource = Resources::of(op).get("machine");
    let rows = placements.iter().filter(|one| one.adopted.is_none()).map(|one| {
        let values = [
            ("sn", one.entry.sn.into()),
            ("modelCode", one.model.into()),
            ("remark", one.remark.into()),
            ("status", one.to.status().into()),
            ("warehouseId", one.to.warehouse().into()),
            ("dealerId", one.to.dealer().into()),
            ("terminalId", one.to.site().map(|site| site.terminal).into()),
        ];
        Values::of(resource, values).with(resource, one.details()).with(resource, one.warranty(terms[&one.model]))
    });
    let rows: Vec<_> = rows.collect();
    resource::insert_all(op, resource, ACTION, &rows).await
}

/// They leave their stock today, whatever the sale's date, so that past balances stay as they were
/// booked. Gives each one's move.
async fn adopt(op: &mut Op, placements: &[Placement<'_>], terms: &HashMap<Id, Terms>) -> Result<HashMap<Id, Id>> {
    let resource = Resources::of(op).get("machine");
    let (mut moves, mut changes) = (Vec::new(), Vec::new());
    for one in placements {
        let Some((machine, filled)) = one.adopted else { continue };
        let details = one.details().into_iter().filter(|(name, _)| filled.iter().any(|blank| blank == name));
        changes.push((machine.id, Values::of(resource, details).with(resource, one.warranty(terms[&one.model]))));
        moves.push((machine, one.to));
    }
    if moves.is_empty() {
        return Ok(HashMap::new());
    }
    for together in moves.chunk_by(|one, next| one.1 == next.1) {
        let machines: Vec<_> = together.iter().map(|(machine, _)| (*machine).clone()).collect();
        custody::move_to(op, &machines, together[0].1, Cause { action: ACTION, document: None, day: None }).await?;
    }
    let changes: Vec<_> = changes.iter().map(|(id, values)| (*id, values)).collect();
    table::update(op, resource, &changes).await?;
    let ids: Vec<_> = changes.iter().map(|(id, _)| *id).collect();
    resource::record_action(op, resource, ACTION, &ids).await?;
    let last = sqlx::query_as("SELECT machine_id, max(id) FROM machine_move WHERE machine_id = ANY($1) GROUP BY 1");
    Ok(last.bind(ids).fetch_all(op.db()).await?.into_iter().collect())
}

/// An opening sale is clean: it is old by nature, and was made before there were areas to keep to.
async fn sell(
    op: &mut Op,
    placements: &[Placement<'_>],
    machines: &[Id],
    terms: &HashMap<Id, Terms>,
) -> Result<Vec<Id>> {
    let resource = Resources::of(op).get(sales::BASE);
    let rows = placements.iter().zip(machines).filter_map(|(one, machine)| {
        let (site, terms) = (one.to.site()?, terms[&one.model]);
        let warehouse =
            one.adopted.and_then(|(machine, _)| machine.place.warehouse()).filter(|_| site.dealer.is_none());
        let values = [
            ("sn", (*machine).into()),
            ("terminalId", site.terminal.into()),
            ("dealerId", site.dealer.into()),
            ("warehouseId", warehouse.into()),
            ("soldOn", one.entry.sale.sold_on.into()),
            ("priceFen", one.entry.sale.price_fen.into()),
            ("origin", Origin::Opening.value().into()),
            ("status", "clean".into()),
            ("warrantyMonths", i64::from(terms.months).into()),
            ("keyPartsMonths", i64::from(terms.key_parts_months).into()),
        ];
        Some(Values::of(resource, values).with(resource, one.warranty(terms)))
    });
    let rows: Vec<_> = rows.collect();
    resource::insert_all(op, resource, ACTION, &rows).await
}
