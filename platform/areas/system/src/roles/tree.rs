//! Every permission of the tenant, as the tree that the role editor shows.

use kernel::{Actor, Endpoint, Id, NoInput, Op, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::holder;
use crate::menus::{Entry, EntryKind, Menus, rules};
use crate::organization::members;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/role/queryTreeList", "权限树", "sys/role:view", whole),
        Endpoint::query("sys/permission/queryTreeList", "菜单的权限树", "sys/permission:view", whole),
        Endpoint::query("sys/sysDepartPermission/queryTreeList", "可授予部门的权限树", "sys/sysDepart:view", whole),
        Endpoint::query(
            "sys/sysDepartPermission/queryTreeListForDeptRole",
            "部门的权限树",
            members::VIEW,
            of_department,
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PermissionTree {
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
    /// 1 for a page that has data rules.
    rule_flag: u8,
    is_leaf: bool,
    kind: EntryKind,
    /// Whether the caller holds it, and so may grant it.
    grantable: bool,
    children: Option<Vec<PermissionNode>>,
}

async fn whole(op: &mut Op, _: NoInput) -> Result<PermissionTree> {
    tree(op, &Entry::is_permission).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DepartmentIn {
    depart_id: Id,
}

async fn of_department(op: &mut Op, input: DepartmentIn) -> Result<PermissionTree> {
    members::managed_department(op, input.depart_id).await?;
    let granted = holder::department_grants(op, input.depart_id).await?;
    tree(op, &|entry| granted.contains(&entry.id)).await
}

async fn tree(op: &mut Op, is_offered: &(dyn Fn(&Entry) -> bool + Sync)) -> Result<PermissionTree> {
    let (menus, ruled) = (Menus::load(op).await?, rules::ruled_pages(op).await?);
    let shown: Vec<_> = menus.in_order().into_iter().filter(|entry| menus.leads_to(entry, is_offered)).collect();
    Ok(PermissionTree {
        tree_list: nodes(&op.actor, &shown, &ruled, ""),
        ids: shown.iter().map(|entry| entry.id.clone()).collect(),
    })
}

fn nodes(actor: &Actor, shown: &[&Entry], ruled: &[String], parent: &str) -> Vec<PermissionNode> {
    let node = |entry: &&Entry| {
        let children = nodes(actor, shown, ruled, &entry.id);
        PermissionNode {
            key: entry.id.clone(),
            value: entry.id.clone(),
            title: entry.settings.name.clone(),
            slot_title: entry.settings.name.clone(),
            scoped_slots: json!({ "title": "hasDatarule" }),
            rule_flag: ruled.contains(&entry.id).into(),
            is_leaf: children.is_empty(),
            grantable: entry.kind == EntryKind::Folder || actor.holds(&entry.id),
            kind: entry.kind,
            children: Some(children).filter(|children| !children.is_empty()),
        }
    };
    shown.iter().filter(|entry| entry.settings.parent_id == parent).map(node).collect()
}
