//! What permissions are granted to and data rules ticked on: a role, a department, or a department's role.

use std::collections::HashSet;
use std::sync::Arc;

use kernel::{Error, HeldRole, Id, Op, Result};
use policies::{RoleRules, RoleScope};
use resource::{Binds, Resources, Row};

use super::delegation;
use crate::organization::{department_roles, departments};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Role,
    /// Its grants are the most that its roles may have, and its rules bind them all.
    Department,
    DepartmentRole,
}

pub(super) struct Holder {
    kind: Kind,
    pub(super) row: Row,
}

impl Kind {
    fn base(self) -> &'static str {
        match self {
            Self::Role => super::BASE,
            Self::Department => departments::BASE,
            Self::DepartmentRole => department_roles::BASE,
        }
    }

    /// The table of its ticked rules, and its own column there.
    fn ticks(self) -> (&'static str, &'static str) {
        if self == Self::Department { ("sys_depart_rule", "depart_id") } else { ("sys_role_rule", "role_id") }
    }
}

impl Holder {
    pub(super) async fn find(op: &mut Op, kind: Kind, id: Id) -> Result<Self> {
        Ok(Self { kind, row: resource::find(op, Resources::of(op).get(kind.base()), id).await? })
    }

    pub(super) async fn lock(op: &mut Op, kind: Kind, id: Id) -> Result<Self> {
        let row = resource::lock(op, Resources::of(op).get(kind.base()), id).await?;
        delegation::begin_role_change(op).await.map(|()| Self { kind, row })
    }

    /// A department counts as the widest role that it could make.
    pub(super) async fn held(&self, op: &mut Op) -> Result<HeldRole> {
        if self.kind != Kind::Department {
            let role = delegation::current_roles(op, &[self.row.id]).await?.pop();
            return role.ok_or_else(|| resource::not_found(self.row.resource()));
        }
        let rules = sqlx::query_as(
            "SELECT d.* FROM sys_data_rule d JOIN sys_depart_rule ON rule_id = d.id WHERE depart_id = $1 AND d.enabled",
        );
        let text = |name| self.row.value(name).as_text().unwrap_or_default().to_string();
        Ok(HeldRole {
            code: text("orgCode"),
            name: text("departName"),
            scope: RoleScope::All,
            data_rules: rules.bind(self.row.id).fetch_all(op.db()).await?.into(),
            permissions: Arc::new(department_grants(op, self.row.id).await?),
        })
    }

    /// The department whose grants bound it.
    pub(super) fn department(&self) -> Option<Id> {
        self.row.value("departId").ids().pop().filter(|_| self.kind == Kind::DepartmentRole)
    }

    /// Stores only the departures from a role's template, and keeps those that name permissions not on offer now.
    pub(super) async fn store(&self, op: &mut Op, wanted: &HashSet<String>) -> Result<()> {
        let offered = delegation::current_policy(op).await?.offered().clone();
        let stored = sqlx::query_as(match self.kind {
            Kind::Department => "SELECT NULL::text, granted, '{}'::text[] FROM sys_depart WHERE id = $1",
            _ => "SELECT template, granted, withdrawn FROM sys_role WHERE id = $1",
        });
        let (template, mut granted, mut withdrawn): (_, Vec<String>, Vec<String>) =
            stored.bind(self.row.id).fetch_one(op.db()).await?;
        let inherited =
            RoleRules { template, ..RoleRules::default() }.allowed(&offered).await.map_err(Error::internal)?;
        for (list, from, without) in [(&mut granted, wanted, &inherited), (&mut withdrawn, &inherited, wanted)] {
            list.retain(|code| !offered.contains(code));
            list.extend(from.difference(without).cloned());
            list.sort();
        }
        let save = sqlx::query(match self.kind {
            Kind::Department => {
                "WITH own AS (UPDATE sys_depart SET granted = $2 WHERE id = $1)
                 UPDATE sys_role SET granted = ARRAY(SELECT code FROM unnest(granted) code WHERE code = ANY($2))
                 WHERE depart_id = $1"
            }
            _ => "UPDATE sys_role SET granted = $2, withdrawn = $3 WHERE id = $1",
        });
        save.bind(self.row.id).bind(granted).bind(withdrawn).execute(op.db()).await?;
        Ok(())
    }

    /// Its own ticked rules, those that are switched off too.
    pub(super) async fn ticks(&self, op: &mut Op) -> Result<Vec<Id>> {
        ticks(op, self.kind, self.row.id).await
    }

    /// Those of its department, which it cannot untick.
    pub(super) async fn inherited_ticks(&self, op: &mut Op) -> Result<Vec<Id>> {
        match self.department() {
            Some(department) => ticks(op, Kind::Department, department).await,
            None => Ok(Vec::new()),
        }
    }

    pub(super) async fn store_ticks(&self, op: &mut Op, rules: &[Id]) -> Result<()> {
        let ((table, column), mut binds) = (self.kind.ticks(), Binds::default());
        let (own, rules) = (binds.add(self.row.id), binds.add(rules));
        let replace = format!(
            "WITH unticked AS (DELETE FROM {table} WHERE {column} = {own} AND rule_id <> ALL({rules}))
             INSERT INTO {table} SELECT {own}, unnest({rules}) ON CONFLICT DO NOTHING"
        );
        binds.query(replace).execute(op.db()).await?;
        Ok(())
    }
}

async fn ticks(op: &mut Op, kind: Kind, holder: Id) -> Result<Vec<Id>> {
    let ((table, column), mut binds) = (kind.ticks(), Binds::default());
    let ticks = format!("SELECT rule_id FROM {table} WHERE {column} = {} ORDER BY 1", binds.add(holder));
    Ok(binds.query_as::<(Id,)>(ticks).fetch_all(op.db()).await?.into_iter().map(|(rule,)| rule).collect())
}

pub(super) async fn department_grants(op: &mut Op, department: Id) -> Result<HashSet<String>> {
    let granted = sqlx::query_scalar("SELECT unnest(granted) FROM sys_depart WHERE id = $1").bind(department);
    let granted: Vec<String> = granted.fetch_all(op.db()).await?;
    let policy = delegation::current_policy(op).await?;
    Ok(granted.into_iter().filter(|code| policy.offered().contains(code)).collect())
}
