use async_trait::async_trait;
use kernel::{Audience, Id, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, Scope, Verb, Writer, table};

use crate::FOLDER;

pub(crate) const BASE: &str = "sys/position";

static RANK: Dictionary = Dictionary {
    code: "position_rank",
    entries: &[
        Entry::new("1", "员级"),
        Entry::new("2", "助级"),
        Entry::new("3", "中级"),
        Entry::new("4", "副高级"),
        Entry::new("5", "正高级"),
    ],
};

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "职务管理", FOLDER, "/system/position")
        .component("system/SysPositionList")
        .audience(Audience::Everyone);
    Resource::new(page, "职务", "sys_position", Scope::SHARED)
        .fields([
            Field::text("name", "职务名称").required().searchable().max_length(64).aliases(&["名称"]),
            Field::code("code", "职务编码").required().unique().searchable().max_length(32).aliases(&["编码"]),
            Field::choice("post_rank", "职级", &RANK).sent_as_text().default(1).filter(),
            Field::integer("user_count", "人数")
                .computed("SELECT count(*) FROM sys_user WHERE post_id = t.id AND del_flag = 0"),
        ])
        .key("code")
        .verbs(Verb::ALL)
        .writer(PositionWriter)
        .empty_hint("添加职务后，可在「用户管理」中为每位用户选择。职务不带任何权限。")
}

struct PositionWriter;

#[async_trait]
impl Writer for PositionWriter {
    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let recycled = sqlx::query("UPDATE sys_user SET post_id = NULL WHERE post_id = $1 AND del_flag = 1");
        recycled.bind(id).execute(op.db()).await?;
        table::delete(op, resource, &[id]).await
    }
}
