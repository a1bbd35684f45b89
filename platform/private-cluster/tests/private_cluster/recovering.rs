use std::{fs, net::TcpListener, os::unix::fs::MetadataExt, pin::pin, process::Stdio, time::Duration};

use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, geteuid},
};
use sqlx::{Connection, PgConnection};
use tokio::{process::Command, time::timeout};

use crate::{
    other_process::OtherProcess,
    support::{Folder, assert_note_is_kept, connect, eventually, is_running, options, write_note},
};

/// Leaves PostgreSQL running with no user, holding a note, and gives its URL.
async fn abandon(folder: &Folder) -> String {
    let mut process = OtherProcess::start(&folder.data, |_| ());
    let url = process.opened().unwrap();
    write_note(&url).await;
    process.kill();
    url
}

#[tokio::test]
async fn a_cluster_that_outlived_its_user_is_adopted_and_stopped_on_close() {
    let folder = Folder::new();
    let url = abandon(&folder).await;
    let survivor = folder.postmaster();

    let cluster = folder.open().await;
    assert_eq!((cluster.url(), folder.postmaster()), (url, survivor));
    assert_note_is_kept(&cluster.url()).await;

    cluster.close().await.unwrap();
    assert!(!is_running(survivor));
}

#[tokio::test]
async fn after_everything_is_killed_a_reused_pid_and_a_taken_port_are_left_to_their_new_owners() {
    let folder = Folder::new();
    let old_port = options(&abandon(&folder).await).get_port();
    folder.kill_postmaster().await;

    let mut squatter = None;
    eventually("the port is free", async || {
        squatter = TcpListener::bind(("127.0.0.1", old_port)).ok();
        squatter.is_some()
    })
    .await;
    // PostgreSQL believes a pid file whose pid is a process of its own user.
    let mut stranger = Command::new("cat");
    if geteuid().is_root() {
        stranger.uid(fs::metadata(folder.pid_file()).unwrap().uid());
    }
    let mut stranger = stranger.stdin(Stdio::piped()).spawn().unwrap();
    let stale = fs::read_to_string(folder.pid_file()).unwrap();
    fs::write(folder.pid_file(), format!("{}\n{}", stranger.id().unwrap(), stale.split_once('\n').unwrap().1)).unwrap();

    let cluster = folder.open().await;
    assert_ne!(options(&cluster.url()).get_port(), old_port);
    assert_note_is_kept(&cluster.url()).await;
    cluster.close().await.unwrap();

    assert!(stranger.wait().await.unwrap().success(), "the stranger was signalled");
}

#[tokio::test]
async fn opening_waits_for_the_last_backend_of_a_killed_postmaster() {
    let folder = Folder::new();
    let mut session = connect(&abandon(&folder).await).await;
    let backend = sqlx::query_scalar("SELECT pg_backend_pid()").fetch_one(&mut session).await.unwrap();
    kill(Pid::from_raw(backend), Signal::SIGSTOP).unwrap();
    folder.kill_postmaster().await;

    let mut opening = pin!(folder.open());
    let waited = timeout(Duration::from_millis(500), &mut opening).await.is_err();
    kill(Pid::from_raw(backend), Signal::SIGCONT).unwrap();

    assert!(waited, "two servers had the same files open");
    let cluster = opening.await;
    assert_note_is_kept(&cluster.url()).await;
}

#[tokio::test]
async fn a_first_start_killed_during_initdb_is_begun_again() {
    let folder = Folder::new();
    let process = OtherProcess::start(&folder.data, |_| ());
    let is_under_way = async || folder.drafts().iter().any(|draft| draft.join("PG_VERSION").exists());
    eventually("initdb is under way", is_under_way).await;
    process.kill();

    let cluster = folder.open().await;
    write_note(&cluster.url()).await;
    cluster.close().await.unwrap();

    let cluster = folder.open().await;
    assert_note_is_kept(&cluster.url()).await;
    assert_eq!(folder.drafts().len(), 0);
}

#[tokio::test]
async fn a_watched_cluster_comes_back_at_the_same_address() {
    let folder = Folder::new();
    let cluster = folder.open().await;
    let url = cluster.url();
    write_note(&url).await;

    folder.kill_postmaster().await;
    tokio::select! {
        () = cluster.keep_running() => unreachable!("the watch ended"),
        () = eventually("it is back", async || PgConnection::connect(&url).await.is_ok()) => {}
    }
    assert_note_is_kept(&url).await;

    let restarted = folder.postmaster();
    cluster.close().await.unwrap();
    assert!(!is_running(restarted));
}

#[tokio::test]
async fn a_command_that_finds_a_servers_cluster_dead_restarts_it_at_the_servers_address() {
    let folder = Folder::new();
    let server = folder.open().await;
    write_note(&server.url()).await;
    folder.kill_postmaster().await;

    folder.open().await.close().await.unwrap();

    assert_note_is_kept(&server.url()).await;
}
