//! A deleted user keeps their roles, departments and password until they are restored or purged.

use kernel::{Audience, Error, Id, NoInput, Op, Page, Result};
use resource::{Binds, Resource, Resources, Row, Values, table};

use super::calls::UsersIn;
use super::writer::begin_change;
use crate::FOLDER;

const BASE: &str = "sys/recycledUser";

pub(crate) fn resource() -> Resource {
    let page = Page::new(BASE, "用户回收站", FOLDER, "/system/user").audience(Audience::Everyone);
    let shown = ["username", "realname", "selectedroles", "selecteddeparts", "phone", "workNo", "sex", "delFlag"];
    Resource::new(page, "已删除的用户", "sys_user", super::SCOPE)
        .part_of(super::BASE)
        .fields(super::shown_fields(&shown))
        .only_where("t.del_flag = 1")
        .key("username")
        .title("realname")
}

pub(super) async fn list(op: &mut Op, _: NoInput) -> Result<Vec<Row>> {
    resource::list_all(op, Resources::of(op).get(BASE)).await
}

async fn take(op: &mut Op, input: UsersIn) -> Result<Vec<Row>> {
    if input.user_ids.0.is_empty() {
        return Err(Error::field("userIds", "请选择回收站中的用户"));
    }
    let mut rows = Vec::new();
    for id in input.user_ids.0 {
        rows.push(resource::lock(op, Resources::of(op).get(BASE), id).await?);
        begin_change(op, id).await?;
    }
    Ok(rows)
}

pub(super) async fn restore(op: &mut Op, input: UsersIn) -> Result<()> {
    let users = super::of(op);
    for row in take(op, input).await? {
        let restore =
            "UPDATE sys_user SET del_flag = 0, status = restored_status, restored_status = NULL WHERE id = $1";
        sqlx::query(restore).bind(row.id).execute(op.db()).await?;
        table::touch(op, users, row.id).await?;
        resource::record_change(op, users, "从回收站还原", None, row.id).await?;
    }
    Ok(())
}

pub(super) async fn purge(op: &mut Op, input: UsersIn) -> Result<()> {
    let users = super::of(op);
    let ids: Vec<_> = take(op, input).await?.iter().map(|row| row.id).collect();
    table::delete(op, users, &ids).await
}

/// Says where a taken name or number is, when the list of users would not show it.
pub(super) async fn check_not_taken(op: &mut Op, users: &'static Resource, values: &Values) -> Result<()> {
    for field in users.fields.iter().filter(|field| field.unique) {
        let Some(value) = values.text(&field.name) else { continue };
        let mut binds = Binds::default();
        let (column, bound) = (field.column, binds.add(value));
        let taken = format!("SELECT FROM sys_user WHERE del_flag = 1 AND lower({column}) = lower({bound})");
        if binds.query(taken).fetch_optional(op.db()).await?.is_some() {
            let message = format!("{}「{value}」已存在，属于回收站中的用户，请先还原或彻底删除", field.label);
            return Err(Error::conflict(message).on(&field.name));
        }
    }
    Ok(())
}

/// Takes a role or a department that is about to be deleted from the users in the bin, who should not keep it in use.
pub(crate) async fn forget(op: &mut Op, tables: &[&str], column: &str, id: Id) -> Result<()> {
    for table in tables {
        let mut binds = Binds::default();
        let forget = format!(
            "DELETE FROM {table} WHERE {column} = {} AND user_id IN (SELECT id FROM sys_user WHERE del_flag = 1)",
            binds.add(id)
        );
        binds.query(forget).execute(op.db()).await?;
    }
    Ok(())
}
