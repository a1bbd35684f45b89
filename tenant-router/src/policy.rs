use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use policies::{RoleRules, RoleScope};
use sqlx::PgConnection;
use tokio::sync::OnceCell;

use crate::{RouterError, TenantId, VersionedCache};

/// A tenant's roles and their Casbin rules, at one policy version.
pub struct PolicySet {
    roles: HashMap<i64, Role>,
}

pub struct Role {
    pub code: String,
    pub name: String,
    pub scope: RoleScope,
    pub rules: RoleRules,
    offered: Arc<[String]>,
    allowed: OnceCell<Arc<HashSet<String>>>,
}

type RoleRow = (i64, String, String, String, Option<String>, Vec<String>, Vec<String>);

impl PolicySet {
    /// `offered` is every permission that exists in this tenant.
    pub async fn load(db: &mut PgConnection, offered: &Arc<[String]>) -> Result<Self, RouterError> {
        let rows: Vec<RoleRow> =
            sqlx::query_as("SELECT id, role_code, role_name, scope, template, granted, withdrawn FROM sys_role")
                .fetch_all(db)
                .await?;
        let roles = rows.into_iter().filter_map(|(id, code, name, scope, template, granted, withdrawn)| {
            // A scope that only a newer release knows grants nothing here.
            let scope = RoleScope::parse(&scope)?;
            let rules = RoleRules { template, granted, withdrawn };
            Some((id, Role { code, name, scope, rules, offered: offered.clone(), allowed: OnceCell::new() }))
        });
        Ok(Self { roles: roles.collect() })
    }

    pub fn roles(&self) -> impl Iterator<Item = (i64, &Role)> {
        self.roles.iter().map(|(id, role)| (*id, role))
    }

    pub fn role(&self, id: i64) -> Option<&Role> {
        self.roles.get(&id)
    }
}

impl Role {
    /// The permissions that Casbin allows this role, worked out on first use.
    pub async fn allowed(&self) -> Result<&Arc<HashSet<String>>, RouterError> {
        let evaluate = || async {
            let allowed = self.rules.allowed(&self.offered).await;
            allowed.map(Arc::new).map_err(|error| RouterError::Policy(error.to_string()))
        };
        self.allowed.get_or_try_init(evaluate).await
    }
}

pub struct PolicyCache(VersionedCache<(), Arc<PolicySet>>);

impl Default for PolicyCache {
    fn default() -> Self {
        Self(VersionedCache::new(2_000).named("角色权限"))
    }
}

impl PolicyCache {
    /// `db` is the tenant's own connection, outside any transaction that changed a role.
    pub async fn get(
        &self,
        tenant: TenantId,
        version: i64,
        db: &mut PgConnection,
        offered: &Arc<[String]>,
    ) -> Result<Arc<PolicySet>, RouterError> {
        if let Some(set) = self.0.get(tenant, version, ()) {
            return Ok(set);
        }
        let set = Arc::new(PolicySet::load(db, offered).await?);
        self.0.insert(tenant, version, (), set.clone());
        Ok(set)
    }
}
