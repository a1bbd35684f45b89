//! Reading and saving what a role is granted.

use std::collections::HashSet;

use kernel::{Error, HeldRole, Id, Op, Page, Result};
use policies::RoleRules;
use resource::{Resources, Row, table};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{BASE, delegation};
use crate::menu::HOME;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RoleIn {
    role_id: Id,
}

async fn held_role(op: &mut Op, row: &Row) -> Result<HeldRole> {
    delegation::current_roles(op, &[row.id]).await?.pop().ok_or_else(|| resource::not_found(row.resource()))
}

/// The keys of the permission tree that are ticked, folders included.
pub(super) async fn of_role(op: &mut Op, input: RoleIn) -> Result<Vec<String>> {
    let row = resource::find(op, Resources::of(op).get(BASE), input.role_id).await?;
    let held = held_role(op, &row).await?.permissions;
    let open = || op.app.catalog.pages_of(&op.tenant).filter(|page| held.contains(&page.view));
    let mut keys: Vec<String> = open().map(|page| page.folder.path.into()).collect();
    keys.dedup();
    keys.extend(open().flat_map(Page::permission_codes).filter(|code| held.contains(*code)).cloned());
    Ok(keys)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SaveIn {
    role_id: Id,
    /// An array, or joined by commas.
    permission_ids: Vec<String>,
    /// What the editor started from: only the difference is applied, so two admins do not undo
    /// each other. Without it, `permissionIds` replaces the grants.
    #[serde(default, deserialize_with = "given")]
    lastpermission_ids: Option<Vec<String>>,
}

/// Here an empty string is an empty list, not an absent one.
fn given<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    Vec::deserialize(deserializer).map(Some)
}

pub(super) async fn save(op: &mut Op, input: SaveIn) -> Result<()> {
    let row = resource::lock(op, Resources::of(op).get(BASE), input.role_id).await?;
    delegation::begin_role_change(op).await?;
    let (context, role) = (op.context(), held_role(op, &row).await?);
    let catalog = &context.app.catalog;
    let pages: Vec<_> = catalog.pages_of(&context.tenant).collect();
    let offered = catalog.permissions_of(&context.tenant);
    let is_menu = |key: &str| key == HOME || pages.iter().any(|page| page.folder.path == key);
    if let Some(unknown) = input.permission_ids.iter().find(|key| !offered.contains(key) && !is_menu(key)) {
        return Err(Error::field("permissionIds", format!("没有权限「{unknown}」")));
    }
    let last = input.lastpermission_ids.unwrap_or_else(|| role.permissions.iter().cloned().collect());
    let wanted = apply(&pages, &role.permissions, &last, &input.permission_ids);
    delegation::check_covers_each(op, &role, wanted.symmetric_difference(&role.permissions))?;

    store(op, row.id, offered, &wanted).await?;
    table::touch(op, row.resource(), row.id).await?;
    delegation::check_an_admin_remains(op).await?;
    let titles = |from: &HashSet<String>, without: &HashSet<String>| {
        let codes = offered.iter().filter(|code| from.contains(*code) && !without.contains(*code));
        codes.map(|code| catalog.permission_title(code)).reduce(|all, title| format!("{all}、{title}"))
    };
    resource::record_note(
        op,
        &row,
        "授权",
        "权限",
        titles(&role.permissions, &wanted),
        titles(&wanted, &role.permissions),
    )
    .await
}

/// The grants after an editor went from `last` to `ticked`. An action brings its page with it, and goes with it.
fn apply(pages: &[&Page], held: &HashSet<String>, last: &[String], ticked: &[String]) -> HashSet<String> {
    let mut wanted = HashSet::new();
    for page in pages {
        let page_removed = last.contains(&page.view) && !ticked.contains(&page.view);
        let kept = |code: &&String| match (last.contains(code), ticked.contains(code)) {
            (false, true) => true,
            (true, false) => false,
            _ => held.contains(*code) && !page_removed,
        };
        let codes: Vec<_> = page.permission_codes().filter(kept).cloned().collect();
        if !codes.is_empty() {
            wanted.extend(codes.into_iter().chain([page.view.clone()]));
        }
    }
    wanted
}

/// Stores only the departures from the role's template, and keeps those that name another release's permissions.
async fn store(op: &mut Op, role: Id, offered: &[String], wanted: &HashSet<String>) -> Result<()> {
    let stored = sqlx::query_as("SELECT template, granted, withdrawn FROM sys_role WHERE id = $1").bind(role);
    let (template, mut granted, mut withdrawn): (_, Vec<String>, Vec<String>) = stored.fetch_one(op.db()).await?;
    let inherited = RoleRules { template, ..RoleRules::default() }.allowed(offered).await.map_err(Error::internal)?;
    for (list, from, without) in [(&mut granted, wanted, &inherited), (&mut withdrawn, &inherited, wanted)] {
        list.retain(|code| !offered.contains(code));
        list.extend(from.difference(without).cloned());
        list.sort();
    }
    let save = sqlx::query("UPDATE sys_role SET granted = $2, withdrawn = $3 WHERE id = $1");
    save.bind(role).bind(granted).bind(withdrawn).execute(op.db()).await?;
    Ok(())
}
