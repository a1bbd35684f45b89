//! Every message, sent or not, with what became of it.

use async_trait::async_trait;
use kernel::audit::Operation;
use kernel::{Audience, Error, Id, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, RowCommand, RowIn, Scope, Values, Verb, Writer, table};

use super::{CHANNEL, Channel, sealed};
use crate::messaging::FOLDER;
use crate::messaging::delivery::queue;
use crate::messaging::notices::{self, SystemNotice};

const WAITING: &str = "0";
const FAILED: &str = "2";

static STATUS: Dictionary = Dictionary {
    code: "msgSendStatus",
    entries: &[
        Entry::state(WAITING, "待发送", "blue"),
        Entry::state("1", "已发送", "green"),
        Entry::state(FAILED, "发送失败", "red"),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[repr(i16)]
pub(in crate::messaging) enum Status {
    Waiting = 0,
    Sent = 1,
    Failed = 2,
}

pub(in crate::messaging) fn resource() -> Resource {
    let page = Page::new("message/sysMessage", "发送记录", FOLDER, "/message/sent")
        .component("modules/message/SysMessageList")
        .audience(Audience::Everyone);
    Resource::new(page, "消息", "sys_message", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("es_title", "标题").required().searchable().max_length(200),
            Field::status(&STATUS),
            Field::choice("es_type", "发送方式", &CHANNEL).required().fixed().filter().help("短信要按模板发送"),
            Field::text("es_receiver", "接收人").required().searchable().help("邮箱、手机号，或站内信的登录账号"),
            Field::long_text("es_content", "内容").required().searchable().unlisted(),
            Field::long_text("es_result", "结果").read_only(),
            Field::integer("es_send_num", "尝试次数").read_only(),
            Field::time("es_send_time", "最近尝试").read_only(),
            Field::time("next_try_at", "下次重试").unlisted().computed(
                "SELECT held_until FROM job WHERE id = t.job_id AND status = 'queued' AND t.status = 0 AND t.setbacks > 0",
            ),
            Field::text("template_code", "模板编码").read_only().unlisted(),
            Field::code("provider_code", "阿里云模板 CODE").unlisted().max_length(64).help("仅短信需要"),
            Field::long_text("es_param", "变量").read_only().unlisted(),
            Field::text("bus_id", "单据编号").read_only().unlisted(),
            Field::text("open_page", "单据页面").read_only().unlisted(),
            Field::choice("es_send_status", "发送状态", &STATUS).computed("t.status").unlisted(),
        ])
        .verbs(Verb::ALL)
        .writer(MessageWriter)
        .editable_in(&[WAITING, FAILED])
        .command(RowCommand::new("retry", "重发", retry).from(&[WAITING, FAILED]).confirm("将立即再试一次。"))
        .empty_hint("系统发出的短信、邮件和站内信都会记录在这里。")
}

#[derive(sqlx::FromRow)]
pub(in crate::messaging) struct Message {
    pub(in crate::messaging) es_type: Channel,
    pub(in crate::messaging) es_receiver: String,
    pub(in crate::messaging) es_title: String,
    pub(in crate::messaging) es_content: String,
    /// The variables, as a JSON object of texts.
    pub(in crate::messaging) es_param: Option<String>,
    pub(in crate::messaging) template_code: Option<String>,
    pub(in crate::messaging) provider_code: Option<String>,
    pub(in crate::messaging) open_page: Option<String>,
    pub(in crate::messaging) bus_id: Option<String>,
}

impl Message {
    pub(in crate::messaging) fn new(channel: Channel, receiver: &str, title: &str, content: &str) -> Self {
        Self {
            es_type: channel,
            es_receiver: receiver.into(),
            es_title: title.into(),
            es_content: content.into(),
            es_param: None,
            template_code: None,
            provider_code: None,
            open_page: None,
            bus_id: None,
        }
    }

    /// Puts the code where the record shows its mask.
    pub(in crate::messaging) fn unmask(&mut self, code: &str) {
        for text in [&mut self.es_title, &mut self.es_content].into_iter().chain(&mut self.es_param) {
            *text = text.replace(sealed::MASK, code);
        }
    }
}

pub(in crate::messaging) async fn insert(op: &mut Op, message: &Message) -> Result<Id> {
    let insert = sqlx::query_scalar(
        "INSERT INTO sys_message (es_type, es_receiver, es_title, es_content, es_param, template_code, provider_code,
         open_page, bus_id, create_by, create_time) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) RETURNING id",
    )
    .bind(message.es_type)
    .bind(&message.es_receiver)
    .bind(&message.es_title)
    .bind(&message.es_content)
    .bind(&message.es_param)
    .bind(&message.template_code)
    .bind(&message.provider_code)
    .bind(&message.open_page)
    .bind(&message.bus_id)
    .bind(op.actor.username.clone())
    .bind(op.now());
    Ok(insert.fetch_one(op.db()).await?)
}

