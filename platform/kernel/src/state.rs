//! Raising the versions that cached callers depend on. Each takes the lock on the tenant's one
//! state row, so changes to access also run one at a time.

use crate::{Op, Result};

impl Op {
    /// For a change to a user, or to anything else that an [`crate::Actor`] is built from.
    pub async fn raise_access_version(&mut self) -> Result<()> {
        sqlx::query("UPDATE tenant_state SET version = version + 1").execute(self.db()).await?;
        Ok(())
    }

    /// For a change to the tenant's [`crate::OwnDictionaries`], which lists cache beside their caller.
    pub async fn raise_wording_version(&mut self) -> Result<()> {
        self.raise_access_version().await
    }

    /// For a change to a role or its grants.
    pub async fn raise_policy_version(&mut self) -> Result<()> {
        let raise = "UPDATE tenant_state SET version = version + 1, policy_version = policy_version + 1";
        sqlx::query(raise).execute(self.db()).await?;
        Ok(())
    }

    /// Makes every node read the tenant's registry row again before it serves the tenant's next request.
    pub async fn raise_registry_version(&mut self) -> Result<()> {
        let raise = "UPDATE tenant_state SET version = version + 1, registry_version = greatest(registry_version, $1)";
        sqlx::query(raise).bind(self.tenant.record.version).execute(self.db()).await?;
        Ok(())
    }
}
