//! Single sign-on by OpenID Connect and CAS. An outside account signs in only as the user who has linked it:
//! names and mail addresses that a provider reports are never matched to users.

mod cas;
mod fetch;
pub(super) mod links;
mod oidc;
pub(super) mod providers;
mod visit;

use kernel::{Access, Context, Endpoint, Error, Id, Method, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use self::providers::Provider;
use self::visit::{Departure, Returned, Visit};
use crate::sign_in::{self, LoginOut};

const MAX_SUBJECT_BYTES: usize = 255;
const MAX_SHOWN_CHARS: usize = 128;

pub(super) fn endpoints() -> Vec<Endpoint> {
    let sign_in = |endpoint: Endpoint| endpoint.via(&[Method::Get]).answers::<LoginOut>();
    let public = [
        Endpoint::flow("thirdLogin/start", "前往身份源登录", Access::Public, start),
        sign_in(Endpoint::flow("thirdLogin/getLoginUser/{id}", "单点登录", Access::Public, finish)),
        sign_in(Endpoint::flow("cas/client/validateLogin", "CAS 登录", Access::Public, validate_ticket)),
    ];
    public.into_iter().chain(providers::endpoints()).chain(links::endpoints()).collect()
}

/// Whom a provider vouches for.
#[derive(sqlx::FromRow)]
struct Account {
    subject: String,
    /// Only for showing.
    label: String,
}

impl Account {
    fn new(subject: &str, label: Option<&str>) -> Result<Self> {
        if subject.is_empty() || subject.len() > MAX_SUBJECT_BYTES || subject.contains(char::is_control) {
            return Err(Error::invalid("身份源返回的用户标识无效"));
        }
        Ok(Self { subject: subject.into(), label: quotable(label.unwrap_or(subject)) })
    }
}

/// Another server's text, fit for a message or a log.
fn quotable(text: &str) -> String {
    text.trim().chars().filter(|letter| !letter.is_control()).take(MAX_SHOWN_CHARS).collect()
}

#[derive(Deserialize, JsonSchema)]
struct StartIn {
    /// Its code.
    provider: String,
}

async fn start(context: &Context, input: StartIn) -> Result<Departure> {
    visit::depart(context, &input.provider, None).await
}

#[derive(Deserialize, JsonSchema)]
struct VisitIn {
    /// The `visitToken` from `thirdLogin/start`.
    id: String,
}

/// Also takes the parameters that the provider sent the browser back with.
async fn finish(context: &Context, VisitIn { id }: VisitIn) -> Result<Reply> {
    let (visit, returned): (_, Returned) = (Visit::find(context, &id).await?, context.call.params.parse()?);
    if visit.user_id.is_some() {
        return Err(visit::lapsed());
    }
    let account = visit.redeem(context, &returned).await?;
    let Some(reply) = sign_in_as(context, &visit.provider, &account).await? else {
        visit.hold_for_linking(context, &account).await?;
        return Err(unlinked(&visit.provider, &account));
    };
    Ok(reply)
}

#[derive(Deserialize, JsonSchema)]
struct TicketIn {
    ticket: String,
    service: String,
}

/// For a client that goes to the CAS server by itself. `service` must be this site's front page, or a ticket that
/// a user gave to some other service could be used here.
async fn validate_ticket(context: &Context, TicketIn { ticket, service }: TicketIn) -> Result<Reply> {
    let provider = Provider::cas_for(context, service.trim_end_matches('/')).await?;
    let account = cas::validate(context, &provider, &service, &ticket).await?;
    sign_in_as(context, &provider, &account).await?.ok_or_else(|| unlinked(&provider, &account))
}

/// `None` if nobody has linked the account.
async fn sign_in_as(context: &Context, provider: &Provider, account: &Account) -> Result<Option<Reply>> {
    let mut op = context.begin().await?;
    let user = sqlx::query_scalar("SELECT user_id FROM linked_account WHERE provider_id = $1 AND subject = $2");
    let user: Option<Id> = user.bind(provider.id).bind(&account.subject).fetch_optional(op.db()).await?;
    match user {
        Some(user) => sign_in::admit(op, user, &provider.name).await.map(Some),
        None => op.rollback().await.map(|()| None),
    }
}

fn unlinked(provider: &Provider, account: &Account) -> Error {
    let message = format!("{}账号「{}」还没有关联本系统的账号", provider.name, account.label);
    Error::not_found(message).on("link")
}
