use std::fs;

use doulian_storage::{Bucket, S3Settings};
use futures_util::future::try_join_all;

use crate::support::{files_under, is_missing, pattern, put, read, serve, serve_in, unavailable};

#[tokio::test]
async fn a_dropped_server_stops_answering_and_the_next_one_has_its_objects() {
    let s3 = serve().await;
    put(&s3.bucket, "7/logo", b"png").await.unwrap();

    drop(s3.server);
    tokio::task::yield_now().await;

    unavailable(s3.bucket.get("7/logo").await);
    unavailable(s3.bucket.delete("7/logo").await);
    unavailable(s3.bucket.ensure().await);
    let (_server, bucket) = serve_in(s3.dir.path()).await;
    assert_eq!(read(&bucket, "7/logo").await, b"png");
}

#[tokio::test]
async fn a_wrong_secret_can_neither_read_nor_write() {
    let s3 = serve().await;
    put(&s3.bucket, "7/logo", b"png").await.unwrap();
    let credentials = s3.server.settings().credentials.map(|(access_key, _)| (access_key, "wrong".into()));
    let stranger = Bucket::connect(&S3Settings { credentials, ..s3.server.settings() }).await.unwrap();

    assert!(unavailable(stranger.ensure().await).contains("HTTP 403"));
    assert!(unavailable(stranger.get("7/logo").await).contains("SignatureDoesNotMatch"));
    unavailable(put(&stranger, "7/logo", b"gif").await);
    unavailable(stranger.delete("7/logo").await);

    assert_eq!(read(&s3.bucket, "7/logo").await, b"png");
}

#[tokio::test]
async fn a_key_never_reaches_the_object_of_another_key() {
    let s3 = serve().await;
    put(&s3.bucket, "8/logo", b"png").await.unwrap();

    for key in ["7/../8/logo", "8/./logo", "8//logo", "../doulian/8/logo", "8", "8/"] {
        assert!(is_missing(&s3.bucket, key).await, "{key}");
        unavailable(put(&s3.bucket, key, b"gif").await);
        s3.bucket.delete(key).await.unwrap();
    }

    assert_eq!(read(&s3.bucket, "8/logo").await, b"png");
    assert_eq!(files_under(s3.dir.path()), [s3.dir.path().join("buckets/doulian/8/logo")]);
}

#[tokio::test]
async fn two_servers_write_to_one_folder_at_once_and_read_each_others_objects() {
    let first = serve().await;
    let (_server, second) = serve_in(first.dir.path()).await;
    let buckets = [&first.bucket, &second];
    let objects: Vec<_> = (0..20).map(|n| (n, format!("7/{n}"), pattern(100_000 + n))).collect();

    try_join_all(objects.iter().map(|(n, key, content)| put(buckets[n % 2], key, content))).await.unwrap();

    for (n, key, content) in &objects {
        assert!(read(buckets[(n + 1) % 2], key).await == *content, "{key}");
    }
}

#[tokio::test]
async fn starting_clears_what_a_killed_server_was_writing_but_not_what_a_living_one_is() {
    let living = serve().await;
    let scratch = living.dir.path().join("scratch");
    let in_progress = fs::read_dir(&scratch).unwrap().next().unwrap().unwrap().path().join("half an upload");
    fs::write(&in_progress, "x").unwrap();
    fs::create_dir(scratch.join("killed")).unwrap();
    fs::write(scratch.join("killed/half an upload"), "x").unwrap();

    let _next = serve_in(living.dir.path()).await;

    assert_eq!(files_under(&scratch), [in_progress]);
}
