//! `/websocket/{userId}`: tells a signed-in page that it has a notice.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::Response;
use system::messaging::Subscription;
use tokio::time::{Instant, interval_at, timeout};

use super::{Front, response};

/// Well inside the 60 seconds after which nginx closes a silent socket.
const PING_EVERY: Duration = Duration::from_secs(25);
const GONE_AFTER: Duration = Duration::from_secs(90);
const SEND_WITHIN: Duration = Duration::from_secs(10);
/// Clients send only heartbeats.
const LARGEST_MESSAGE: usize = 4096;

pub(super) async fn open(
    State(front): State<Arc<Front>>,
    Path(user): Path<String>,
    RawQuery(query): RawQuery,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let query = query.unwrap_or_default();
    let ticket = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "ticket").unwrap_or_default().1;
    let subscription = match Subscription::open(&front.app, &user, &ticket).await {
        Ok(subscription) => subscription,
        Err(error) => return response::failure(&error),
    };
    let Ok(upgrade) = upgrade else {
        return response::status_only(StatusCode::UPGRADE_REQUIRED, "该地址只接受 WebSocket 连接");
    };
    let upgrade =
        upgrade.read_buffer_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).max_message_size(LARGEST_MESSAGE);
    upgrade.on_upgrade(move |mut socket| async move {
        let code = front.stop.run_until_cancelled(converse(&mut socket, subscription)).await;
        let farewell = CloseFrame { code: code.unwrap_or(close_code::AWAY), reason: Default::default() };
        send(&mut socket, Message::Close(Some(farewell))).await;
    })
}

/// Returns the code to close with.
async fn converse(socket: &mut WebSocket, mut subscription: Subscription) -> u16 {
    let (mut pings, mut heard) = (interval_at(Instant::now() + PING_EVERY, PING_EVERY), Instant::now());
    loop {
        let message = tokio::select! {
            incoming = socket.recv() => {
                heard = Instant::now();
                match incoming {
                    Some(Ok(Message::Text(_))) => Message::text(r#"{"cmd":"heartcheck"}"#),
                    Some(Ok(Message::Close(_)) | Err(_)) | None => return close_code::NORMAL,
                    Some(Ok(_)) => continue,
                }
            }
            notice = subscription.changed() => match subscription.frame(notice).await {
                Ok(Some(frame)) => Message::text(frame),
                Ok(None) => continue,
                Err(error) if error.is_refusal() => return close_code::POLICY,
                Err(_) => return close_code::AGAIN,
            },
            _ = pings.tick() => match heard.elapsed() < GONE_AFTER {
                true => Message::Ping(Default::default()),
                false => return close_code::AWAY,
            },
        };
        if !send(socket, message).await {
            return close_code::AWAY;
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> bool {
    timeout(SEND_WITHIN, socket.send(message)).await.is_ok_and(|sent| sent.is_ok())
}
