//! Users turning two-step verification on and off. These answer with secrets, which the command runner would
//! store for retries, so they run their own transactions.

use kernel::{Access, Context, Endpoint, Error, Id, Op, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::authenticator::{self, Enrolment, Passed};
use crate::sign_in::{self, sessions};

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::flow("account/twoStep/begin", "准备开启两步验证", Access::SignedIn, begin),
        Endpoint::flow("account/twoStep/enable", "开启两步验证", Access::SignedIn, enable),
        Endpoint::flow("account/twoStep/renewRecoveryCodes", "重新生成恢复码", Access::SignedIn, renew),
        Endpoint::flow("account/twoStep/disable", "关闭两步验证", Access::SignedIn, disable),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct BeginIn {
    password: String,
}

async fn begin(context: &Context, input: BeginIn) -> Result<Enrolment> {
    let user = sign_in::confirm_password(context, &input.password).await?;
    authenticator::begin_enrolment(&mut context.open().await?, user, &context.actor.username).await
}

#[derive(Deserialize, JsonSchema)]
struct OtpIn {
    otp: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RecoveryCodes {
    recovery_codes: Vec<String>,
}

/// Sessions that never passed a second step end with it.
async fn enable(context: &Context, input: OtpIn) -> Result<RecoveryCodes> {
    let (mut op, user, passed) = prove(context, &input.otp).await?;
    if passed != Passed::Enrolled {
        return Err(Error::conflict("两步验证已经开启"));
    }
    sessions::end_others(&mut op, user).await?;
    hand_out_codes(op, user).await
}

async fn renew(context: &Context, input: OtpIn) -> Result<RecoveryCodes> {
    let (op, user, passed) = prove(context, &input.otp).await?;
    if passed == Passed::Enrolled {
        return Err(Error::conflict("还没有开启两步验证"));
    }
    hand_out_codes(op, user).await
}

async fn hand_out_codes(mut op: Op, user: Id) -> Result<RecoveryCodes> {
    let recovery_codes = authenticator::renew_recovery_codes(&mut op, user).await?;
    op.log_operation().await?;
    op.commit().await.map(|()| RecoveryCodes { recovery_codes })
}

async fn disable(context: &Context, input: OtpIn) -> Result<()> {
    let (mut op, user, _) = prove(context, &input.otp).await?;
    if super::status(&mut op, user).await?.required {
        return Err(Error::conflict("您的角色要求两步验证，不能关闭。更换手机请联系管理员重置"));
    }
    super::clear(op.db(), user).await?;
    op.log_operation().await?;
    op.commit().await
}

/// Opens a transaction in which the code is spent.
async fn prove(context: &Context, otp: &str) -> Result<(Op, Id, Passed)> {
    let user = context.person()?;
    let mut op = context.begin().await?;
    match authenticator::verify(&mut op, user, otp).await? {
        Ok(passed) => Ok((op, user, passed)),
        Err(refusal) => op.commit().await.and(Err(refusal)),
    }
}
