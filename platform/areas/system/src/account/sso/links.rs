//! Linking takes proof of both sides, each given just now: the provider's word, and the user's own credentials.

use kernel::{Access, Context, Endpoint, Error, Id, Op, Result, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::visit::{self, Departure, Visit};
use crate::sign_in;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::flow("account/startLink", "前往身份源关联账号", Access::SignedIn, start),
        Endpoint::flow("account/link", "关联外部账号", Access::SignedIn, link),
        Endpoint::command("account/unlink", "解除外部账号的关联", Access::SignedIn, unlink),
    ]
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(in crate::account) struct LinkedAccount {
    provider: String,
    name: String,
    site_url: String,
    /// Null if the user has linked no account of this provider.
    label: Option<String>,
    linked_at: Option<Time>,
}

pub(in crate::account) async fn of_user(op: &mut Op, user: Id) -> Result<Vec<LinkedAccount>> {
    let links = sqlx::query_as(
        "SELECT code AS provider, name, site_url, label, linked_at
         FROM identity_provider LEFT JOIN linked_account ON provider_id = id AND user_id = $1
         WHERE status = 'active' OR user_id IS NOT NULL ORDER BY id",
    );
    Ok(links.bind(user).fetch_all(op.db()).await?)
}

#[derive(Deserialize, JsonSchema)]
struct StartLinkIn {
    provider: String,
    password: String,
}

async fn start(context: &Context, input: StartLinkIn) -> Result<Departure> {
    let user = sign_in::confirm_password(context, &input.password).await?;
    visit::depart(context, &input.provider, Some(user)).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LinkIn {
    visit_token: String,
}

/// Ends a visit that `account/startLink` began, with what the provider sent back; or one that found nobody to sign
/// in as, if the caller has signed in since.
async fn link(context: &Context, input: LinkIn) -> Result<()> {
    let user = context.person()?;
    let mut visit = Visit::find(context, &input.visit_token).await?;
    let account = match visit.held.take() {
        Some(account) if signed_in_since(context, visit.began).await? => account,
        None if visit.user_id == Some(user) => visit.redeem(context, &context.call.params.parse()?).await?,
        _ => return Err(visit::lapsed()),
    };
    let (mut op, name) = (context.begin().await?, &visit.provider.name);
    let end = sqlx::query("DELETE FROM provider_visit WHERE token_hash = $1").bind(&visit.token_hash);
    if end.execute(op.db()).await?.rows_affected() == 0 {
        return Err(visit::lapsed());
    }
    let add = sqlx::query(
        "INSERT INTO linked_account (provider_id, subject, user_id, label) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    let add = add.bind(visit.provider.id).bind(&account.subject).bind(user).bind(&account.label);
    if add.execute(op.db()).await?.rows_affected() == 0 {
        let refusal = format!("{name}账号「{}」已关联其他用户，或您已关联了另一个{name}账号", account.label);
        return op.commit().await.and(Err(Error::conflict(refusal)));
    }
    op.log_sign_in(&context.actor, &format!("关联了{name}账号「{}」", account.label)).await?;
    op.commit().await
}

async fn signed_in_since(context: &Context, time: Time) -> Result<bool> {
    let fresh = sqlx::query("SELECT FROM sys_session WHERE id = $1 AND created_at > $2");
    Ok(fresh.bind(context.call.session).bind(time).fetch_optional(context.open().await?.db()).await?.is_some())
}

#[derive(Deserialize, JsonSchema)]
struct UnlinkIn {
    provider: String,
}

async fn unlink(op: &mut Op, input: UnlinkIn) -> Result<()> {
    let unlink = sqlx::query(
        "DELETE FROM linked_account WHERE user_id = $1 AND provider_id IN (SELECT id FROM identity_provider WHERE code = $2)",
    );
    match unlink.bind(op.person()?).bind(input.provider).execute(op.db()).await?.rows_affected() {
        0 => Err(Error::not_found("您没有关联这个身份源的账号")),
        _ => Ok(()),
    }
}
