//! Templates, and the record of every message made from them.

pub(super) mod built_in;
pub(super) mod calls;
pub(super) mod outbox;
mod placeholders;
pub(super) mod sealed;
pub(super) mod templates;

use kernel::{Error, Id, Op, Result, Tenant};
use resource::{Dictionary, Entry};
use serde::{Deserialize, Serialize};

use self::placeholders::Variables;
use self::templates::Wording;
use super::delivery::queue;

static CHANNEL: Dictionary = Dictionary {
    code: "msgType",
    entries: &[Entry::new("1", "短信"), Entry::new("2", "邮件"), Entry::new("4", "站内信")],
};

/// The wire contract's message types, less WeChat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, sqlx::Type)]
#[schemars(inline)]
#[repr(i16)]
pub enum Channel {
    #[serde(rename = "1")]
    Sms = 1,
    #[serde(rename = "2")]
    Mail = 2,
    #[serde(rename = "4")]
    Bell = 4,
}

impl Channel {
    pub(super) fn is_simulated_in(self, tenant: &Tenant) -> bool {
        self == Self::Sms && tenant.record.sandbox
    }

    /// Says what is wrong with an address, after the field's label.
    pub(super) fn check_address(self, address: &str) -> Result<(), &'static str> {
        match self {
            Self::Sms
                if !(address.len() == 11
                    && address.starts_with('1')
                    && address.bytes().all(|digit| digit.is_ascii_digit())) =>
            {
                Err("应为 1 开头的 11 位手机号")
            }
            Self::Mail if address.parse::<lettre::Address>().is_err() => {
                Err("的格式不正确，应为 name@example.com 这样的地址")
            }
            _ => Ok(()),
        }
    }
}

/// The wording that an area ships. A tenant may reword it under the same code.
#[derive(Debug)]
pub struct Template {
    pub code: &'static str,
    pub channel: Channel,
    pub title: &'static str,
    /// Plain text. Both it and the title may hold `${name}`.
    pub content: &'static str,
    /// Every variable that senders give, each with an example.
    pub samples: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug)]
pub enum Recipient<'a> {
    User(Id),
    /// A phone number, a mail address or a username, as the channel needs.
    Address(&'a str),
}

/// What a message is about.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub id: Id,
    /// Where a bell notice's 去处理 leads: `/machine/list?sn=A1`.
    pub page: &'a str,
}

/// Sends a message if, and only if, the caller's transaction commits, and returns its id among the
/// sent messages. It contacts nobody and refuses nothing: a message that cannot be sent, for want
/// of a phone number say, is recorded as failed with the reason, and the caller's work goes on.
pub async fn send(
    op: &mut Op,
    template: &Template,
    to: Recipient<'_>,
    values: &[(&str, &str)],
    document: Option<Document<'_>>,
) -> Result<Id> {
    let wording = Wording::in_force(op, template).await?;
    let receiver = match to {
        Recipient::Address(address) => address.to_string(),
        Recipient::User(user) => address_of(op, user, template.channel).await?,
    };
    send_worded(op, &wording, &receiver, &variables(values), document).await
}

async fn send_worded(
    op: &mut Op,
    wording: &Wording,
    receiver: &str,
    values: &Variables,
    document: Option<Document<'_>>,
) -> Result<Id> {
    let (mut message, missing) = wording.compose(receiver, values)?;
    (message.open_page, message.bus_id) = document.map(|about| (about.page.into(), about.id.to_string())).unzip();
    let id = outbox::insert(op, &message).await?;
    match missing.first() {
        Some(name) => outbox::record(op, id, outbox::Status::Failed, &placeholders::lacks(name)).await?,
        None => outbox::dispatch(op, id).await?,
    }
    Ok(id)
}

/// A one-time code. Not `Debug`, so that it cannot slip into a log.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    /// What it is for, as in 您的登录验证码: 登录, 注册, 重置密码.
    pub purpose: &'a str,
    /// Letters and digits only.
    pub digits: &'a str,
    /// It is not sent any later than this.
    pub valid_minutes: i32,
}

/// Sends a code to a phone number or a mail address once the caller's transaction commits. The
/// record shows a mask, except in a sandbox's SMS simulator, where reading the record is how a code
/// is received. Call [`super::require_provider`] before the transaction.
pub async fn send_code(op: &mut Op, channel: Channel, address: &str, code: Code<'_>) -> Result<Id> {
    let (template, label) = match channel {
        Channel::Sms => (&built_in::CODE_BY_SMS, "手机号"),
        Channel::Mail => (&built_in::CODE_BY_MAIL, "邮箱"),
        Channel::Bell => return Err(Error::invalid("验证码只能用短信或邮件发送")),
    };
    channel.check_address(address).map_err(|reason| Error::invalid(format!("{label}{reason}")))?;
    let shown = if channel.is_simulated_in(&op.tenant) { code.digits } else { sealed::MASK };
    let minutes = code.valid_minutes.to_string();
    let values = variables(&[("purpose", code.purpose), (built_in::CODE, shown), ("minutes", &minutes)]);
    let (message, _) = Wording::in_force(op, template).await?.compose(address, &values)?;
    let id = outbox::insert(op, &message).await?;
    sealed::keep(op, id, address, code.digits, code.valid_minutes).await?;
    queue::send_at_once(op, id).await.map(|()| id)
}

fn variables(values: &[(&str, &str)]) -> Variables {
    values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

/// Empty when the user has none.
async fn address_of(op: &mut Op, user: Id, channel: Channel) -> Result<String> {
    let find = sqlx::query_scalar(
        "SELECT coalesce(CASE $2 WHEN 1 THEN phone WHEN 2 THEN email ELSE username END, '') FROM sys_user WHERE id = $1",
    );
    Ok(find.bind(user).bind(channel).fetch_optional(op.db()).await?.unwrap_or_default())
}
