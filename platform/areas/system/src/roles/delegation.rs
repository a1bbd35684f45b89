//! The two rules on changing access: nobody grants what they do not hold, and the last admin stays.

use kernel::{Actor, Error, HeldRole, Id, Op, Result};
use policies::RoleScope;
use tenant_router::PolicySet;

/// All that decides what a user may do.
#[derive(Default, sqlx::FromRow)]
pub(crate) struct Standing {
    pub(crate) roles: Vec<Id>,
    pub(crate) dealer: Option<Id>,
    pub(crate) areas: Vec<Id>,
}

impl Standing {
    pub(crate) async fn of(op: &mut Op, user: Id) -> Result<Self> {
        let standing = sqlx::query_as(
            "SELECT ARRAY(SELECT role_id FROM sys_user_role WHERE user_id = $1) AS roles, dealer_id AS dealer,
                    ARRAY(SELECT area_id FROM sys_user_area WHERE user_id = $1) AS areas FROM sys_user WHERE id = $1",
        );
        Ok(standing.bind(user).fetch_one(op.db()).await?)
    }
}

/// Roles as this transaction sees them, which the cache may not yet.
pub(super) async fn current_roles(op: &mut Op, ids: &[Id]) -> Result<Vec<HeldRole>> {
    let offered = op.app.catalog.permissions_of(&op.tenant).clone();
    HeldRole::resolve(&PolicySet::load(op.db(), &offered).await?, ids).await
}

/// Whether `actor` holds `permission` over at least the rows that a role of `scope` would reach.
pub(super) fn covers(actor: &Actor, permission: &str, scope: RoleScope) -> bool {
    let reach = actor.reach(permission);
    let whole_company = actor.dealer_id.is_some() && reach.includes(RoleScope::Company);
    let wider = scope != RoleScope::All && reach.includes(RoleScope::Areas);
    reach.includes(RoleScope::All) || reach.includes(scope) || whole_company || wider
}

fn lacks(op: &Op, role: &HeldRole, permission: &str) -> Error {
    let title = op.app.catalog.permission_title(permission);
    Error::forbidden(format!("角色「{}」含有超出您自己权限或数据范围的「{title}」，您不能授予或变更它", role.name))
}

pub(super) fn check_covers_each<'a>(
    op: &Op,
    role: &HeldRole,
    permissions: impl IntoIterator<Item = &'a String>,
) -> Result<()> {
    let lacking = permissions.into_iter().filter(|permission| !covers(&op.actor, permission, role.scope)).min();
    lacking.map_or(Ok(()), |permission| Err(lacks(op, role, permission)))
}

pub(super) async fn check_covers_role(op: &mut Op, role: Id) -> Result<()> {
    current_roles(op, &[role]).await?.iter().try_for_each(|role| check_covers_each(op, role, role.permissions.iter()))
}

/// Refuses unless the actor holds everything that a user of this standing would.
pub(crate) async fn check_covers(op: &mut Op, standing: &Standing) -> Result<()> {
    let actor = op.actor.clone();
    if actor.dealer_id.is_some() && standing.dealer != actor.dealer_id {
        return Err(Error::field("dealerId", "经销商的账号只能管理本公司的用户，请选择所属经销商"));
    }
    let everywhere = |permission: &String| actor.reach(permission).includes(RoleScope::All);
    if op.app.catalog.permissions_of(&op.tenant).iter().all(everywhere) {
        return Ok(());
    }
    let beyond_areas = sqlx::query_scalar(
        "SELECT NOT $2 <@ ARRAY(SELECT area_id FROM sys_user_area WHERE user_id = $1)
                OR coalesce($3 NOT IN (SELECT * FROM dealers_in_areas_of($1)) AND $3 IS NOT NULL, false)",
    );
    let beyond_areas: bool =
        beyond_areas.bind(actor.user_id).bind(&standing.areas).bind(standing.dealer).fetch_one(op.db()).await?;
    for role in current_roles(op, &standing.roles).await? {
        check_covers_each(op, &role, role.permissions.iter())?;
        // The same scope over other areas is other rows.
        if beyond_areas
            && actor.dealer_id.is_none()
            && let Some(permission) = role.permissions.iter().find(|permission| !everywhere(permission))
        {
            return Err(lacks(op, &role, permission));
        }
    }
    Ok(())
}

/// Roles belong to the whole tenant, so a login that is confined to one company changes none.
pub(super) async fn begin_role_change(op: &mut Op) -> Result<()> {
    if op.actor.dealer_id.is_some() {
        return Err(Error::forbidden("角色对整个企业生效，经销商的账号不能修改"));
    }
    op.raise_policy_version().await
}

/// An admin is whoever holds a role with every permission, present and future, over all rows: were
/// there none, some permission could never be granted again. The caller has raised a version, whose
/// lock keeps two admins from removing each other at once.
pub(crate) async fn check_an_admin_remains(op: &mut Op) -> Result<()> {
    let remains = sqlx::query(
        "SELECT FROM sys_user u JOIN sys_user_role ON user_id = u.id JOIN sys_role r ON r.id = role_id
         WHERE u.status = 1 AND u.dealer_id IS NULL AND u.password IS NOT NULL
           AND r.template = ANY($1) AND r.withdrawn = '{}' AND r.scope = 'all' LIMIT 1",
    );
    let templates: Vec<_> =
        policies::default_roles().iter().filter(|role| role.grants_everything()).map(|role| &role.code[..]).collect();
    match remains.bind(templates).fetch_optional(op.db()).await? {
        Some(_) => Ok(()),
        None => Err(Error::conflict("必须至少保留一名拥有全部权限的管理员")),
    }
}
