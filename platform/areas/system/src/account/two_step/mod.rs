//! Two-step verification. Every way of signing in ends in [`crate::sign_in::admit`], which asks here first.

mod authenticator;
mod manage;

use kernel::secret::{random_token, sha256_hex};
use kernel::{Access, Actor, Context, Endpoint, Error, Id, Json, Op, Reply, Result};
use resource::{Field, RowCommand, RowIn, Value, table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use self::authenticator::{Enrolment, Passed};
use crate::roles::delegation::{self, Standing};
use crate::sign_in::{self, LoginOut, sessions};

pub(super) fn endpoints() -> Vec<Endpoint> {
    let second_step = Endpoint::flow("sys/twoStepLogin", "登录的第二步", Access::Public, second_step);
    std::iter::once(second_step).chain(manage::endpoints()).collect()
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(super) struct TwoStepStatus {
    enabled: bool,
    /// By one of the user's roles.
    required: bool,
    recovery_codes_left: i32,
}

pub(super) async fn status(op: &mut Op, user: Id) -> Result<TwoStepStatus> {
    let status = sqlx::query_as(
        "SELECT enabled_at IS NOT NULL AS enabled, coalesce(cardinality(recovery_codes), 0) AS recovery_codes_left,
                EXISTS (SELECT FROM role_member JOIN two_step_role USING (role_id) WHERE user_id = $1) AS required
         FROM sys_user u LEFT JOIN sys_user_totp totp ON totp.user_id = u.id WHERE u.id = $1",
    );
    Ok(status.bind(user).fetch_one(op.db()).await?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SecondStep {
    field: &'static str,
    pending_token: String,
    enrolment: Option<Enrolment>,
}

/// The answer to a first step that is not enough. It is a refusal, so a client that knows nothing of it shows why.
pub(crate) async fn demand(op: &mut Op, user: Id, who: &Actor, way: &str) -> Result<Option<Reply>> {
    let (enrolment, message) = match status(op, user).await? {
        TwoStepStatus { enabled: true, .. } => (None, "该账号已开启两步验证，请输入动态码"),
        TwoStepStatus { required: true, .. } => {
            (Some(authenticator::begin_enrolment(op, user, &who.username).await?), "您的角色要求两步验证，请先开启")
        }
        _ => return Ok(None),
    };
    let pending_token = random_token();
    let wait = sqlx::query("INSERT INTO pending_sign_in VALUES ($1, $2, $3, now() + interval '10 minutes')");
    wait.bind(sha256_hex(pending_token.as_bytes())).bind(user).bind(way).execute(op.db()).await?;
    op.log_sign_in(who, &format!("已通过{way}验证，等待两步验证")).await?;
    let result = Json::of(&SecondStep { field: "otp", pending_token, enrolment })?;
    Ok(Some(Reply::Json { result, code: 409, message: Some(message.into()) }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SecondStepIn {
    /// From the `result` of the first step's refusal.
    pending_token: String,
    /// The authenticator's code, or a recovery code.
    otp: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TwoStepLoginOut {
    #[serde(flatten)]
    login: LoginOut,
    /// Shown once, to a user who has just enrolled.
    recovery_codes: Option<Vec<String>>,
}

async fn second_step(context: &Context, input: SecondStepIn) -> Result<TwoStepLoginOut> {
    let (mut op, hash) = (context.begin().await?, sha256_hex(input.pending_token.as_bytes()));
    let lapsed = || Error::field("pendingToken", "本次登录已超时，请重新登录");
    // The user first, in the order that a freeze or a new password takes them.
    let user = sqlx::query_scalar(
        "SELECT id FROM sys_user WHERE id = (SELECT user_id FROM pending_sign_in WHERE token_hash = $1)
         AND status = 1 FOR SHARE",
    );
    let user: Id = user.bind(&hash).fetch_optional(op.db()).await?.ok_or_else(lapsed)?;
    let way =
        sqlx::query_scalar("SELECT way FROM pending_sign_in WHERE token_hash = $1 AND expires_at > now() FOR UPDATE");
    let way: String = way.bind(&hash).fetch_optional(op.db()).await?.ok_or_else(lapsed)?;

    let passed = match authenticator::verify(&mut op, user, &input.otp).await? {
        Ok(passed) => passed,
        Err(refusal) => return sign_in::turn_away(op, user, refusal).await,
    };
    sqlx::query("DELETE FROM pending_sign_in WHERE token_hash = $1").bind(&hash).execute(op.db()).await?;
    let recovery_codes = match passed {
        Passed::Enrolled => {
            sessions::end_others(&mut op, user).await?;
            Some(authenticator::renew_recovery_codes(&mut op, user).await?)
        }
        _ => None,
    };
    let second = if passed == Passed::RecoveryCode { "恢复码" } else { "动态码" };
    let login = sign_in::start_session(&mut op, user, &format!("{way}和{second}")).await?;
    op.commit().await.map(|()| TwoStepLoginOut { login, recovery_codes })
}

/// Signs out whoever must have a second step and has none, so that the rule does not wait for their sessions to end.
/// The caller stays, to finish what they are doing.
pub(crate) async fn sign_out_unenrolled(op: &mut Op) -> Result<()> {
    let sign_out = sqlx::query(
        "DELETE FROM sys_session WHERE id IS DISTINCT FROM $1
         AND user_id IN (SELECT user_id FROM role_member JOIN two_step_role USING (role_id))
         AND user_id NOT IN (SELECT user_id FROM sys_user_totp WHERE enabled_at IS NOT NULL)",
    );
    sign_out.bind(op.call.session).execute(op.db()).await?;
    Ok(())
}

pub(super) async fn clear(db: &mut PgConnection, user: Id) -> Result<()> {
    let clear = sqlx::query(
        "WITH pending AS (DELETE FROM pending_sign_in WHERE user_id = $1) DELETE FROM sys_user_totp WHERE user_id = $1",
    );
    clear.bind(user).execute(db).await?;
    Ok(())
}

/// For the user list.
pub(crate) fn field() -> Field {
    Field::boolean("two_step", "两步验证")
        .computed("EXISTS (SELECT FROM sys_user_totp WHERE user_id = t.id AND enabled_at IS NOT NULL)")
        .unlisted()
}

/// For the user list: somebody has lost both their phone and their recovery codes.
pub(crate) fn reset_command() -> RowCommand {
    RowCommand::new("resetTwoStep", "重置两步验证", reset)
        .confirm("将清除该用户的验证器和恢复码，并使其退出登录。请先核实对方的身份。")
        .when(|row| *row.value("twoStep") == Value::Bool(true), "没有开启两步验证")
        .one_at_a_time()
        .danger()
}

async fn reset(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    if op.actor.user_id == Some(row.id) {
        return Err(Error::conflict("不能重置自己的两步验证，请在「账户设置」中操作"));
    }
    let standing = Standing::of(op, row.id).await?;
    delegation::check_covers(op, &standing).await?;
    clear(op.db(), row.id).await?;
    sessions::end_others(op, row.id).await?;
    table::touch(op, row.resource(), row.id).await.map(|()| row.id)
}
