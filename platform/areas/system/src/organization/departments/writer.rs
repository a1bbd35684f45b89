//! Every change to the tree. Each raises the access version, whose lock makes them run one at a time.

use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use resource::{Binds, Resource, Resources, Value, Values, Writer, table};

use super::codes;
use crate::menus::rules;
use crate::roles::delegation;
use crate::users::recycle_bin;

const MAX_DEPTH: usize = 12;

pub(super) struct DepartmentWriter;

#[derive(Default, sqlx::FromRow)]
struct Place {
    /// `None` for the top.
    id: Option<Id>,
    org_code: String,
}

#[async_trait]
impl Writer for DepartmentWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        op.raise_access_version().await?;
        let parent = parent_of_new(op, values).await?;
        let code = next_code(op, &parent, values.text("orgCode")).await?;
        check_depth(codes::depth(&code))?;
        let mut values = values.clone();
        let field = |name| resource.field(name).expect("a department has a parent and a code");
        values.set(field("parentId"), parent.id.map_or(Value::Null, |id| Value::Int(id.0)));
        values.set(field("orgCode"), Value::Text(code));
        table::insert_one(op, resource, &values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        op.raise_access_version().await?;
        if let Some(parent) = changes.get("parentId") {
            let parent = place(op, parent.ids().pop()).await?;
            relocate(op, id, &parent).await?;
        }
        table::update(op, resource, &[(id, changes)]).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        op.raise_policy_version().await?;
        recycle_bin::forget(op, &["sys_user_depart", "sys_depart_manager"], "depart_id", id).await?;
        if let Some(user) = first_use(op, id).await? {
            return Err(Error::conflict(format!("部门还有{user}，不能删除")));
        }
        table::delete(op, resource, &[id]).await
    }
}

async fn place(op: &mut Op, id: Option<Id>) -> Result<Place> {
    let Some(id) = id else { return Ok(Place::default()) };
    let place = sqlx::query_as("SELECT id, org_code FROM sys_depart WHERE id = $1").bind(id);
    place.fetch_optional(op.db()).await?.ok_or_else(|| Error::field("parentId", "上级部门不存在"))
}

/// A form gives its id. A sheet gives its code or its name, or only the new department's own code.
async fn parent_of_new(op: &mut Op, values: &Values) -> Result<Place> {
    let own_code = values.text("orgCode").map(str::to_uppercase);
    let implied = own_code.as_deref().and_then(codes::split).map(|(parent, _)| parent).filter(|code| !code.is_empty());
    let (field, given) = match (values.text("parentCode"), values.text("parentName"), implied) {
        (Some(code), ..) => ("parentCode", code),
        (_, _, Some(code)) => ("orgCode", code),
        (_, Some(name), _) => return named(op, name).await,
        _ => return place(op, values.get("parentId").and_then(|parent| parent.ids().pop())).await,
    };
    let parent = sqlx::query_as("SELECT id, org_code FROM sys_depart WHERE lower(org_code) = lower($1)").bind(given);
    parent
        .fetch_optional(op.db())
        .await?
        .ok_or_else(|| Error::field(field, format!("编码为「{given}」的上级部门不存在")))
}

/// By its name, or by as much of the path to it as tells it from others.
async fn named(op: &mut Op, path: &str) -> Result<Place> {
    let found = sqlx::query_as(
        "WITH RECURSIVE upward AS (
             SELECT id, org_code, parent_id, depart_name AS path FROM sys_depart WHERE depart_name IN ($1, $2)
             UNION ALL SELECT u.id, u.org_code, d.parent_id, d.depart_name || '/' || u.path
             FROM upward u JOIN sys_depart d ON d.id = u.parent_id WHERE length(u.path) < length($1)
         ) SELECT id, org_code FROM upward WHERE path = $1 LIMIT 2",
    );
    let mut found: Vec<Place> = found.bind(path).bind(path.rsplit('/').next()).fetch_all(op.db()).await?;
    let reason = match found.len() {
        1 => return Ok(found.remove(0)),
        0 => "不存在，请核对，或把它写在前面的行",
        _ => "有重名，请改填 总公司/销售部 这样的路径",
    };
    Err(Error::field("parentName", format!("上级部门「{path}」{reason}")))
}

