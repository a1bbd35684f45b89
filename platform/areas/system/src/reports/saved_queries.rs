//! Table-enhancement records: a user's named advanced queries, the last 16 for each list.

use kernel::audit::Operation;
use kernel::{Access, Endpoint, Error, Method, Op, Result};
use resource::Resources;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const KEPT: i64 = 16;
const MAX_NAME_CHARS: usize = 32;
const MAX_RULES_BYTES: usize = 8_000;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/savedQuery/list", "我保存的查询", Access::SignedIn, list),
        Endpoint::command("sys/savedQuery/save", "保存查询", Access::SignedIn, save),
        Endpoint::command("sys/savedQuery/delete", "删除保存的查询", Access::SignedIn, delete)
            .via(&[Method::Delete])
            .operation(Operation::Delete),
    ]
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct SavedQuery {
    name: String,
    super_query_params: String,
    #[schemars(extend("enum" = ["and", "or"]))]
    super_query_match_type: String,
}

#[derive(Deserialize, JsonSchema)]
struct ListIn {
    /// The list's API base.
    code: String,
}

/// Newest first.
async fn list(op: &mut Op, ListIn { code }: ListIn) -> Result<Vec<SavedQuery>> {
    let own = sqlx::query_as(
        "SELECT name, rules AS super_query_params, match_type AS super_query_match_type FROM saved_query \
         WHERE user_id = $1 AND code = $2 ORDER BY saved_at DESC",
    );
    Ok(own.bind(op.user_id()?).bind(code).fetch_all(op.db()).await?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SaveIn {
    code: String,
    /// A query of the same name is replaced.
    name: String,
    /// A JSON array of `{field, rule, val}`.
    super_query_params: String,
    super_query_match_type: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Rule {
    field: String,
    rule: String,
    val: String,
}

async fn save(op: &mut Op, input: SaveIn) -> Result<Vec<SavedQuery>> {
    let (user, name) = (op.user_id()?, input.name.trim());
    let resource = Resources::of(op).0.iter().find(|resource| resource.base() == input.code);
    op.require(&resource.ok_or_else(|| Error::field("code", format!("没有列表「{}」", input.code)))?.page.view)?;
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Err(Error::field("name", format!("查询名称应为 1 到 {MAX_NAME_CHARS} 个字符")));
    }
    if input.super_query_params.len() > MAX_RULES_BYTES {
        return Err(Error::field("superQueryParams", format!("查询条件不能超过 {MAX_RULES_BYTES} 字节")));
    }
    let rules = serde_json::from_str::<Vec<Rule>>(&input.super_query_params).ok().filter(|rules| !rules.is_empty());
    let rules = rules.ok_or_else(|| Error::field("superQueryParams", "请至少填写一个完整的查询条件"))?;
    let any = input.super_query_match_type.is_some_and(|kind| kind.eq_ignore_ascii_case("or"));

    // One save at a time for a user, or two could each keep 16.
    sqlx::query("SELECT FROM sys_user WHERE id = $1 FOR NO KEY UPDATE").bind(user).execute(op.db()).await?;
    let store = sqlx::query(
        "INSERT INTO saved_query (user_id, code, name, rules, match_type) VALUES ($1, $2, $3, $4, $5) \
         ON CONFLICT (user_id, code, name) DO UPDATE SET rules = $4, match_type = $5, saved_at = DEFAULT",
    );
    let store = store.bind(user).bind(&input.code).bind(name).bind(serde_json::to_string(&rules)?);
    store.bind(if any { "or" } else { "and" }).execute(op.db()).await?;
    let trim = sqlx::query(
        "DELETE FROM saved_query WHERE user_id = $1 AND code = $2 AND name IN \
         (SELECT name FROM saved_query WHERE user_id = $1 AND code = $2 ORDER BY saved_at DESC OFFSET $3)",
    );
    trim.bind(user).bind(&input.code).bind(KEPT).execute(op.db()).await?;
    list(op, ListIn { code: input.code }).await
}

#[derive(Deserialize, JsonSchema)]
struct DeleteIn {
    code: String,
    name: String,
}

async fn delete(op: &mut Op, DeleteIn { code, name }: DeleteIn) -> Result<()> {
    let delete = sqlx::query("DELETE FROM saved_query WHERE user_id = $1 AND code = $2 AND name = $3");
    delete.bind(op.user_id()?).bind(code).bind(name).execute(op.db()).await?;
    Ok(())
}
