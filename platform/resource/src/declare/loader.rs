use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Resource, Values};

/// How a sheet is stored when one of its rows stands for rows of several tables. It gets the rows by
/// the thousand, checked and with their links resolved, and one import or preview at a time.
#[async_trait]
pub trait Loader: Send + Sync {
    /// Answers for each row, in order, and writes nothing of one that it refuses. If the whole call is
    /// refused instead, it is rolled back and repeated with fewer rows.
    async fn load(&self, op: &mut Op, resource: &'static Resource, rows: &[&Values]) -> Result<Vec<Loaded>>;

    /// What the new rows with these ids came to, for the preview and the result.
    async fn summarise(&self, op: &mut Op, ids: &[Id]) -> Result<Vec<ImportCount>>;

    /// Takes back the rows of an import that is undone.
    async fn unload(&self, op: &mut Op, resource: &'static Resource, ids: &[Id]) -> Result<()>;
}

pub enum Loaded {
    New(Id),
    AlreadyThere,
    Refused(Error),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ImportCount {
    pub label: String,
    pub count: i64,
}
