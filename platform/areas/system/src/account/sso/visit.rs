//! A browser's trip to a provider. The browser keeps a token that no address ever carries to the provider, and the
//! state, the nonce and the PKCE verifier all derive from it. So an answer is good only in the browser that asked.

use kernel::secret::{Signer, random_token, sha256_hex};
use kernel::{Context, Error, ErrorKind, Id, Result, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::providers::Provider;
use super::{Account, cas, oidc, quotable};

const MAX_OPEN_FROM_IP: i64 = 200;

pub(super) struct Secrets {
    pub(super) state: String,
    pub(super) nonce: String,
    pub(super) verifier: String,
}

impl Secrets {
    fn of(context: &Context, token: &str) -> Self {
        let signer = Signer::new(&context.app.router.key().derive("provider-visit"));
        let [state, nonce, verifier] =
            ["state", "nonce", "verifier"].map(|name| signer.sign(&format!("{name}:{token}")));
        Self { state, nonce, verifier }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Departure {
    /// Where to send the browser.
    url: String,
    /// For the browser to keep until it is back.
    visit_token: String,
}

/// `linking_for` is the signed-in user who goes to link an account.
pub(super) async fn depart(context: &Context, code: &str, linking_for: Option<Id>) -> Result<Departure> {
    let (provider, visit_token) = (Provider::by_code(context, code).await?, random_token());
    let record = sqlx::query(
        "WITH lapsed AS (DELETE FROM provider_visit WHERE created_at < now() - interval '15 minutes')
         INSERT INTO provider_visit (token_hash, provider_id, user_id, ip) SELECT $1, $2, $3, $4
         WHERE $5 > (SELECT count(*) FROM provider_visit
                     WHERE ip = $4 AND NOT returned AND created_at > now() - interval '15 minutes')",
    );
    let record = record.bind(sha256_hex(visit_token.as_bytes())).bind(provider.id).bind(linking_for);
    let record = record.bind(context.call.ip.clone().unwrap_or_default()).bind(MAX_OPEN_FROM_IP);
    if record.execute(context.open().await?.db()).await?.rows_affected() == 0 {
        return Err(Error::new(ErrorKind::Throttled, "登录过于频繁，请 15 分钟后再试"));
    }
    let secrets = Secrets::of(context, &visit_token);
    let url = match provider.is_cas() {
        true => cas::login_url(context, &provider, &cas_service(context, &provider, &secrets))?,
        false => oidc::authorization_url(context, &provider, &secrets).await?,
    };
    Ok(Departure { url: url.into(), visit_token })
}

/// CAS has no state of its own, but a ticket is good only for the very service that it was issued for.
fn cas_service(context: &Context, provider: &Provider, secrets: &Secrets) -> String {
    format!("{}?state={}", provider.return_url(context), secrets.state)
}

/// What the provider added to the return address.
#[derive(Deserialize)]
pub(super) struct Returned {
    state: Option<String>,
    code: Option<String>,
    /// RFC 9207
    iss: Option<String>,
    error: Option<String>,
    ticket: Option<String>,
}

pub(super) struct Visit {
    pub(super) provider: Provider,
    pub(super) user_id: Option<Id>,
    pub(super) began: Time,
    /// Vouched for, and waiting for its owner to sign in and link it.
    pub(super) held: Option<Account>,
    pub(super) token_hash: String,
    secrets: Secrets,
}

pub(super) fn lapsed() -> Error {
    Error::invalid("本次登录已失效，请重新发起")
}

impl Visit {
    pub(super) async fn find(context: &Context, token: &str) -> Result<Self> {
        let token_hash = sha256_hex(token.as_bytes());
        let find = sqlx::query_as(
            "SELECT code, user_id, created_at, subject, label FROM provider_visit JOIN identity_provider ON id = provider_id
             WHERE token_hash = $1 AND created_at > now() - interval '15 minutes'",
        );
        let found = find.bind(&token_hash).fetch_optional(context.open().await?.db()).await?;
        let (code, user_id, began, subject, label): (String, _, _, Option<String>, _) = found.ok_or_else(lapsed)?;
        Ok(Self {
            provider: Provider::by_code(context, &code).await?,
            user_id,
            began,
            held: subject.zip(label).map(|(subject, label)| Account { subject, label }),
            token_hash,
            secrets: Secrets::of(context, token),
        })
    }

    /// Asks the provider who came back. A visit gets one try.
    pub(super) async fn redeem(&self, context: &Context, returned: &Returned) -> Result<Account> {
        let claim = sqlx::query("UPDATE provider_visit SET returned = true WHERE token_hash = $1 AND NOT returned");
        if claim.bind(&self.token_hash).execute(context.open().await?.db()).await?.rows_affected() == 0 {
            return Err(lapsed());
        }
        let (provider, secrets) = (&self.provider, &self.secrets);
        if returned.state.as_ref() != Some(&secrets.state) {
            return Err(Error::invalid("返回的 state 与本次登录不符，请重新发起"));
        }
        if returned.iss.as_ref().is_some_and(|issuer| *issuer != provider.server_url) {
            return Err(Error::invalid("返回的 iss 不是所选的身份源"));
        }
        match returned {
            Returned { error: Some(error), .. } => {
                Err(Error::invalid(format!("{}没有同意这次登录（{}）", provider.name, quotable(error))))
            }
            Returned { ticket: Some(ticket), .. } if provider.is_cas() => {
                cas::validate(context, provider, &cas_service(context, provider, secrets), ticket).await
            }
            Returned { code: Some(code), .. } if !provider.is_cas() => {
                oidc::redeem(context, provider, secrets, code).await
            }
            _ => Err(Error::invalid(format!("{}没有返回登录凭据", provider.name))),
        }
    }

    pub(super) async fn hold_for_linking(&self, context: &Context, account: &Account) -> Result<()> {
        let hold = sqlx::query("UPDATE provider_visit SET subject = $2, label = $3 WHERE token_hash = $1");
        let hold = hold.bind(&self.token_hash).bind(&account.subject).bind(&account.label);
        hold.execute(context.open().await?.db()).await?;
        Ok(())
    }
}
