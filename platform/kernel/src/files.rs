//! Files in the object store. Every key starts with the tenant, and every object has a row first,
//! so a crash leaves no object that nothing will remove.

use std::io;
use std::path::Path;

use async_trait::async_trait;
use bytes::Bytes;
use chrono::{TimeDelta, Utc};
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use tempfile::{NamedTempFile, TempPath};
use tokio::io::AsyncWriteExt;

use crate::secret::random_token;
use crate::{Context, Download, Error, Id, Op, Result, Time};

/// How long uploads, exports and error reports are kept, and links to them work.
pub const TEMPORARY_FOR: TimeDelta = TimeDelta::hours(24);

pub struct Object {
    pub size: u64,
    pub body: BoxStream<'static, io::Result<Bytes>>,
}

#[async_trait]
pub trait ObjectStore: Send + Sync {
    async fn put(&self, key: &str, path: &Path) -> Result<()>;
    async fn get(&self, key: &str) -> Result<Object>;
    async fn delete(&self, key: &str) -> Result<()>;
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct StoredFile {
    pub id: Id,
    pub key: String,
    pub name: String,
    pub content_type: String,
    pub user_id: Option<Id>,
}

pub fn gone() -> Error {
    Error::not_found("文件不存在或已过期")
}

pub fn scratch_file() -> Result<TempPath> {
    Ok(NamedTempFile::with_prefix("doulian-")?.into_temp_path())
}

impl Op {
    /// Records a temporary file of the actor's. Its content follows with [`Context::put_object`].
    pub async fn reserve_file(&mut self, name: &str, content_type: &str) -> Result<StoredFile> {
        let reserve = sqlx::query_as(
            "INSERT INTO stored_file (key, name, content_type, user_id, expires_at) VALUES ($1, $2, $3, $4, $5) \
             RETURNING id, key, name, content_type, user_id",
        );
        Ok(reserve
            .bind(format!("temporary/{}", random_token()))
            .bind(name)
            .bind(content_type)
            .bind(self.actor.user_id)
            .bind(Time(Utc::now() + TEMPORARY_FOR))
            .fetch_one(self.db())
            .await?)
    }

    pub async fn find_file(&mut self, id: Id) -> Result<StoredFile> {
        let find = sqlx::query_as(
            "SELECT id, key, name, content_type, user_id FROM stored_file \
             WHERE id = $1 AND (expires_at IS NULL OR expires_at > now())",
        );
        find.bind(id).fetch_optional(self.db()).await?.ok_or_else(gone)
    }
}

impl Context {
    fn object_key(&self, key: &str) -> String {
        format!("tenants/{}/{key}", self.tenant.id())
    }

    pub async fn put_object(&self, key: &str, path: &Path) -> Result<()> {
        self.app.store.put(&self.object_key(key), path).await
    }

    pub async fn get_object(&self, key: &str) -> Result<Object> {
        self.app.store.get(&self.object_key(key)).await
    }

    pub async fn delete_object(&self, key: &str) -> Result<()> {
        self.app.store.delete(&self.object_key(key)).await
    }

    pub async fn download(&self, file: StoredFile) -> Result<Download> {
        let Object { size, body } = self.get_object(&file.key).await?;
        Ok(Download { name: file.name, content_type: file.content_type, size, body })
    }

    pub async fn copy_to_disk(&self, file: &StoredFile) -> Result<TempPath> {
        let path = scratch_file()?;
        let mut body = self.get_object(&file.key).await?.body;
        let mut copy = tokio::fs::File::create(&path).await?;
        while let Some(chunk) = body.try_next().await? {
            copy.write_all(&chunk).await?;
        }
        copy.flush().await?;
        Ok(path)
    }

    /// An address under the API base that fetches the file without a token, for a limited time.
    pub fn link_to(&self, file: &StoredFile) -> String {
        let (tenant, expires) = (self.tenant.id(), (Utc::now() + TEMPORARY_FOR).timestamp());
        let signature = self.app.signer.sign(&self.link_message(file.id, expires));
        format!("/sys/common/static/{}?tenantId={tenant}&expires={expires}&signature={signature}", file.id)
    }

    pub fn check_link(&self, file: Id, expires: i64, signature: &str) -> Result<()> {
        if expires > Utc::now().timestamp() && self.app.signer.verify(&self.link_message(file, expires), signature) {
            return Ok(());
        }
        Err(Error::forbidden("下载链接无效或已过期"))
    }

    fn link_message(&self, file: Id, expires: i64) -> String {
        format!("file:{}:{file}:{expires}", self.tenant.id())
    }
}
