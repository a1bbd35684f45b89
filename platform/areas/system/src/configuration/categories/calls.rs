//! The tree a level at a time: as rows for its page, and as names for any signed-in user's picker.

use kernel::{Access, Endpoint, Error, Id, Op, Paged, Params, Result};
use resource::{Resources, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BASE;

const ROOT: Id = Id(0);

pub(in crate::configuration) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/category/rootList", "顶级分类", "sys/category:view", roots),
        Endpoint::query("sys/category/childList", "下级分类", "sys/category:view", children),
        Endpoint::query("sys/category/checkCode", "检查分类编码", "sys/category:view", check_code),
        Endpoint::query("sys/category/loadTreeData", "分类树的一层", Access::SignedIn, branches),
        Endpoint::query("sys/category/loadDictItem", "分类的名称", Access::SignedIn, names),
    ]
}

async fn roots(op: &mut Op, mut params: Params) -> Result<Paged<Row>> {
    params.0.insert("pid".into(), ROOT.to_string().into());
    resource::list_where(op, Resources::of(op).get(BASE), &params).await
}

#[derive(Deserialize, JsonSchema)]
struct ChildrenIn {
    pid: Option<Id>,
}

async fn children(op: &mut Op, input: ChildrenIn) -> Result<Vec<Row>> {
    let ids = sqlx::query_scalar("SELECT id FROM sys_category WHERE pid = $1").bind(input.pid.unwrap_or(ROOT));
    let ids: Vec<Id> = ids.fetch_all(op.db()).await?;
    resource::find_many(op, Resources::of(op).get(BASE), &ids).await
}

#[derive(Deserialize, JsonSchema)]
struct CodeIn {
    pid: Option<Id>,
    code: Option<String>,
}

/// Whether a code starts with its parent's, as generated ones do. Saving does not insist: a moved category keeps its code.
async fn check_code(op: &mut Op, input: CodeIn) -> Result<()> {
    let Some((parent, code)) = input.pid.filter(|pid| *pid != ROOT).zip(input.code) else { return Ok(()) };
    let parent = resource::find(op, Resources::of(op).get(BASE), parent).await?;
    let stem = parent.value("code").as_text().unwrap_or_default();
    match code.to_lowercase().starts_with(&stem.to_lowercase()) {
        true => Ok(()),
        false => Err(Error::field("code", format!("分类编码应以上级的编码「{stem}」开头"))),
    }
}

#[derive(Deserialize, JsonSchema)]
struct BranchesIn {
    pid: Option<Id>,
    /// The parent by its code, if there is no `pid`.
    pcode: Option<String>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct CategoryBranch {
    key: Id,
    title: String,
    code: String,
    parent_id: Id,
    leaf: bool,
}

async fn branches(op: &mut Op, input: BranchesIn) -> Result<Vec<CategoryBranch>> {
    let parent = match (input.pid, input.pcode.filter(|code| code != "0")) {
        (None, Some(code)) => {
            let found = sqlx::query_scalar("SELECT id FROM sys_category WHERE lower(code) = lower($1)").bind(&code);
            found.fetch_optional(op.db()).await?.ok_or_else(|| Error::not_found(format!("分类编码「{code}」不存在")))?
        }
        (pid, _) => pid.unwrap_or(ROOT),
    };
    let branches = sqlx::query_as(
        "SELECT id AS key, name AS title, code, pid AS parent_id,
                NOT EXISTS (SELECT FROM sys_category c WHERE c.parent_id = t.id) AS leaf
         FROM sys_category t WHERE pid = $1 ORDER BY id",
    );
    Ok(branches.bind(parent).fetch_all(op.db()).await?)
}

#[derive(Deserialize, JsonSchema)]
struct NamesIn {
    ids: Vec<Id>,
}

async fn names(op: &mut Op, input: NamesIn) -> Result<Vec<String>> {
    let names = sqlx::query_scalar("SELECT name FROM sys_category WHERE id = ANY($1) ORDER BY array_position($1, id)");
    Ok(names.bind(input.ids).fetch_all(op.db()).await?)
}
