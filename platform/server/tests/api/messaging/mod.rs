mod announcements;
mod bell;
mod mail;
mod sms;
pub mod stand_ins;
mod templates;

use crate::support::*;

const NOTICES: &str = "sys/annountCement";
const TEMPLATES: &str = "message/sysMessageTemplate";
const MESSAGES: &str = "message/sysMessage";

/// Adds an announcement and releases it, and returns its id.
async fn publish(admin: &Client, announcement: Value) -> String {
    let id = admin.add(NOTICES, announcement).await;
    admin.get(&format!("{NOTICES}/doReleaseData?id={id}")).await.ok();
    id
}

async fn bell(user: &Client) -> Value {
    user.get("sys/annountCement/listByUser").await.ok()
}

async fn mark_read(user: &Client, id: &str) -> Reply {
    user.put("sys/sysAnnouncementSend/editByAnntIdAndUserId", json!({ "anntId": id })).await
}

async fn send_template(admin: &Client, code: &str, receiver: &str, values: Value) -> Reply {
    let input = json!({ "templateCode": code, "receiver": receiver, "testData": values });
    admin.post("message/sysMessageTemplate/sendMsg", input).await
}

/// The message, once it has been tried at least this many times.
async fn after_attempts(admin: &Client, id: &str, attempts: i64) -> Value {
    let tried = async || Some(admin.row(MESSAGES, id).await).filter(|row| row["esSendNum"].as_i64() >= Some(attempts));
    eventually("the message to be tried", tried).await
}

#[track_caller]
fn assert_outcome(message: &Value, status: i64, cause: &str) {
    assert_eq!(message["esSendStatus"], status, "{message}");
    assert!(text(&message["esResult"]).contains(cause), "{message}");
}
