//! Object storage: a client for any S3 service, and a local one for running without. It knows nothing of tenants.

mod bucket;
mod client;
mod error;
mod local;
mod settings;
mod upload;

pub use bucket::{Bucket, Object};
pub use error::StorageError;
pub use local::LocalS3;
pub use settings::S3Settings;