pub(in crate::messaging) async fn load(op: &mut Op, id: Id) -> Result<Message> {
    let load = sqlx::query_as(
        "SELECT es_type, es_receiver, es_title, es_content, es_param, template_code, provider_code, open_page, bus_id
         FROM sys_message WHERE id = $1",
    );
    load.bind(id).fetch_optional(op.db()).await?.ok_or_else(|| Error::not_found("消息已被删除"))
}

/// Writes down how one attempt ended.
pub(in crate::messaging) async fn record(op: &mut Op, id: Id, status: Status, result: &str) -> Result<()> {
    let record = sqlx::query(
        "UPDATE sys_message SET status = $2, es_result = $3, es_send_time = $4, es_send_num = es_send_num + 1,
         setbacks = CASE WHEN $2 = 0 THEN setbacks + 1 ELSE 0 END, sealed_code = CASE WHEN $2 = 0 THEN sealed_code END,
         version = version + 1 WHERE id = $1",
    );
    // The result may quote what an outside server said.
    let result: String = result.chars().filter(|letter| !letter.is_control()).take(500).collect();
    record.bind(id).bind(status).bind(result).bind(op.now()).execute(op.db()).await?;
    Ok(())
}

/// Returns the user that a bell notice is for.
pub(super) async fn check_receiver(op: &mut Op, channel: Channel, receiver: &str) -> Result<Option<Id>> {
    let refuse = |reason: &str| Error::field("esReceiver", format!("接收人{reason}"));
    if receiver.is_empty() {
        return Err(refuse(match channel {
            Channel::Sms => "没有手机号",
            Channel::Mail => "没有邮箱",
            Channel::Bell => "不能为空",
        }));
    }
    channel.check_address(receiver).map_err(refuse)?;
    if channel != Channel::Bell {
        return Ok(None);
    }
    let user = sqlx::query_scalar("SELECT id FROM sys_user WHERE lower(username) = lower($1) AND status = 1");
    let user = user.bind(receiver).fetch_optional(op.db()).await?;
    user.map(Some).ok_or_else(|| refuse(&format!("「{receiver}」不是正常使用中的登录账号")))
}

/// A bell notice is a row in the same database, so it is there at once. The others need the network, and so a job.
pub(super) async fn dispatch(op: &mut Op, id: Id) -> Result<()> {
    let message = load(op, id).await?;
    match check_receiver(op, message.es_type, &message.es_receiver).await {
        Ok(None) => queue::send_soon(op, id).await,
        Ok(Some(user)) => {
            let notice = SystemNotice {
                title: &message.es_title,
                text: &message.es_content,
                open_page: message.open_page.as_deref(),
                bus_id: message.bus_id.as_deref(),
            };
            notices::notify(op, user, notice).await?;
            record(op, id, Status::Sent, "已送达").await
        }
        Err(error) if error.is_refusal() => record(op, id, Status::Failed, &error.message).await,
        Err(error) => Err(error),
    }
}

async fn retry(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    sealed::code_of(op, row.id).await?;
    table::set_status(op, row.resource(), row.id, WAITING).await?;
    dispatch(op, row.id).await.map(|()| row.id)
}

struct MessageWriter;

#[async_trait]
impl Writer for MessageWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let id = table::insert_one(op, resource, values).await?;
        check_written(op, id).await?;
        if op.call.operation != Operation::Import {
            return dispatch(op, id).await.map(|()| id);
        }
        // An export that is imported again must not reach everybody twice.
        let hold = sqlx::query(
            "UPDATE sys_message SET es_result = '导入的消息不会自动发送，核对后请点「重发」' WHERE id = $1",
        );
        hold.bind(id).execute(op.db()).await?;
        Ok(id)
    }

    /// For correcting a message before it is sent again.
    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        let idle = sqlx::query_scalar("SELECT job_id IS NULL AND expires_at IS NULL FROM sys_message WHERE id = $1");
        let idle: bool = idle.bind(id).fetch_one(op.db()).await?;
        if !idle {
            return Err(Error::conflict("正在发送的消息和验证码不能修改"));
        }
        table::update(op, resource, &[(id, changes)]).await?;
        check_written(op, id).await
    }
}

async fn check_written(op: &mut Op, id: Id) -> Result<()> {
    let message = load(op, id).await?;
    check_receiver(op, message.es_type, &message.es_receiver).await.map(drop)
}
