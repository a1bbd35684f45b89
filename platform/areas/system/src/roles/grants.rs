//! Reading and saving what a [`Holder`] is granted, and which data rules it has ticked.

use std::collections::HashSet;

use kernel::{Endpoint, Error, HeldRole, Id, Ids, Op, Result};
use resource::table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::delegation;
use super::holder::{self, Holder, Kind};
use crate::menus::rules::{self, StoredRule};
use crate::menus::{HOME, Menus};
use crate::organization::members;

/// The same five calls for each kind of holder.
macro_rules! calls {
    ($kind:expr, $noun:literal, $view:expr, $grant:literal, $query:literal, $save:literal, $rules:literal) => {{
        async fn granted(op: &mut Op, input: HolderIn) -> Result<Vec<String>> {
            let holder = Holder::find(op, $kind, input.id($kind)?).await?;
            granted_keys(op, &holder).await
        }
        async fn save_grants(op: &mut Op, input: SaveIn) -> Result<()> {
            save(op, $kind, input).await
        }
        async fn ticked(op: &mut Op, input: PathIn) -> Result<PageRules> {
            page_rules(op, $kind, &input.target).await
        }
        async fn all_ticked(op: &mut Op, input: HolderIn) -> Result<HolderRules> {
            all_rules(op, $kind, input.id($kind)?).await
        }
        async fn save_ticks(op: &mut Op, input: TicksIn) -> Result<()> {
            save_page_rules(op, $kind, input).await
        }
        [
            Endpoint::query($query, concat!($noun, "的权限"), $view, granted),
            Endpoint::command($save, concat!($noun, "授权"), $grant, save_grants),
            Endpoint::query(concat!($rules, "/datarule/{*target}"), concat!($noun, "在一个页面的数据规则"), $view, ticked),
            Endpoint::query(concat!($rules, "/datarules"), concat!($noun, "的数据规则"), $view, all_ticked),
            Endpoint::command(concat!($rules, "/datarule"), concat!("设置", $noun, "的数据规则"), $grant, save_ticks),
        ]
    }};
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let roles = calls!(
        Kind::Role,
        "角色",
        "sys/role:view",
        "sys/role:grant",
        "sys/permission/queryRolePermission",
        "sys/permission/saveRolePermission",
        "sys/role"
    );
    let departments = calls!(
        Kind::Department,
        "部门",
        "sys/sysDepart:view",
        "sys/sysDepart:grant",
        "sys/permission/queryDepartPermission",
        "sys/permission/saveDepartPermission",
        "sys/sysDepartPermission"
    );
    let department_roles = calls!(
        Kind::DepartmentRole,
        "部门角色",
        members::VIEW,
        "sys/sysDepartRole:grant",
        "sys/sysDepartPermission/queryDeptRolePermission",
        "sys/sysDepartPermission/saveDeptRolePermission",
        "sys/sysDepartRole"
    );
    [roles, departments, department_roles].into_iter().flatten().collect()
}

/// `departId` for a department, and `roleId` for either kind of role.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct HolderIn {
    role_id: Option<Id>,
    depart_id: Option<Id>,
}

impl HolderIn {
    fn id(&self, kind: Kind) -> Result<Id> {
        let (name, id) = if kind == Kind::Department { ("departId", self.depart_id) } else { ("roleId", self.role_id) };
        id.ok_or_else(|| Error::field(name, format!("参数 {name} 不能为空")))
    }
}

