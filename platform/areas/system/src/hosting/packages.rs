//! Packages: what a tenant has at all, and how much of it. A role's grants outside its tenant's
//! package are kept, and hold again when the package grows.

use async_trait::async_trait;
use kernel::{Audience, Context, Endpoint, Error, Id, Op, Page, Result};
use resource::{Field, Resource, Resources, Row, Scope, Values, Verb, Writer, table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::platform_page;
use crate::tenants;

pub(crate) const BASE: &str = "sys/tenantPackage";
/// Without these a tenant could not run its own staff, nor see what it has.
pub(super) const ESSENTIAL_PAGES: [&str; 3] = ["sys/user", "sys/role", "sys/plan"];
const MAX_STORAGE_MB: i64 = 100 << 20;
const PAGES_NAMED: usize = 30;

pub(super) fn resource() -> Resource {
    let page = platform_page(BASE, "租户套餐", "/platform/package").component("platform/PackageList");
    let pages = "CASE WHEN t.permissions IS NULL THEN '全部功能' \
                 ELSE '自选 ' || (SELECT count(*) FROM unnest(t.permissions) code WHERE code LIKE '%:view') || ' 个页面' END";
    Resource::new(page.action("grant", "设置功能"), "套餐", "registry.package", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("name", "套餐名称").required().unique().searchable().max_length(64),
            Field::text("pages", "功能").computed(pages),
            Field::integer("max_users", "用户上限").range(1, 1_000_000).help("不填则不限。回收站里的用户不计"),
            Field::integer("max_machines", "机器上限").help("不填则不限。已注销、已作废的机器不计"),
            Field::integer("max_storage_mb", "存储上限（MB）")
                .range(0, MAX_STORAGE_MB)
                .help("不填则不限。只计上传的文件"),
            Field::integer("tenant_count", "租户数")
                .computed("SELECT count(*) FROM registry.tenant WHERE package_id = t.id"),
            Field::long_text("remark", "说明").max_length(255),
        ])
        .key("name")
        .verbs([Verb::Add, Verb::Edit, Verb::Delete, Verb::Export])
        .writer(PackageWriter)
        .empty_hint("套餐限定租户能用的功能，以及用户、机器和存储的上限。没有套餐的租户不受限制。")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoints = [
        Endpoint::query("sys/tenantPackage/features", "套餐的功能", "sys/tenantPackage:view", features),
        Endpoint::command("sys/tenantPackage/saveFeatures", "设置套餐的功能", "sys/tenantPackage:grant", save_features),
    ];
    endpoints.map(|endpoint| endpoint.audience(Audience::Platform)).into()
}

struct PackageWriter;

#[async_trait]
impl Writer for PackageWriter {
    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        table::update(op, resource, &[(id, changes)]).await?;
        announce_to_tenants(op, id).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let holders = sqlx::query_scalar("SELECT name FROM registry.tenant WHERE package_id = $1 ORDER BY id").bind(id);
        let holders: Vec<String> = holders.fetch_all(op.db()).await?;
        match holders.as_slice() {
            [] => table::delete(op, resource, &[id]).await,
            [only] => Err(Error::conflict(format!("套餐正被租户「{only}」使用，不能删除"))),
            [first, ..] => {
                Err(Error::conflict(format!("套餐正被「{first}」等 {} 个租户使用，不能删除", holders.len())))
            }
        }
    }
}

/// A trigger has raised their versions.
async fn announce_to_tenants(op: &mut Op, package: Id) -> Result<()> {
    let holders = sqlx::query_scalar("SELECT id FROM registry.tenant WHERE package_id = $1").bind(package);
    let holders: Vec<Id> = holders.fetch_all(op.db()).await?;
    holders.into_iter().for_each(|tenant| tenants::announce(op, tenant));
    Ok(())
}

/// The pages that some business could have.
fn on_offer(context: &Context) -> impl Iterator<Item = &Page> {
    context.app.catalog.pages.iter().filter(|page| page.audience != Audience::Platform && !page.is_open_to_all)
}

fn optional(context: &Context) -> impl Iterator<Item = &Page> {
    on_offer(context).filter(|page| !context.app.catalog.is_essential(page))
}

#[derive(Deserialize, JsonSchema)]
struct PackageIn {
    id: Id,
}

#[derive(Serialize, JsonSchema)]
struct PackageFeatures {
    version: i64,
    /// Null for every permission, those of future pages included.
    permissions: Option<Vec<String>>,
    pages: Vec<FeaturePage>,
}

