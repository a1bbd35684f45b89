//! Six-digit codes by SMS or mail. Asking for one goes the same way whether or not anybody has the address.

use kernel::secret::{Signer, random_bytes};
use kernel::{Context, Error, ErrorKind, Id, Op, Result};

use crate::messaging::{self, Channel, Code};
use crate::users::{check_email, check_phone};

const VALID_MINUTES: i32 = 10;
const MAX_ATTEMPTS: i32 = 5;
const DAILY_FOR_ADDRESS: i64 = 10;
const HOURLY_FROM_IP: i64 = 60;
/// These go to any number at all, at the tenant's cost.
const DAILY_FOR_REGISTRATION: i64 = 500;
const MAX_ADDRESS_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    SignIn,
    Register,
    Reset,
    /// A signed-in user's new phone number or mail address.
    Contact,
}

impl Purpose {
    fn name(self) -> &'static str {
        ["sign_in", "register", "reset", "contact"][self as usize]
    }

    fn title(self) -> &'static str {
        ["登录", "注册", "重置密码", "绑定"][self as usize]
    }
}

pub(super) struct Address {
    pub(super) channel: Channel,
    /// In lower case.
    pub(super) text: String,
}

impl Address {
    pub(super) fn phone(field: &str, given: &str) -> Result<Self> {
        check_phone(given.trim()).map_err(|reason| Error::field(field, format!("手机号{reason}")))?;
        Ok(Self { channel: Channel::Sms, text: given.trim().into() })
    }

    pub(super) fn phone_or_mail(field: &str, given: &str) -> Result<Self> {
        if !given.contains('@') {
            return Self::phone(field, given);
        }
        let text = given.trim().to_lowercase();
        if text.len() > MAX_ADDRESS_BYTES || check_email(&text).is_err() || text.parse::<lettre::Address>().is_err() {
            return Err(Error::field(field, "邮箱的格式不正确"));
        }
        Ok(Self { channel: Channel::Mail, text })
    }

    /// Locked, so that the address stays theirs while the transaction lasts.
    pub(super) async fn owner(&self, op: &mut Op) -> Result<Option<Id>> {
        let owner = sqlx::query_scalar(
            "SELECT id FROM sys_user WHERE (lower(phone) = $1 OR lower(email) = $1) AND status = 1
             FOR NO KEY UPDATE",
        );
        Ok(owner.bind(&self.text).fetch_optional(op.db()).await?)
    }
}

/// Replaces any earlier code for this address and purpose.
pub(super) async fn send(context: &Context, purpose: Purpose, to: &Address) -> Result<()> {
    messaging::require_provider(context, to.channel).await?;
    let mut op = context.begin().await?;
    let ip = context.call.ip.clone().unwrap_or_default();
    if let Some(refusal) = over_limit(&mut op, purpose, to, &ip).await? {
        return op.rollback().await.and(Err(Error::new(ErrorKind::Throttled, refusal)));
    }
    let user = match purpose {
        Purpose::SignIn | Purpose::Reset => to.owner(&mut op).await?,
        Purpose::Register | Purpose::Contact => context.actor.user_id,
    };
    let code = (user.is_some() || purpose == Purpose::Register)
        .then(|| format!("{:06}", u64::from_le_bytes(random_bytes()) % 1_000_000));
    let record = sqlx::query(
        "INSERT INTO verification_code (purpose, address, user_id, signature, ip) VALUES ($1, $2, $3, $4, $5)",
    );
    let signature = code.as_ref().map(|code| signer(context).sign(&signed(context, to, code)));
    record.bind(purpose.name()).bind(&to.text).bind(user).bind(signature).bind(ip).execute(op.db()).await?;
    if let Some(digits) = &code {
        let code = Code { purpose: purpose.title(), digits, valid_minutes: VALID_MINUTES };
        messaging::send_code(&mut op, to.channel, &to.text, code).await?;
    }
    op.commit().await
}

