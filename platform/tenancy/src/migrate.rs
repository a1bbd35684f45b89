use std::cmp::Ordering;
use std::sync::Arc;

use kernel::{Catalog, Error, Migration, Result, Tenant};
use sqlx::{AssertSqlSafe, PgConnection};
use tenant_router::{TenantRouter, TenantStatus};

use crate::{Installation, ddl, reporting};

/// Applies the migrations that `schema` lacks, inside the caller's transaction. Newer ones that it has are left alone.
pub(crate) async fn apply(db: &mut PgConnection, schema: &str, migrations: &[Migration]) -> Result<()> {
    let table = format!("{schema}.schema_migration");
    let prepare = format!(
        "SELECT pg_advisory_xact_lock(hashtext('{table}'));
         CREATE TABLE IF NOT EXISTS {table} (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
    );
    ddl::run(db, prepare).await?;
    let applied: Vec<String> =
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT name FROM {table}"))).fetch_all(&mut *db).await?;
    for migration in migrations.iter().filter(|migration| !applied.iter().any(|name| name == migration.name)) {
        let failed = |error| Error::unavailable(format!("数据迁移 {} 失败", migration.name)).because(error);
        sqlx::raw_sql(migration.sql).execute(&mut *db).await.map_err(failed)?;
        let record = sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} (name) VALUES ($1)")));
        record.bind(migration.name).execute(&mut *db).await?;
    }
    Ok(())
}

/// The owner makes the tables, and tenants' roles get their rows but not their structure.
pub(crate) async fn tenant_schema(db: &mut PgConnection, group: &str, catalog: &Catalog) -> Result<()> {
    let rights = format!(
        "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {group};
         ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT USAGE ON SEQUENCES TO {group}",
        group = ddl::quoted(group)
    );
    ddl::run(db, rights).await?;
    apply(db, "public", &catalog.migrations).await
}

pub struct Migrated {
    pub tenant: Arc<Tenant>,
    pub outcome: Result<()>,
}

/// Brings every tenant whose schema or reporting views lag up to date, one transaction each and sandboxes first.
/// One failure stops no other.
pub async fn migrate_all(
    router: &TenantRouter,
    installation: &Installation,
    catalog: &Catalog,
) -> Result<Vec<Migrated>> {
    let mut lagging = router.reload().await?;
    let current_readers = reporting::up_to_date(router, catalog).await;
    lagging.retain(|tenant| match tenant.record.schema_version.cmp(&catalog.schema_version()) {
        _ if matches!(tenant.record.status, TenantStatus::Provisioning | TenantStatus::Deleted) => false,
        Ordering::Less => true,
        Ordering::Equal => !current_readers.contains(&reporting::reader_of(&tenant.record.login_role)),
        Ordering::Greater => false,
    });
    lagging.sort_by_key(|tenant| !tenant.record.sandbox);
    let mut report = Vec::new();
    for tenant in lagging {
        report.push(Migrated { outcome: migrate_one(router, installation, catalog, &tenant).await, tenant });
    }
    Ok(report)
}

async fn migrate_one(
    router: &TenantRouter,
    installation: &Installation,
    catalog: &Catalog,
    tenant: &Tenant,
) -> Result<()> {
    let mut db = router.cluster(&tenant.record.cluster)?.owner_in(&tenant.record.database_name).await?;
    db.begin().await?;
    let (group, password) = (installation.group_role(), reporting::password(router.key(), tenant.id()));
    reporting::remove_views(&mut db).await?;
    tenant_schema(&mut db, &group, catalog).await?;
    reporting::install(&mut db, catalog, &group, &tenant.record.login_role, &password).await?;
    db.commit().await?;
    db.close().await;
    sqlx::query(
        "UPDATE registry.tenant SET schema_version = greatest(schema_version, $2), version = version + 1 WHERE id = $1",
    )
    .bind(tenant.id())
    .bind(catalog.schema_version())
    .execute(&mut *router.control().await?)
    .await?;
    router.refresh(tenant.id()).await?;
    Ok(())
}
