//! Mail, by SMTP.

use kernel::Context;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::transport::smtp;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setback;
use super::accounts::{self, Settings};
use crate::messaging::messages::outbox::Message;
use crate::outbound::Outbound;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum Security {
    Tls,
    Starttls,
    None,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MailSettings {
    pub(super) host: String,
    pub(super) port: u32,
    pub(super) security: Security,
    /// Without one, the server is not signed in to.
    pub(super) username: Option<String>,
    pub(super) from_address: String,
}

impl Settings for MailSettings {
    const CHANNEL: &'static str = "mail";
    const TITLE: &'static str = "邮件服务器";
}

/// Sends plain text under the tenant's name, whoever's server it goes through.
pub(super) async fn send(context: &Context, message: &Message) -> Result<String, Setback> {
    let account = accounts::in_use::<MailSettings>(context).await?;
    let settings = &account.settings;
    let mail = compose(settings, &context.tenant.record.name, message);
    let mail = mail.ok_or_else(|| Setback::Refusal("邮箱地址无效".into()))?;
    let address = Outbound::of(&context.app, account.owner).resolve(&settings.host, settings.port as u16).await?[0];
    // The certificate is checked against the name, though the connection goes to the address.
    let certified = || TlsParameters::new(settings.host.clone()).map_err(explain);
    let tls = match settings.security {
        Security::Tls => Tls::Wrapper(certified()?),
        Security::Starttls => Tls::Required(certified()?),
        Security::None => Tls::None,
    };
    let mut server =
        AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(address.ip().to_string()).port(address.port()).tls(tls);
    if let Some(username) = &settings.username {
        server = server.credentials(Credentials::new(username.clone(), account.secret.clone()));
    }
    server.build::<Tokio1Executor>().send(mail).await.map_err(explain)?;
    Ok("邮件服务器已接收".into())
}

fn compose(settings: &MailSettings, company: &str, message: &Message) -> Option<lettre::Message> {
    let from = Mailbox::new(Some(company.into()), settings.from_address.parse().ok()?);
    let id = format!("<{}@{}>", kernel::secret::random_token(), from.email.domain());
    let mail = lettre::Message::builder().message_id(Some(id)).from(from);
    let mail = mail.to(Mailbox::new(None, message.es_receiver.parse().ok()?)).subject(&message.es_title);
    mail.header(ContentType::TEXT_PLAIN).body(message.es_content.clone()).ok()
}

fn explain(error: smtp::Error) -> Setback {
    match error.status().map(u16::from) {
        Some(530 | 534 | 535) => Setback::Refusal(format!("邮件服务器不接受账号或密码（{error}）")),
        _ if error.is_permanent() => Setback::Refusal(format!("邮件服务器拒收（{error}）")),
        _ if error.is_transient() => Setback::Outage(format!("邮件服务器暂时不能接收（{error}）")),
        _ if error.is_client() => Setback::Refusal(format!("邮件服务器不支持所设的加密或登录方式（{error}）")),
        _ => Setback::Outage(format!("无法连接邮件服务器（{error}）")),
    }
}
