//! Writes planned rows. A row that the database or the resource's writer refuses fails alone.

use std::sync::Arc;

use kernel::{Error, Id, Op, Result};

use super::plan::Step;
use super::source::Fault;
use crate::history::Entry;
use crate::{Loaded, Resource, Row, read, store};

/// The id of a step's row, `None` if a loader found it there already, or why it was refused.
type Outcome = Result<Option<Id>, Fault>;

/// Writes `steps` in one go if it can, else in halves, down to the rows at fault.
pub(super) async fn write(
    op: &mut Op,
    resource: &'static Resource,
    steps: &Arc<Vec<Step>>,
    count: usize,
) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::with_capacity(count);
    let mut pending = Vec::from([(0, count)]);
    // Once a quota is used up, trying each further new row would only count the table again.
    // A loader's rows need not each take a place.
    let mut no_room: Option<String> = None;
    while let Some((start, end)) = pending.pop() {
        if let Some(message) = &no_room
            && steps[start..end].iter().all(|step| matches!(step, Step::Create(_)))
        {
            outcomes.extend((start..end).map(|_| Err(Fault { field: None, message: message.clone() })));
            continue;
        }
        let steps = steps.clone();
        match op.attempt(move |op| Box::pin(async move { write_all(op, resource, &steps[start..end]).await })).await? {
            Ok(written) => outcomes.extend(written),
            Err(refusal) if end - start == 1 => {
                if refusal.is_over_quota() && resource.loader.is_none() {
                    no_room.get_or_insert_with(|| refusal.message.clone());
                }
                outcomes.push(Err(fault(resource, refusal)));
            }
            Err(_) => pending.extend([(start.midpoint(end), end), (start, start.midpoint(end))]),
        }
    }
    Ok(outcomes)
}

async fn write_all(op: &mut Op, resource: &'static Resource, steps: &[Step]) -> Result<Vec<Outcome>> {
    let (mut new, mut changed) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Create(values) => new.push(values),
            Step::Update(row, changes) if !changes.is_empty() => changed.push((row.id, changes)),
            _ => {}
        }
    }
    if !changed.is_empty() {
        store::update(op, resource, &changed).await?;
    }
    let loaded = if new.is_empty() { Vec::new() } else { store::load(op, resource, &new).await? };
    let mut loaded = loaded.into_iter().map(|row| match row {
        Loaded::New(id) => Ok(Some(id)),
        Loaded::AlreadyThere => Ok(None),
        Loaded::Refused(refusal) => Err(fault(resource, refusal)),
    });
    Ok(steps
        .iter()
        .filter_map(|step| if let Step::Update(row, _) = step { Some(Ok(Some(row.id))) } else { loaded.next() })
        .collect())
}

fn fault(resource: &'static Resource, refusal: Error) -> Fault {
    Fault { field: refusal.field.and_then(|name| resource.field(&name)), message: refusal.message }
}

/// Reads updated rows back and pairs each with what changed, in the order of `before`.
pub(super) async fn differences(op: &mut Op, resource: &'static Resource, before: &[&Row]) -> Result<Vec<Entry>> {
    let after = read::find_many(op, resource, &before.iter().map(|row| row.id).collect::<Vec<_>>()).await?;
    let now = |id| after.binary_search_by_key(&id, |row| row.id).ok().map(|place| &after[place]);
    Ok(before.iter().map(|row| Entry::between(Some(row), now(row.id))).collect())
}
