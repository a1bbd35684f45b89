//! Aliyun's SendSms (Dysmsapi 2017-05-25), signed by its V3 method, ACS3-HMAC-SHA256.

use kernel::secret::{Signer, random_token, sha256_hex};
use kernel::{Context, Priority, Result, TenantId, Time};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::{Response, Url};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Setback;
use super::accounts::{self, Account, Settings};
use crate::messaging::messages::built_in::{CODE, CODE_BY_SMS};
use crate::messaging::messages::outbox::Message;
use crate::messaging::messages::templates;
use crate::outbound::{self, Outbound};

const ENDPOINT: &str = "https://dysmsapi.aliyuncs.com";
const ALGORITHM: &str = "ACS3-HMAC-SHA256";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const LARGEST_ANSWER: usize = 64 * 1024;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SmsSettings {
    pub(super) access_key_id: String,
    pub(super) sign_name: String,
    /// The approved template for one-time codes, whose one variable is `code`.
    pub(super) code_template: String,
    /// Aliyun's own, unless given.
    pub(super) endpoint: Option<String>,
}

impl Settings for SmsSettings {
    const CHANNEL: &'static str = "sms";
    const TITLE: &'static str = "短信账号";
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Answer {
    code: String,
    message: Option<String>,
    biz_id: Option<String>,
}

/// The approved template to name, and its variables.
async fn approved_form(
    context: &Context,
    account: &Account<SmsSettings>,
    message: &Message,
) -> Result<(String, Option<String>), Setback> {
    let variables = message.es_param.clone().filter(|json| json != "{}");
    let template = message.template_code.as_deref().unwrap_or_default();
    if template == CODE_BY_SMS.code {
        let values: serde_json::Value = serde_json::from_str(&variables.unwrap_or_default()).unwrap_or_default();
        let only_code = serde_json::json!({ CODE: values[CODE] });
        return Ok((account.settings.code_template.clone(), Some(only_code.to_string())));
    }
    // Approved templates belong to an account, so only its owner names them.
    let approved = match account.owner == context.tenant.id() {
        true => message.provider_code.clone().ok_or("阿里云只发送审核过的模板，请先填写「阿里云模板 CODE」"),
        false => platform_s_form(context, template)
            .await?
            .ok_or("平台的短信账号没有这个模板，请联系平台管理员，或在「发送设置」中改用自己的账号"),
    };
    Ok((approved.map_err(|reason| Setback::Refusal(reason.into()))?, variables))
}

async fn platform_s_form(context: &Context, template: &str) -> Result<Option<String>> {
    let platform = context.app.router.by_id(TenantId::PLATFORM).await?;
    let mut db = platform.connect(Priority::Foreground).await?;
    Ok(templates::find(&mut db, template).await?.and_then(|wording| wording.provider_code))
}

pub(super) async fn send(context: &Context, message: &Message) -> Result<String, Setback> {
    let account = accounts::in_use::<SmsSettings>(context).await?;
    let settings = &account.settings;
    let (template, variables) = approved_form(context, &account, message).await?;
    let mut parameters =
        vec![("PhoneNumbers", &*message.es_receiver), ("SignName", &*settings.sign_name), ("TemplateCode", &*template)];
    parameters.extend(variables.as_deref().map(|json| ("TemplateParam", json)));
    let query = canonical_query(parameters);

    let url = Url::parse(settings.endpoint.as_deref().unwrap_or(ENDPOINT));
    let mut url = url.map_err(|_| Setback::Refusal("短信服务的地址无效".into()))?;
    url.set_query(Some(&query));
    let (date, nonce) = (Time::real_now().0.format("%Y-%m-%dT%H:%M:%SZ").to_string(), random_token());
    let headers = signed_headers(url.authority(), ("SendSms", "2017-05-25"), &date, &nonce);
    let authorization = authorization(&settings.access_key_id, &account.secret, &query, &headers);

    let client = Outbound::of(&context.app, account.owner).client(&url).await?;
    let request = client.post(url).header("authorization", authorization);
    let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
    // The error's own text holds the address, and with it the message's variables.
    let response = request.header("content-length", 0).send().await;
    judge(response.map_err(|_| Setback::Outage("无法连接短信服务".into()))?).await
}

async fn judge(response: Response) -> Result<String, Setback> {
    let status = response.status();
    let body = outbound::read_body(response, LARGEST_ANSWER).await.unwrap_or_default();
    let Ok(Answer { code, message, biz_id }) = serde_json::from_slice(&body) else {
        return Err(Setback::Outage(format!("短信服务的答复无法识别（HTTP {}）", status.as_u16())));
    };
    if code == "OK" {
        return Ok(format!("阿里云已接收，回执编号 {}", biz_id.unwrap_or_default()));
    }
    let cause = format!("{}（{code}）", message.unwrap_or_default());
    let passing = ["isp.SYSTEM_ERROR", "isv.BUSINESS_LIMIT_CONTROL", "Throttling"];
    Err(match status.is_server_error() || passing.iter().any(|start| code.starts_with(start)) {
        true => Setback::Outage(format!("短信服务暂时不能发送：{cause}")),
        false => Setback::Refusal(format!("短信服务拒绝发送：{cause}")),
    })
}

fn canonical_query(mut parameters: Vec<(&str, &str)>) -> String {
    parameters.sort_unstable();
    let pairs = parameters.iter().map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, RESERVED)));
    pairs.collect::<Vec<_>>().join("&")
}

type Headers = [(&'static str, String); 6];

/// In the order that they are signed in, for a request without a body.
fn signed_headers(host: &str, (action, version): (&str, &str), date: &str, nonce: &str) -> Headers {
    [
        ("host", host.into()),
        ("x-acs-action", action.into()),
        ("x-acs-content-sha256", sha256_hex(b"")),
        ("x-acs-date", date.into()),
        ("x-acs-signature-nonce", nonce.into()),
        ("x-acs-version", version.into()),
    ]
}

fn authorization(key_id: &str, secret: &str, query: &str, headers: &Headers) -> String {
    let lines: String = headers.iter().flat_map(|(name, value)| [name, ":", value, "\n"]).collect();
    let names = headers.each_ref().map(|(name, _)| *name).join(";");
    let request = format!("POST\n/\n{query}\n{lines}\n{names}\n{}", sha256_hex(b""));
    let signature = Signer::new(secret.as_bytes()).sign(&format!("{ALGORITHM}\n{}", sha256_hex(request.as_bytes())));
    format!("{ALGORITHM} Credential={key_id},SignedHeaders={names},Signature={signature}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The worked example in Alibaba Cloud's "Request syntax and signature method V3".
    #[test]
    fn the_documented_request_gets_the_documented_signature() {
        let image = "win2019_1809_x64_dtc_zh-cn_40G_alibase_20230811.vhd";
        let query = canonical_query(vec![("RegionId", "cn-shanghai"), ("ImageId", image)]);
        let (date, nonce) = ("2023-10-26T10:22:32Z", "3156853299f313e23d1673dc12e1703d");
        let headers = signed_headers("ecs.cn-shanghai.aliyuncs.com", ("RunInstances", "2014-05-26"), date, nonce);
        assert_eq!(
            authorization("YourAccessKeyId", "YourAccessKeySecret", &query, &headers),
            "ACS3-HMAC-SHA256 Credential=YourAccessKeyId,\
             SignedHeaders=host;x-acs-action;x-acs-content-sha256;x-acs-date;x-acs-signature-nonce;x-acs-version,\
             Signature=06563a9e1b43f5dfe96b81484da74bceab24a1d853912eee15083a6f0f3283c0"
        );
    }
}
