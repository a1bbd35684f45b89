//! Every permission of the tenant, as the tree that the role editor shows.

use kernel::{Context, NoInput, Page, PermissionKind, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::menu::by_folder;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct PermissionTree {
    tree_list: Vec<PermissionNode>,
    ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PermissionNode {
    key: String,
    value: String,
    title: String,
    slot_title: String,
    scoped_slots: Value,
    rule_flag: u8,
    is_leaf: bool,
    kind: NodeKind,
    /// Whether the caller holds it, and so may grant it.
    grantable: bool,
    children: Option<Vec<PermissionNode>>,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum NodeKind {
    Folder,
    Page,
    Action,
    Field,
}

pub(super) async fn permission_tree(context: &Context, _: NoInput) -> Result<PermissionTree> {
    let node = |key: &str, title: &str, kind, children: Vec<PermissionNode>| PermissionNode {
        key: key.into(),
        value: key.into(),
        title: title.into(),
        slot_title: title.into(),
        scoped_slots: json!({ "title": "hasDatarule" }),
        rule_flag: 0,
        is_leaf: children.is_empty(),
        grantable: kind == NodeKind::Folder || context.actor.holds(key),
        kind,
        children: Some(children).filter(|children| !children.is_empty()),
    };
    let page_node = |page: &&Page| {
        let permissions = page.permissions.iter().map(|permission| {
            let kind = if permission.kind == PermissionKind::Field { NodeKind::Field } else { NodeKind::Action };
            node(&permission.code, &permission.title, kind, Vec::new())
        });
        node(&page.view, page.title, NodeKind::Page, permissions.collect())
    };
    let pages: Vec<_> = context.app.catalog.pages_of(&context.tenant).collect();
    let folders = by_folder(&pages).map(|pages| {
        node(pages[0].folder.path, pages[0].folder.title, NodeKind::Folder, pages.iter().map(page_node).collect())
    });
    let tree_list: Vec<_> = folders.collect();
    let permissions = context.app.catalog.permissions_of(&context.tenant).iter();
    Ok(PermissionTree {
        ids: tree_list.iter().map(|folder| &folder.key).chain(permissions).cloned().collect(),
        tree_list,
    })
}
