//! Writes planned rows. A row that the database or the resource's writer refuses fails alone.

use std::sync::Arc;

use kernel::{Error, Id, Op, Result};

use super::plan::Step;
use super::source::Fault;
use crate::history::Entry;
use crate::{Resource, Row, read, store};

/// Writes `steps` in one go if it can, else in halves, down to the rows at fault.
/// Returns, for each step, the id of its row or why it was refused.
pub(super) async fn write(
    op: &mut Op,
    resource: &'static Resource,
    steps: &Arc<Vec<Step>>,
    count: usize,
) -> Result<Vec<Result<Id, Fault>>> {
    let mut outcomes = Vec::with_capacity(count);
    let mut pending = Vec::from([(0, count)]);
    // Once a quota is used up, trying each further new row would only count the table again.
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
            Ok(ids) => outcomes.extend(ids.into_iter().map(Ok)),
            Err(refusal) if end - start == 1 => {
                no_room = no_room.or_else(|| refusal.is_over_quota().then(|| refusal.message.clone()));
                outcomes.push(Err(fault(resource, refusal)));
            }
            Err(_) => pending.extend([(start.midpoint(end), end), (start, start.midpoint(end))]),
        }
    }
    Ok(outcomes)
}

async fn write_all(op: &mut Op, resource: &'static Resource, steps: &[Step]) -> Result<Vec<Id>> {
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
    let mut new_ids = if new.is_empty() { Vec::new() } else { store::insert(op, resource, &new).await? }.into_iter();
    Ok(steps
        .iter()
        .filter_map(|step| if let Step::Update(row, _) = step { Some(row.id) } else { new_ids.next() })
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
