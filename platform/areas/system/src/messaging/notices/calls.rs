//! The calls on announcements beyond the generic verbs.

use std::sync::Arc;

use kernel::{
    Access, Call, Context, Endpoint, Error, ErrorKind, Id, Json, Method, Op, Paged, Paging, Params, Result, Time,
};
use resource::{Resource, Resources, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::announcements::{BASE, RELEASED};
use super::{inbox, ring};

pub(super) fn endpoints() -> Vec<Endpoint> {
    // The wire contract changes state by GET here, and spells "revoke" so.
    const CHANGE: &[Method] = &[Method::Get, Method::Post];
    vec![
        Endpoint::command("sys/annountCement/doReleaseData", "发布公告", "sys/annountCement:release", release)
            .via(CHANGE),
        Endpoint::command("sys/annountCement/doReovkeData", "撤销公告", "sys/annountCement:revoke", revoke).via(CHANGE),
        Endpoint::command("sys/annountCement/syncNotic", "再次推送公告", "sys/annountCement:release", push_again)
            .via(CHANGE),
        Endpoint::query("sys/annountCement/readers", "公告的阅读情况", "sys/annountCement:view", readers),
    ]
}

fn announcements(op: &Op) -> &'static Resource {
    Resources::of(op).get(BASE)
}

#[derive(Deserialize, JsonSchema)]
struct AnnouncementIn {
    /// Also read as `anntId`.
    #[serde(alias = "anntId")]
    id: Id,
}

pub(super) fn find_endpoint() -> Endpoint {
    Endpoint::flow("sys/annountCement/queryById", "公告详情", Access::SignedIn, find).via(&[Method::Get])
}

/// Those who may open the page get the whole row. Anybody else gets only a notice that they received.
async fn find(context: &Context, input: AnnouncementIn) -> Result<Json> {
    let resource = Resources::of(context).get(BASE);
    let call =
        Call { permission: Some(resource.page.view.clone()), ..Call::new(&context.call.title, &context.call.path) };
    let mut op = Context { call: Arc::new(call), ..context.clone() }.open().await?;
    match resource::find(&mut op, resource, input.id).await {
        Err(error) if error.kind == ErrorKind::NotFound => Json::of(&inbox::received(&mut op, input.id).await?),
        found => Json::of(&found?),
    }
}

async fn release(op: &mut Op, input: AnnouncementIn) -> Result<Row> {
    resource::run_command(op, announcements(op), "release", input.id, &Params::default()).await
}

async fn revoke(op: &mut Op, input: AnnouncementIn) -> Result<Row> {
    resource::run_command(op, announcements(op), "revoke", input.id, &Params::default()).await
}

async fn push_again(op: &mut Op, input: AnnouncementIn) -> Result<()> {
    let row = resource::find(op, announcements(op), input.id).await?;
    if row.status().is_none_or(|status| status.value != RELEASED) {
        return Err(Error::conflict("只有已发布的公告才能再次推送"));
    }
    ring(op, row.id).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReadersIn {
    id: Id,
    /// 1 for those who have read it, 0 for the others.
    read_flag: Option<bool>,
    page_no: Option<i64>,
    page_size: Option<i64>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct NoticeReader {
    user_id: Id,
    username: String,
    realname: String,
    read_time: Option<Time>,
}

async fn readers(op: &mut Op, input: ReadersIn) -> Result<Paged<NoticeReader>> {
    let paging = Paging::new(input.page_no, input.page_size)?;
    let id = resource::find(op, announcements(op), input.id).await?.id;
    let total = sqlx::query_scalar(
        "SELECT count(*) FROM sys_announcement_send
         WHERE announcement_id = $1 AND coalesce((read_time IS NOT NULL) = $2, true)",
    );
    let total = total.bind(id).bind(input.read_flag).fetch_one(op.db()).await?;
    let page = sqlx::query_as(
        "SELECT s.user_id, u.username, u.realname, s.read_time
         FROM sys_announcement_send s JOIN sys_user u ON u.id = s.user_id
         WHERE s.announcement_id = $1 AND coalesce((s.read_time IS NOT NULL) = $2, true)
         ORDER BY s.read_time DESC NULLS LAST, s.user_id LIMIT $3 OFFSET $4",
    );
    let page = page.bind(id).bind(input.read_flag).bind(paging.size).bind(paging.offset());
    Ok(paging.of(page.fetch_all(op.db()).await?, total))
}
