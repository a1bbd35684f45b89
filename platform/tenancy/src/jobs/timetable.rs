//! The schedules that a tenant sets for itself. The system area edits them; they tick here.

use kernel::{Id, Op, Result, Time};

use super::Cron;

fn next_after(expression: &str, now: Time) -> Option<Time> {
    Cron::parse(expression).ok()?.next_after(now)
}

/// Queues one run of each schedule that is due, however many ticks it missed. The row lock lets
/// one node do so; a look that began before a sandbox's clock was moved does nothing.
pub(super) async fn tick(op: &mut Op, kinds: &[&str]) -> Result<()> {
    let now = op.now();
    let due = sqlx::query_as(
        "SELECT id, cron_expression FROM sys_quartz_job WHERE next_at <= $1 AND job_class_name = ANY($2) \
         AND (SELECT clock_at FROM tenant_state) IS NOT DISTINCT FROM $3 ORDER BY id FOR NO KEY UPDATE",
    );
    let due: Vec<(Id, String)> = due.bind(now).bind(kinds).bind(op.clock.frozen_at).fetch_all(op.db()).await?;
    for (id, expression) in due {
        set_next(op, id, next_after(&expression, now)).await?;
        queue_run(op, id, None).await?;
    }
    Ok(())
}

/// Queues a run of a locked schedule, and says whether it did: a schedule never runs beside itself.
pub async fn queue_run(op: &mut Op, schedule: Id, started_by: Option<String>) -> Result<bool> {
    let queue = sqlx::query(
        "INSERT INTO job (kind, title, payload, user_id, scheduled, schedule_id, started_by, create_time) \
         SELECT job_class_name, description, jsonb_build_object('parameter', parameter), user_id, TRUE, id, $2, $3 \
         FROM sys_quartz_job WHERE id = $1 \
         AND NOT EXISTS (SELECT FROM job WHERE schedule_id = $1 AND status IN ('queued', 'running'))",
    );
    Ok(queue.bind(schedule).bind(started_by).bind(op.now()).execute(op.db()).await?.rows_affected() > 0)
}

/// Makes one schedule, or all, count from `now`. A paused one has no next run.
pub async fn reschedule(op: &mut Op, only: Option<Id>, now: Time) -> Result<()> {
    let schedules = sqlx::query_as(
        "SELECT id, cron_expression, status = 0 FROM sys_quartz_job WHERE id = coalesce($1, id) \
         ORDER BY id FOR NO KEY UPDATE",
    );
    let schedules: Vec<(Id, String, bool)> = schedules.bind(only).fetch_all(op.db()).await?;
    for (id, expression, running) in schedules {
        set_next(op, id, next_after(&expression, now).filter(|_| running)).await?;
    }
    Ok(())
}

async fn set_next(op: &mut Op, id: Id, next: Option<Time>) -> Result<()> {
    sqlx::query("UPDATE sys_quartz_job SET next_at = $2 WHERE id = $1").bind(id).bind(next).execute(op.db()).await?;
    Ok(())
}
