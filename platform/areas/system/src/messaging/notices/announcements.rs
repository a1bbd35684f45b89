//! An announcement is a draft until it is released, and can be changed again once it is revoked.

use async_trait::async_trait;
use kernel::{Audience, Error, Id, Op, Page, Result};
use resource::{
    Dictionary, Entry, Field, FileRule, LinkTable, Resource, RowCommand, RowIn, Scope, Value, Values, Verb, Writer,
    table,
};

use super::{calls, check_page, html, ring};
use crate::messaging::FOLDER;

pub(super) const BASE: &str = "sys/annountCement";
const DRAFT: &str = "0";
pub(super) const RELEASED: &str = "1";
const REVOKED: &str = "2";
/// One cell of an export holds 32,767 characters.
const LONGEST_CONTENT: usize = 30_000;

static SEND_STATUS: Dictionary = Dictionary {
    code: "send_status",
    entries: &[
        Entry::state(DRAFT, "未发布", "default"),
        Entry::state(RELEASED, "已发布", "green"),
        Entry::state(REVOKED, "已撤销", "orange"),
    ],
};
static CATEGORY: Dictionary =
    Dictionary { code: "msg_category", entries: &[Entry::new("1", "通知公告"), Entry::new("2", "系统消息")] };
static AUDIENCE: Dictionary =
    Dictionary { code: "msg_type", entries: &[Entry::new("ALL", "全体用户"), Entry::new("USER", "指定用户")] };
static PRIORITY: Dictionary = Dictionary {
    code: "priority",
    entries: &[
        Entry::state("L", "一般消息", "blue"),
        Entry::state("M", "重要消息", "orange"),
        Entry::state("H", "紧急消息", "red"),
    ],
};

static OPEN_TYPE: Dictionary = Dictionary {
    code: "open_type",
    entries: &[Entry::new("url", "先看正文，再去处理"), Entry::new("component", "直接打开处理页面")],
};

const CHOSEN: LinkTable = LinkTable { name: "sys_announcement_user", owner: "announcement_id", member: "user_id" };

pub(in crate::messaging) fn resource() -> Resource {
    let page = Page::new(BASE, "通知公告", FOLDER, "/message/announcements")
        .component("system/SysAnnouncementList")
        .audience(Audience::Everyone);
    Resource::new(page, "公告", "sys_announcement", Scope::UNSCOPED_ONLY)
        .fields([
            // The wire contract spells it so.
            Field::text("title", "标题").named("titile").required().searchable().max_length(100),
            Field::status(&SEND_STATUS),
            Field::choice("msg_category", "类型", &CATEGORY).sent_as_text().default(1).filter(),
            Field::choice("priority", "优先级", &PRIORITY).default("L"),
            Field::choice("msg_type", "发送给", &AUDIENCE).default("ALL"),
            Field::links("user_ids", "接收用户", "sys/user", CHOSEN).sent_as_text().unlisted(),
            Field::integer("read_count", "已读人数")
                .computed("SELECT count(read_time) FROM sys_announcement_send WHERE announcement_id = t.id"),
            Field::integer("receiver_count", "接收人数")
                .computed("SELECT count(*) FROM sys_announcement_send WHERE announcement_id = t.id")
                .unlisted(),
            Field::text("msg_abstract", "摘要").searchable().unlisted().max_length(200),
            Field::long_text("msg_content", "正文").unlisted().max_length(LONGEST_CONTENT),
            Field::files("pictures", "正文图片", FileRule::IMAGES.at_most(20)).unlisted(),
            Field::files("attachments", "附件", FileRule::ANY).unlisted(),
            Field::time("start_time", "开始时间").unlisted().help("留空则发布后立即可见"),
            Field::time("end_time", "结束时间").unlisted().help("过后不再提醒，仍可在「我的消息」中查看"),
            Field::text("open_page", "处理页面")
                .unlisted()
                .max_length(500)
                .check(check_page)
                .help("填写后，公告上会有「去处理」按钮"),
            Field::choice("open_type", "打开方式", &OPEN_TYPE).unlisted(),
            Field::text("sender_name", "发布人").read_only(),
            Field::text("sender", "发布账号").read_only().unlisted(),
            Field::time("send_time", "发布时间").read_only(),
            Field::time("cancel_time", "撤销时间").read_only().unlisted(),
            Field::choice("send_status", "发布状态", &SEND_STATUS).computed("t.status").sent_as_text().unlisted(),
        ])
        .only_where("NOT t.automatic")
        .verbs(Verb::ALL)
        .writer(AnnouncementWriter)
        .find_served_by(calls::find_endpoint)
        .editable_in(&[DRAFT, REVOKED])
        .deletable_in(&[DRAFT, REVOKED])
        .command(
            RowCommand::new("release", "发布", release)
                .from(&[DRAFT, REVOKED])
                .confirm("发布后，接收人会在顶栏的铃铛里收到提醒。已发布的公告要先撤销才能修改。"),
        )
        .command(
            RowCommand::new("revoke", "撤销", revoke)
                .from(&[RELEASED])
                .confirm("撤销后，接收人将看不到这条公告。再次发布时，所有人都会重新收到。")
                .danger(),
        )
        .empty_hint("写一条公告，发给全体用户或指定的人。")
}

