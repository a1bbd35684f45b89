use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use doulian_private_cluster::PrivateCluster;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};
use tempfile::TempDir;

pub const BUDGET: u32 = 10;

/// A data folder that does not exist yet, with a space in its path, below a folder that only its owner may enter.
pub struct Folder {
    pub parent: TempDir,
    pub data: PathBuf,
}

impl Folder {
    pub fn new() -> Folder {
        let parent = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir().unwrap();
        Folder { data: parent.path().join("my data"), parent }
    }

    pub async fn open(&self) -> PrivateCluster {
        PrivateCluster::open(&self.data, BUDGET).await.unwrap()
    }

    pub fn pid_file(&self) -> PathBuf {
        self.data.join("postgres/postmaster.pid")
    }

    pub fn postmaster(&self) -> Pid {
        Pid::from_raw(fs::read_to_string(self.pid_file()).unwrap().lines().next().unwrap().parse().unwrap())
    }

    pub fn drafts(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.data).into_iter().flatten().map(|entry| entry.unwrap().path());
        entries.filter(|path| path.to_string_lossy().contains("postgres.draft-")).collect()
    }

    pub async fn kill_postmaster(&self) {
        let postmaster = self.postmaster();
        kill(postmaster, Signal::SIGKILL).unwrap();
        eventually("the postmaster dies", async || !is_running(postmaster)).await;
    }
}

pub fn is_running(pid: Pid) -> bool {
    fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|command_line| !command_line.is_empty())
}

pub fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

pub fn options(url: &str) -> PgConnectOptions {
    url.parse().unwrap()
}

pub async fn connect(url: &str) -> PgConnection {
    PgConnection::connect(url).await.unwrap()
}

pub async fn text(url: &str, query: &'static str) -> String {
    sqlx::query_scalar(query).fetch_one(&mut connect(url).await).await.unwrap()
}

pub async fn write_note(url: &str) {
    sqlx::raw_sql("CREATE TABLE note AS SELECT '豆浆' AS body").execute(&mut connect(url).await).await.unwrap();
}

pub async fn assert_note_is_kept(url: &str) {
    assert_eq!(text(url, "SELECT body FROM note").await, "豆浆");
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), waiting)
        .await
        .unwrap_or_else(|_| panic!("waited in vain until {what}"));
}
