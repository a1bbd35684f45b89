//! A user's own details. The real name is the admin's to change, because data rules may depend on it.

use chrono::NaiveDate;
use kernel::{Access, Context, Endpoint, Error, Id, NoInput, Op, Params, Result, Time};
use resource::{FileRule, Resources, Value, Values, attachments, table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::account::codes::{self, Address, Purpose};
use crate::messaging::Channel;
use crate::sign_in;

const EDITABLE: [&str; 4] = ["nickname", "sex", "birthday", "telephone"];
const AVATAR: FileRule = FileRule::IMAGES.megabytes(2);

pub(super) fn endpoints() -> Vec<Endpoint> {
    let upload = Endpoint::flow("account/uploadAvatar", "更换本人头像", Access::SignedIn, upload_avatar);
    vec![
        Endpoint::command("account/saveProfile", "修改本人资料", Access::SignedIn, save),
        upload.upload(AVATAR.max_bytes()),
        Endpoint::command("account/removeAvatar", "移除本人头像", Access::SignedIn, remove_avatar),
        Endpoint::flow("account/contactCode", "获取绑定手机或邮箱的验证码", Access::SignedIn, send_code),
        Endpoint::flow("account/changeContact", "绑定本人的手机或邮箱", Access::SignedIn, change_contact),
    ]
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(super) struct Profile {
    username: String,
    realname: String,
    nickname: Option<String>,
    /// 1 male, 2 female
    sex: Option<i16>,
    #[schemars(with = "Option<String>")]
    birthday: Option<NaiveDate>,
    telephone: Option<String>,
    phone: Option<String>,
    email: Option<String>,
    work_no: Option<String>,
    create_time: Time,
    /// Under the API base. It needs no token, and expires.
    #[sqlx(rename = "avatar")]
    avatar_url: Option<String>,
}

pub(super) async fn of_user(op: &mut Op, user: Id) -> Result<Profile> {
    let profile = sqlx::query_as(
        "SELECT username, realname, nickname, sex, birthday, telephone, phone, email, work_no, create_time, avatar
         FROM sys_user WHERE id = $1",
    );
    let profile: Profile = profile.bind(user).fetch_one(op.db()).await?;
    let avatar = attachments::describe(op, profile.avatar_url.as_slice()).await?.pop();
    Ok(Profile { avatar_url: avatar.map(|image| image.url), ..profile })
}

/// Writes those of the named fields that `given` has, checked as the user form checks them. A blank one is cleared.
async fn write(op: &mut Op, names: &[&str], given: &Params) -> Result<()> {
    let (user, users) = (op.person()?, Resources::of(op).get("sys/user"));
    let mut changes = Values::default();
    for field in users.fields.iter().filter(|field| names.contains(&&*field.name) && given.0.contains_key(&field.name))
    {
        let parsed = resource::parse_new(op, std::slice::from_ref(field), given)?;
        changes.set(field, parsed.get(&field.name).cloned().unwrap_or(Value::Null));
    }
    if matches!(changes.get("birthday"), Some(Value::Date(day)) if *day > op.clock.today()) {
        return Err(Error::field("birthday", "生日不能晚于今天"));
    }
    table::update(op, users, &[(user, &changes)]).await
}

/// Takes `nickname`, `sex`, `birthday` and `telephone`.
async fn save(op: &mut Op, given: Params) -> Result<Profile> {
    write(op, &EDITABLE, &given).await?;
    of_user(op, op.person()?).await
}

async fn upload_avatar(context: &Context, _: NoInput) -> Result<()> {
    context.person()?;
    let image = attachments::receive(context, AVATAR, "avatar").await?;
    let mut op = context.begin().await?;
    write(&mut op, &["avatar"], &Params::from_json(json!({ "avatar": image.path }))).await?;
    op.log_operation().await?;
    op.commit().await
}

async fn remove_avatar(op: &mut Op, _: NoInput) -> Result<()> {
    write(op, &["avatar"], &Params::from_json(json!({ "avatar": null }))).await
}

#[derive(Deserialize, JsonSchema)]
struct ContactCodeIn {
    /// The new phone number or mail address.
    address: String,
    password: String,
}

/// Whoever has the address can reset the password, so naming one takes the password.
async fn send_code(context: &Context, input: ContactCodeIn) -> Result<()> {
    let address = Address::phone_or_mail("address", &input.address)?;
    sign_in::confirm_password(context, &input.password).await?;
    codes::send(context, Purpose::Contact, &address).await
}

#[derive(Deserialize, JsonSchema)]
struct ContactIn {
    address: String,
    smscode: String,
}

async fn change_contact(context: &Context, input: ContactIn) -> Result<()> {
    let (user, address) = (context.person()?, Address::phone_or_mail("address", &input.address)?);
    let proof = codes::check(context, Purpose::Contact, &address, ("smscode", &input.smscode)).await?;
    let name = if address.channel == Channel::Sms { "phone" } else { "email" };
    let mut op = context.begin().await?;
    proof.spend(&mut op, Some(user)).await?;
    let given = Params::from_json(json!({ name: address.text }));
    write(&mut op, &[name], &given).await.map_err(|error| error.on("address"))?;
    op.log_operation().await?;
    op.commit().await
}