struct AnnouncementWriter;

#[async_trait]
impl Writer for AnnouncementWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let id = table::insert_one(op, resource, &sanitized(resource, values)?).await?;
        check_draft(op, id).await.map(|()| id)
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        table::update(op, resource, &[(id, &sanitized(resource, changes)?)]).await?;
        check_draft(op, id).await
    }
}

fn sanitized(resource: &'static Resource, values: &Values) -> Result<Values> {
    let mut clean = values.clone();
    if let Some((field, content)) = resource.field("msgContent").zip(values.text("msgContent")) {
        let content = html::sanitize(content);
        // Escaping makes it longer, and what is stored must pass when a client sends it back.
        if content.chars().count() > LONGEST_CONTENT {
            return Err(Error::field("msgContent", format!("正文连同格式不能超过 {LONGEST_CONTENT} 个字符")));
        }
        clean.set(field, Value::Text(content));
    }
    if let Some(field) = resource.field("userIds").filter(|_| values.text("msgType") == Some("ALL")) {
        clean.set(field, Value::Ints(Vec::new()));
    }
    Ok(clean)
}

/// Checks the row as written, because an edit names only what it changes.
async fn check_draft(op: &mut Op, id: Id) -> Result<()> {
    let facts = sqlx::query_as(
        "SELECT status = 1, coalesce(end_time <= start_time, false),
                msg_type = 'USER' AND NOT EXISTS (SELECT FROM sys_announcement_user WHERE announcement_id = $1)
         FROM sys_announcement WHERE id = $1",
    );
    let facts: (bool, bool, bool) = facts.bind(id).fetch_one(op.db()).await?;
    match facts {
        (true, ..) => Err(Error::conflict("公告已发布，请先撤销再修改")),
        (_, true, _) => Err(Error::field("endTime", "结束时间应晚于开始时间")),
        (.., true) => Err(Error::field("userIds", "发送给指定用户时，请至少选择一位接收用户")),
        _ => Ok(()),
    }
}

/// It reaches the users that there are now, so "who has not read it" has a fixed answer.
async fn release(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    if let Value::Time(end) = row.value("endTime")
        && *end <= op.now()
    {
        return Err(Error::conflict(format!("公告的结束时间 {end} 已过，请修改后再发布")));
    }
    sqlx::query("DELETE FROM sys_announcement_send WHERE announcement_id = $1").bind(row.id).execute(op.db()).await?;
    let reach = sqlx::query(
        "INSERT INTO sys_announcement_send (announcement_id, user_id) SELECT $1, id FROM sys_user
         WHERE status = 1 AND ($2 OR id IN (SELECT user_id FROM sys_announcement_user WHERE announcement_id = $1))",
    );
    let to_all = row.value("msgType").as_text() == Some("ALL");
    if reach.bind(row.id).bind(to_all).execute(op.db()).await?.rows_affected() == 0 {
        return Err(Error::conflict("公告的接收用户都已冻结或删除，请重新选择"));
    }
    sqlx::query(
        "UPDATE sys_announcement SET sender = $2, sender_name = $3, send_time = $4, cancel_time = NULL WHERE id = $1",
    )
    .bind(row.id)
    .bind(&op.actor.username)
    .bind(&op.actor.realname)
    .bind(op.now())
    .execute(op.db())
    .await?;
    table::set_status(op, row.resource(), row.id, RELEASED).await?;
    ring(op, row.id).await.map(|()| row.id)
}

async fn revoke(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    let stamp = sqlx::query("UPDATE sys_announcement SET cancel_time = $2 WHERE id = $1");
    stamp.bind(row.id).bind(op.now()).execute(op.db()).await?;
    table::set_status(op, row.resource(), row.id, REVOKED).await?;
    ring(op, row.id).await.map(|()| row.id)
}
