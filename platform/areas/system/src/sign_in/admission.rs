//! How every attempt to sign in ends, whichever way it came.

use kernel::{Actor, Context, Error, Id, Op, Output, Reply, Result};

use super::{start_session, throttle};
use crate::account::two_step;
use crate::password;

/// Ends a first step that showed who the user is, with a session or with the demand for a second step.
/// `way` is for the user to read, in the log and among their devices.
pub(crate) async fn admit(mut op: Op, user: Id, way: &str) -> Result<Reply> {
    // Held until the session exists, so that a freeze cannot slip in between.
    let active = sqlx::query("SELECT FROM sys_user WHERE id = $1 AND status = 1 FOR SHARE");
    if active.bind(user).fetch_optional(op.db()).await?.is_none() {
        return turn_away(op, user, frozen()).await;
    }
    let who = named(&mut op, user).await?;
    let reply = match two_step::demand(&mut op, user, &who, way).await? {
        Some(demand) => demand,
        None => start_session(&mut op, user, way).await?.into_reply()?,
    };
    op.commit().await.map(|()| reply)
}

pub(super) fn frozen() -> Error {
    Error::field("username", "该账号已被冻结，请联系管理员")
}

/// Counts a failure against the name that was tried.
pub(crate) async fn refuse<T>(mut op: Op, tried: &str, refusal: Error) -> Result<T> {
    if !refusal.is_refusal() {
        return Err(refusal);
    }
    throttle::count_failure(&mut op, tried).await?;
    log_failure(op, &Actor::named(None, tried, ""), refusal).await
}

/// Refuses a user who is known.
pub(crate) async fn turn_away<T>(mut op: Op, user: Id, refusal: Error) -> Result<T> {
    let who = named(&mut op, user).await?;
    log_failure(op, &who, refusal).await
}

async fn log_failure<T>(mut op: Op, who: &Actor, refusal: Error) -> Result<T> {
    op.log_sign_in(who, &format!("登录失败：{}", refusal.message)).await?;
    op.commit().await.and(Err(refusal))
}

pub(crate) async fn named(op: &mut Op, user: Id) -> Result<Actor> {
    let names = sqlx::query_as("SELECT username, realname FROM sys_user WHERE id = $1").bind(user);
    let (username, realname): (String, String) = names.fetch_one(op.db()).await?;
    Ok(Actor::named(Some(user), &username, &realname))
}

/// Asks a signed-in user for their password again, before a change that would let somebody at their desk keep the
/// account. Wrong guesses count as failed sign-ins.
pub(crate) async fn confirm_password(context: &Context, given: &str) -> Result<Id> {
    let (user, username) = (context.person()?, &context.actor.username);
    let (mut op, _) = throttle::begin(context, username).await?;
    let stored =
        sqlx::query_scalar("SELECT password FROM sys_user WHERE id = $1").bind(user).fetch_one(op.db()).await?;
    if password::verify(given, stored).await? {
        return op.commit().await.map(|()| user);
    }
    throttle::count_failure(&mut op, username).await?;
    op.commit().await.and(Err(Error::field("password", "密码不正确")))
}
