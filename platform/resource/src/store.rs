//! Writes on behalf of a user: through the resource's own writer if it has one, and never
//! leaving a row where that user could not reach it.

use kernel::{Error, Id, Op, Result};

use crate::sql::{Binds, within_scope};
use crate::{Loaded, Resource, Values, table};

pub(crate) async fn insert(op: &mut Op, resource: &'static Resource, rows: &[&Values]) -> Result<Vec<Id>> {
    let mut ids = Vec::new();
    match &resource.writer {
        None => ids = table::insert(op, resource, rows).await?,
        Some(writer) => {
            for values in rows {
                ids.push(writer.add(op, resource, values).await?);
            }
        }
    }
    ensure_within_scope(op, resource, &ids).await.map(|()| ids)
}

/// [`insert`] for the new rows of a sheet.
pub(crate) async fn load(op: &mut Op, resource: &'static Resource, rows: &[&Values]) -> Result<Vec<Loaded>> {
    let Some(loader) = &resource.loader else {
        return Ok(insert(op, resource, rows).await?.into_iter().map(Loaded::New).collect());
    };
    let loaded = loader.load(op, resource, rows).await?;
    let ids: Vec<_> =
        loaded.iter().filter_map(|row| if let Loaded::New(id) = row { Some(*id) } else { None }).collect();
    ensure_within_scope(op, resource, &ids).await.map(|()| loaded)
}

pub(crate) async fn update(op: &mut Op, resource: &'static Resource, rows: &[(Id, &Values)]) -> Result<()> {
    match &resource.writer {
        None => table::update(op, resource, rows).await?,
        Some(writer) => {
            for (id, changes) in rows {
                writer.edit(op, resource, *id, changes).await?;
            }
        }
    }
    ensure_within_scope(op, resource, &rows.iter().map(|(id, _)| *id).collect::<Vec<_>>()).await
}

pub(crate) async fn delete(op: &mut Op, resource: &'static Resource, ids: &[Id]) -> Result<()> {
    let Some(writer) = &resource.writer else { return table::delete(op, resource, ids).await };
    for id in ids {
        writer.delete(op, resource, *id).await?;
    }
    Ok(())
}

pub(crate) async fn retract(op: &mut Op, resource: &'static Resource, ids: &[Id]) -> Result<()> {
    if let Some(loader) = &resource.loader {
        return loader.unload(op, resource, ids).await;
    }
    let Some(writer) = &resource.writer else { return table::delete(op, resource, ids).await };
    for id in ids {
        writer.retract(op, resource, *id).await?;
    }
    Ok(())
}

/// Whether the caller reaches every row, so that no write can leave their scope.
pub(crate) fn is_unscoped(op: &Op, resource: &Resource) -> bool {
    within_scope(op, resource, &mut Binds::default()) == "TRUE"
}

async fn ensure_within_scope(op: &mut Op, resource: &Resource, ids: &[Id]) -> Result<()> {
    if is_unscoped(op, resource) {
        return Ok(());
    }
    let mut binds = Binds::default();
    let (ids, scope) = (binds.add(ids), within_scope(op, resource, &mut binds));
    let outside = format!("SELECT FROM {} t WHERE t.id = ANY({ids}) AND ({scope}) IS NOT TRUE LIMIT 1", resource.table);
    match binds.query(outside).fetch_optional(op.db()).await? {
        Some(_) => Err(Error::invalid(format!("保存后的{}将不在您的数据范围内", resource.noun))),
        None => Ok(()),
    }
}
