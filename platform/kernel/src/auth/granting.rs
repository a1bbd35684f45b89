use policies::RoleScope;

use crate::{Id, Op, Result};

/// A role that grants some permission.
pub struct GrantingRole {
    pub id: Id,
    pub scope: RoleScope,
    pub grants_everything: bool,
}

impl Op {
    /// Not for a transaction that has changed a role.
    pub async fn roles_granting(&mut self, permission: &str) -> Result<Vec<GrantingRole>> {
        let policy = {
            let (context, version) = (self.context(), "SELECT policy_version FROM tenant_state");
            let version = sqlx::query_scalar(version).fetch_one(self.db()).await?;
            let offered = context.app.catalog.permissions_of(&context.tenant);
            context.app.callers.policies.get(context.tenant.id(), version, self.db(), offered).await?
        };
        let (offered, mut granting) = (self.app.catalog.permissions_of(&self.tenant).len(), Vec::new());
        for (id, role) in policy.roles() {
            let allowed = role.allowed().await?;
            if allowed.contains(permission) {
                granting.push(GrantingRole {
                    id: Id(id),
                    scope: role.scope,
                    grants_everything: allowed.len() >= offered,
                });
            }
        }
        Ok(granting)
    }
}
