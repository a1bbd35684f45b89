#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("no such object")]
    NotFound,
    /// Everything else: an outage, a refused key, a missing bucket.
    #[error("object storage is unavailable: {0:#}")]
    Unavailable(anyhow::Error),
}
