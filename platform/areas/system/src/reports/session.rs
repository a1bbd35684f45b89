//! Where a report's SQL runs: on a connection of its own, in a read-only transaction that is never
//! committed, with a time limit, and a few at a time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kernel::{BoxFuture, Context, Error, Id, Op, Result, TenantId};
use sqlx::{Connection as _, PgConnection};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::query;
use super::sources::{Login, Stored};

pub(super) const INTERACTIVE: Duration = Duration::from_secs(10);
pub(super) const EXPORT: Duration = Duration::from_secs(60);
/// For a server that has stopped answering, and so will not enforce the limit itself.
const GRACE: Duration = Duration::from_secs(5);
const WAIT_FOR_TURN: Duration = Duration::from_secs(15);
const PER_TENANT: usize = 2;
const QUERY_CANCELED: &str = "57014";

static NODE_TURNS: Semaphore = Semaphore::const_new(8);
static TENANT_TURNS: Mutex<BTreeMap<TenantId, Arc<Semaphore>>> = Mutex::new(BTreeMap::new());

pub(super) enum Source {
    /// The tenant's reporting views.
    Own,
    Outside(Login),
}

impl Source {
    pub(super) async fn of(op: &mut Op, data_source: Option<Id>) -> Result<Self> {
        match data_source {
            Some(id) => Ok(Self::Outside(Stored::find(op, id).await?.login(op)?)),
            None => Ok(Self::Own),
        }
    }
}

/// The caller holds no connection.
pub(super) async fn read<T, W>(context: &Context, source: Source, limit: Duration, work: W) -> Result<T>
where
    T: Send + 'static,
    W: for<'a> FnOnce(&'a mut PgConnection) -> BoxFuture<'a, Result<T>> + Send + 'static,
{
    let own = {
        let mut turns = TENANT_TURNS.lock().unwrap_or_else(PoisonError::into_inner);
        turns.entry(context.tenant.id()).or_insert_with(|| Arc::new(Semaphore::new(PER_TENANT))).clone()
    };
    let both = async { Some((own.acquire_owned().await.ok()?, NODE_TURNS.acquire().await.ok()?)) };
    let turns = timeout(WAIT_FOR_TURN, both).await.ok().flatten().ok_or_else(busy)?;
    // On a task of its own: a statement runs on after its caller hangs up, and must keep its turn meanwhile.
    let context = context.clone();
    tokio::spawn(async move {
        let _turns = turns;
        match source {
            Source::Own => {
                let connecting = tenancy::reporting::connect(&context.app.router, &context.tenant);
                let mut db = timeout(WAIT_FOR_TURN, connecting).await.map_err(|_| busy())??;
                let outcome = confined(&mut db, Some("reporting"), limit, work).await;
                db.close().await;
                outcome
            }
            Source::Outside(login) => {
                let mut db = login.connect(&context).await?;
                let outcome = confined(&mut db, login.address.schema.as_deref(), limit, work).await;
                let _ = timeout(Duration::from_secs(1), db.close()).await;
                outcome
            }
        }
    })
    .await?
}

fn busy() -> Error {
    Error::unavailable("正在运行的报表太多，请稍后重试")
}

async fn confined<T, W>(db: &mut PgConnection, schema: Option<&str>, limit: Duration, work: W) -> Result<T>
where
    W: for<'a> FnOnce(&'a mut PgConnection) -> BoxFuture<'a, Result<T>>,
{
    let run = async {
        sqlx::raw_sql("BEGIN READ ONLY").execute(&mut *db).await.map_err(query::explain)?;
        // A POSIX zone counts westwards, so this is UTC+8.
        let settings = sqlx::query(
            "SELECT set_config('statement_timeout', $1, true), set_config('TimeZone', '<+08>-08', true), \
             set_config('search_path', coalesce($2, current_setting('search_path')), true)",
        );
        settings.bind(limit.as_millis().to_string()).bind(schema).execute(&mut *db).await.map_err(query::explain)?;
        work(db).await
    };
    match timeout(limit + GRACE, run).await {
        Ok(Err(error)) if error.database_error().is_none_or(|refusal| refusal.code() != QUERY_CANCELED) => Err(error),
        Ok(Ok(found)) => Ok(found),
        _ => Err(Error::invalid(format!("查询超过 {} 秒仍未完成，已停止。请缩小范围或简化 SQL", limit.as_secs()))),
    }
}