/// The next code under `parent`, or the one that a sheet asks for if it belongs there.
async fn next_code(op: &mut Op, parent: &Place, wanted: Option<&str>) -> Result<String> {
    let misfit =
        |code| Error::field("orgCode", format!("机构编码「{code}」应为上级的编码加上 A01 这样的一段，留空则自动生成"));
    let fitting =
        |code: &str| codes::split(code).filter(|(above, _)| *above == parent.org_code).map(|(_, number)| number);
    let wanted = wanted.map(|code| fitting(&code.to_uppercase()).ok_or_else(|| misfit(code))).transpose()?;
    let count = sqlx::query_scalar(
        "INSERT INTO sys_depart_counter AS c VALUES (coalesce($1, 0), coalesce($2, 1))
         ON CONFLICT (parent_id) DO UPDATE SET last = greatest(c.last, coalesce($2, c.last + 1)) RETURNING last",
    );
    let last: i64 = count.bind(parent.id).bind(wanted).fetch_one(op.db()).await?;
    Ok(format!("{}{}", parent.org_code, codes::segment(wanted.unwrap_or(last))))
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        Err(Error::field("parentId", format!("部门不能超过 {MAX_DEPTH} 层")))
    } else {
        Ok(())
    }
}

/// Gives a department and all under it their codes under a new parent.
async fn relocate(op: &mut Op, id: Id, parent: &Place) -> Result<()> {
    delegation::check_not_ruled_by_department(&op.actor, "调整部门的上级")?;
    let former = place(op, Some(id)).await?.org_code;
    if parent.org_code.starts_with(&former) {
        return Err(Error::field("parentId", "上级部门不能是它自己或它的下级"));
    }
    let code = next_code(op, parent, None).await?;
    let recode = sqlx::query_scalar(
        "UPDATE sys_depart SET org_code = $2 || substr(org_code, length($1) + 1) WHERE starts_with(org_code, $1)
         RETURNING org_code",
    );
    let recoded: Vec<String> = recode.bind(&former).bind(&code).fetch_all(op.db()).await?;
    check_depth(recoded.iter().map(|code| codes::depth(code)).max().unwrap_or_default())?;
    op.raise_policy_version().await?;
    rules::follow_move(op, &former, &code).await
}

async fn first_use(op: &mut Op, id: Id) -> Result<Option<String>> {
    let own = sqlx::query_scalar(
        "SELECT '下级部门「' || depart_name || '」' FROM sys_depart WHERE parent_id = $1
         UNION ALL SELECT '成员「' || realname || '」' FROM sys_user_depart JOIN sys_user ON id = user_id WHERE depart_id = $1
         UNION ALL SELECT '负责人「' || realname || '」' FROM sys_depart_manager JOIN sys_user ON id = user_id WHERE depart_id = $1
         UNION ALL SELECT '部门角色「' || role_name || '」' FROM sys_role WHERE depart_id = $1 LIMIT 1",
    );
    if let Some(user) = own.bind(id).fetch_optional(op.db()).await? {
        return Ok(Some(user));
    }
    for stamped in Resources::of(op).0.iter().filter(|resource| resource.is_stamped_with_department()) {
        let mut binds = Binds::default();
        let any = format!("SELECT FROM {} WHERE depart_id = {} LIMIT 1", stamped.table, binds.add(id));
        if binds.query(any).fetch_optional(op.db()).await?.is_some() {
            return Ok(Some(format!("它在「{}」中录入的记录", stamped.page.title)));
        }
    }
    Ok(None)
}
