//! The wire contract's calls on users, beyond the generic verbs. Each goes through the same commands as the page.

use kernel::audit::Operation;
use kernel::{Endpoint, Error, Id, Ids, Method, NoInput, Op, Paged, Params, Result};
use resource::{Row, Value, Values};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{FROZEN, NORMAL, of as users, recycle_bin};

pub(crate) fn endpoints() -> Vec<Endpoint> {
    const WRITE: &[Method] = &[Method::Put, Method::Post];
    vec![
        Endpoint::query("sys/user/generateUserId", "新用户的草稿编号", "sys/user:add", draft_id),
        Endpoint::query("sys/user/recycleBin", "用户回收站", "sys/user:view", recycle_bin::list),
        Endpoint::command("sys/user/putRecycleBin", "还原用户", "sys/user:restore", recycle_bin::restore).via(WRITE),
        Endpoint::command("sys/user/deleteRecycleBin", "彻底删除用户", "sys/user:purge", recycle_bin::purge)
            .via(&[Method::Delete])
            .operation(Operation::Delete),
        Endpoint::query("sys/user/queryUserRole", "用户的角色", "sys/user:view", roles_of_user),
        Endpoint::query("sys/user/queryByIds", "按编号查用户", "sys/user:view", by_ids),
        Endpoint::query("sys/user/userRoleList", "角色的成员", "sys/user:view", members),
        Endpoint::command("sys/user/frozenBatch", "批量冻结或解冻用户", "sys/user:freeze", set_frozen).via(WRITE),
        Endpoint::command("sys/user/changePassword", "重置用户密码", "sys/user:resetPassword", change_password)
            .via(WRITE),
        Endpoint::command("sys/user/addSysUserRole", "添加角色成员", "sys/user:edit", add_members),
        Endpoint::command("sys/user/deleteUserRole", "移除角色成员", "sys/user:edit", remove_members)
            .via(&[Method::Delete]),
        Endpoint::command("sys/user/deleteUserRoleBatch", "移除角色成员", "sys/user:edit", remove_members)
            .via(&[Method::Delete]),
    ]
}

/// The stock form asks for one before it adds a user. `add` ignores it, and assigns the real id.
async fn draft_id(_: &mut Op, _: NoInput) -> Result<String> {
    Ok(kernel::secret::random_token())
}

#[derive(Deserialize, JsonSchema)]
struct UserIn {
    #[serde(alias = "userId")]
    userid: Id,
}

async fn roles_of_user(op: &mut Op, input: UserIn) -> Result<Vec<Id>> {
    Ok(resource::find(op, users(op), input.userid).await?.value("selectedroles").ids())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct UsersIn {
    pub(super) user_ids: Ids,
}

async fn by_ids(op: &mut Op, input: UsersIn) -> Result<Vec<Row>> {
    resource::find_many(op, users(op), &input.user_ids.0).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RoleIn {
    role_id: Id,
}

async fn members(op: &mut Op, input: RoleIn) -> Result<Paged<Row>> {
    let mut params = op.call.params.clone();
    params.0.insert("selectedroles".into(), json!(input.role_id));
    resource::list_where(op, users(op), &params).await
}

#[derive(Deserialize, JsonSchema)]
struct FrozenIn {
    ids: Ids,
    /// 1 normal, 2 frozen
    status: String,
}

async fn set_frozen(op: &mut Op, input: FrozenIn) -> Result<()> {
    let command = match input.status.as_str() {
        FROZEN => "freeze",
        NORMAL => "unfreeze",
        _ => return Err(Error::field("status", "状态 status 应为 1（正常）或 2（冻结）")),
    };
    op.require(&users(op).permission(command))?;
    for id in input.ids.0 {
        if resource::lock(op, users(op), id).await?.status().is_none_or(|status| status.value != input.status) {
            resource::run_command(op, users(op), command, id, &Params::default()).await?;
        }
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct ChangePasswordIn {
    username: String,
    password: String,
}

async fn change_password(op: &mut Op, input: ChangePasswordIn) -> Result<Row> {
    let user = sqlx::query_scalar("SELECT id FROM sys_user WHERE lower(username) = lower($1)").bind(input.username);
    let user = user.fetch_optional(op.db()).await?.ok_or_else(|| resource::not_found(users(op)))?;
    resource::run_command(
        op,
        users(op),
        "resetPassword",
        user,
        &Params::from_json(json!({ "password": input.password })),
    )
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MembersIn {
    role_id: Id,
    /// Also read as `userId` or `userIds`.
    #[serde(alias = "userId", alias = "userIds")]
    user_id_list: Ids,
}

async fn add_members(op: &mut Op, input: MembersIn) -> Result<()> {
    set_membership(op, input, true).await
}

async fn remove_members(op: &mut Op, input: MembersIn) -> Result<()> {
    set_membership(op, input, false).await
}

async fn set_membership(op: &mut Op, MembersIn { role_id, user_id_list }: MembersIn, member: bool) -> Result<()> {
    let field = users(op).field("selectedroles").expect("users have roles");
    for user in user_id_list.0 {
        let row = resource::lock(op, users(op), user).await?;
        let others = row.value(&field.name).ids().into_iter().filter(|role| *role != role_id);
        let mut changes = Values::default();
        changes
            .set(field, Value::Texts(others.chain(member.then_some(role_id)).map(|role| role.to_string()).collect()));
        resource::update(op, row, changes).await?;
    }
    Ok(())
}
