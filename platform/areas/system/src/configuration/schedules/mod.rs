//! A tenant's scheduled jobs. The runner ticks them; here they are edited, paused and started by hand.

mod calls;
mod export;
mod reminder;

use async_trait::async_trait;
use kernel::jobs::{JobKind, JobRun, Offer};
use kernel::{Audience, Context, Error, Id, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, RowCommand, RowIn, Scope, Value, Values, Verb, Writer, table};
use tenancy::jobs::{Cron, queue_run, reschedule};

pub(super) use self::calls::endpoints;
use super::FOLDER;
use crate::messaging::Template;

const BASE: &str = "sys/quartzJob";
const RUNNING: &str = "0";
const PAUSED: &str = "-1";

pub static TEMPLATES: [&Template; 2] = [&export::FINISHED, &reminder::REMINDER];

static STATUS: Dictionary = Dictionary {
    code: "quartz_status",
    entries: &[Entry::state(RUNNING, "运行中", "green"), Entry::state(PAUSED, "已暂停", "default")],
};

static RUN_STATUS: Dictionary = Dictionary {
    code: "job_status",
    entries: &[
        Entry::state("queued", "排队中", "default"),
        Entry::state("running", "执行中", "blue"),
        Entry::state("done", "成功", "green"),
        Entry::state("failed", "失败", "red"),
    ],
};

pub(super) fn kinds() -> Vec<JobKind> {
    vec![export::kind(), reminder::kind(), crate::logs::purge::kind()]
}

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "定时任务", FOLDER, "/configuration/schedules")
        .component("system/QuartzJobList")
        .audience(Audience::Everyone);
    Resource::new(page, "任务", "sys_quartz_job", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("description", "任务名称").searchable().max_length(100).aliases(&["描述"]),
            Field::choice("status", "状态", &STATUS).default(0).fixed().filter(),
            Field::text("job_class_name", "任务类型").required(),
            Field::long_text("parameter", "参数").unlisted(),
            Field::text("cron_expression", "Cron 表达式").required(),
            Field::time("next_at", "下次执行").computed("t.next_at"),
            Field::choice("last_status", "上次执行结果", &RUN_STATUS)
                .computed("SELECT j.status FROM job j WHERE j.schedule_id = t.id ORDER BY j.id DESC LIMIT 1"),
            Field::text("runs_as", "执行身份").computed("SELECT u.realname FROM sys_user u WHERE u.id = t.user_id"),
        ])
        .verbs(Verb::ALL)
        .command(RowCommand::new("execute", "立即执行", execute).confirm("现在执行一次，不影响原定的时间。"))
        .command(RowCommand::new("pause", "暂停", pause).from(&[RUNNING]))
        .command(RowCommand::new("resume", "恢复", resume).from(&[PAUSED]).confirm("暂停期间错过的不会补做。"))
        .writer(ScheduleWriter)
        .empty_hint("可以定时导出列表、发送提醒或清理日志。")
}

fn offered(context: &Context) -> impl Iterator<Item = (&JobKind, Offer)> {
    context.app.catalog.jobs.iter().filter_map(|kind| Some((kind, kind.offer?)))
}

fn kind_named<'a>(context: &'a Context, name: &str) -> Result<(&'a JobKind, Offer)> {
    offered(context).find(|(kind, _)| kind.name == name).ok_or_else(|| {
        let known: Vec<_> = offered(context).map(|(kind, _)| format!("{}（{}）", kind.name, kind.title)).collect();
        Error::field("jobClassName", format!("没有任务类型「{name}」，可选：{}", known.join("、")))
    })
}

/// Refuses an expression that will not run again.
fn live_cron(context: &Context, expression: &str) -> Result<Cron> {
    let refusal = |reason: &str| Error::field("cronExpression", format!("Cron 表达式{reason}"));
    let cron = Cron::parse(expression).map_err(|reason| refusal(&reason))?;
    cron.next_after(context.now()).map(|_| cron).ok_or_else(|| refusal("今后没有可执行的时间"))
}

async fn count_from_now(op: &mut Op, id: Id) -> Result<()> {
    reschedule(op, Some(id), op.now()).await?;
    op.wake_workers();
    Ok(())
}

struct ScheduleWriter;

/// A schedule without a name takes its kind's.
fn named(resource: &'static Resource, values: &Values, kind: &JobKind) -> Values {
    let mut values = values.clone();
    if let Some(field) = resource.field("description").filter(|_| values.text("description").is_none()) {
        values.set(field, kind.title.into());
    }
    values
}

/// Whoever saves a schedule must be allowed what it does, and from then on it runs as them.
async fn adopt(op: &mut Op, id: Id) -> Result<()> {
    let saved = sqlx::query_as(
        "UPDATE sys_quartz_job SET user_id = $2 WHERE id = $1 RETURNING job_class_name, coalesce(parameter, '')",
    );
    let (kind, parameter): (String, String) = saved.bind(id).bind(op.actor.user_id).fetch_one(op.db()).await?;
    (kind_named(op, &kind)?.1.check)(op, &parameter).map_err(|error| error.on("parameter"))
}

#[async_trait]
impl Writer for ScheduleWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let values = named(resource, values, kind_named(op, values.text("jobClassName").unwrap_or_default())?.0);
        live_cron(op, values.text("cronExpression").unwrap_or_default())?;
        let id = table::insert_one(op, resource, &values).await?;
        adopt(op, id).await?;
        count_from_now(op, id).await.map(|()| id)
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        if changes.get("description") == Some(&Value::Null) {
            return Err(Error::field("description", "任务名称不能为空"));
        }
        table::update(op, resource, &[(id, changes)]).await?;
        adopt(op, id).await?;
        let Some(expression) = changes.text("cronExpression") else { return Ok(()) };
        live_cron(op, expression)?;
        count_from_now(op, id).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        sqlx::query("DELETE FROM job WHERE schedule_id = $1 AND status = 'queued'").bind(id).execute(op.db()).await?;
        table::delete(op, resource, &[id]).await
    }
}

async fn execute(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    if !queue_run(op, row.id, Some(op.actor.username.clone())).await? {
        return Err(Error::conflict("这个任务的上一次执行还没有结束，请稍后再试"));
    }
    op.wake_workers();
    Ok(row.id)
}

async fn pause(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    table::set_status(op, row.resource(), row.id, PAUSED).await?;
    count_from_now(op, row.id).await.map(|()| row.id)
}

async fn resume(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    live_cron(op, row.value("cronExpression").as_text().unwrap_or_default())?;
    table::set_status(op, row.resource(), row.id, RUNNING).await?;
    count_from_now(op, row.id).await.map(|()| row.id)
}

/// Notes that a run has served a user, so that a second attempt at it does not do so again.
async fn is_first_for(op: &mut Op, job: &JobRun, user: Id) -> Result<bool> {
    let note = sqlx::query(
        "INSERT INTO job_item (job_id, row_id, label, ok) VALUES ($1, $2, '', TRUE) ON CONFLICT DO NOTHING",
    );
    Ok(note.bind(job.id).bind(user).execute(op.db()).await?.rows_affected() > 0)
}
