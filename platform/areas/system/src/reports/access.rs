//! Who may read a SQL report. No scope can narrow what a statement yields, so every permission
//! here counts only when a role whose scope is the whole tenant grants it.

use kernel::{Audience, Context, Error, Op, Page, Result};
use policies::RoleScope;

use super::FOLDER;

const OPEN_ANY: &str = "online/cgreport/api:view";
const EXPORT_ANY: &str = "online/cgreport/api:export";

/// Shows whichever report its address names.
pub(super) fn page() -> Page {
    Page::new("online/cgreport/api", "全部 SQL 报表的数据", FOLDER, "/online/cgreport/:code")
        .component("modules/online/cgreport/auto/OnlCgreportAutoList")
        .audience(Audience::Everyone)
        .hidden()
        .action("export", "导出")
}

pub(super) fn require_unscoped(context: &Context, permission: &str) -> Result<()> {
    context.require(permission)?;
    let actor = &context.actor;
    if actor.dealer_id.is_none() && actor.reach(permission).includes(RoleScope::All) {
        return Ok(());
    }
    Err(Error::forbidden("SQL 报表和数据源不能按数据范围过滤，只对数据范围为全部的角色开放"))
}

pub(super) async fn check_may_open(op: &mut Op, _code: &str) -> Result<()> {
    require_unscoped(op, OPEN_ANY)
}

pub(super) fn check_may_export(context: &Context, _code: &str) -> Result<()> {
    require_unscoped(context, EXPORT_ANY)
}
