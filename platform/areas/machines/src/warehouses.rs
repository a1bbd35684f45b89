use kernel::{Id, Op, Page, Result};
use resource::{Field, Resource, Scope, Verb};

use crate::STOCK;

pub(crate) fn resource() -> Resource {
    Resource::new(
        Page::new("machine/warehouse", "仓库", STOCK, "/machine/warehouse"),
        "仓库",
        "warehouse",
        Scope::SHARED,
    )
    .fields([
        Field::code("name", "名称").required().unique().searchable().max_length(64),
        Field::boolean("is_default", "默认仓库").read_only(),
        Field::status(&catalog::MASTER_STATUS),
    ])
    .key("name")
    .verbs([Verb::Add, Verb::Edit, Verb::Delete, Verb::Export])
    .deletable_if("NOT t.is_default", "是默认仓库")
    .selectable_where("t.status = 'active'")
}

/// The warehouse that was named, or else the default one.
pub async fn or_default(op: &mut Op, named: Option<Id>) -> Result<Id> {
    match named {
        Some(id) => Ok(id),
        None => Ok(sqlx::query_scalar("SELECT id FROM warehouse WHERE is_default").fetch_one(op.db()).await?),
    }
}
