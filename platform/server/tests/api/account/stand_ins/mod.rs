//! Local stand-ins for identity providers and an authenticator app. They share no code with the product.

mod authenticator;
mod cas;
mod oidc;

use std::collections::HashMap;

use axum::Router;
use reqwest::Url;
use tokio::net::TcpListener;

pub use self::authenticator::Authenticator;
pub use self::cas::CasServer;
pub use self::oidc::OpenIdProvider;

/// Where the tenant's users are said to open the product. Nothing ever connects to it.
pub const SITE: &str = "https://erp.example.com";

pub type Parameters = HashMap<String, String>;

/// Serves on a free port, and returns the address.
async fn serve(routes: impl FnOnce(&str) -> Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes(&url)).into_future());
    url
}

/// Signs in at a provider as a browser would, and returns what it would carry back.
pub async fn sign_in_at(url: &str, user: &str) -> Parameters {
    let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
    let answer = browser.build().unwrap().get(url).header("cookie", user).send().await.unwrap();
    assert!(answer.status().is_redirection(), "{}", answer.text().await.unwrap());
    let back = Url::parse(answer.headers()["location"].to_str().unwrap()).unwrap();
    assert!(back.as_str().starts_with(SITE), "{back}");
    back.query_pairs().into_owned().collect()
}
