use kernel::auth::{Claims, SESSION_LIFETIME};
use kernel::{Id, Op, Result, Time};

/// Returns the session's token.
pub(super) async fn start(op: &mut Op, user: Id) -> Result<String> {
    let start =
        sqlx::query_scalar("INSERT INTO sys_session (user_id, ip, expires_at) VALUES ($1, $2, $3) RETURNING id");
    let expires_at = Time(Time::real_now().0 + SESSION_LIFETIME);
    let session = start.bind(user).bind(op.call.ip.clone()).bind(expires_at).fetch_one(op.db()).await?;
    op.app.tokens.issue(&Claims::new(op.tenant.id(), user, session))
}

pub(super) async fn end_current(op: &mut Op) -> Result<()> {
    sqlx::query("DELETE FROM sys_session WHERE id = $1").bind(op.call.session).execute(op.db()).await?;
    Ok(())
}

/// Signs a user out everywhere but in the session that asks for it.
pub(crate) async fn end_others(op: &mut Op, user: Id) -> Result<()> {
    let end = sqlx::query("DELETE FROM sys_session WHERE user_id = $1 AND id IS DISTINCT FROM $2");
    end.bind(user).bind(op.call.session).execute(op.db()).await?;
    Ok(())
}
