//! What each tenant uses. The figures are kept in the registry, so that listing them opens no
//! tenant's database, and are gathered one tenant at a time.

use std::time::Duration;

use kernel::jobs::{Cadence, Job, JobKind, JobRun};
use kernel::{Audience, Context, Endpoint, NoInput, Op, Params, Result, Tenant, TenantId};
use resource::{Field, Resource, Scope, Verb};
use schemars::JsonSchema;
use serde::Serialize;
use tenant_router::TenantStatus;

use super::platform_page;
use crate::tenants;

const MEASURE: &str = "sys/tenantUsage:measure";
const JOB: &str = "measureUsage";
const TITLE: &str = "统计租户用量";
pub(super) const RECENTLY: Duration = Duration::from_secs(60);

macro_rules! measured {
    ($figure:literal) => {
        concat!("SELECT ", $figure, " FROM registry.tenant_usage WHERE tenant_id = t.id")
    };
}

macro_rules! quota {
    ($column:literal) => {
        concat!("SELECT ", $column, " FROM registry.package WHERE id = t.package_id")
    };
}

pub(super) fn resource() -> Resource {
    let page = platform_page("sys/tenantUsage", "租户用量", "/platform/usage").component("platform/UsageList");
    let fields = [
        Field::text("name", "企业名称").searchable(),
        Field::code("code", "企业代码").searchable().unlisted(),
        Field::link("package_id", "套餐", super::packages::BASE).filter(),
        Field::integer("users", "用户").computed(measured!("users")),
        Field::integer("max_users", "用户上限").computed(quota!("max_users")).unlisted(),
        Field::integer("machines", "机器").computed(measured!("machines")),
        Field::integer("max_machines", "机器上限").computed(quota!("max_machines")).unlisted(),
        Field::integer("storage_mb", "存储（MB）").computed(measured!("ceil(storage_bytes / 1048576.0)::bigint")),
        Field::integer("max_storage_mb", "存储上限（MB）").computed(quota!("max_storage_mb")).unlisted(),
        Field::integer("database_mb", "数据库（MB）").computed(measured!("ceil(database_bytes / 1048576.0)::bigint")),
        Field::time("last_active_at", "最近活动").computed(measured!("last_active_at")).filter(),
        Field::time("measured_at", "统计时间").computed(measured!("measured_at")),
    ];
    Resource::new(page.action("measure", "重新统计"), "用量", "registry.tenant", Scope::UNSCOPED_ONLY)
        .fields(fields.map(Field::read_only))
        .integer_id()
        .only_where(tenants::LISTED)
        .verbs([Verb::Export])
        .empty_hint("开通租户后，这里列出每个租户的用户、机器、存储和数据库用量。")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::command("sys/tenantUsage/measure", TITLE, MEASURE, start).audience(Audience::Platform)]
}

pub(super) fn jobs() -> Vec<JobKind> {
    vec![
        JobKind::new(JOB, TITLE, measure_all),
        JobKind::new("noteUsage", "统计用量", note_own).every(Cadence::Daily { hour: 3 }),
    ]
}

#[derive(Clone, Copy, Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(super) struct TenantUsage {
    users: i64,
    machines: i64,
    storage_bytes: i64,
    database_bytes: i64,
}

/// Measures a tenant and notes the figures in the registry. The caller holds no connection.
pub(super) async fn measure(context: &Context, tenant: &Tenant) -> Result<TenantUsage> {
    let mut db = tenant.connect(context.priority).await?;
    let usage = sqlx::query_as(
        "SELECT quota_used('users') AS users, quota_used('machines') AS machines, \
         quota_used('storage') AS storage_bytes, pg_database_size(current_database()) AS database_bytes",
    );
    let usage: TenantUsage = usage.fetch_one(&mut *db).await?;
    if tenant.was_active_within(RECENTLY) {
        drop(db)
    } else {
        db.close().await
    }
    sqlx::query(
        "INSERT INTO registry.tenant_usage (tenant_id, users, machines, storage_bytes, database_bytes, measured_at) \
         VALUES ($1, $2, $3, $4, $5, now()) ON CONFLICT (tenant_id) DO UPDATE \
         SET users = $2, machines = $3, storage_bytes = $4, database_bytes = $5, measured_at = now()",
    )
    .bind(tenant.id())
    .bind(usage.users)
    .bind(usage.machines)
    .bind(usage.storage_bytes)
    .bind(usage.database_bytes)
    .execute(&mut *context.app.router.control().await?)
    .await?;
    Ok(usage)
}

/// At the hour of each tenant's housekeeping, which opens its database anyway.
async fn note_own(job: &JobRun, _: NoInput) -> Result<()> {
    measure(&job.context, &job.context.tenant).await.map(drop)
}

async fn start(op: &mut Op, _: NoInput) -> Result<Job> {
    op.enqueue(JOB, TITLE, Some(MEASURE), &Params::default()).await
}

#[derive(Serialize)]
struct Measured {
    /// The names of the tenants whose databases did not answer. They keep their former figures.
    unreachable: Vec<String>,
}

async fn measure_all(job: &JobRun, _: NoInput) -> Result<Measured> {
    let router = &job.context.app.router;
    router.save_activity().await?;
    let mut all = router.reload().await?;
    all.retain(|tenant| {
        tenant.id() != TenantId::PLATFORM
            && matches!(tenant.record.status, TenantStatus::Active | TenantStatus::Suspended)
    });
    let mut unreachable = Vec::new();
    for (done, tenant) in (1..).zip(&all) {
        if measure(&job.context, tenant).await.is_err() {
            unreachable.push(tenant.record.name.clone());
        }
        job.progress.set(done, all.len());
    }
    Ok(Measured { unreachable })
}
