use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sqlx::types::chrono::{DateTime, Utc};

use crate::pace::Pace;
use crate::{Connection, KeyRing, Pool, PoolUsage, Priority, RouterError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct TenantId(pub i64);

impl TenantId {
    /// Where super-admins live. Its database is the control database.
    pub const PLATFORM: Self = Self(0);
}

impl fmt::Display for TenantId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, sqlx::Type)]
#[repr(i16)]
pub enum TenantStatus {
    Suspended = 0,
    Active = 1,
    Provisioning = 2,
    Deleted = 3,
}

/// Why a tenant's users are shut out for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    Suspended,
    Expired(DateTime<Utc>),
    NotStarted(DateTime<Utc>),
}

/// What a tenant's package allows. `None` sets no bound, so a tenant with no package has none.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Package {
    #[sqlx(rename = "package_name")]
    pub name: Option<String>,
    pub permissions: Option<Vec<String>>,
    pub max_users: Option<i64>,
    pub max_machines: Option<i64>,
    pub max_storage_bytes: Option<i64>,
}

/// A tenant's row in the registry.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct TenantRecord {
    pub id: TenantId,
    pub version: i64,
    pub code: String,
    pub name: String,
    pub status: TenantStatus,
    pub sandbox: bool,
    pub host: Option<String>,
    pub primary_color: String,
    pub logo: Option<String>,
    pub copyright: Option<String>,
    pub filing_number: Option<String>,
    pub begin_date: Option<DateTime<Utc>>,
    pub end_date: Option<DateTime<Utc>>,
    #[sqlx(flatten)]
    pub package: Package,
    pub cluster: String,
    pub database_name: String,
    pub login_role: String,
    pub schema_version: i32,
    /// Its database takes no writes, while it is copied to another cluster.
    pub paused: bool,
    /// Counts the pauses and their ends.
    pub mode_changes: i64,
    /// A restored copy, which may not act on the outside world until an admin releases it.
    pub held: bool,
    /// Under the master key.
    pub wrapped_keys: Vec<Vec<u8>>,
}

/// The only way to a tenant's database.
pub struct Tenant {
    pub record: TenantRecord,
    /// `None` when this node's settings lack the tenant's cluster.
    pub(crate) pool: Option<Pool>,
    pub(crate) keys: Arc<KeyRing>,
    pace: Pace,
    last_state_version: AtomicI64,
    last_active: Mutex<Option<Instant>>,
    derived: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Tenant {
    pub(crate) fn new(record: TenantRecord, pool: Option<Pool>, keys: KeyRing, former: Option<&Self>) -> Self {
        let last_active = Mutex::new(former.and_then(|former| *former.last_active.lock()));
        Self {
            pace: Pace::new(record.id),
            record,
            pool,
            keys: Arc::new(keys),
            last_state_version: AtomicI64::new(0),
            last_active,
            derived: OnceLock::new(),
        }
    }

    /// By real time, whatever a sandbox's clock says.
    pub fn closure(&self) -> Option<Closure> {
        if self.record.status == TenantStatus::Suspended {
            return Some(Closure::Suspended);
        }
        let expired = self.record.end_date.filter(|end| *end < Utc::now()).map(Closure::Expired);
        expired.or_else(|| self.record.begin_date.filter(|begin| *begin > Utc::now()).map(Closure::NotStarted))
    }

    /// Keeps the one value that the layer above works out from the record, for as long as the record is current.
    pub fn derived<T: Any + Send + Sync>(&self, work_out: impl FnOnce() -> T) -> &T {
        self.derived.get_or_init(|| Box::new(work_out())).downcast_ref().expect("one type is derived from a record")
    }

    pub fn pool_usage(&self) -> Option<PoolUsage> {
        self.pool.as_ref().map(Pool::usage)
    }

    /// Notes a request that somebody made, as opposed to a poll.
    pub fn saw_activity(&self) {
        *self.last_active.lock() = Some(Instant::now());
    }

    pub fn was_active_within(&self, span: Duration) -> bool {
        self.idle_for().is_some_and(|idle| idle < span)
    }

    pub(crate) fn idle_for(&self) -> Option<Duration> {
        self.last_active.lock().map(|at| at.elapsed())
    }

    pub fn id(&self) -> TenantId {
        self.record.id
    }

    pub async fn connect(&self, priority: Priority) -> Result<Connection, RouterError> {
        let pool = self.pool.as_ref().ok_or_else(|| RouterError::UnknownCluster(self.record.cluster.clone()))?;
        pool.get(priority).await
    }

    /// Runs a request in its turn among the tenant's others.
    pub async fn paced<T>(&self, request: impl Future<Output = T> + Unpin) -> T {
        self.pace.run(request).await
    }

    /// Runs `work`, but gives it up if the tenant's cluster falls silent.
    pub async fn unless_silent<T>(&self, work: impl Future<Output = T> + Unpin) -> Result<T, RouterError> {
        match &self.pool {
            Some(pool) => pool.unless_silent(work).await,
            None => Ok(work.await),
        }
    }

    /// The cache version that this node last read. It is a guess, to be confirmed in the database.
    pub fn last_state_version(&self) -> i64 {
        self.last_state_version.load(Ordering::Relaxed)
    }

    pub fn saw_state_version(&self, version: i64) {
        self.last_state_version.store(version, Ordering::Relaxed);
    }
}
