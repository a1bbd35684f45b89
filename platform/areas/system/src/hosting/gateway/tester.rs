//! Shows which route takes a request and what the upstream gets, and sends it if asked to.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use kernel::{Context, Error, NoInput, Result};
use reqwest::header::HeaderMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forward::Outgoing;
use super::route::{MASK, Route};
use super::{Caller, Failure, Gateway, Incoming, predicate, rule};

const PREVIEW_BYTES: usize = 8 << 10;
const PREVIEW_WITHIN: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
pub(super) struct TestIn {
    method: String,
    /// With its query; `/gateway` in front is optional.
    path: String,
    headers: Option<BTreeMap<String, String>>,
    body: Option<String>,
    /// Whether to call the upstream too.
    send: Option<bool>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct GatewayTrial {
    /// Every route up to the one that takes the request.
    verdicts: Vec<RouteVerdict>,
    url: Option<String>,
    headers: Vec<String>,
    answer: Option<UpstreamAnswer>,
    failure: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct RouteVerdict {
    id: String,
    name: String,
    /// Null for the route that takes it.
    objection: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct UpstreamAnswer {
    status: u16,
    millis: u64,
    headers: Vec<String>,
    /// Its beginning.
    body: String,
}

pub(super) async fn test(context: &Context, input: TestIn) -> Result<GatewayTrial> {
    let (gateway, request): (&Gateway, _) = (context.app.service(), incoming(context, &input)?);
    let (table, mut trial) = (gateway.table(&context.app).await?, GatewayTrial::default());
    let taker = table.routes.iter().find(|route| {
        let (id, name, objection) = (route.written.id.clone(), route.written.name.clone(), route.objection(&request));
        let takes = objection.is_none();
        trial.verdicts.push(RouteVerdict { id, name, objection });
        takes
    });
    let Some(route) = taker else { return Ok(trial) };
    let (caller, sends) = (Caller::of(context, NoInput {}).await?, input.send.unwrap_or(false));
    if sends {
        context.open().await?.log_operation().await?;
    }
    let attempt = async {
        let outgoing = Outgoing::of(&context.app, route, request, (!route.written.public).then_some(&caller))?;
        (trial.url, trial.headers) = (Some(masked(route, outgoing.url.as_str())), lines(route, &outgoing.headers));
        if sends {
            trial.answer = Some(exchange(gateway, route, outgoing, input.body).await?);
        }
        Ok::<_, Failure>(())
    };
    let failure = attempt.await.err().map(|failure| failure.message);
    Ok(GatewayTrial { failure, ..trial })
}

fn incoming(context: &Context, input: &TestIn) -> Result<Incoming> {
    let method = predicate::method(&input.method).map_err(|flaw| Error::field("method", format!("请求方法{flaw}")))?;
    let (path, query) = input.path.trim().split_once('?').unwrap_or((input.path.trim(), ""));
    let path = path.strip_prefix("/gateway").filter(|rest| rest.starts_with('/')).unwrap_or(path);
    if !path.starts_with('/') {
        return Err(Error::field("path", "路径应以 / 开头"));
    }
    let mut headers = HeaderMap::new();
    for (name, value) in input.headers.iter().flatten() {
        let header = rule::header_name(name).ok().zip(value.parse().ok()).filter(|(name, _)| name != "content-length");
        let (name, value) = header.ok_or_else(|| Error::field("headers", format!("请求头「{name}」无效")))?;
        headers.insert(name, value);
    }
    Ok(Incoming { method, path: path.into(), query: query.into(), headers, ip: context.call.ip.clone() })
}

async fn exchange(
    gateway: &Gateway,
    route: &Route,
    outgoing: Outgoing,
    body: Option<String>,
) -> Result<UpstreamAnswer, Failure> {
    let started = Instant::now();
    let (mut response, _turn) = gateway.send(route, outgoing, body.map(Into::into)).await?;
    let (millis, mut body) = (started.elapsed().as_millis() as u64, Vec::new());
    let read = async {
        while body.len() < 2 * PREVIEW_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend_from_slice(&chunk);
        }
    };
    let _ = tokio::time::timeout(PREVIEW_WITHIN, read).await;
    // Cut after masking, so that the cut leaves no half of a credential.
    let mut body = masked(route, &String::from_utf8_lossy(&body));
    body.truncate(body.floor_char_boundary(PREVIEW_BYTES));
    Ok(UpstreamAnswer { status: response.status().as_u16(), millis, headers: lines(route, response.headers()), body })
}

fn lines(route: &Route, headers: &HeaderMap) -> Vec<String> {
    let text = |value: &[u8]| masked(route, &String::from_utf8_lossy(value));
    headers.iter().map(|(name, value)| format!("{name}: {}", text(value.as_bytes()))).collect()
}

fn masked(route: &Route, text: &str) -> String {
    route.secrets.values().fold(text.into(), |text: String, secret| {
        let encoded: String = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        text.replace(secret, MASK).replace(&encoded, MASK)
    })
}
