//! The master key lives in the control database, so every node has it. With `DOULIAN_SECRET_KEY`
//! it is stored encrypted, and a copy of that database alone gives nothing away.

use anyhow::{Context, anyhow};
use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::digest::{SHA256, digest};
use kernel::secret::random_bytes;
use sqlx::PgConnection;
use tenant_router::MasterKey;

pub(crate) async fn load(control: &mut PgConnection, secret: Option<&str>) -> anyhow::Result<MasterKey> {
    let stored = sqlx::query_as("SELECT master_key, sealed FROM registry.installation");
    let (stored, sealed): (Vec<u8>, bool) = stored.fetch_one(&mut *control).await?;
    if sealed {
        let secret = secret.context("this installation's keys are encrypted: set DOULIAN_SECRET_KEY")?;
        let key = unseal(secret, stored).context("DOULIAN_SECRET_KEY is not the one that this installation uses")?;
        return Ok(MasterKey::new(&key));
    }
    if let Some(secret) = secret {
        let store = sqlx::query("UPDATE registry.installation SET master_key = $1, sealed = true");
        store.bind(seal(secret, stored.clone())?).execute(control).await?;
    }
    Ok(MasterKey::new(&stored))
}

fn cipher(secret: &str) -> LessSafeKey {
    LessSafeKey::new(UnboundKey::new(&AES_256_GCM, digest(&SHA256, secret.as_bytes()).as_ref()).expect("32 bytes"))
}

fn seal(secret: &str, mut key: Vec<u8>) -> anyhow::Result<Vec<u8>> {
    let nonce = random_bytes::<NONCE_LEN>();
    let sealing = cipher(secret).seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut key);
    sealing.map_err(|_| anyhow!("cannot encrypt the master key"))?;
    Ok([&nonce[..], &key].concat())
}

fn unseal(secret: &str, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
    let (nonce, body) = sealed.split_at_mut_checked(NONCE_LEN)?;
    let key = cipher(secret).open_in_place(Nonce::try_assume_unique_for_key(nonce).ok()?, Aad::empty(), body).ok()?;
    Some(key.to_vec())
}
