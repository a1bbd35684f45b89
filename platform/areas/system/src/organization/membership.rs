//! A user's own departments, and which of them they work under.

use kernel::{Access, Endpoint, Error, Id, Membership, Method, NoInput, Op, Result};
use resource::Row;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sign_in::{self, UserInfo};
use crate::users;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/user/getCurrentUserDeparts", "我所在的部门", Access::SignedIn, own),
        Endpoint::command("sys/selectDepart", "切换部门", Access::SignedIn, select).via(&[Method::Put, Method::Post]),
        Endpoint::query("sys/user/userDepartList", "用户所在的部门", "sys/user:view", of_user),
        Endpoint::query("sys/user/queryUserByDepId", "部门的全部成员", "sys/user:view", users_in),
    ]
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OwnDepartment {
    id: Id,
    parent_id: Option<Id>,
    pub(super) depart_name: String,
    pub(super) org_code: String,
    org_category: String,
    /// The names from the top down to it, which tell it from a namesake.
    pub(super) path: String,
}

pub(crate) async fn departments_of(op: &mut Op, user: Id) -> Result<Vec<OwnDepartment>> {
    let departments = sqlx::query_as(
        "SELECT d.id, d.parent_id, d.depart_name, d.org_code, d.org_category::text,
                (SELECT string_agg(a.depart_name, ' / ' ORDER BY a.org_code) FROM sys_depart a
                 WHERE starts_with(d.org_code, a.org_code)) AS path
         FROM sys_user_depart m JOIN sys_depart d ON d.id = m.depart_id WHERE m.user_id = $1 ORDER BY d.id",
    );
    Ok(departments.bind(user).fetch_all(op.db()).await?)
}

/// Whoever leaves a department loses its roles. Returns those.
pub(crate) async fn drop_roles_of_former_departments(op: &mut Op, user: Id) -> Result<Vec<Id>> {
    let drop = sqlx::query_scalar(
        "DELETE FROM sys_depart_role_user held USING sys_role r WHERE held.user_id = $1 AND r.id = held.role_id
         AND r.depart_id NOT IN (SELECT depart_id FROM sys_user_depart WHERE user_id = $1) RETURNING r.id",
    );
    Ok(drop.bind(user).fetch_all(op.db()).await?)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OwnDepartments {
    list: Vec<OwnDepartment>,
    /// Of the current one: the first, until the user chooses.
    org_code: Option<String>,
    chosen: bool,
}

async fn own(op: &mut Op, _: NoInput) -> Result<OwnDepartments> {
    let user = op.user_id()?;
    let Membership { depart_id, org_code, .. } = Membership::of(op.db(), user).await?;
    let chosen = sqlx::query("SELECT FROM sys_user WHERE id = $1 AND chosen_depart_id = $2").bind(user).bind(depart_id);
    let chosen = chosen.fetch_optional(op.db()).await?.is_some();
    Ok(OwnDepartments { list: departments_of(op, user).await?, org_code, chosen })
}

/// It is always the caller who switches, whatever `username` says.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SelectIn {
    org_code: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Selected {
    user_info: UserInfo,
}

async fn select(op: &mut Op, input: SelectIn) -> Result<Selected> {
    let user = op.user_id()?;
    let department = departments_of(op, user).await?.into_iter().find(|own| own.org_code == input.org_code);
    let department = department.ok_or_else(|| Error::field("orgCode", "只能切换到自己所在的部门"))?;
    let choose =
        sqlx::query("UPDATE sys_user SET chosen_depart_id = $2 WHERE id = $1 AND chosen_depart_id IS DISTINCT FROM $2");
    if choose.bind(user).bind(department.id).execute(op.db()).await?.rows_affected() > 0 {
        op.raise_access_version().await?;
    }
    Ok(Selected { user_info: sign_in::user_info(op, user).await? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct UserIn {
    user_id: Id,
}

#[derive(Serialize, JsonSchema)]
struct DepartmentName {
    key: Id,
    value: Id,
    title: String,
}

async fn of_user(op: &mut Op, input: UserIn) -> Result<Vec<DepartmentName>> {
    resource::find(op, users::of(op), input.user_id).await?;
    let departments = departments_of(op, input.user_id).await?.into_iter();
    Ok(departments.map(|own| DepartmentName { key: own.id, value: own.id, title: own.depart_name }).collect())
}

#[derive(Deserialize, JsonSchema)]
struct DepartmentIn {
    id: Id,
}

async fn users_in(op: &mut Op, input: DepartmentIn) -> Result<Vec<Row>> {
    let ids = sqlx::query_scalar("SELECT user_id FROM sys_user_depart WHERE depart_id = $1").bind(input.id);
    let ids: Vec<Id> = ids.fetch_all(op.db()).await?;
    resource::find_many(op, users::of(op), &ids).await
}
