//! A service on loopback for the gateway to lead to.

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Json, Response};
use futures_util::{StreamExt, stream};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::support::*;

pub struct Upstream {
    pub port: u16,
    server: JoinHandle<()>,
}

impl Upstream {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let serve = async { axum::serve(listener, Router::new().fallback(answer)).await.unwrap() };
        Self { port, server: tokio::spawn(serve) }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Returns the entry's id.
    pub async fn allow(&self, platform: &Client, purpose: &str) -> String {
        platform.add("sys/allowedHost", json!({ "purpose": purpose, "host": "127.0.0.1", "port": self.port })).await
    }

    pub async fn stop(self) {
        self.server.abort();
        assert!(self.server.await.unwrap_err().is_cancelled());
    }
}

/// Any path but the special ones gets back what was sent.
async fn answer(request: Request) -> Response {
    let (head, body) = request.into_parts();
    match head.uri.path() {
        "/silent" => std::future::pending().await,
        "/endless" => {
            let first = stream::iter([Ok::<_, std::io::Error>("first")]);
            Body::from_stream(first.chain(stream::pending())).into_response()
        }
        "/away" => (StatusCode::FOUND, [("location", format!("http://{}/", head.headers["host"].to_str().unwrap()))])
            .into_response(),
        "/odd" => StatusCode::from_u16(799).unwrap().into_response(),
        _ => {
            let size = axum::body::to_bytes(body, usize::MAX).await.unwrap().len();
            let headers = head.headers.iter().map(|(name, value)| (name.to_string(), json!(value.to_str().unwrap())));
            let headers = Value::Object(headers.collect());
            let echo = json!({ "method": head.method.as_str(), "uri": head.uri.to_string(), "headers": headers, "size": size });
            (StatusCode::CREATED, [("set-cookie", "a=b"), ("x-upstream", "yes")], Json(echo)).into_response()
        }
    }
}
