use std::ops::{Deref, DerefMut};
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use deadpool::managed::{self, Metrics, Object, PoolError, QueueMode, RecycleResult, WeakPool};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection as _, Executor as _, PgConnection};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::RouterError;
use crate::budget::{Budget, Seat};

const FOREGROUND_WAIT: Duration = Duration::from_secs(10);
const BACKGROUND_WAIT: Duration = Duration::from_secs(300);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// A ping at every use would double a list's round trips.
const PING_EVERY: Duration = Duration::from_millis(500);
/// About what opening a connection and warming it takes.
const WAIT_FOR_OWN: Duration = Duration::from_millis(20);
const BACKGROUND_PER_POOL: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Foreground,
    /// Long work, which may fill only a small part of the budget.
    Background,
}

pub(crate) struct Pooled {
    pg: PgConnection,
    known_alive: Instant,
    pub(crate) seat: Seat,
}

impl Pooled {
    pub(crate) async fn close(self) {
        let _ = timeout(CLOSE_TIMEOUT, self.pg.close()).await;
    }
}

pub(crate) struct Connector {
    options: PgConnectOptions,
    budget: Arc<Budget>,
    pool: OnceLock<WeakPool<Connector>>,
}

impl managed::Manager for Connector {
    type Type = Pooled;
    type Error = sqlx::Error;

    async fn create(&self) -> Result<Pooled, sqlx::Error> {
        let seat = self.budget.take_seat(self.pool.get().and_then(WeakPool::upgrade).map(|pool| pool.weak())).await;
        // Boxed because it is a large future, which every request would otherwise carry.
        let connecting = Box::pin(timeout(CONNECT_TIMEOUT, PgConnection::connect_with(&self.options)));
        let pg = connecting.await.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))??;
        self.budget.pulse.note_answer();
        Ok(Pooled { pg, known_alive: Instant::now(), seat })
    }

    async fn recycle(&self, pooled: &mut Pooled, _: &Metrics) -> RecycleResult<sqlx::Error> {
        pooled.seat.mark_busy();
        if pooled.known_alive.elapsed() > PING_EVERY {
            timeout(CONNECT_TIMEOUT, pooled.pg.ping()).await.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))??;
            pooled.known_alive = Instant::now();
            self.budget.pulse.note_answer();
        }
        Ok(())
    }
}

/// Connections to one database as one role, drawn from its cluster's budget.
#[derive(Clone)]
pub struct Pool {
    connections: managed::Pool<Connector>,
    /// Taken before the cluster's turn, so that one tenant's flood queues here and not in front of the others.
    turns: Arc<Semaphore>,
    background_turns: Arc<Semaphore>,
    given_back: Arc<Notify>,
}

#[derive(Clone, Copy, Debug)]
pub struct PoolUsage {
    pub limit: usize,
    pub open: usize,
    pub busy: usize,
}

impl Pool {
    pub(crate) fn new(options: PgConnectOptions, budget: Arc<Budget>) -> Self {
        let cap = (budget.limit / 2).clamp(2, 16);
        let connections = managed::Pool::builder(Connector { options, budget, pool: OnceLock::new() })
            .max_size(cap)
            .queue_mode(QueueMode::Lifo)
            .build()
            .expect("a pool without timeouts needs no runtime");
        connections.manager().pool.get_or_init(|| connections.weak());
        Self {
            connections,
            turns: Arc::new(Semaphore::new(cap)),
            background_turns: Arc::new(Semaphore::new(BACKGROUND_PER_POOL.min(cap - 1))),
            given_back: Arc::default(),
        }
    }

    pub(crate) fn usage(&self) -> PoolUsage {
        let status = self.connections.status();
        PoolUsage { limit: status.max_size, open: status.size, busy: status.size.saturating_sub(status.available) }
    }

    /// Waits first come, first served, and gives up with [`RouterError::Busy`].
    pub async fn get(&self, priority: Priority) -> Result<Connection, RouterError> {
        self.unless_silent(pin!(self.wait_for_one(priority))).await?
    }