#[derive(Serialize, JsonSchema)]
struct FeaturePage {
    folder: &'static str,
    code: String,
    title: &'static str,
    /// Part of every package, whole.
    essential: bool,
    actions: Vec<FeatureAction>,
}

#[derive(Serialize, JsonSchema)]
struct FeatureAction {
    code: String,
    title: String,
}

async fn stored_permissions(op: &mut Op, package: Id) -> Result<Option<Vec<String>>> {
    let stored = sqlx::query_scalar("SELECT permissions FROM registry.package WHERE id = $1").bind(package);
    Ok(stored.fetch_one(op.db()).await?)
}

async fn features(op: &mut Op, PackageIn { id }: PackageIn) -> Result<PackageFeatures> {
    let version = resource::find(op, Resources::of(op).get(BASE), id).await?.version;
    let permissions = stored_permissions(op, id).await?;
    let pages = on_offer(op).map(|page| FeaturePage {
        folder: page.folder.title,
        code: page.view.clone(),
        title: page.title,
        essential: op.app.catalog.is_essential(page),
        actions: (page.permissions.iter())
            .map(|action| FeatureAction { code: action.code.clone(), title: action.title.clone() })
            .collect(),
    });
    Ok(PackageFeatures { version, permissions, pages: pages.collect() })
}

#[derive(Deserialize, JsonSchema)]
struct SaveFeaturesIn {
    id: Id,
    version: Option<i64>,
    /// Null for every permission. An action brings its page.
    #[serde(deserialize_with = "Option::deserialize")]
    permissions: Option<Vec<String>>,
}

async fn save_features(op: &mut Op, input: SaveFeaturesIn) -> Result<Row> {
    let (context, resource) = (op.context(), Resources::of(op).get(BASE));
    let row = resource::lock(op, resource, input.id).await?;
    if input.version.is_some_and(|version| version != row.version) {
        let name = row.value("name").as_text().unwrap_or_default();
        return Err(Error::conflict(format!("套餐「{name}」已被他人修改，请刷新后重试")).on("version"));
    }
    let wanted = input.permissions.map(|ticked| completed(&context, &ticked)).transpose()?;
    let former = stored_permissions(op, row.id).await?;
    let save = sqlx::query("UPDATE registry.package SET permissions = $2 WHERE id = $1");
    save.bind(row.id).bind(&wanted).execute(op.db()).await?;
    table::touch(op, resource, row.id).await?;
    announce_to_tenants(op, row.id).await?;
    let (removed, added) = (only_in(&context, &former, &wanted), only_in(&context, &wanted, &former));
    resource::record_note(op, &row, "设置功能", "功能", removed, added).await?;
    resource::find(op, resource, row.id).await
}

/// In menu order, and with the page of each action.
fn completed(context: &Context, ticked: &[String]) -> Result<Vec<String>> {
    let is_offered = |code: &&String| on_offer(context).any(|page| page.permission_codes().any(|own| own == *code));
    if let Some(unknown) = ticked.iter().find(|code| !is_offered(code)) {
        return Err(Error::field("permissions", format!("套餐中不能有权限「{unknown}」")));
    }
    let chosen = optional(context).filter(|page| page.permission_codes().any(|code| ticked.contains(code)));
    let codes =
        chosen.flat_map(|page| page.permission_codes().filter(|code| **code == page.view || ticked.contains(code)));
    Ok(codes.cloned().collect())
}

/// For the history: what `one` has and `other` lacks. A page that `other` lacks stands for its actions.
fn only_in(context: &Context, one: &Option<Vec<String>>, other: &Option<Vec<String>>) -> Option<String> {
    let has = |codes: &Option<Vec<String>>, code: &String| codes.as_ref().is_none_or(|codes| codes.contains(code));
    let titles = optional(context).flat_map(|page| {
        let differing = page.permission_codes().filter(|code| has(one, code) && !has(other, code));
        differing.take(if has(other, &page.view) { usize::MAX } else { 1 })
    });
    let titles: Vec<_> = titles.map(|code| context.app.catalog.permission_title(code)).collect();
    let more = if titles.len() > PAGES_NAMED { format!(" 等 {} 项", titles.len()) } else { String::new() };
    (!titles.is_empty()).then(|| format!("{}{more}", titles[..titles.len().min(PAGES_NAMED)].join("、")))
}
