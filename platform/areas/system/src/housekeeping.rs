//! Removes what has outlived its use. Age is real time, whatever a sandbox's clock says.

use kernel::jobs::{Cadence, JobKind, JobRun};
use kernel::{Id, NoInput, Result};

pub(crate) fn job() -> JobKind {
    JobKind::new("housekeeping", "清理过期数据", run).every(Cadence::Daily { hour: 3 })
}

async fn run(job: &JobRun, _: NoInput) -> Result<()> {
    let context = &job.context;
    let purge = sqlx::raw_sql(
        "DELETE FROM sys_session s WHERE expires_at < now() AND NOT EXISTS (SELECT FROM sys_api_key WHERE user_id = s.user_id);
         DELETE FROM pending_sign_in WHERE expires_at < now();
         DELETE FROM sign_in_failure WHERE at < now() - interval '1 day';
         DELETE FROM idempotency_key WHERE created_at < now() - interval '7 days';
         DELETE FROM job WHERE finished_at < now() - interval '30 days'",
    );
    purge.execute(context.open().await?.db()).await?;

    let mut op = context.begin().await?;
    resource::attachments::discard_orphans(&mut op).await?;
    op.commit().await?;

    let expired = sqlx::query_as("SELECT id, key FROM stored_file WHERE expires_at < now()");
    let expired: Vec<(Id, String)> = expired.fetch_all(context.open().await?.db()).await?;
    for (id, key) in expired {
        context.remove_file(id, &key).await?;
    }
    Ok(())
}
