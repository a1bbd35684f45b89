//! Failed sign-ins of the last quarter of an hour. They are counted in the database, so every node agrees.
//!
//! Guessing from anywhere brings on the captcha, but only the guesser's own address is shut out:
//! otherwise anyone could lock an admin out by failing in their name.

use kernel::{Context, Error, ErrorKind, Op, Result};
use sqlx::PgConnection;

pub(super) const CAPTCHA_AFTER: i64 = 3;
const MAX_FOR_USER_AT_ADDRESS: i64 = 10;
const MAX_AT_ADDRESS: i64 = 100;

/// Opens an attempt's transaction, and gives the user's recent failures with it.
pub(crate) async fn begin(context: &Context, username: &str) -> Result<(Op, i64)> {
    let mut op = context.begin().await?;
    match admit(&mut op, username).await {
        Ok(failures) => Ok((op, failures)),
        Err(error) => op.rollback().await.and(Err(error)),
    }
}

/// Attempts on one username wait for each other, so a burst cannot outrun the count.
async fn admit(op: &mut Op, username: &str) -> Result<i64> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('sign-in ' || lower($1)))")
        .bind(username)
        .execute(op.db())
        .await?;
    let counts = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE username = lower($1)), count(*) FILTER (WHERE ip = $2),
                count(*) FILTER (WHERE username = lower($1) AND ip = $2)
         FROM sign_in_failure WHERE (username = lower($1) OR ip = $2) AND at > now() - interval '15 minutes'",
    );
    let (for_user, at_address, both): (i64, i64, i64) =
        counts.bind(username).bind(address(op)).fetch_one(op.db()).await?;
    if both >= MAX_FOR_USER_AT_ADDRESS || at_address >= MAX_AT_ADDRESS {
        return Err(Error::new(ErrorKind::Throttled, "登录失败次数过多，请 15 分钟后再试"));
    }
    Ok(for_user)
}

pub(crate) async fn count_failure(op: &mut Op, username: &str) -> Result<()> {
    let count = sqlx::query("INSERT INTO sign_in_failure (username, ip) VALUES (lower($1), $2)");
    count.bind(username).bind(address(op)).execute(op.db()).await?;
    Ok(())
}

pub(crate) async fn forgive(db: &mut PgConnection, username: &str) -> Result<()> {
    sqlx::query("DELETE FROM sign_in_failure WHERE username = lower($1)").bind(username).execute(db).await?;
    Ok(())
}

fn address(op: &Op) -> String {
    op.call.ip.clone().unwrap_or_default()
}
