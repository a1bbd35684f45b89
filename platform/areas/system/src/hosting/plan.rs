//! A tenant's package, term and usage in one answer, for super-admins and for its own admin.

use chrono::TimeDelta;
use kernel::{Access, Audience, Context, Endpoint, Id, Method, NoInput, Page, Result, Tenant, TenantId, Time};
use resource::Resources;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::usage::{self, TenantUsage};
use crate::tenants::{self, term};

pub(super) fn page() -> Page {
    Page::new("sys/plan", "套餐与用量", crate::FOLDER, "/system/plan").component("system/Plan")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoints = [
        Endpoint::flow("sys/plan/mine", "本企业的套餐与用量", "sys/plan:view", own).audience(Audience::Businesses),
        Endpoint::flow("sys/plan/term", "本企业的服务期限", Access::SignedIn, own_term),
        Endpoint::flow("sys/tenant/plan", "租户的套餐与用量", "sys/tenant:view", of_tenant)
            .audience(Audience::Platform),
    ];
    endpoints.map(|endpoint| endpoint.via(&[Method::Get])).into()
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ServiceTerm {
    begin_date: Option<Time>,
    end_date: Option<Time>,
    /// In Beijing days: 0 on the last, and negative after it.
    days_left: Option<i64>,
    ends_soon: bool,
}

impl ServiceTerm {
    fn of(tenant: &Tenant) -> Self {
        let (now, end_date) = (Time::real_now(), tenant.record.end_date.map(Time));
        Self {
            begin_date: tenant.record.begin_date.map(Time),
            end_date,
            days_left: end_date.map(|end| (end.beijing().date() - now.beijing().date()).num_days()),
            ends_soon: end_date.is_some_and(|end| end > now && end.0 - now.0 < TimeDelta::days(term::WARN_DAYS)),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TenantPlan {
    package: Option<String>,
    term: ServiceTerm,
    max_users: Option<i64>,
    max_machines: Option<i64>,
    max_storage_bytes: Option<i64>,
    /// Null while the tenant's database does not answer.
    usage: Option<TenantUsage>,
    last_active_at: Option<Time>,
    pages: Vec<PlanPage>,
}

#[derive(Serialize, JsonSchema)]
struct PlanPage {
    folder: &'static str,
    title: &'static str,
    included: bool,
    /// The actions of an included page that the package leaves out.
    without: Vec<String>,
}

async fn own_term(context: &Context, _: NoInput) -> Result<ServiceTerm> {
    Ok(ServiceTerm::of(&context.tenant))
}

async fn own(context: &Context, _: NoInput) -> Result<TenantPlan> {
    plan(context, &context.tenant).await
}

#[derive(Deserialize, JsonSchema)]
struct TenantIn {
    id: Id,
}

async fn of_tenant(platform: &Context, TenantIn { id }: TenantIn) -> Result<TenantPlan> {
    resource::find(&mut platform.open().await?, Resources::of(platform).get(tenants::BASE), id).await?;
    let tenant = platform.app.router.refresh(TenantId(id.0)).await?;
    plan(platform, &tenant).await
}

async fn plan(context: &Context, tenant: &Tenant) -> Result<TenantPlan> {
    let (router, catalog, record) = (&context.app.router, &context.app.catalog, &tenant.record);
    let usage = usage::measure(context, tenant).await.ok();
    router.save_activity().await?;
    let last_active = sqlx::query_scalar("SELECT last_active_at FROM registry.tenant_usage WHERE tenant_id = $1");
    let last_active = last_active.bind(record.id).fetch_optional(&mut *router.control().await?).await?;
    let offered = catalog.permissions_of(tenant);
    let pages =
        catalog.pages.iter().filter(|page| page.audience.includes(tenant) && !page.is_open_to_all).map(|page| {
            let included = offered.contains(&page.view);
            let without = page.permissions.iter().filter(|action| included && !offered.contains(&action.code));
            let without = without.map(|action| action.title.clone()).collect();
            PlanPage { folder: page.folder.title, title: page.title, included, without }
        });
    Ok(TenantPlan {
        package: record.package.name.clone(),
        term: ServiceTerm::of(tenant),
        max_users: record.package.max_users,
        max_machines: record.package.max_machines,
        max_storage_bytes: record.package.max_storage_bytes,
        usage,
        last_active_at: Option::flatten(last_active),
        pages: pages.collect(),
    })
}
