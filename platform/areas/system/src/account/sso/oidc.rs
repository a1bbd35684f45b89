//! OpenID Connect's authorization code flow, with PKCE. The discovery document and the keys are fetched for each
//! sign-in, so a provider's new key works at once and a withdrawn one never does.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::errors::ErrorKind as Flaw;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use kernel::secret::sha256;
use kernel::{Context, Error, Result};
use reqwest::Url;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::providers::Provider;
use super::visit::Secrets;
use super::{Account, fetch, quotable};

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

async fn get<T: DeserializeOwned>(context: &Context, address: &str, what: &str) -> Result<T> {
    let (status, body) = fetch::send(context, address, |client, url| client.get(url)).await?;
    let read = serde_json::from_slice(&body).ok().filter(|_| status.is_success());
    read.ok_or_else(|| Error::invalid(format!("读不到身份源的{what}（HTTP {}），请核对服务地址", status.as_u16())))
}

async fn discover(context: &Context, provider: &Provider) -> Result<Discovery> {
    let address = format!("{}/.well-known/openid-configuration", provider.server_url.trim_end_matches('/'));
    let discovery: Discovery = get(context, &address, "发现文档").await?;
    if discovery.issuer != provider.server_url {
        return Err(Error::invalid(format!(
            "身份源自称 issuer 是「{}」，服务地址必须与它完全一致",
            quotable(&discovery.issuer)
        )));
    }
    Ok(discovery)
}

/// A key of a kind that we do not know spoils none of the others.
async fn signing_keys(context: &Context, discovery: &Discovery) -> Result<Vec<Jwk>> {
    #[derive(Deserialize)]
    struct KeySet {
        keys: Vec<Value>,
    }
    let KeySet { keys } = get(context, &discovery.jwks_uri, "公钥").await?;
    let keys = keys.into_iter().filter_map(|key| serde_json::from_value::<Jwk>(key).ok());
    Ok(keys.filter(|key| matches!(key.common.public_key_use, None | Some(PublicKeyUse::Signature))).collect())
}

pub(super) async fn probe(context: &Context, provider: &Provider) -> Result<()> {
    let discovery = discover(context, provider).await?;
    fetch::check(context, &discovery.authorization_endpoint)?;
    fetch::check(context, &discovery.token_endpoint)?;
    match signing_keys(context, &discovery).await?.is_empty() {
        true => Err(Error::invalid("身份源没有公布可用的签名公钥")),
        false => Ok(()),
    }
}

pub(super) async fn authorization_url(context: &Context, provider: &Provider, secrets: &Secrets) -> Result<Url> {
    let mut url = fetch::check(context, &discover(context, provider).await?.authorization_endpoint)?;
    url.query_pairs_mut().extend_pairs([
        ("response_type", "code"),
        ("scope", "openid profile email"),
        ("client_id", &provider.client_id),
        ("redirect_uri", &provider.return_url(context)),
        ("state", &secrets.state),
        ("nonce", &secrets.nonce),
        ("code_challenge", &URL_SAFE_NO_PAD.encode(sha256(secrets.verifier.as_bytes()))),
        ("code_challenge_method", "S256"),
    ]);
    Ok(url)
}

#[derive(Deserialize)]
struct IdClaims {
    sub: String,
    aud: Value,
    azp: Option<String>,
    nonce: Option<String>,
    iat: Option<f64>,
    preferred_username: Option<String>,
    email: Option<String>,
    name: Option<String>,
}

pub(super) async fn redeem(context: &Context, provider: &Provider, secrets: &Secrets, code: &str) -> Result<Account> {
    let discovery = discover(context, provider).await?;
    let token = exchange(context, provider, &discovery, secrets, code).await?;
    let claims = validate(&token, &signing_keys(context, &discovery).await?, provider, &secrets.nonce)
        .map_err(|flaw| Error::invalid(format!("{}签发的身份令牌{flaw}", provider.name)))?;
    Account::new(&claims.sub, claims.preferred_username.or(claims.email).or(claims.name).as_deref())
}

