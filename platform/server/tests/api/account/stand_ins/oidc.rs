//! An OpenID provider: Discovery, and Core's code flow with PKCE (RFC 7636), `client_secret_basic` and RS256.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::{KeyPair as _, RSA_PKCS1_SHA256};
use aws_lc_rs::{digest, rand};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Redirect;
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD as BASE64_URL};
use kernel::Time;
use kernel::secret::random_token;
use reqwest::Url;

use super::{Parameters, SITE, serve};
use crate::support::*;

const CLIENT_ID: &str = "doulian";

struct Provider {
    issuer: String,
    return_url: String,
    key: KeyPair,
    /// The request and the user of each code.
    grants: HashMap<String, (Parameters, String)>,
    flaws: Value,
}

type Shared = Arc<Mutex<Provider>>;

pub struct OpenIdProvider {
    /// Its row among the tenant's providers.
    pub id: String,
    pub url: String,
    provider: Shared,
}

fn new_key() -> KeyPair {
    KeyPair::generate(KeySize::Rsa2048).unwrap()
}

impl OpenIdProvider {
    pub const SECRET: &str = "s3cret: 100%+";

    /// Starts one, and makes it the tenant's provider `corp`.
    pub async fn of(tenant: &Tenant) -> Self {
        let provider = Arc::new(Mutex::new(Provider {
            issuer: String::new(),
            return_url: format!("{SITE}/user/callback/{}/corp", tenant.code),
            key: new_key(),
            grants: HashMap::new(),
            flaws: json!({}),
        }));
        let url = serve(|url| {
            provider.lock().unwrap().issuer = url.into();
            Router::new()
                .route("/.well-known/openid-configuration", get(discovery))
                .route("/keys", get(keys))
                .route("/authorize", get(authorize))
                .route("/token", post(token))
                .with_state(provider.clone())
        })
        .await;
        let row = json!({
            "name": "企业门户", "code": "corp", "serverUrl": url, "siteUrl": format!("{SITE}/"),
            "clientId": CLIENT_ID, "clientSecret": Self::SECRET,
        });
        Self { id: tenant.admin.add("sys/signIn", row).await, url, provider }
    }

    /// Claims to put in the next ID tokens. `alg` goes in the header, and `stranger` signs with an unpublished key.
    pub fn set_flaws(&self, flaws: Value) {
        self.provider.lock().unwrap().flaws = flaws;
    }

    pub fn rotate_key(&self) {
        self.provider.lock().unwrap().key = new_key();
    }
}

async fn discovery(State(provider): State<Shared>) -> Json<Value> {
    let issuer = &provider.lock().unwrap().issuer;
    Json(json!({
        "issuer": issuer, "authorization_endpoint": format!("{issuer}/authorize"),
        "token_endpoint": format!("{issuer}/token"), "jwks_uri": format!("{issuer}/keys"),
        "response_types_supported": ["code"], "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["RS256"],
    }))
}

async fn keys(State(provider): State<Shared>) -> Json<Value> {
    let provider = provider.lock().unwrap();
    let key = provider.key.public_key();
    let n = BASE64_URL.encode(key.modulus().big_endian_without_leading_zero());
    let e = BASE64_URL.encode(key.exponent().big_endian_without_leading_zero());
    Json(
        json!({ "keys": [{ "kty": "not-yet-invented" }, { "kty": "RSA", "use": "sig", "kid": "main", "n": n, "e": e }] }),
    )
}

async fn authorize(State(provider): State<Shared>, Query(query): Query<Parameters>, headers: HeaderMap) -> Redirect {
    let mut provider = provider.lock().unwrap();
    let asked = ["response_type", "client_id", "redirect_uri", "code_challenge_method"].map(|name| &query[name]);
    assert_eq!(asked, ["code", CLIENT_ID, &provider.return_url, "S256"]);
    assert!(query["scope"].split(' ').any(|scope| scope == "openid"));
    let (code, mut back) = (random_token(), Url::parse(&provider.return_url).unwrap());
    back.query_pairs_mut().extend_pairs([("code", &code), ("state", &query["state"]), ("iss", &provider.issuer)]);
    provider.grants.insert(code, (query, headers["cookie"].to_str().unwrap().into()));
    Redirect::to(back.as_str())
}

async fn token(
    State(provider): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Parameters>,
) -> (StatusCode, Json<Value>) {
    let mut provider = provider.lock().unwrap();
    // RFC 6749 §2.3.1: the secret is form-encoded first.
    let credentials = format!("Basic {}", BASE64_STANDARD.encode("doulian:s3cret%3A+100%25%2B"));
    if headers.get("authorization").is_none_or(|given| *given != credentials) {
        return (StatusCode::UNAUTHORIZED, Json(json!({ "error": "invalid_client" })));
    }
    let challenge = BASE64_URL.encode(digest::digest(&digest::SHA256, form["code_verifier"].as_bytes()));
    let grant = provider.grants.remove(&form["code"]).filter(|(asked, _)| {
        form["grant_type"] == "authorization_code"
            && (43..=128).contains(&form["code_verifier"].len())
            && (&asked["redirect_uri"], &asked["code_challenge"]) == (&form["redirect_uri"], &challenge)
    });
    let Some((asked, user)) = grant else {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": "invalid_grant" })));
    };
    let now = Time::real_now().0.timestamp();
    let mut claims = json!({
        "iss": provider.issuer, "sub": format!("id-{user}"), "aud": CLIENT_ID, "iat": now, "exp": now + 600,
        "nonce": asked["nonce"], "preferred_username": user,
    });
    claims.as_object_mut().unwrap().extend(provider.flaws.as_object().unwrap().clone());
    let header = json!({ "alg": claims["alg"].as_str().unwrap_or("RS256"), "kid": "main" });
    let body = [&header, &claims].map(|part| BASE64_URL.encode(part.to_string())).join(".");
    let (stranger, mut signature) = ((claims["stranger"] == true).then(new_key), [0; 256]);
    let key = stranger.as_ref().unwrap_or(&provider.key);
    key.sign(&RSA_PKCS1_SHA256, &rand::SystemRandom::new(), body.as_bytes(), &mut signature).unwrap();
    let id_token = format!("{body}.{}", BASE64_URL.encode(signature));
    (StatusCode::OK, Json(json!({ "access_token": random_token(), "token_type": "Bearer", "id_token": id_token })))
}