    pub(crate) async fn unless_silent<T>(&self, work: impl Future<Output = T> + Unpin) -> Result<T, RouterError> {
        self.connections.manager().budget.pulse.unless_silent(work).await.ok_or(RouterError::Silent)
    }

    async fn wait_for_one(&self, priority: Priority) -> Result<Connection, RouterError> {
        let budget = &self.connections.manager().budget;
        let background = match priority {
            Priority::Foreground => None,
            Priority::Background => {
                Some(take_turns(&self.background_turns, &budget.background_turns, BACKGROUND_WAIT).await?)
            }
        };
        let turns = take_turns(&self.turns, &budget.turns, FOREGROUND_WAIT).await?;
        self.wait_rather_than_evict().await;
        let object = self.connections.get().await.map_err(|error| match error {
            PoolError::Backend(error) => RouterError::Connect(error),
            _ => RouterError::Busy,
        })?;
        Ok(Connection {
            object: Some(object),
            in_transaction: false,
            spoiled: false,
            given_back: self.given_back.clone(),
            _turns: (turns, background),
        })
    }

    /// In a full budget a further connection closes another tenant's, while one of the pool's own is usually about to
    /// come back.
    async fn wait_rather_than_evict(&self) {
        let all_in_use = || matches!(self.usage(), PoolUsage { open, busy, .. } if open > 0 && busy == open);
        let one_is_free = async {
            while all_in_use() && self.connections.manager().budget.is_full() {
                self.given_back.notified().await;
            }
        };
        let _ = timeout(WAIT_FOR_OWN, one_is_free).await;
    }
}

type Turns = [OwnedSemaphorePermit; 2];

async fn take_turns(own: &Arc<Semaphore>, shared: &Arc<Semaphore>, wait: Duration) -> Result<Turns, RouterError> {
    let both = async { Some([own.clone().acquire_owned().await.ok()?, shared.clone().acquire_owned().await.ok()?]) };
    timeout(wait, both).await.ok().flatten().ok_or(RouterError::Busy)
}

/// A borrowed connection. It returns to its pool only if it is known to be outside a transaction.
pub struct Connection {
    object: Option<Object<Connector>>,
    in_transaction: bool,
    spoiled: bool,
    given_back: Arc<Notify>,
    _turns: (Turns, Option<Turns>),
}

impl Connection {
    pub async fn begin(&mut self) -> Result<(), sqlx::Error> {
        // Set first: a caller cancelled during BEGIN cannot know whether it ran.
        self.in_transaction = true;
        self.deref_mut().execute("BEGIN").await.map(drop)
    }

    pub async fn commit(&mut self) -> Result<(), sqlx::Error> {
        self.end_transaction("COMMIT").await
    }

    pub async fn rollback(&mut self) -> Result<(), sqlx::Error> {
        self.end_transaction("ROLLBACK").await
    }

    async fn end_transaction(&mut self, statement: &'static str) -> Result<(), sqlx::Error> {
        self.deref_mut().execute(statement).await?;
        self.in_transaction = false;
        Ok(())
    }

    /// Keeps it out of the pool, because it broke or holds session state such as an advisory lock.
    pub fn spoil(&mut self) {
        self.spoiled = true;
    }

    /// Says goodbye to the server, which then frees the database and any locks at once.
    pub async fn close(mut self) {
        if let Some(object) = self.object.take() {
            Object::take(object).close().await;
        }
    }
}

impl Deref for Connection {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.object.as_ref().expect("present until dropped").pg
    }
}

impl DerefMut for Connection {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.object.as_mut().expect("present until dropped").pg
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(object) = self.object.take() else { return };
        if self.in_transaction || self.spoiled || object.pg.is_in_transaction() {
            drop(Object::take(object));
        } else {
            object.seat.mark_idle();
            drop(object);
        }
        self.given_back.notify_one();
    }
}
