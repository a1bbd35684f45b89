//! A user's own imports, exports and bulk runs.

use kernel::jobs::Job;
use kernel::{Access, Endpoint, Id, NoInput, Op, Paged, Paging, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/job/mine", "我的任务", Access::SignedIn, mine),
        Endpoint::query("sys/job/queryById", "任务进度", Access::SignedIn, by_id),
        Endpoint::query("sys/job/items", "批量任务的逐行结果", Access::SignedIn, items),
    ]
}

async fn mine(op: &mut Op, _: NoInput) -> Result<Vec<Job>> {
    op.own_recent_jobs().await
}

#[derive(Deserialize, JsonSchema)]
struct JobIn {
    id: Id,
}

async fn by_id(op: &mut Op, input: JobIn) -> Result<Job> {
    op.own_job(input.id).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ItemsIn {
    id: Id,
    failed_only: Option<bool>,
    page_no: Option<i64>,
    page_size: Option<i64>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct JobItem {
    row_id: Id,
    label: String,
    ok: bool,
    message: Option<String>,
}

/// The rows that have been tried so far, failures first.
async fn items(op: &mut Op, input: ItemsIn) -> Result<Paged<JobItem>> {
    let (job, paging) = (op.own_job(input.id).await?.id, Paging::new(input.page_no, input.page_size)?);
    let outcomes = if input.failed_only.unwrap_or(false) { vec![false] } else { vec![false, true] };
    let total = sqlx::query_scalar("SELECT count(*) FROM job_item WHERE job_id = $1 AND ok = ANY($2)");
    let total = total.bind(job).bind(outcomes.clone()).fetch_one(op.db()).await?;
    let page = sqlx::query_as(
        "SELECT row_id, label, ok, message FROM job_item WHERE job_id = $1 AND ok = ANY($2) ORDER BY ok, row_id LIMIT $3 OFFSET $4",
    );
    Ok(paging
        .of(page.bind(job).bind(outcomes).bind(paging.size).bind(paging.offset()).fetch_all(op.db()).await?, total))
}
