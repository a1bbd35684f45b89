use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Connection, Pool, Priority, RouterError};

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
    pub cluster: String,
    pub database_name: String,
    pub login_role: String,
    pub schema_version: i32,
}

/// The only way to a tenant's database.
pub struct Tenant {
    pub record: TenantRecord,
    /// `None` when this node's settings lack the tenant's cluster.
    pub(crate) pool: Option<Pool>,
    last_state_version: AtomicI64,
    last_active: Mutex<Option<Instant>>,
}

impl Tenant {
    pub(crate) fn new(record: TenantRecord, pool: Option<Pool>) -> Self {
        Self { record, pool, last_state_version: AtomicI64::new(0), last_active: Mutex::default() }
    }

    /// Notes a request that somebody made, as opposed to a poll.
    pub fn saw_activity(&self) {
        *self.last_active.lock() = Some(Instant::now());
    }

    pub fn was_active_within(&self, span: Duration) -> bool {
        self.last_active.lock().is_some_and(|at| at.elapsed() < span)
    }

    pub fn id(&self) -> TenantId {
        self.record.id
    }

    pub async fn connect(&self, priority: Priority) -> Result<Connection, RouterError> {
        let pool = self.pool.as_ref().ok_or_else(|| RouterError::UnknownCluster(self.record.cluster.clone()))?;
        pool.get(priority).await
    }

    /// The cache version that this node last read. It is a guess, to be confirmed in the database.
    pub fn last_state_version(&self) -> i64 {
        self.last_state_version.load(Ordering::Relaxed)
    }

    pub fn saw_state_version(&self, version: i64) {
        self.last_state_version.store(version, Ordering::Relaxed);
    }
}
