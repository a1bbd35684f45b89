//! The process and its host, as the operating system reports them. Every call here blocks.

use std::collections::HashSet;

use kernel::Time;
use schemars::JsonSchema;
use serde::Serialize;
use sysinfo::{Disks, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) struct Gauges {
    /// `None` on a system that reports nothing.
    system: Option<System>,
    started_at: Time,
}

impl Default for Gauges {
    fn default() -> Self {
        Self { system: System::new().ok(), started_at: Time::real_now() }
    }
}

/// CPU figures are percentages of all cores, since the reading before.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Load {
    host_cpu: f32,
    process_cpu: f32,
    host_memory_bytes: u64,
    process_memory_bytes: u64,
    tasks: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct NodeFacts {
    host_name: Option<String>,
    os: Option<String>,
    version: &'static str,
    pid: u32,
    started_at: Time,
    uptime_seconds: i64,
    cores: usize,
    memory_bytes: u64,
    /// Over one, five and fifteen minutes.
    load_average: Vec<f64>,
    open_files: Option<usize>,
    open_files_limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct DiskUsage {
    mount: String,
    total_bytes: u64,
    free_bytes: u64,
}

fn own_pid() -> Pid {
    Pid::from_u32(std::process::id())
}

impl Gauges {
    pub(super) fn read(&mut self) -> Option<Load> {
        let system = self.system.as_mut()?;
        system.refresh_cpu_usage();
        system.refresh_memory();
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own_pid()]), false, wanted);
        let (process, cores) = (system.process(own_pid()), system.cpus().len().max(1));
        Some(Load {
            host_cpu: system.global_cpu_usage(),
            process_cpu: process.map_or(0.0, |process| process.cpu_usage() / cores as f32),
            host_memory_bytes: system.used_memory(),
            process_memory_bytes: process.map_or(0, |process| process.memory()),
            tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks(),
        })
    }

    pub(super) fn facts(&self) -> Option<NodeFacts> {
        let system = self.system.as_ref()?;
        let (process, load) = (system.process(own_pid()), System::load_average());
        Some(NodeFacts {
            host_name: System::host_name().ok(),
            os: System::long_os_version().ok(),
            version: env!("CARGO_PKG_VERSION"),
            pid: std::process::id(),
            started_at: self.started_at,
            uptime_seconds: (Time::real_now().0 - self.started_at.0).num_seconds(),
            cores: system.cpus().len(),
            memory_bytes: system.total_memory(),
            load_average: load.map(|load| vec![load.one, load.five, load.fifteen]).unwrap_or_default(),
            open_files: process.and_then(|process| process.open_files()),
            open_files_limit: process.and_then(|process| process.open_files_limit()),
        })
    }
}

/// Each device once, under its first mount.
pub(super) fn disks() -> Vec<DiskUsage> {
    let Ok(all) = Disks::new_with_refreshed_list() else { return Vec::new() };
    let mut seen = HashSet::new();
    let real =
        all.iter().filter(|disk| disk.total_space() > 0 && disk.mount_point().is_dir() && seen.insert(disk.name()));
    let usage = real.map(|disk| DiskUsage {
        mount: disk.mount_point().display().to_string(),
        total_bytes: disk.total_space(),
        free_bytes: disk.available_space(),
    });
    usage.collect()
}
