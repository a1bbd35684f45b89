//! Each tenant's second database role, which SQL reports run as. It is a member of no other role,
//! may connect to that tenant's database alone, and reads only the views in the schema `reporting`.

use std::collections::HashSet;

use aws_lc_rs::digest::{SHA256, digest};
use kernel::{Catalog, ReportingView, Result, Tenant, TenantId};
use sqlx::PgConnection;
use tenant_router::{Connection, MasterKey, TenantRouter};

use crate::ddl::{self, quoted};

/// A connection as the tenant's reader, within the cluster's budget for background work. It is
/// never reused, so no report can leave a setting or a lock to the next.
pub async fn connect(router: &TenantRouter, tenant: &Tenant) -> Result<Connection> {
    let (record, password) = (&tenant.record, password(router.key(), tenant.id()));
    let cluster = router.cluster(&record.cluster)?;
    Ok(cluster.connect_once(&record.database_name, &reader_of(&record.login_role), &password).await?)
}

pub(crate) fn reader_of(login_role: &str) -> String {
    format!("{login_role}_reader")
}

pub(crate) fn password(key: &MasterKey, tenant: TenantId) -> String {
    hex::encode(key.derive(&format!("reader-role:{tenant}")))
}

/// Views stop their tables' columns from changing, so they make way for migrations. Inside the
/// caller's transaction, which then calls [`install`].
pub(crate) async fn remove_views(db: &mut PgConnection) -> Result<()> {
    let remove = "SELECT pg_advisory_xact_lock(hashtext('reporting')); DROP SCHEMA IF EXISTS reporting CASCADE";
    ddl::run(db, remove.into()).await
}

/// Makes the views and their reader, in a migrated database that has none, inside the caller's transaction.
pub(crate) async fn install(
    db: &mut PgConnection,
    catalog: &Catalog,
    group: &str,
    login_role: &str,
    password: &str,
) -> Result<()> {
    let reader = reader_of(login_role);
    ddl::ensure_role(db, &reader, "LOGIN NOINHERIT").await?;
    let (database, views) = (quoted(&ddl::current_database(db).await?), definitions(catalog));
    let (reader, group, edition) = (quoted(&reader), quoted(group), edition(catalog));
    let statements = format!(
        "CREATE SCHEMA reporting; {views}
         REVOKE ALL ON SCHEMA public FROM PUBLIC;
         GRANT USAGE ON SCHEMA public TO {group};
         GRANT CONNECT ON DATABASE {database} TO {reader};
         GRANT USAGE ON SCHEMA reporting TO {reader};
         GRANT SELECT ON ALL TABLES IN SCHEMA reporting TO {reader};
         ALTER ROLE {reader} PASSWORD '{password}';
         COMMENT ON ROLE {reader} IS '{edition}'"
    );
    ddl::run(db, statements).await
}

/// The readers whose views are this binary's. Declarations can change without a migration, so a
/// reader's comment names its edition: one query then answers for a whole cluster.
pub(crate) async fn up_to_date(router: &TenantRouter, catalog: &Catalog) -> HashSet<String> {
    let mut readers = HashSet::new();
    for cluster in router.clusters() {
        // The tenants of a cluster that does not answer count as behind, and so are named as failures.
        let Ok(mut owner) = cluster.owner().await else { continue };
        let current = sqlx::query_scalar::<_, String>(
            "SELECT rolname::text FROM pg_roles WHERE shobj_description(oid, 'pg_authid') = $1",
        );
        readers.extend(current.bind(edition(catalog)).fetch_all(&mut *owner).await.unwrap_or_default());
    }
    readers
}

fn edition(catalog: &Catalog) -> String {
    format!("reporting views {}", hex::encode(&digest(&SHA256, definitions(catalog).as_bytes()).as_ref()[..8]))
}

fn definitions(catalog: &Catalog) -> String {
    catalog.views.iter().map(definition).collect()
}

/// The barrier keeps a report's own conditions from seeing rows that the view leaves out.
fn definition(view: &ReportingView) -> String {
    let columns: Vec<_> =
        view.columns.iter().map(|column| format!("{} AS {}", column.sql, quoted(&column.name))).collect();
    let barrier = if view.from.contains("WHERE") { "WITH (security_barrier)" } else { "" };
    format!(
        "CREATE VIEW reporting.{} {barrier} AS SELECT {} FROM {};",
        quoted(view.name),
        columns.join(", "),
        view.from
    )
}
