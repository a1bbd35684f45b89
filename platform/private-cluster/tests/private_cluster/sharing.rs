use std::process::Command;

use doulian_private_cluster::PrivateCluster;

use crate::{
    other_process::OtherProcess,
    support::{Folder, assert_note_is_kept, connect, is_running, options, text, write_note},
};

#[tokio::test]
async fn users_who_arrive_at_once_share_one_cluster_and_the_last_stops_it() {
    let folder = Folder::new();
    let mut other = OtherProcess::start(&folder.data, |_| ());
    let (first, second) = tokio::join!(folder.open(), folder.open());
    assert_eq!(first.url(), second.url());
    assert_eq!(first.url(), other.opened().unwrap());
    let postmaster = folder.postmaster();

    other.close();
    first.close().await.unwrap();
    let _session_left_open = connect(&second.url()).await;
    second.close().await.unwrap();

    assert!(!is_running(postmaster));
    assert!(!folder.pid_file().exists(), "the shutdown was not clean");
}

#[tokio::test]
async fn dropping_the_last_handle_stops_the_cluster_and_reopening_finds_its_data() {
    let folder = Folder::new();
    let cluster = folder.open().await;
    write_note(&cluster.url()).await;
    let postmaster = folder.postmaster();

    drop(cluster);
    assert!(!is_running(postmaster));

    let reopened = folder.open().await;
    assert_note_is_kept(&reopened.url()).await;
}

#[tokio::test]
async fn a_copy_of_a_folder_in_use_runs_beside_the_original_and_never_stops_it() {
    let (original, copy) = (Folder::new(), Folder::new());
    original.open().await.close().await.unwrap();
    let running = original.open().await;
    write_note(&running.url()).await;
    // Without -p, so that under root the files also lose their owner, as in a restored backup.
    assert!(Command::new("cp").arg("-R").arg(&original.data).arg(&copy.data).status().unwrap().success());

    let copied = copy.open().await;
    assert_ne!(options(&copied.url()).get_port(), options(&running.url()).get_port());
    assert_note_is_kept(&copied.url()).await;
    copied.close().await.unwrap();

    assert_note_is_kept(&running.url()).await;
}

#[tokio::test]
async fn an_abandoned_cluster_is_restarted_to_fit_a_larger_budget() {
    let folder = Folder::new();
    let mut small = OtherProcess::start(&folder.data, |_| ());
    small.opened().unwrap();
    small.kill();

    let large = PrivateCluster::open(&folder.data, 200).await.unwrap();

    assert_eq!(text(&large.url(), "SHOW max_connections").await, "232");
}
