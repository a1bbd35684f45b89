//! The menu. Built-in entries live in code; a tenant stores what it adds and what it overrides.

mod editing;
mod entries;
mod listing;
mod own;
pub(crate) mod rules;

use kernel::{Audience, Endpoint, Page};

pub(crate) use self::entries::{Entry, EntryKind, Menus};
use crate::FOLDER;

pub(crate) const HOME: &str = "/dashboard/analysis";
const VIEW: &str = "sys/permission:view";

pub(crate) fn page() -> Page {
    Page::new("sys/permission", "菜单管理", FOLDER, "/system/permission")
        .component("system/PermissionList")
        .audience(Audience::Everyone)
        .action("add", "新增")
        .action("edit", "编辑")
        .action("delete", "删除")
        .action("rule", "维护数据规则")
}

pub(crate) fn endpoints() -> Vec<Endpoint> {
    [own::endpoints(), listing::endpoints(), editing::endpoints(), rules::endpoints()].into_iter().flatten().collect()
}
