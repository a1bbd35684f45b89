//! The menu as its editor reads it.

use std::collections::BTreeMap;

use kernel::{Endpoint, NoInput, Op, Paged, Paging, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entries::{Settings, Stamps};
use super::{Entry, EntryKind, Menus, VIEW, rules};

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/permission/list", "菜单树", VIEW, tree),
        Endpoint::query("sys/permission/queryById", "菜单详情", VIEW, one),
        Endpoint::query("sys/permission/getSystemMenuList", "一级菜单", VIEW, roots),
        Endpoint::query("sys/permission/getSystemSubmenu", "下级菜单", VIEW, submenu),
        Endpoint::query("sys/permission/getSystemSubmenuBatch", "多个菜单的下级", VIEW, submenus),
        Endpoint::query("api/permission", "页面及其操作", VIEW, paged_pages),
        Endpoint::query("api/permission/no-pager", "全部页面及其操作", VIEW, pages),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MenuRow {
    id: String,
    key: String,
    title: String,
    #[serde(flatten)]
    settings: Settings,
    /// 0 root, 1 child, 2 button
    menu_type: u8,
    kind: EntryKind,
    built_in: bool,
    /// Whether a built-in entry differs from the code's.
    overridden: bool,
    /// The API base of a page that can have data rules.
    resource: Option<&'static str>,
    /// 1 for a page that has data rules.
    rule_flag: u8,
    is_leaf: bool,
    leaf: bool,
    children: Option<Vec<MenuRow>>,
    #[serde(flatten)]
    stamps: Stamps,
}

struct Listing {
    menus: Menus,
    ruled: Vec<String>,
}

impl Listing {
    async fn load(op: &mut Op) -> Result<Self> {
        Ok(Self { menus: Menus::load(op).await?, ruled: rules::ruled_pages(op).await? })
    }

    /// Unless `deep`, the children of a row that has some are an empty list, for the client to ask for.
    fn row(&self, entry: &Entry, deep: bool) -> MenuRow {
        let is_leaf = self.menus.children(&entry.id).next().is_none();
        MenuRow {
            id: entry.id.clone(),
            key: entry.id.clone(),
            title: entry.settings.name.clone(),
            settings: entry.settings.clone(),
            menu_type: if entry.is_button() { 2 } else { u8::from(!entry.settings.parent_id.is_empty()) },
            kind: entry.kind,
            built_in: entry.defaults.is_some(),
            overridden: entry.defaults.as_ref().is_some_and(|defaults| *defaults != entry.settings),
            resource: entry.resource,
            rule_flag: self.ruled.contains(&entry.id).into(),
            is_leaf,
            leaf: is_leaf,
            children: (!is_leaf).then(|| if deep { self.under(&entry.id, true) } else { Vec::new() }),
            stamps: entry.stamps.clone(),
        }
    }

    fn under(&self, parent: &str, deep: bool) -> Vec<MenuRow> {
        self.menus.children(parent).map(|entry| self.row(entry, deep)).collect()
    }
}

async fn tree(op: &mut Op, _: NoInput) -> Result<Vec<MenuRow>> {
    Ok(Listing::load(op).await?.under("", true))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MenuIn {
    pub(super) id: String,
}

pub(super) async fn one(op: &mut Op, input: MenuIn) -> Result<MenuRow> {
    let listing = Listing::load(op).await?;
    Ok(listing.row(listing.menus.find(&input.id)?, false))
}

async fn roots(op: &mut Op, _: NoInput) -> Result<Vec<MenuRow>> {
    Ok(Listing::load(op).await?.under("", false))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ParentIn {
    parent_id: String,
}

async fn submenu(op: &mut Op, input: ParentIn) -> Result<Vec<MenuRow>> {
    Ok(Listing::load(op).await?.under(&input.parent_id, false))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ParentsIn {
    parent_ids: Vec<String>,
}

async fn submenus(op: &mut Op, input: ParentsIn) -> Result<BTreeMap<String, Vec<MenuRow>>> {
    let listing = Listing::load(op).await?;
    let parents = listing.menus.in_order().into_iter().filter(|entry| input.parent_ids.contains(&entry.id));
    Ok(parents.map(|parent| (parent.id.clone(), listing.under(&parent.id, false))).collect())
}

async fn pages(op: &mut Op, _: NoInput) -> Result<Vec<MenuRow>> {
    let listing = Listing::load(op).await?;
    Ok(listing.menus.pages().map(|page| listing.row(page, true)).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PageIn {
    page_no: Option<i64>,
    page_size: Option<i64>,
}

async fn paged_pages(op: &mut Op, input: PageIn) -> Result<Paged<MenuRow>> {
    Ok(Paging::new(input.page_no, input.page_size)?.cut(pages(op, NoInput {}).await?))
}
