use kernel::{Endpoint, Error, Id, Method, NoInput, Op, Paged, Paging, Params, Result, Time};
use resource::{Resources, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BASE, PAUSED, RUNNING, live_cron, offered};

const RUNS_FORESEEN: usize = 5;

pub(in crate::configuration) fn endpoints() -> Vec<Endpoint> {
    // The wire contract has these three as GETs. The engine serves them as POSTs.
    let by_get = [("execute", "立即执行任务"), ("pause", "暂停任务"), ("resume", "恢复任务")].map(|(name, title)| {
        Endpoint::command(format!("{BASE}/{name}"), title, format!("{BASE}:{name}").as_str(), command)
            .via(&[Method::Get])
    });
    let own = [
        Endpoint::query("sys/quartzJob/kinds", "任务类型", "sys/quartzJob:view", kinds),
        Endpoint::query("sys/quartzJob/nextRuns", "Cron 表达式的执行时间", "sys/quartzJob:view", next_runs),
        Endpoint::query("sys/quartzJob/runs", "任务的执行记录", "sys/quartzJob:view", runs),
    ];
    by_get.into_iter().chain(own).collect()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CommandIn {
    id: Option<Id>,
    /// Without an id: every schedule of this kind that the command would change.
    job_class_name: Option<String>,
}

async fn command(op: &mut Op, input: CommandIn) -> Result<Vec<Row>> {
    let (resource, call) = (Resources::of(op).get(BASE), op.call.clone());
    let name = call.path.rsplit('/').next().unwrap_or_default();
    let ids = match (input.id, input.job_class_name) {
        (Some(id), _) => vec![id],
        (None, Some(kind)) => {
            let mut rows = resource::list_all(op, resource).await?;
            rows.retain(|row| row.value("jobClassName").as_text() == Some(&kind));
            if rows.is_empty() {
                return Err(Error::not_found(format!("没有类型为「{kind}」的定时任务")));
            }
            let is_done = |row: &Row| {
                matches!(
                    (name, row.status().map(|state| state.value)),
                    ("pause", Some(PAUSED)) | ("resume", Some(RUNNING))
                )
            };
            rows.iter().filter(|row| !is_done(row)).map(|row| row.id).collect()
        }
        (None, None) => return Err(Error::field("id", "请给出任务的 id 或 jobClassName")),
    };
    let mut changed = Vec::new();
    for id in ids {
        changed.push(resource::run_command(op, resource, name, id, &Params::default()).await?);
    }
    Ok(changed)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ScheduleKind {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// Null if it takes no parameter.
    parameter_help: Option<&'static str>,
}

async fn kinds(op: &mut Op, _: NoInput) -> Result<Vec<ScheduleKind>> {
    let kinds = offered(op).map(|(kind, offer)| ScheduleKind {
        name: kind.name,
        title: kind.title,
        description: offer.description,
        parameter_help: offer.parameter_help,
    });
    Ok(kinds.collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CronIn {
    cron_expression: String,
}

async fn next_runs(op: &mut Op, input: CronIn) -> Result<Vec<Time>> {
    let cron = live_cron(op, &input.cron_expression)?;
    Ok(std::iter::successors(cron.next_after(op.now()), |last| cron.next_after(*last)).take(RUNS_FORESEEN).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RunsIn {
    id: Id,
    page_no: Option<i64>,
    page_size: Option<i64>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct ScheduleRun {
    id: Id,
    create_time: Time,
    /// Null for a run that the schedule started.
    started_by: Option<String>,
    #[schemars(extend("enum" = ["queued", "running", "done", "failed"]))]
    status: String,
    attempts: i32,
    milliseconds: Option<i64>,
    /// What it did, or why it failed.
    outcome: Option<String>,
}

async fn runs(op: &mut Op, input: RunsIn) -> Result<Paged<ScheduleRun>> {
    let paging = Paging::new(input.page_no, input.page_size)?;
    resource::find(op, Resources::of(op).get(BASE), input.id).await?;
    let total = sqlx::query_scalar("SELECT count(*) FROM job WHERE schedule_id = $1").bind(input.id);
    let total = total.fetch_one(op.db()).await?;
    let page = sqlx::query_as(
        "SELECT id, create_time, started_by, status, attempts, coalesce(error, result #>> '{}') AS outcome,
                (extract(epoch FROM finished_at - started_at) * 1000)::bigint AS milliseconds
         FROM job WHERE schedule_id = $1 ORDER BY id DESC LIMIT $2 OFFSET $3",
    );
    Ok(paging.of(page.bind(input.id).bind(paging.size).bind(paging.offset()).fetch_all(op.db()).await?, total))
}
