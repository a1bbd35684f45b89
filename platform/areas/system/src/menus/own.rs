//! The signed-in user's menu and buttons.

use kernel::{Access, Actor, Endpoint, NoInput, Op, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::entries::Settings;
use super::{Entry, EntryKind, HOME, Menus, VIEW};

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::query("sys/permission/getUserPermissionByToken", "我的菜单和按钮", Access::SignedIn, permissions)]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PermissionsOut {
    menu: Vec<MenuNode>,
    auth: Vec<Button>,
    all_auth: Vec<Button>,
    role_codes: Vec<String>,
    /// The pages that others may open, so that a client can tell "forbidden" from "no such page".
    withheld_paths: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MenuNode {
    id: String,
    path: String,
    name: String,
    component: String,
    route: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    always_show: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<MenuNode>,
    meta: MenuMeta,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MenuMeta {
    title: String,
    icon: Option<String>,
    /// The address of a link or a frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    keep_alive: bool,
    internal_or_external: bool,
    /// The API base of a page that the resource engine serves.
    resource: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Button {
    action: String,
    /// When not granted, "1" is hidden and "2" disabled.
    r#type: String,
    describe: String,
    /// "1": enforced.
    status: String,
}

fn given(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

impl MenuNode {
    fn new(id: &str, settings: &Settings) -> Self {
        let from_url = || settings.url.trim_start_matches('/').replace('/', "-").replace(':', "@");
        Self {
            id: id.into(),
            path: settings.url.clone(),
            name: given(&settings.component_name).unwrap_or_else(from_url),
            component: settings.component.clone(),
            route: if settings.route { "1" } else { "0" },
            hidden: settings.hidden.then_some(true),
            always_show: settings.always_show.then_some(true),
            redirect: None,
            children: Vec::new(),
            meta: MenuMeta {
                title: settings.name.clone(),
                icon: given(&settings.icon),
                url: settings.is_link().then(|| settings.url.clone()),
                keep_alive: settings.keep_alive,
                internal_or_external: settings.internal_or_external,
                resource: None,
            },
        }
    }

    /// Where a folder's own address leads.
    fn first_page(&self) -> Option<String> {
        let mut shown = self.children.iter().filter(|child| child.hidden.is_none() && !child.meta.internal_or_external);
        let page =
            |child: &Self| Some(child.path.clone()).filter(|path| path.starts_with('/') && child.children.is_empty());
        shown.find_map(|child| child.first_page().or_else(|| page(child)))
    }
}

fn nodes(actor: &Actor, menus: &Menus, parent: &str) -> Vec<MenuNode> {
    let node = |entry: &Entry| {
        let mut node =
            MenuNode { children: nodes(actor, menus, &entry.id), ..MenuNode::new(&entry.id, &entry.settings) };
        let is_offered = match entry.kind {
            // Nobody is granted a folder, so a new one shows only to those who can fill it.
            EntryKind::Folder if menus.children(&entry.id).next().is_none() => {
                entry.defaults.is_none() && actor.holds(VIEW)
            }
            EntryKind::Folder => !node.children.is_empty(),
            _ => entry.is_open_to_all || actor.holds(&entry.id),
        };
        if let Some(hash) = entry.url_hash.as_ref().filter(|_| entry.settings.is_link()) {
            node.path.clone_from(hash);
        }
        if parent.is_empty() {
            node.redirect = given(&entry.settings.redirect).or_else(|| node.first_page());
        }
        node.meta.resource = entry.resource;
        is_offered.then_some(node)
    };
    menus.children(parent).filter(|entry| !entry.is_button()).filter_map(node).collect()
}

fn button(entry: &&Entry) -> Button {
    let Settings { perms, perms_type, name, status, .. } = entry.settings.clone();
    Button { action: given(&perms).unwrap_or_else(|| entry.id.clone()), r#type: perms_type, describe: name, status }
}

async fn permissions(op: &mut Op, _: NoInput) -> Result<PermissionsOut> {
    let (menus, actor) = (Menus::load(op).await?, &op.actor);
    let (name, url, component, icon) = ("首页".into(), HOME.into(), "dashboard/Analysis".into(), "home".into());
    let home = MenuNode::new(HOME, &Settings { name, url, component, icon, ..Settings::default() });
    let all: Vec<_> = menus.in_order().into_iter().filter(|entry| entry.kind != EntryKind::Folder).collect();
    let withheld = all.iter().filter(|entry| {
        entry.kind == EntryKind::Page && !entry.is_open_to_all && !actor.holds(&entry.id) && !entry.settings.is_link()
    });
    Ok(PermissionsOut {
        withheld_paths: withheld.map(|entry| entry.settings.url.clone()).collect(),
        menu: std::iter::once(home).chain(nodes(actor, &menus, "")).collect(),
        auth: all.iter().filter(|entry| actor.holds(&entry.id) && entry.settings.status == "1").map(button).collect(),
        all_auth: all.iter().map(button).collect(),
        role_codes: actor.roles.iter().map(|role| role.code.clone()).collect(),
    })
}
