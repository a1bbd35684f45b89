//! A forgotten password. Resetting it signs nobody in, and leaves two-step verification as it was.

use kernel::{Access, Context, Endpoint, Method, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::codes::{self, Address, Purpose};
use super::settings::Way;
use crate::{password, sign_in, users};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let reset = |path| Endpoint::flow(path, "找回密码", Access::Public, reset);
    vec![
        Endpoint::flow("auth/recoveryCode", "获取找回密码的验证码", Access::Public, send_code),
        reset("auth/forge-password"),
        // The three steps of JeecgBoot's own client.
        Endpoint::flow("sys/user/querySysUser", "找回密码：填写账号", Access::Public, echo).via(&[Method::Get]),
        Endpoint::flow("sys/user/phoneVerification", "找回密码：核对验证码", Access::Public, verify),
        reset("sys/user/passwordChange").via(&[Method::Get, Method::Post]),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct AddressIn {
    /// A phone number or a mail address.
    address: String,
}

async fn send_code(context: &Context, input: AddressIn) -> Result<()> {
    Way::PasswordRecovery.require(context).await?;
    codes::send(context, Purpose::Reset, &Address::phone_or_mail("address", &input.address)?).await
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[schemars(inline)]
struct Claimed {
    username: Option<String>,
    phone: Option<String>,
}

/// Looks nothing up, so it tells nobody who has an account. The phone code decides whose password is reset.
async fn echo(context: &Context, Claimed { username, phone }: Claimed) -> Result<Claimed> {
    Way::PasswordRecovery.require(context).await?;
    Ok(Claimed { username: username.or_else(|| phone.clone()), phone })
}

#[derive(Deserialize, JsonSchema)]
struct VerifyIn {
    phone: String,
    smscode: String,
}

/// Answers with the code, which the client sends again with the new password.
async fn verify(context: &Context, input: VerifyIn) -> Result<String> {
    Way::PasswordRecovery.require(context).await?;
    let phone = Address::phone("phone", &input.phone)?;
    codes::check(context, Purpose::Reset, &phone, ("smscode", &input.smscode)).await?;
    Ok(input.smscode)
}

#[derive(Deserialize, JsonSchema)]
struct ResetIn {
    /// The phone number or mail address that got the code. Also read as `phone` or `email`.
    #[serde(alias = "phone", alias = "email")]
    address: String,
    smscode: String,
    password: String,
}

#[derive(Serialize, JsonSchema)]
struct PasswordReset {
    /// For those who forgot that too.
    username: String,
}

async fn reset(context: &Context, input: ResetIn) -> Result<PasswordReset> {
    Way::PasswordRecovery.require(context).await?;
    let address = Address::phone_or_mail("address", &input.address)?;
    password::check_new(&input.password)?;
    let proof = codes::check(context, Purpose::Reset, &address, ("smscode", &input.smscode)).await?;
    let mut op = context.begin().await?;
    let user = proof.spend_as_owner(&mut op, &address).await?;
    users::set_password(&mut op, user, &input.password).await?;
    let who = sign_in::named(&mut op, user).await?;
    op.log_sign_in(&who, "通过验证码重置了密码").await?;
    op.commit().await.map(|()| PasswordReset { username: who.username })
}
