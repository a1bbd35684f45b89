use kernel::{Access, Context, Endpoint, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::codes::{self, Address, Purpose};
use super::settings::Way;
use crate::sign_in::{self, LoginOut, throttle};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let sms = |path| Endpoint::flow(path, "获取短信验证码", Access::Public, send_code);
    let login = Endpoint::flow("sys/phoneLogin", "手机验证码登录", Access::Public, login);
    vec![sms("sys/sms"), sms("account/sms"), login.answers::<LoginOut>()]
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
enum Mode {
    #[serde(rename = "0")]
    SignIn,
    #[serde(rename = "1")]
    Register,
    #[serde(rename = "2")]
    Reset,
}

#[derive(Deserialize, JsonSchema)]
struct SmsIn {
    mobile: String,
    /// "0" to sign in, which is the default, "1" to register, "2" to reset a password.
    smsmode: Option<Mode>,
}

async fn send_code(context: &Context, input: SmsIn) -> Result<()> {
    let (way, purpose) = match input.smsmode {
        None | Some(Mode::SignIn) => (Way::PhoneLogin, Purpose::SignIn),
        Some(Mode::Register) => (Way::Registration, Purpose::Register),
        Some(Mode::Reset) => (Way::PasswordRecovery, Purpose::Reset),
    };
    way.require(context).await?;
    codes::send(context, purpose, &Address::phone("mobile", &input.mobile)?).await
}

#[derive(Deserialize, JsonSchema)]
struct PhoneLoginIn {
    mobile: String,
    captcha: String,
}

async fn login(context: &Context, input: PhoneLoginIn) -> Result<Reply> {
    Way::PhoneLogin.require(context).await?;
    let phone = Address::phone("mobile", &input.mobile)?;
    let proof = codes::check(context, Purpose::SignIn, &phone, ("captcha", &input.captcha)).await;
    let (mut op, _) = throttle::begin(context, &phone.text).await?;
    let user = match proof {
        Ok(proof) => proof.spend_as_owner(&mut op, &phone).await,
        Err(error) => Err(error),
    };
    match user {
        Ok(user) => sign_in::admit(op, user, "短信验证码").await,
        Err(error) => sign_in::refuse(op, &phone.text, error).await,
    }
}
