//! Argon2id, with the library's defaults: 19 MiB and two passes.

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use kernel::{Error, Result};
use resource::Field;
use tokio::sync::Semaphore;

/// Bounds the memory and the cores that a flood of sign-ins can take.
static HASHING: Semaphore = Semaphore::const_new(2);

pub(crate) fn field(column: &'static str, label: &'static str) -> Field {
    Field::password(column, label).required().fixed().check(check).help("8 到 128 个字符")
}

pub(crate) fn check(password: &str) -> Result<(), &'static str> {
    if (8..=128).contains(&password.chars().count()) { Ok(()) } else { Err("应为 8 到 128 个字符") }
}

/// For the input `password`, where no declared field checks it.
pub(crate) fn check_new(password: &str) -> Result<()> {
    check(password).map_err(|reason| Error::field("password", format!("新密码{reason}")))
}

pub(crate) async fn hash(password: &str) -> Result<String> {
    let password = password.to_owned();
    let hashed =
        off_the_runtime(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()));
    hashed.await?.map_err(|error| Error::internal(anyhow!("cannot hash a password: {error}")))
}

/// Takes as long without a stored hash as with one, so that timing does not tell which usernames exist.
pub(crate) async fn verify(password: &str, stored: Option<String>) -> Result<bool> {
    let Some(stored) = stored else { return hash(password).await.map(|_| false) };
    let password = password.to_owned();
    let verify = move || {
        PasswordHash::new(&stored)
            .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
    };
    off_the_runtime(verify).await
}

async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let turn = HASHING.acquire().await.map_err(Error::internal)?;
    // The turn goes with the work, which carries on even if the request is dropped.
    Ok(tokio::task::spawn_blocking(move || (work(), turn).0).await?)
}
