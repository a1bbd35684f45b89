//! What a machine was made to and from, for those who may open the production pages.

use kernel::{Context, Id, Result};
use resource::{Binds, Resources, within_scope};

use super::event::{Document, Event, Fact, Stage};
use crate::custody::Machine;
use crate::production::BUILDS;

/// Tells the first event its order, and the build its lots.
pub(super) async fn add(context: &Context, machine: &Machine, events: &mut [Event]) -> Result<()> {
    let (builds, orders) = (Resources::of(context).get(BUILDS), Resources::of(context).get("production/order"));
    let Ok(viewer) = builds.viewer(context) else { return Ok(()) };
    let (mut op, mut binds) = (viewer.open().await?, Binds::default());
    let (id, scope) = (binds.add(machine.id), within_scope(&op, builds, &mut binds));
    let order = format!(
        "SELECT o.id, o.no, b.name FROM production_order o JOIN bom b ON b.id = o.bom_id \
         WHERE o.id = (SELECT t.production_order_id FROM machine t WHERE t.id = {id} AND {scope})"
    );
    let order: Option<(Id, String, String)> = binds.query_as(order).fetch_optional(op.db()).await?;
    let Some((order, no, bom)) = order else { return Ok(()) };
    let lots = sqlx::query_as(
        "SELECT p.name, l.no || coalesce('（' || l.supplier_lot || '）', '') || ' × ' || used.quantity \
         FROM machine_part used JOIN part p ON p.id = used.part_id JOIN lot l ON l.id = used.lot_id \
         WHERE used.machine_id = $1 ORDER BY used.position",
    );
    let lots: Vec<(String, String)> = lots.bind(machine.id).fetch_all(op.db()).await?;

    if let Some(origin) = events.iter_mut().find(|event| event.stage == Stage::Origin) {
        let document = Document { name: format!("{} {no}", orders.noun), href: orders.address_of(order) };
        origin.document = orders.viewer(context).is_ok().then_some(document);
        origin.category = builds.page.folder.title;
        origin.tell("物料清单", bom);
    }
    if let Some(build) = events.iter_mut().find(|event| event.stage == Stage::Build) {
        build.category = builds.page.folder.title;
        for same_part in lots.chunk_by(|one, next| one.0 == next.0) {
            let lots: Vec<_> = same_part.iter().map(|(_, lot)| lot.as_str()).collect();
            build.facts.push(Fact { label: same_part[0].0.clone(), text: lots.join("，") });
        }
    }
    Ok(())
}
