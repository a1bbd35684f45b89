//! A department's own roles. Its manager makes them out of what the department has been granted,
//! and gives them to its members.

use async_trait::async_trait;
use kernel::{Audience, Context, Endpoint, Error, Id, Ids, Op, Page, Paged, Params, Result};
use resource::{Field, Resource, Resources, Row, Rule, Values, Verb, Writer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{departments, members};
use crate::FOLDER;
use crate::account::two_step;
use crate::roles::delegation::{self, Standing};
use crate::roles::{self, RoleWriter};

pub(crate) const BASE: &str = "sys/sysDepartRole";

const HOLDERS: &str = "SELECT count(*) FROM sys_depart_role_user JOIN sys_user u ON u.id = user_id \
                       WHERE role_id = t.id AND u.del_flag = 0";

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "部门角色", FOLDER, "/system/myDepart").audience(Audience::Everyone);
    let of_any_role = roles::resource().fields.into_iter().filter(|field| field.name != "userCount");
    let own = [
        Field::link("depart_id", "部门", departments::BASE).required().fixed(),
        Field::integer("user_count", "人数").computed(HOLDERS),
    ];
    Resource::new(page.action("grant", "授权").action("assign", "分配"), "部门角色", "sys_role", departments::STAFF)
        .part_of(members::BASE)
        .fields(of_any_role.chain(own))
        .only_where("t.depart_id IS NOT NULL")
        .confined_by(|context| match members::administers_all(&context.actor) {
            true => Rule::Everything,
            false => Rule::Where("t.depart_id IN (SELECT * FROM departs_managed_by({user}))"),
        })
        .key("role_code")
        .verbs([Verb::Add, Verb::Edit, Verb::Delete])
        .writer(DepartmentRoleWriter)
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/sysDepartRole/list", "部门角色列表", members::VIEW, list),
        Endpoint::query("sys/sysDepartRole/getDeptRoleList", "部门的全部角色", members::VIEW, of_department),
        Endpoint::query("sys/sysDepartRole/getDeptRoleByUserId", "成员的部门角色", members::VIEW, of_member),
        Endpoint::command("sys/sysDepartRole/deptRoleUserAdd", "分配部门角色", "sys/sysDepartRole:assign", assign),
    ]
}

fn of(context: &Context) -> &'static Resource {
    Resources::of(context).get(BASE)
}

struct DepartmentRoleWriter;

#[async_trait]
impl Writer for DepartmentRoleWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        for department in values.get("departId").map(|given| given.ids()).unwrap_or_default() {
            members::managed_department(op, department).await?;
        }
        RoleWriter.add(op, resource, values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        RoleWriter.edit(op, resource, id, changes).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        RoleWriter.delete(op, resource, id).await
    }
}

/// The wire contract spells the filter `deptId`.
async fn list(op: &mut Op, mut params: Params) -> Result<Paged<Row>> {
    if let Some(department) = params.get::<Id>("deptId")? {
        params.0.insert("departId".into(), json!(department));
    }
    resource::list_where(op, of(op), &params).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DepartmentIn {
    depart_id: Id,
}

async fn of_department(op: &mut Op, input: DepartmentIn) -> Result<Vec<Row>> {
    members::managed_department(op, input.depart_id).await?;
    let ids = sqlx::query_scalar("SELECT id FROM sys_role WHERE depart_id = $1").bind(input.depart_id);
    let ids: Vec<Id> = ids.fetch_all(op.db()).await?;
    resource::find_many(op, of(op), &ids).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MemberIn {
    user_id: Id,
    depart_id: Option<Id>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AssignedRole {
    user_id: Id,
    drole_id: Id,
}

async fn of_member(op: &mut Op, MemberIn { user_id, depart_id }: MemberIn) -> Result<Vec<AssignedRole>> {
    let held = resource::find(op, members::of(op), user_id).await?.value("departRoleIds").ids();
    let roles = resource::find_many(op, of(op), &held).await?.into_iter();
    let asked = roles.filter(|role| depart_id.is_none_or(|wanted| role.value("departId").ids() == [wanted]));
    Ok(asked.map(|role| AssignedRole { user_id, drole_id: role.id }).collect())
}

/// Only the difference between the two is applied.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AssignIn {
    user_id: Id,
    #[serde(default)]
    new_role_id: Ids,
    #[serde(default)]
    old_role_id: Ids,
}

async fn assign(
    op: &mut Op,
    AssignIn { user_id, new_role_id: Ids(new), old_role_id: Ids(old) }: AssignIn,
) -> Result<()> {
    let member = resource::lock(op, members::of(op), user_id).await?;
    op.raise_access_version().await?;
    let (standing, name) = (Standing::of(op, user_id).await?, member.value("realname").as_text().map(String::from));
    let changed: Vec<Id> =
        new.iter().chain(&old).filter(|role| new.contains(role) != old.contains(role)).copied().collect();
    for id in &changed {
        let role = resource::find(op, of(op), *id).await?;
        if !role.value("departId").ids().iter().all(|department| standing.departments.contains(department)) {
            let role = role.value("roleName").as_text().unwrap_or_default();
            return Err(Error::field("newRoleId", format!("「{role}」只能分配给它所属部门的成员")));
        }
        let (statement, action, from, to) = match new.contains(id) {
            true => {
                ("INSERT INTO sys_depart_role_user VALUES ($1, $2) ON CONFLICT DO NOTHING", "分配", None, name.clone())
            }
            false => {
                ("DELETE FROM sys_depart_role_user WHERE user_id = $1 AND role_id = $2", "收回", name.clone(), None)
            }
        };
        if sqlx::query(statement).bind(user_id).bind(id).execute(op.db()).await?.rows_affected() > 0 {
            resource::record_note(op, &role, action, "成员", from, to).await?;
        }
    }
    two_step::sign_out_unenrolled(op).await?;
    delegation::check_covers(op, &Standing { roles: changed, department_roles: Vec::new(), ..standing }).await
}