/// A tenant's requests wait for each other, so that a burst cannot outrun the counts.
async fn over_limit(op: &mut Op, purpose: Purpose, to: &Address, ip: &str) -> Result<Option<&'static str>> {
    sqlx::raw_sql(
        "SELECT pg_advisory_xact_lock(hashtext('verification codes'));
         DELETE FROM verification_code WHERE created_at < now() - interval '1 day'",
    )
    .execute(op.db())
    .await?;
    let counts = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE address = $2 AND purpose = $1 AND created_at > now() - interval '60 seconds'),
                count(*) FILTER (WHERE address = $2),
                count(*) FILTER (WHERE ip = $3 AND created_at > now() - interval '1 hour'),
                count(*) FILTER (WHERE purpose = $1) FROM verification_code",
    );
    let (just_now, for_address, from_ip, for_purpose): (i64, i64, i64, i64) =
        counts.bind(purpose.name()).bind(&to.text).bind(ip).fetch_one(op.db()).await?;
    let limits = [
        (just_now > 0, "验证码刚刚发送过，请 60 秒后再试"),
        (for_address >= DAILY_FOR_ADDRESS, "该手机号或邮箱 24 小时内获取验证码的次数已达上限"),
        (from_ip >= HOURLY_FROM_IP, "获取验证码过于频繁，请 1 小时后再试"),
        (purpose == Purpose::Register && for_purpose >= DAILY_FOR_REGISTRATION, "今天的注册申请过多，请明天再试"),
    ];
    Ok(limits.into_iter().find_map(|(reached, refusal)| reached.then_some(refusal)))
}

/// A code that was right, and is still to be spent.
pub(super) struct Proof {
    id: Id,
    user: Option<Id>,
    field: &'static str,
}

/// The attempt is counted outside the caller's transaction, so that no refusal can take it back.
pub(super) async fn check(
    context: &Context,
    purpose: Purpose,
    address: &Address,
    (field, code): (&'static str, &str),
) -> Result<Proof> {
    let attempt = sqlx::query_as(
        "UPDATE verification_code SET attempts = attempts + 1
         WHERE id = (SELECT max(id) FROM verification_code WHERE address = $2 AND purpose = $1)
           AND attempts < $3 AND created_at > now() - make_interval(mins => $4)
         RETURNING id, user_id, coalesce(signature, '')",
    );
    let attempt = attempt.bind(purpose.name()).bind(&address.text).bind(MAX_ATTEMPTS).bind(VALID_MINUTES);
    let sent: Option<(Id, Option<Id>, String)> = attempt.fetch_optional(context.open().await?.db()).await?;
    sent.filter(|(_, _, signature)| signer(context).verify(&signed(context, address, code.trim()), signature))
        .map(|(id, user, _)| Proof { id, user, field })
        .ok_or_else(|| wrong(field))
}

impl Proof {
    /// Refuses a code that was sent for anybody but `user`.
    pub(super) async fn spend(&self, op: &mut Op, user: Option<Id>) -> Result<()> {
        let spend =
            sqlx::query("UPDATE verification_code SET signature = NULL WHERE id = $1 AND signature IS NOT NULL");
        if self.user == user && spend.bind(self.id).execute(op.db()).await?.rows_affected() == 1 {
            return Ok(());
        }
        Err(wrong(self.field))
    }

    /// Returns the user that it was sent to, who must still have the address.
    pub(super) async fn spend_as_owner(&self, op: &mut Op, address: &Address) -> Result<Id> {
        let owner = address.owner(op).await?.ok_or_else(|| wrong(self.field))?;
        self.spend(op, Some(owner)).await.map(|()| owner)
    }
}

fn wrong(field: &str) -> Error {
    Error::field(field, "验证码错误或已过期")
}

fn signer(context: &Context) -> Signer {
    Signer::new(&context.app.router.key().derive("verification-code"))
}

fn signed(context: &Context, address: &Address, code: &str) -> String {
    format!("{}:{}:{code}", context.tenant.id(), address.text)
}