/// Trades the code for an ID token.
async fn exchange(
    context: &Context,
    provider: &Provider,
    discovery: &Discovery,
    secrets: &Secrets,
    code: &str,
) -> Result<String> {
    #[derive(Default, Deserialize)]
    struct Answer {
        id_token: Option<String>,
        error: Option<String>,
    }
    let (secret, return_url) = (provider.secret(context)?, provider.return_url(context));
    let methods = discovery.token_endpoint_auth_methods_supported.as_ref();
    let takes_basic = methods.is_none_or(|methods| methods.iter().any(|method| method == "client_secret_basic"));
    let mut form = vec![
        ("grant_type", "authorization_code"),
        ("code", code),
        ("redirect_uri", &return_url),
        ("code_verifier", &secrets.verifier),
    ];
    let (status, body) = fetch::send(context, &discovery.token_endpoint, |client, url| match &secret {
        // RFC 6749 §2.3.1 has both parts form-encoded first.
        Some(secret) if takes_basic => {
            let encode = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
            client.post(url).basic_auth(encode(&provider.client_id), Some(encode(secret))).form(&form)
        }
        secret => {
            form.push(("client_id", &provider.client_id));
            form.extend(secret.as_deref().map(|secret| ("client_secret", secret)));
            client.post(url).form(&form)
        }
    })
    .await?;
    let Answer { id_token, error } = serde_json::from_slice(&body).unwrap_or_default();
    id_token.filter(|_| status.is_success()).ok_or_else(|| {
        let cause = error.map_or_else(|| format!("HTTP {}", status.as_u16()), |error| quotable(&error));
        Error::invalid(format!("{}没有签发身份令牌（{cause}）", provider.name))
    })
}

/// OpenID Connect Core §3.1.3.7, with the library's minute of leeway on times.
fn validate(token: &str, keys: &[Jwk], provider: &Provider, nonce: &str) -> Result<IdClaims, &'static str> {
    const BAD_SIGNATURE: &str = "签名无效";
    let header = jsonwebtoken::decode_header(token).map_err(|_| "格式或签名算法不受支持")?;
    // A published key is public, so a token that uses it as a shared secret proves nothing.
    if header.alg.family() == AlgorithmFamily::Hmac {
        return Err("签名算法不受支持");
    }
    let mut rules = Validation::new(header.alg);
    rules.set_issuer(&[&provider.server_url]);
    rules.set_audience(&[&provider.client_id]);
    rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
    rules.validate_nbf = true;

    let named = keys.iter().filter(|key| header.kid.is_none() || key.common.key_id == header.kid);
    let candidates =
        named.filter_map(|key| DecodingKey::from_jwk(key).ok()).filter(|key| key.family() == header.alg.family());
    let decoded = candidates
        .map(|key| jsonwebtoken::decode::<IdClaims>(token, &key, &rules).map_err(|error| error.into_kind()))
        .find(|decoded| !matches!(decoded, Err(Flaw::InvalidSignature)));
    let claims = match decoded.ok_or(BAD_SIGNATURE)? {
        Ok(token) => token.claims,
        Err(Flaw::ExpiredSignature | Flaw::ImmatureSignature) => return Err("不在有效期内，请核对服务器的时间"),
        Err(Flaw::InvalidIssuer) => return Err("的 iss 与服务地址不符"),
        Err(Flaw::InvalidAudience) => return Err("不是发给本系统的"),
        Err(Flaw::MissingRequiredClaim(_) | Flaw::InvalidClaimFormat(_) | Flaw::Json(_)) => {
            return Err("缺少必需的内容");
        }
        Err(_) => return Err(BAD_SIGNATURE),
    };
    let is_shared = claims.aud.as_array().is_some_and(|audiences| audiences.len() > 1);
    if claims.azp.as_ref().map_or(is_shared, |party| *party != provider.client_id) {
        return Err("不是发给本系统的");
    }
    match (claims.iat, claims.nonce.as_deref() == Some(nonce)) {
        (None, _) => Err("缺少必需的内容"),
        (_, false) => Err("的 nonce 与本次登录不符"),
        _ => Ok(claims),
    }
}
