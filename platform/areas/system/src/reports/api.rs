//! Reading a report, built-in or SQL. Its code is also its `cgRpConfigId`. Any user may ask, because
//! each report has its own rule of access.

use kernel::audit::Operation;
use kernel::{Access, Context, Download, Endpoint, Error, Method, NoInput, Paged, Paging, Result};
use resource::report::{QueryField, ReportLayout, built_in};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::query::{Record, Selection};
use super::session::{self, Source};
use super::store::{self, Report};
use super::{access, export};
use crate::configuration::dictionaries;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let path = |name: &str| format!("online/cgreport/api/{name}/{{reportCode}}");
    let endpoints = [
        Endpoint::flow(path("getRpColumns"), "报表的列", Access::SignedIn, layout),
        Endpoint::flow(path("getQueryInfo"), "报表的查询条件", Access::SignedIn, query_fields),
        Endpoint::flow(path("getData"), "报表数据", Access::SignedIn, data),
        Endpoint::flow(path("exportXls"), "导出报表数据", Access::SignedIn, export).operation(Operation::Export),
        Endpoint::flow("online/cgreport/api/builtIn", "内置报表", Access::SignedIn, offered),
    ];
    endpoints.map(|endpoint| endpoint.via(&[Method::Get])).into()
}

/// `getData` and `exportXls` also take a list's filter, sort and paging.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReportIn {
    report_code: String,
}

async fn layout(context: &Context, ReportIn { report_code }: ReportIn) -> Result<ReportLayout> {
    if let Some(resource) = built_in::find(context, &report_code) {
        return built_in::layout(context, resource).await;
    }
    let mut op = context.open().await?;
    let Report { code, name, columns, menus, .. } = Report::open(&mut op, &report_code).await?;
    let mut layout = store::layout(&code, &name, &columns, &dictionaries::all_items(&mut op).await?);
    layout.export_path =
        access::check_may_export(context, &menus).is_ok().then(|| format!("online/cgreport/api/exportXls/{code}"));
    Ok(layout)
}

async fn query_fields(context: &Context, input: ReportIn) -> Result<Vec<QueryField>> {
    Ok(layout(context, input).await?.query_fields)
}

async fn data(context: &Context, ReportIn { report_code }: ReportIn) -> Result<Paged<Record>> {
    let params = &context.call.params;
    if let Some(resource) = built_in::find(context, &report_code) {
        return built_in::page(context, resource, params).await;
    }
    let paging = Paging::new(params.get("pageNo")?, params.get("pageSize")?)?;
    let mut op = context.open().await?;
    let Report { data_source_id, statement, columns, .. } = Report::open(&mut op, &report_code).await?;
    let source = Source::of(&mut op, data_source_id).await?;
    drop(op);
    let selection = Selection::new(&statement, &columns, params)?;
    session::read(context, source, session::INTERACTIVE, move |db| {
        Box::pin(async move { selection.page(db, &columns, paging).await })
    })
    .await
}

async fn export(context: &Context, ReportIn { report_code }: ReportIn) -> Result<Download> {
    if let Some(resource) = built_in::find(context, &report_code) {
        return Err(Error::invalid(format!("内置报表请用 {}/exportXls 导出", resource.base())));
    }
    export::workbook(context, &report_code).await
}

#[derive(Serialize, JsonSchema)]
struct BuiltInReport {
    code: String,
    name: &'static str,
}

async fn offered(context: &Context, _: NoInput) -> Result<Vec<BuiltInReport>> {
    let resources = built_in::offered(context);
    Ok(resources
        .map(|resource| BuiltInReport { code: built_in::code_of(resource), name: resource.page.title })
        .collect())
}
