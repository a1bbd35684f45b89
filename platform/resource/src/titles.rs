//! The codes and titles of reference rows, such as models and dealers, which nearly every list names. Looking them up
//! row by row costs PostgreSQL as much as the page itself. A trigger raises the tenant's version with any change to
//! one, and a guarded list's own statement confirms that version, so no list shows an outdated one.

use std::sync::Arc;

use kernel::{Id, Op, Result};
use tenant_router::VersionedCache;

use crate::sql::Binds;
use crate::{Field, Kind, Resource, Resources, Row};

const CACHED_ROWS: u64 = 100_000;

/// A link field whose target's titles are cached.
pub(crate) struct CachedLink {
    /// Among the fields of its view.
    pub(crate) place: usize,
    target: &'static Resource,
    is_by_code: bool,
}

impl CachedLink {
    pub(crate) fn of(resources: Resources, place: usize, field: &Field) -> Option<Self> {
        let target = matches!(field.kind, Kind::Link { .. }).then(|| resources.target_of(field))?;
        target.titles_cached.then(|| Self { place, target, is_by_code: field.is_by_code() })
    }
}

#[derive(sqlx::FromRow)]
pub(crate) struct Title {
    id: Id,
    code: String,
    title: String,
}

pub(crate) struct TitleCache(VersionedCache<(&'static str, Id), Arc<Title>>);

impl Default for TitleCache {
    fn default() -> Self {
        Self(VersionedCache::new(CACHED_ROWS).named("关联名称"))
    }
}

/// Names one link of rows that were read at `version`.
pub(crate) async fn fill(op: &mut Op, version: i64, link: &CachedLink, rows: &mut [Row]) -> Result<()> {
    let mut ids = Vec::from_iter(rows.iter_mut().filter_map(|row| row.cell_at(link.place).value.as_id()));
    ids.sort_unstable();
    ids.dedup();
    let titles = look_up(op, version, link.target, ids).await?;
    for cell in rows.iter_mut().map(|row| row.cell_at(link.place)) {
        if let Some(known) = titles.iter().find(|known| Some(known.id) == cell.value.as_id()) {
            (cell.title, cell.code) = (Some(known.title.clone()), link.is_by_code.then(|| known.code.clone()));
        }
    }
    Ok(())
}

async fn look_up(op: &mut Op, version: i64, target: &Resource, mut ids: Vec<Id>) -> Result<Vec<Arc<Title>>> {
    let (cache, tenant, mut titles) = (&Resources::of(op).titles().0, op.tenant.id(), Vec::new());
    ids.retain(|id| cache.get(tenant, version, (target.base(), *id)).map(|known| titles.push(known)).is_none());
    if ids.is_empty() {
        return Ok(titles);
    }
    let (mut binds, (code, title)) = (Binds::default(), target.code_and_title_columns());
    let read =
        format!("SELECT id, {code} AS code, {title} AS title FROM {} WHERE id = ANY({})", target.table, binds.add(ids));
    // If one is newer than `version`, that version is past and no guard will hold on it again.
    for found in binds.query_as::<Title>(read).fetch_all(op.db()).await?.into_iter().map(Arc::new) {
        cache.insert(tenant, version, (target.base(), found.id), found.clone());
        titles.push(found);
    }
    Ok(titles)
}
