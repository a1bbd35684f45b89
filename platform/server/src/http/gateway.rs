//! The HTTP side of the gateway: whatever comes under `/gateway/` goes to its route's upstream.

use std::sync::Arc;
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use futures_util::StreamExt;
use kernel::{Error, Reply, Result};
use system::hosting::gateway::{Caller, Gateway, Incoming};
use system::hosting::monitor::Served;
use tenant_router::Address;

use super::{API_BASE, Front, request, response};

pub(super) const PREFIX: &str = "/gateway";

/// The path as routes see it, if the request is the gateway's. The API base in front is optional.
pub(super) fn routed_path(path: &str) -> Option<&str> {
    path.strip_prefix(API_BASE).unwrap_or(path).strip_prefix(PREFIX).filter(|rest| rest.starts_with('/'))
}

pub(super) async fn proxy(State(front): State<Arc<Front>>, request: Request) -> Response {
    let (started, (head, body)) = (Instant::now(), request.into_parts());
    let response = pass_on(&front, &head, body).await.unwrap_or_else(|error| response::failure(&error));
    let (method, code) = (head.method.as_str(), response.status().as_u16());
    front.note(response.status(), &Served { method, route: "gateway/**", tenant: None, code, took: started.elapsed() });
    response
}

async fn pass_on(front: &Front, head: &Parts, body: Body) -> Result<Response> {
    let gateway: &Gateway = front.app.service();
    let incoming = Incoming {
        method: head.method.clone(),
        path: routed_path(head.uri.path()).unwrap_or("/").into(),
        query: head.uri.query().unwrap_or_default().into(),
        headers: head.headers.clone(),
        ip: request::client_ip(head, front.trusted_proxies).map(|ip| ip.to_string()),
    };
    let Some(chosen) = gateway.choose(&front.app, &incoming).await? else {
        return Ok(response::status_only(StatusCode::NOT_FOUND, "没有与该请求匹配的网关路由"));
    };
    let caller = if chosen.is_public() { None } else { Some(identify(front, gateway, head, &incoming).await?) };
    let body = (!body.is_end_stream()).then(|| reqwest::Body::wrap_stream(body.into_data_stream()));
    let (mut answer, turn) = match gateway.forward(&front.app, &chosen, incoming, caller.as_ref(), body).await {
        Ok(exchange) => exchange,
        Err(failure) => return Ok(response::status_only(failure.status, &failure.message)),
    };
    let (status, headers) = (answer.status(), std::mem::take(answer.headers_mut()));
    let mut response = Response::new(Body::from_stream(answer.bytes_stream().inspect(move |_| {
        let _held_while_streaming = &turn;
    })));
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    Ok(response)
}

async fn identify(front: &Front, gateway: &Gateway, head: &Parts, incoming: &Incoming) -> Result<Caller> {
    let admitted =
        front.app.admit(&gateway.sign_in, &Address::from_headers(&head.headers)?, request::token(head)).await?;
    let request = kernel::Request { ip: incoming.ip.clone(), ..kernel::Request::default() };
    match front.app.run(&gateway.sign_in, admitted, request).await? {
        Reply::Json { result, .. } => result.parse(),
        _ => Err(Error::unauthenticated()),
    }
}
