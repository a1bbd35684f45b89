//! The signed-in user's menu and buttons, worked out from the catalog and their grants.

use kernel::{Access, Context, Endpoint, Method, NoInput, Page, Result};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const HOME: &str = "/dashboard/analysis";

pub(crate) fn endpoints() -> Vec<Endpoint> {
    let permissions =
        Endpoint::flow("sys/permission/getUserPermissionByToken", "我的菜单和按钮", Access::SignedIn, permissions);
    vec![permissions.via(&[Method::Get])]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PermissionsOut {
    menu: Vec<MenuNode>,
    auth: Vec<Button>,
    all_auth: Vec<Button>,
    role_codes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct MenuNode {
    id: String,
    path: &'static str,
    name: String,
    component: &'static str,
    route: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<MenuNode>,
    meta: MenuMeta,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MenuMeta {
    title: &'static str,
    icon: Option<&'static str>,
    keep_alive: bool,
    internal_or_external: bool,
    /// The API base of a page that the resource engine serves.
    resource: Option<&'static str>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Button {
    action: String,
    /// "1": hidden unless granted.
    r#type: &'static str,
    describe: String,
    /// "1": enforced.
    status: &'static str,
}

impl MenuNode {
    fn new(path: &'static str, component: &'static str, title: &'static str, icon: Option<&'static str>) -> Self {
        Self {
            id: path.into(),
            path,
            name: path.trim_start_matches('/').replace('/', "-").replace(':', "@"),
            component,
            route: "1",
            hidden: None,
            redirect: None,
            children: Vec::new(),
            meta: MenuMeta { title, icon, keep_alive: false, internal_or_external: false, resource: None },
        }
    }

    fn of_page(page: &Page) -> Self {
        let node = Self::new(page.path, page.component, page.title, None);
        let meta =
            MenuMeta { keep_alive: page.is_resource, resource: page.is_resource.then_some(page.base), ..node.meta };
        Self { id: page.view.clone(), hidden: page.is_hidden.then_some(true), meta, ..node }
    }
}

/// Pages in menu order, a folder at a time.
pub(crate) fn by_folder<'a>(pages: &'a [&'a Page]) -> impl Iterator<Item = &'a [&'a Page]> {
    pages.chunk_by(|one, next| one.folder.path == next.folder.path)
}

async fn permissions(context: &Context, _: NoInput) -> Result<PermissionsOut> {
    let (actor, pages) = (&context.actor, || context.app.catalog.pages_of(&context.tenant));
    let open: Vec<_> = pages().filter(|page| page.is_open_to_all || actor.holds(&page.view)).collect();
    let folders = by_folder(&open).map(|pages| {
        let folder = pages[0].folder;
        let node = MenuNode::new(folder.path, "layouts/RouteView", folder.title, Some(folder.icon));
        MenuNode {
            redirect: Some(pages[0].path),
            children: pages.iter().map(|page| MenuNode::of_page(page)).collect(),
            ..node
        }
    });
    let button = |action: &String, title: &str| Button {
        action: action.clone(),
        r#type: "1",
        describe: title.into(),
        status: "1",
    };
    // Each page's own permission is listed too, so that a client can tell "forbidden" from "no such page".
    let buttons = pages().flat_map(|page| {
        let actions = page.permissions.iter().map(|permission| button(&permission.code, &permission.title));
        std::iter::once(button(&page.view, page.title)).chain(actions)
    });
    let all_auth: Vec<_> = buttons.collect();
    Ok(PermissionsOut {
        menu: std::iter::once(MenuNode::new(HOME, "dashboard/Analysis", "首页", Some("home"))).chain(folders).collect(),
        auth: all_auth.iter().filter(|button| actor.holds(&button.action)).cloned().collect(),
        all_auth,
        role_codes: actor.roles.iter().map(|role| role.code.clone()).collect(),
    })
}
