//! Where a user is signed in.

use kernel::{Access, Endpoint, Error, Id, NoInput, Op, Result, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sign_in::sessions;

/// The first that matches, since each browser's string also names those that it descends from.
const BROWSERS: [(&str, &str); 10] = [
    ("wxwork/", "企业微信"),
    ("MicroMessenger/", "微信"),
    ("DingTalk/", "钉钉"),
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("CriOS/", "Chrome"),
    ("Safari/", "Safari"),
];
const SYSTEMS: [(&str, &str); 7] = [
    ("Harmony", "HarmonyOS"),
    ("Android", "Android"),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Windows", "Windows"),
    ("Macintosh", "macOS"),
    ("Linux", "Linux"),
];

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("account/sessions", "我的登录设备", Access::SignedIn, list),
        Endpoint::command("account/endSession", "让一台设备退出登录", Access::SignedIn, end),
        Endpoint::command("account/endOtherSessions", "让其他设备退出登录", Access::SignedIn, end_others),
    ]
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct OwnSession {
    id: Id,
    current: bool,
    device: String,
    /// How it signed in.
    way: Option<String>,
    ip: Option<String>,
    created_at: Time,
    /// To the minute.
    last_seen_at: Time,
    expires_at: Time,
}

async fn list(op: &mut Op, _: NoInput) -> Result<Vec<OwnSession>> {
    let list = sqlx::query_as(
        "SELECT id, id = $2 AS current, coalesce(user_agent, '') AS device, way, ip, created_at, expires_at,
                coalesce(last_seen_at, created_at) AS last_seen_at
         FROM sys_session WHERE user_id = $1 AND expires_at > now() ORDER BY id = $2 DESC, last_seen_at DESC",
    );
    let sessions: Vec<OwnSession> = list.bind(op.person()?).bind(op.call.session).fetch_all(op.db()).await?;
    Ok(sessions.into_iter().map(|session| OwnSession { device: device(&session.device), ..session }).collect())
}

fn device(user_agent: &str) -> String {
    let find = |known: &[(&str, &'static str)]| {
        known.iter().find(|(mark, _)| user_agent.contains(mark)).map(|(_, name)| *name)
    };
    match (find(&BROWSERS), find(&SYSTEMS)) {
        (Some(browser), Some(system)) => format!("{browser} · {system}"),
        (browser, system) => browser.or(system).or(user_agent.split_whitespace().next()).unwrap_or("未知设备").into(),
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionIn {
    id: Id,
}

async fn end(op: &mut Op, input: SessionIn) -> Result<()> {
    let end = sqlx::query("DELETE FROM sys_session WHERE id = $1 AND user_id = $2").bind(input.id).bind(op.person()?);
    match end.execute(op.db()).await?.rows_affected() {
        0 => Err(Error::not_found("该设备已经退出登录")),
        _ => Ok(()),
    }
}

async fn end_others(op: &mut Op, _: NoInput) -> Result<()> {
    sessions::end_others(op, op.person()?).await
}
