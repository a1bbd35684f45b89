//! A PostgreSQL cluster that lives in the data folder, for running with no outside database. Linux only.
//!
//! Any number of processes may open the same folder: the first starts PostgreSQL and the last stops it. They agree
//! through file locks, which the kernel releases however a process ends, so a crash leaves nothing to clean by hand.

mod account;
mod create;
mod launch;
mod layout;
mod locks;
mod log;
mod membership;
mod passwords;
mod port;
mod postmaster;
mod programs;

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use tokio::{task::spawn_blocking, time::sleep};

use membership::Membership;
pub use programs::program;

const CONTROL_DATABASE: &str = "doulian";
/// Has what a managed cluster gives its first user and no more, so that both run the same code.
const OWNER: &str = "doulian";
/// For an operator's maintenance; Doulian never signs in with it.
const SUPERUSER: &str = "postgres";

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const PAUSE_AFTER_FAILED_RESTART: Duration = Duration::from_secs(2);

/// One use of a data folder's cluster. Dropping it does what [`close`](Self::close) does, but blocks the thread.
pub struct PrivateCluster {
    membership: Arc<Membership>,
}

impl PrivateCluster {
    /// Creates the cluster if there is none, then starts or joins it. `max_connections` is this node's budget.
    pub async fn open(data_dir: &Path, max_connections: u32) -> Result<PrivateCluster> {
        let owned_dir = data_dir.to_owned();
        let membership = spawn_blocking(move || Membership::join(&owned_dir, max_connections))
            .await?
            .with_context(|| format!("cannot open the private PostgreSQL cluster in {}", data_dir.display()))?;
        Ok(PrivateCluster { membership: Arc::new(membership) })
    }

    /// The control database, as its owner. The address holds for as long as this handle lives.
    pub fn url(&self) -> String {
        let (password, port) = (self.membership.password(), self.membership.port());
        format!("postgres://{OWNER}:{password}@127.0.0.1:{port}/{CONTROL_DATABASE}?sslmode=disable")
    }

    /// Restarts PostgreSQL on the same port whenever it dies. Never returns, and may be cancelled at any point.
    pub async fn keep_running(&self) {
        loop {
            sleep(WATCH_INTERVAL).await;
            let membership = Arc::clone(&self.membership);
            let outcome = spawn_blocking(move || membership.restart_if_dead()).await;
            if let Err(error) = outcome.unwrap_or_else(|panic| Err(panic.into())) {
                tracing::error!("cannot restart PostgreSQL: {error:#}");
                sleep(PAUSE_AFTER_FAILED_RESTART).await;
            }
        }
    }

    /// Shuts PostgreSQL down and waits for it, unless someone else still uses the cluster.
    pub async fn close(self) -> Result<()> {
        spawn_blocking(move || self.membership.leave()).await?.context("cannot stop the private PostgreSQL cluster")
    }
}
