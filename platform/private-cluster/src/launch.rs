//! Starts and stops the server, from whatever state it was left in.

use std::{
    ffi::OsString,
    fs::File,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    account,
    layout::{Layout, remove_if_present},
    locks::{self, StartLock},
    log::Log,
    port,
    postmaster::{MAX_CONNECTIONS_OPTION, PID_FILE, Postmaster, identifying_option},
    programs::program_for,
};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Long enough to replay or checkpoint a full write-ahead log on a slow disk.
const PATIENCE: Duration = Duration::from_secs(300);
/// Someone may take a port between our finding it free and PostgreSQL's binding it.
const ATTEMPTS: u32 = 3;

#[derive(Clone, Copy)]
pub enum PortChoice {
    Any,
    /// Somebody holds a URL with this port in it.
    Exactly(u16),
}

/// Returns once the cluster accepts connections. The port and the limit apply only if it has to be started.
pub fn ensure_running(layout: &Layout, port: PortChoice, max_connections: u32, _: &StartLock) -> Result<Postmaster> {
    let mut failures = 0;
    poll(layout, "start", || {
        if let Some(postmaster) = Postmaster::find(&layout.cluster) {
            return Ok(postmaster.accepts_connections().then_some(postmaster));
        }
        // Without a postmaster, the folder is taken while a dead one's backends are still exiting.
        let Some(folder) = locks::claim_folder(&layout.cluster)? else { return Ok(None) };
        match start(layout, folder, port, max_connections) {
            Err(error) if failures + 1 < ATTEMPTS => {
                tracing::debug!("starting PostgreSQL again after: {error:#}");
                failures += 1;
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    })
}

/// Returns once every process of the cluster has ended.
pub fn stop(layout: &Layout, _: &StartLock) -> Result<()> {
    let mut asked = false;
    poll(layout, "stop", || {
        let Some(postmaster) = Postmaster::find(&layout.cluster) else {
            return Ok(locks::folder_is_vacant(&layout.cluster)?.then_some(()));
        };
        if !asked {
            postmaster.ask_to_stop()?;
            asked = true;
        }
        Ok(None)
    })
}

fn start(layout: &Layout, folder: File, port: PortChoice, max_connections: u32) -> Result<Postmaster> {
    let program = program_for(&layout.cluster, "postgres")?;
    account::hand_over(&layout.cluster)?;
    // We hold the folder, so a pid file is stale. PostgreSQL would believe it if its pid were in use again.
    remove_if_present(&layout.cluster.join(PID_FILE))?;
    let port = match port {
        PortChoice::Any => port::choose(layout)?,
        PortChoice::Exactly(port) => port,
    };
    port::remember(layout, port)?;

    // PostgreSQL ignores this option. It tells whoever reads `ps` which data folder the server belongs to.
    let mut label = OsString::from("--doulian.folder=");
    label.push(&layout.cluster);

    let log = Log::open(&layout.log)?;
    let mut child = account::command(&program, None, folder, &log)?
        .args(["--listen_addresses=127.0.0.1", "--unix_socket_directories="])
        .args([format!("--port={port}"), format!("{MAX_CONNECTIONS_OPTION}{max_connections}")])
        .arg(identifying_option(&layout.cluster)?)
        .arg(label)
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))?;

    let outcome = poll(layout, "start", || {
        if let Some(status) = child.try_wait()? {
            bail!(log.failure("PostgreSQL", status));
        }
        Ok(Postmaster::find(&layout.cluster).filter(Postmaster::accepts_connections))
    });
    // Whoever stops it, it is our child, and would stay a zombie unless we wait.
    thread::Builder::new().name("postgres-reaper".into()).spawn(move || child.wait())?;
    outcome
}

fn poll<T>(layout: &Layout, verb: &str, mut check: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let began = Instant::now();
    let mut next_notice = Duration::from_secs(5);
    loop {
        if let Some(value) = check()? {
            return Ok(value);
        }
        let (waited, log) = (began.elapsed(), layout.log.display());
        ensure!(waited < PATIENCE, "PostgreSQL did not {verb} within {} seconds: see {log}", PATIENCE.as_secs());
        if waited > next_notice {
            tracing::warn!("still waiting for PostgreSQL to {verb}: see {log}");
            next_notice *= 2;
        }
        thread::sleep(POLL_INTERVAL);
    }
}
