//! One user's share in a cluster, from joining to leaving. Everything here blocks.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Result, ensure};

use crate::{
    create,
    launch::{self, PortChoice},
    layout::Layout,
    locks::{StartLock, UsersLock},
    passwords::read_owner_password,
    port,
    postmaster::Postmaster,
};

/// Connections beyond the node's budget, for commands that run beside the server and for PostgreSQL's own reserve.
const HEADROOM: u32 = 32;
/// A command with a small budget may be the one that starts the cluster which a server then joins.
const FEWEST_CONNECTIONS: u32 = 100;

pub struct Membership {
    layout: Layout,
    port: u16,
    password: String,
    max_connections: u32,
    /// Empty once we have left.
    users_lock: Mutex<Option<UsersLock>>,
}

impl Membership {
    pub fn join(data_dir: &Path, budget: u32) -> Result<Membership> {
        ensure!(Path::new("/proc/self/fd").exists(), "it needs Linux, with /proc mounted; use an outside database");
        let max_connections = budget.saturating_add(HEADROOM).max(FEWEST_CONNECTIONS);
        let layout = Layout::prepare(data_dir)?;
        let start_lock = StartLock::acquire(&layout)?;
        create::unless_present(&layout)?;
        let password = read_owner_password(&layout.passwords)?;

        let (users_lock, alone) = UsersLock::join(&layout, &start_lock)?;
        let running_limit = Postmaster::find(&layout.cluster).and_then(|running| running.max_connections);
        if let Some(limit) = running_limit.filter(|&limit| limit < max_connections) {
            if alone {
                launch::stop(&layout, &start_lock)?;
            } else {
                tracing::warn!("PostgreSQL is in use with {limit} connections, too few for a budget of {budget}");
            }
        }
        let choice = if alone { PortChoice::Any } else { PortChoice::Exactly(port::remembered(&layout)?) };
        let port = launch::ensure_running(&layout, choice, max_connections, &start_lock)?.port;
        port::remember(&layout, port)?;

        Ok(Membership { layout, port, password, max_connections, users_lock: Mutex::new(Some(users_lock)) })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn password(&self) -> &str {
        &self.password
    }

    pub fn restart_if_dead(&self) -> Result<()> {
        // Held throughout, so that a check still in flight cannot bring back what `leave` has stopped.
        let users_lock = self.users_lock();
        if users_lock.is_none() || Postmaster::find(&self.layout.cluster).is_some() {
            return Ok(());
        }
        tracing::warn!("PostgreSQL has stopped; starting it again");
        let start_lock = StartLock::acquire(&self.layout)?;
        launch::ensure_running(&self.layout, PortChoice::Exactly(self.port), self.max_connections, &start_lock)?;
        Ok(())
    }

    pub fn leave(&self) -> Result<()> {
        let Some(users_lock) = self.users_lock().take() else { return Ok(()) };
        let start_lock = StartLock::acquire(&self.layout)?;
        if users_lock.leave(&start_lock)? {
            launch::stop(&self.layout, &start_lock)?;
        }
        Ok(())
    }

    fn users_lock(&self) -> MutexGuard<'_, Option<UsersLock>> {
        self.users_lock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An early return or a panic in the caller must not leave a server behind.
impl Drop for Membership {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            tracing::warn!("cannot stop the private PostgreSQL cluster: {error:#}");
        }
    }
}
