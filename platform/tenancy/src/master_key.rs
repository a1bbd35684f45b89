//! The master key lives in the control database, so every node has it. With `DOULIAN_SECRET_KEY`
//! it is stored encrypted, and a copy of that database alone gives nothing away.

use anyhow::Context;
use aws_lc_rs::digest::{SHA256, digest};
use kernel::secret::Cipher;
use sqlx::PgConnection;
use tenant_router::MasterKey;

pub(crate) async fn load(control: &mut PgConnection, secret: Option<&str>) -> anyhow::Result<MasterKey> {
    let stored = sqlx::query_as("SELECT master_key, sealed FROM registry.installation");
    let (stored, sealed): (Vec<u8>, bool) = stored.fetch_one(&mut *control).await?;
    if sealed {
        let secret = secret.context("this installation's keys are encrypted: set DOULIAN_SECRET_KEY")?;
        let key = cipher(secret)
            .open("", &stored)
            .context("DOULIAN_SECRET_KEY is not the one that this installation uses")?;
        return Ok(MasterKey::new(&key));
    }
    if let Some(secret) = secret {
        let store = sqlx::query("UPDATE registry.installation SET master_key = $1, sealed = true");
        store.bind(cipher(secret).seal("", &stored)).execute(control).await?;
    }
    Ok(MasterKey::new(&stored))
}

fn cipher(secret: &str) -> Cipher {
    Cipher::new(digest(&SHA256, secret.as_bytes()).as_ref())
}
