//! A CAS server: `/login` and `/serviceValidate` of the CAS protocol. A ticket is good once, for its own service.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::routing::get;
use kernel::secret::random_token;
use reqwest::Url;

use super::{Parameters, SITE, serve};
use crate::support::*;

/// The service and the user of each ticket.
type Tickets = Arc<Mutex<HashMap<String, (String, String)>>>;

pub struct CasServer {
    pub url: String,
}

impl CasServer {
    /// Starts one, and makes it the provider `campus` of `admin`'s tenant.
    pub async fn of(admin: &Client) -> Self {
        let routes = Router::new().route("/cas/login", get(login)).route("/cas/serviceValidate", get(validate));
        let url = serve(|_| routes.with_state(Tickets::default())).await + "/cas";
        let provider =
            json!({ "name": "统一认证", "code": "campus", "protocol": "cas", "serverUrl": url, "siteUrl": SITE });
        admin.add("sys/signIn", provider).await;
        Self { url }
    }
}

async fn login(State(tickets): State<Tickets>, Query(query): Query<Parameters>, headers: HeaderMap) -> Redirect {
    let (ticket, user) = (format!("ST-{}", random_token()), headers["cookie"].to_str().unwrap());
    let mut back = Url::parse(&query["service"]).unwrap();
    back.query_pairs_mut().append_pair("ticket", &ticket);
    tickets.lock().unwrap().insert(ticket, (query["service"].clone(), user.into()));
    Redirect::to(back.as_str())
}

async fn validate(State(tickets): State<Tickets>, Query(query): Query<Parameters>) -> String {
    let failure = |code| format!(r#"<cas:authenticationFailure code="{code}">refused</cas:authenticationFailure>"#);
    let outcome = match tickets.lock().unwrap().remove(&query["ticket"]) {
        None => failure("INVALID_TICKET"),
        Some((service, _)) if service != query["service"] => failure("INVALID_SERVICE"),
        Some((_, user)) => {
            format!("<cas:authenticationSuccess>\n<cas:user>{user}</cas:user>\n</cas:authenticationSuccess>")
        }
    };
    format!("<cas:serviceResponse xmlns:cas=\"http://www.yale.edu/tp/cas\">\n{outcome}\n</cas:serviceResponse>")
}
