//! Raising the versions that cached callers depend on. Each takes the lock on the tenant's one
//! state row, so changes to access also run one at a time.

use sqlx::{AssertSqlSafe, PgConnection};

use crate::{Op, Result, Tenant};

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
        let tenant = self.tenant.clone();
        adopt_record(self.db(), &tenant, WhenLocked::Wait).await.map(drop)
    }
}

pub(crate) enum WhenLocked {
    Wait,
    Skip,
}

/// Brings the tenant's database up to its registry record: its quotas, and the caches that its
/// package bounds. Says whether it was behind.
pub(crate) async fn adopt_record(db: &mut PgConnection, tenant: &Tenant, when_locked: WhenLocked) -> Result<bool> {
    let skip = if matches!(when_locked, WhenLocked::Skip) { "SKIP LOCKED" } else { "" };
    let adopt = sqlx::query(AssertSqlSafe(format!(
        "UPDATE tenant_state SET version = version + 1, policy_version = policy_version + 1, registry_version = $1, \
         max_users = $2, max_machines = $3, max_storage_bytes = $4 \
         WHERE singleton = (SELECT singleton FROM tenant_state WHERE registry_version < $1 FOR NO KEY UPDATE {skip})"
    )));
    let (version, package) = (tenant.record.version, &tenant.record.package);
    let adopt = adopt.bind(version).bind(package.max_users).bind(package.max_machines).bind(package.max_storage_bytes);
    Ok(adopt.execute(db).await?.rows_affected() > 0)
}
