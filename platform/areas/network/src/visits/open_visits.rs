//! What becomes of a shop's open patrols and tours when it changes dealer or closes.

use kernel::{Id, Op, Result};
use resource::{Binds, Resources, Row};

use super::{may_serve, patrols, tours};

/// Each kind's resource, its open state, and the field of who is to go.
const KINDS: [(&str, &str, &str); 2] = [(patrols::BASE, "due", "engineerId"), (tours::BASE, "planned", "visitorId")];

/// Gives them to the shop's new dealer, and takes them from the old dealer's people.
pub(crate) async fn follow(op: &mut Op, terminal: Id, dealer: Option<Id>, action: &str) -> Result<()> {
    for (base, open, goer) in KINDS {
        for visit in lock_open(op, base, open, terminal).await? {
            let kept = match visit.value(goer).as_id() {
                Some(user) => may_serve(op, user, dealer).await?.then_some(user),
                None => None,
            };
            resource::change(op, &visit, action, [("dealerId", dealer.into()), (goer, kept.into())]).await?;
        }
    }
    Ok(())
}

pub(crate) async fn call_off(op: &mut Op, terminal: Id) -> Result<()> {
    for (base, open, _) in KINDS {
        for visit in lock_open(op, base, open, terminal).await? {
            resource::change(op, &visit, "闭店", [("status", "cancelled".into())]).await?;
        }
    }
    Ok(())
}

async fn lock_open(op: &mut Op, base: &str, open: &str, terminal: Id) -> Result<Vec<Row>> {
    let (resource, mut binds) = (Resources::of(op).get(base), Binds::default());
    let statement = format!(
        "SELECT id FROM {} WHERE terminal_id = {} AND status = {} ORDER BY id FOR NO KEY UPDATE",
        resource.table,
        binds.add(terminal),
        binds.add(open)
    );
    let ids: Vec<(Id,)> = binds.query_as(statement).fetch_all(op.db()).await?;
    let mut rows = Vec::new();
    for (id,) in ids {
        rows.push(resource::find_unscoped(op, resource, id).await?);
    }
    Ok(rows)
}
