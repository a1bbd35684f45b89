//! Aliyun's SendSms. It rebuilds the V3 signature from the request as it arrived, and shares no code
//! with the product.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};

use aws_lc_rs::{digest, hmac};
use axum::Router;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use kernel::Time;
use tokio::net::TcpListener;

use crate::support::*;

const KEY_ID: &str = "LTAItest";
const SIGN_NAME: &str = "豆联";
const APPROVED: [&str; 2] = ["SMS_100", "SMS_200"];

type Parameters = BTreeMap<String, String>;

#[derive(Default)]
struct Account {
    down: bool,
    nonces: HashSet<String>,
    sent: Vec<Parameters>,
}

pub struct Aliyun {
    url: String,
    account: Arc<Mutex<Account>>,
}

impl Aliyun {
    pub const SECRET: &str = "an-access-key-secret";

    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let aliyun = Self { url: format!("http://{}", listener.local_addr().unwrap()), account: Arc::default() };
        let service = Router::new().route("/", post(answer)).with_state(aliyun.account.clone());
        tokio::spawn(axum::serve(listener, service).into_future());
        aliyun
    }

    /// What `saveSms` takes.
    pub fn settings(&self) -> Value {
        json!({
            "accessKeyId": KEY_ID, "accessKeySecret": Self::SECRET, "signName": SIGN_NAME,
            "codeTemplate": APPROVED[0], "endpoint": self.url,
        })
    }

    /// Starts one, and makes it the SMS account of `admin`'s tenant.
    pub async fn of(admin: &Client) -> Self {
        let aliyun = Self::start().await;
        admin.post("message/settings/saveSms", aliyun.settings()).await.ok();
        aliyun
    }

    pub fn set_down(&self, down: bool) {
        self.account.lock().unwrap().down = down;
    }

    /// The phone number, template and variables of each message that it accepted.
    pub fn sent(&self) -> Vec<(String, String, Value)> {
        let describe = |sms: &Parameters| {
            let variables = sms.get("TemplateParam").map_or(Value::Null, |json| serde_json::from_str(json).unwrap());
            (sms["PhoneNumbers"].clone(), sms["TemplateCode"].clone(), variables)
        };
        self.account.lock().unwrap().sent.iter().map(describe).collect()
    }
}

async fn answer(
    State(account): State<Arc<Mutex<Account>>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, String) {
    let mut account = account.lock().unwrap();
    let parameters: Parameters = form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect();
    let header = |name: &str| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let age = Time::parse(header("x-acs-date")).map(|date| (Time::real_now().0 - date.0).num_minutes().abs());
    let (status, code) = match () {
        () if account.down => (StatusCode::SERVICE_UNAVAILABLE, "ServiceUnavailable"),
        () if (header("x-acs-action"), header("x-acs-version")) != ("SendSms", "2017-05-25") => {
            (StatusCode::NOT_FOUND, "InvalidAction.NotFound")
        }
        () if age.is_none_or(|minutes| minutes >= 15) => (StatusCode::BAD_REQUEST, "InvalidTimeStamp.Expired"),
        () if header("authorization") != expected_authorization(&parameters, &headers, &body) => {
            (StatusCode::BAD_REQUEST, "SignatureDoesNotMatch")
        }
        () if !account.nonces.insert(header("x-acs-signature-nonce").into()) => {
            (StatusCode::BAD_REQUEST, "SignatureNonceUsed")
        }
        () if parameters["SignName"] != SIGN_NAME => (StatusCode::OK, "isv.SMS_SIGNATURE_ILLEGAL"),
        () if !APPROVED.contains(&parameters["TemplateCode"].as_str()) => (StatusCode::OK, "isv.SMS_TEMPLATE_ILLEGAL"),
        () => {
            account.sent.push(parameters);
            (StatusCode::OK, "OK")
        }
    };
    (status, json!({ "Code": code, "Message": code, "BizId": "9006^0", "RequestId": "F655" }).to_string())
}

fn expected_authorization(parameters: &Parameters, headers: &HeaderMap, body: &str) -> String {
    let hash = |text: &str| hex::encode(digest::digest(&digest::SHA256, text.as_bytes()));
    let encode = |text: &str| {
        let form: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
        form.replace('+', "%20").replace('*', "%2A").replace("%7E", "~")
    };
    let query: Vec<_> = parameters.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value))).collect();
    let signed: BTreeMap<_, _> = headers
        .iter()
        .map(|(name, value)| (name.as_str(), value.to_str().unwrap().trim()))
        .filter(|(name, _)| ["host", "content-type"].contains(name) || name.starts_with("x-acs-"))
        .collect();
    let lines: String = signed.iter().flat_map(|(name, value)| [*name, ":", *value, "\n"]).collect();
    let names = signed.into_keys().collect::<Vec<_>>().join(";");
    let canonical = ["POST", "/", &query.join("&"), &lines, &names, &hash(body)].join("\n");
    let key = hmac::Key::new(hmac::HMAC_SHA256, Aliyun::SECRET.as_bytes());
    let signature = hex::encode(hmac::sign(&key, format!("ACS3-HMAC-SHA256\n{}", hash(&canonical)).as_bytes()));
    format!("ACS3-HMAC-SHA256 Credential={KEY_ID},SignedHeaders={names},Signature={signature}")
}
