use std::{
    fs,
    path::{Path, PathBuf},
};

use doulian_storage::{Bucket, LocalS3, StorageError};
use futures_util::TryStreamExt;
use tempfile::{NamedTempFile, TempDir};

/// Two whole parts and a short one.
pub const MULTIPART_BYTES: usize = (16 << 20) + 1234;

pub struct Served {
    pub bucket: Bucket,
    pub server: LocalS3,
    pub dir: TempDir,
}

pub async fn serve() -> Served {
    let dir = tempfile::tempdir().unwrap();
    let (server, bucket) = serve_in(dir.path()).await;
    Served { bucket, server, dir }
}

pub async fn serve_in(dir: &Path) -> (LocalS3, Bucket) {
    let server = LocalS3::start(dir).await.unwrap();
    let bucket = Bucket::connect(&server.settings()).await.unwrap();
    (server, bucket)
}

/// Repeats every 251 bytes, which divides no part's size, so a misplaced part shows.
pub fn pattern(length: usize) -> Vec<u8> {
    let mut bytes = Vec::from_iter(0..251).repeat(length.div_ceil(251));
    bytes.truncate(length);
    bytes
}

pub async fn put(bucket: &Bucket, key: &str, content: &[u8]) -> Result<(), StorageError> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    bucket.put_file(key, file.path()).await
}

pub async fn read(bucket: &Bucket, key: &str) -> Vec<u8> {
    let object = bucket.get(key).await.unwrap();
    let content = object.body.try_collect::<Vec<_>>().await.unwrap().concat();
    assert_eq!(object.size, content.len() as u64);
    content
}

pub async fn is_missing(bucket: &Bucket, key: &str) -> bool {
    matches!(bucket.get(key).await, Err(StorageError::NotFound))
}

#[track_caller]
pub fn unavailable<T: std::fmt::Debug>(outcome: Result<T, StorageError>) -> String {
    match outcome {
        Err(error @ StorageError::Unavailable(_)) => error.to_string(),
        other => panic!("expected Unavailable, got {other:?}"),
    }
}

pub fn files_under(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