/// The keys of the permission tree that are ticked, folders included.
async fn granted_keys(op: &mut Op, holder: &Holder) -> Result<Vec<String>> {
    let (held, menus) = (holder.held(op).await?.permissions, Menus::load(op).await?);
    let ticked = menus.in_order().into_iter().filter(|entry| menus.leads_to(entry, &|it| held.contains(&it.id)));
    Ok(ticked.map(|entry| entry.id.clone()).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SaveIn {
    role_id: Option<Id>,
    depart_id: Option<Id>,
    /// An array, or joined by commas.
    permission_ids: Vec<String>,
    /// What the editor started from: only the difference is applied, so two admins do not undo
    /// each other. Without it, `permissionIds` replaces the grants.
    #[serde(default, deserialize_with = "given")]
    lastpermission_ids: Option<Vec<String>>,
    /// Data rules to tick in the same transaction, so that a page is never granted without them.
    #[serde(default)]
    ticked_rule_ids: Ids,
    #[serde(default)]
    unticked_rule_ids: Ids,
}

/// Here an empty string is an empty list, not an absent one.
fn given<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    Vec::deserialize(deserializer).map(Some)
}

async fn save(op: &mut Op, kind: Kind, input: SaveIn) -> Result<()> {
    let holder =
        Holder::lock(op, kind, HolderIn { role_id: input.role_id, depart_id: input.depart_id }.id(kind)?).await?;
    let (before, menus) = (holder.held(op).await?, Menus::load(op).await?);
    if let Some(unknown) = input.permission_ids.iter().find(|key| *key != HOME && menus.get(key).is_none()) {
        return Err(Error::field("permissionIds", format!("没有权限「{unknown}」")));
    }
    let last = input.lastpermission_ids.unwrap_or_else(|| before.permissions.iter().cloned().collect());
    let wanted = apply(&menus, &before.permissions, &last, &input.permission_ids);
    if let Some(department) = holder.department() {
        let most = holder::department_grants(op, department).await?;
        if let Some(beyond) = wanted.difference(&most).min() {
            let title = menus.title_of(beyond);
            return Err(Error::field("permissionIds", format!("该部门没有「{title}」权限，它的角色也不能有")));
        }
    }
    holder.store(op, &wanted).await?;
    let titles = |from: &HashSet<String>, without: &HashSet<String>| {
        let entries = menus.in_order().into_iter().filter(|it| from.contains(&it.id) && !without.contains(&it.id));
        entries.map(|entry| menus.title_of(&entry.id)).reduce(|all, title| format!("{all}、{title}"))
    };
    let (removed, added) = (titles(&before.permissions, &wanted), titles(&wanted, &before.permissions));
    table::touch(op, holder.row.resource(), holder.row.id).await?;
    retick(op, &holder, &input.ticked_rule_ids.0, &input.unticked_rule_ids.0).await?;
    if removed.is_some() || added.is_some() {
        resource::record_note(op, &holder.row, "授权", "权限", removed, added).await?;
    }
    check_change(op, &holder, &before).await
}

/// The grants after an editor went from `last` to `ticked`. An action brings its page with it, and goes with it.
fn apply(menus: &Menus, held: &HashSet<String>, last: &[String], ticked: &[String]) -> HashSet<String> {
    let mut wanted = HashSet::new();
    for page in menus.pages() {
        let page_removed = last.contains(&page.id) && !ticked.contains(&page.id);
        let kept = |code: &&String| match (last.contains(code), ticked.contains(code)) {
            (false, true) => true,
            (true, false) => false,
            _ => held.contains(*code) && !page_removed,
        };
        let view = Some(&page.id).filter(|_| page.is_permission());
        let codes: Vec<_> = menus.children(&page.id).map(|action| &action.id).chain(view).filter(kept).collect();
        if !codes.is_empty() {
            wanted.extend(codes.into_iter().chain(view).cloned());
        }
    }
    wanted
}

/// The actor must cover whatever was given, taken away or ruled otherwise, both as it was and as it is.
async fn check_change(op: &mut Op, holder: &Holder, before: &HeldRole) -> Result<()> {
    let after = holder.held(op).await?;
    for (one, other) in [(before, &after), (&after, before)] {
        let is_alike = |code: &String| {
            other.permissions.contains(code)
                && one.is_ruled_no_tighter_than(other, code)
                && other.is_ruled_no_tighter_than(one, code)
        };
        let changed: Vec<_> = one.permissions.iter().filter(|code| !is_alike(code)).collect();
        delegation::check_covers_each(op, one, &changed).await?;
    }
    delegation::check_an_admin_remains(op).await
}

async fn retick(op: &mut Op, holder: &Holder, ticked: &[Id], unticked: &[Id]) -> Result<()> {
    let (all, before) = (rules::all(op).await?, holder.ticks(op).await?);
    if let Some(unknown) = ticked.iter().find(|id| all.iter().all(|rule| rule.id != **id)) {
        return Err(Error::field("dataRuleIds", format!("数据规则 {unknown} 不存在")));
    }
    let after =
        Ids::from(before.iter().filter(|id| !unticked.contains(id)).chain(ticked).copied().collect::<Vec<_>>()).0;
    if after == before {
        return Ok(());
    }
    holder.store_ticks(op, &after).await?;
    let names = |from: &[Id], without: &[Id]| {
        let rules = all.iter().filter(|rule| from.contains(&rule.id) && !without.contains(&rule.id));
        rules.map(|rule| rule.rule_name.clone()).reduce(|all, name| format!("{all}、{name}"))
    };
    resource::record_note(op, &holder.row, "授权", "数据规则", names(&before, &after), names(&after, &before)).await
}

#[derive(Deserialize, JsonSchema)]
struct PathIn {
    /// `{permissionId}/{roleId}`, `{permissionId}/{departId}` or `{permissionId}/{departId}/{roleId}`.
    /// A permission's id may itself have slashes.
    target: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PageRules {
    datarule: Vec<StoredRule>,
    /// Joined by commas.
    dr_checked: String,
}

async fn page_rules(op: &mut Op, kind: Kind, target: &str) -> Result<PageRules> {
    let incomplete = || Error::invalid("地址中应依次有菜单的编号，以及部门或角色的编号");
    let (mut page, id) = target.rsplit_once('/').ok_or_else(incomplete)?;
    if kind == Kind::DepartmentRole {
        page = page.rsplit_once('/').ok_or_else(incomplete)?.0;
    }
    let holder = Holder::find(op, kind, Id(id.parse().map_err(|_| incomplete())?)).await?;
    let (datarule, ticks) = (rules::of_page(op, page).await?, holder.ticks(op).await?);
    let checked = datarule.iter().filter(|rule| ticks.contains(&rule.id)).map(|rule| rule.id.to_string());
    Ok(PageRules { dr_checked: checked.collect::<Vec<_>>().join(","), datarule })
}

#[derive(Serialize, JsonSchema)]
struct HolderRules {
    rules: Vec<StoredRule>,
    ticked: Vec<Id>,
    /// Ticked on a role's department.
    inherited: Vec<Id>,
}

async fn all_rules(op: &mut Op, kind: Kind, id: Id) -> Result<HolderRules> {
    let holder = Holder::find(op, kind, id).await?;
    let rules = rules::all(op).await?;
    let rules = rules::worded(op, rules).await?;
    Ok(HolderRules { rules, ticked: holder.ticks(op).await?, inherited: holder.inherited_ticks(op).await? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TicksIn {
    permission_id: String,
    role_id: Option<Id>,
    depart_id: Option<Id>,
    /// Replaces the ticks on that page.
    #[serde(default)]
    data_rule_ids: Ids,
}

async fn save_page_rules(op: &mut Op, kind: Kind, input: TicksIn) -> Result<()> {
    let holder =
        Holder::lock(op, kind, HolderIn { role_id: input.role_id, depart_id: input.depart_id }.id(kind)?).await?;
    let before = holder.held(op).await?;
    let of_page: Vec<_> = rules::of_page(op, &input.permission_id).await?.iter().map(|rule| rule.id).collect();
    if let Some(foreign) = input.data_rule_ids.0.iter().find(|id| !of_page.contains(id)) {
        return Err(Error::field("dataRuleIds", format!("这个页面没有数据规则 {foreign}")));
    }
    retick(op, &holder, &input.data_rule_ids.0, &of_page).await?;
    table::touch(op, holder.row.resource(), holder.row.id).await?;
    check_change(op, &holder, &before).await
}
