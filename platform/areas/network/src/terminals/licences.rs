//! A shop's licences, and the warnings as they run out.

use kernel::jobs::{Cadence, JobKind, JobRun};
use kernel::{Id, NoInput, Op, Page, Result};
use resource::{Binds, Dictionary, Entry, Field, FileRule, Resource, Resources, Row, Rule, Scope, Verb};
use system::messaging::{self, Document, Recipient, WARNING};

use super::{INFO_PATH, NOT_CLOSED};
use crate::TERMINALS;
use crate::validity::{VALIDITY, validity};

const BASE: &str = "terminal/licence";
const SCOPE: Scope = Scope { own: Rule::Nothing, ..crate::BY_TERMINAL };
const LICENCE_VALIDITY: &str = validity!("coalesce(t.expires_on, 'infinity')");

static KIND: Dictionary = Dictionary {
    code: "licence_kind",
    entries: &[
        Entry::new("business", "营业执照"),
        Entry::new("food", "食品经营许可证"),
        Entry::new("health", "健康证"),
        Entry::new("other", "其他证照"),
    ],
};

pub(crate) fn resource() -> Resource {
    Resource::new(Page::new(BASE, "终端证照", TERMINALS, "/terminal/licence"), "证照", "terminal_licence", SCOPE)
        .fields([
            Field::code("number", "证照编号").required().searchable().max_length(64).aliases(&["编号", "证号"]),
            Field::choice("kind", "类型", &KIND).required().extensible().filter().aliases(&["证照类型"]),
            Field::link("terminal_id", "终端", super::BASE)
                .required()
                .fixed()
                .selectable_where(NOT_CLOSED, "已关闭")
                .filter()
                .tab_in_target("证照")
                .aliases(&["终端名称", "门店"]),
            Field::date("expires_on", "有效期至")
                .help("长期有效的不填。到期前 30 天会提醒")
                .aliases(&["到期日", "有效期"]),
            Field::choice("validity", "有效性", &VALIDITY).computed(LICENCE_VALIDITY).filter(),
            Field::files("scans", "照片或扫描件", FileRule::ANY.at_most(4)),
        ])
        .verbs(Verb::ALL)
        .empty_hint("登记门店的营业执照、食品经营许可证和健康证，到期前 30 天会收到提醒。")
}

pub(crate) fn job() -> JobKind {
    JobKind::new("licence_warnings", "终端证照到期提醒", warn_of_all).every(Cadence::Daily { hour: 8 })
}

async fn warn_of_all(job: &JobRun, _: NoInput) -> Result<()> {
    loop {
        let mut op = job.context.begin().await?;
        let due = take_due(&mut op).await?;
        for licence in &due {
            warn(&mut op, licence).await?;
        }
        op.commit().await?;
        if due.is_empty() {
            return Ok(());
        }
    }
}

/// Marks some licences as warned of. Each is due once when its last 30 days begin, and once when it has expired.
async fn take_due(op: &mut Op) -> Result<Vec<Row>> {
    let mut binds = Binds::default();
    let validity = LICENCE_VALIDITY.replace("{today}", &binds.add(op.clock.today()));
    let warning = format!("({validity}) || ' ' || t.expires_on");
    let statement = format!(
        "UPDATE terminal_licence t SET warned_of = {warning} WHERE id IN (
             SELECT t.id FROM terminal_licence t JOIN terminal shop ON shop.id = t.terminal_id
             WHERE shop.status <> 'closed' AND ({validity}) <> 'valid' AND t.warned_of IS DISTINCT FROM ({warning})
             ORDER BY t.id LIMIT 50 FOR NO KEY UPDATE OF t)
         RETURNING id"
    );
    let ids: Vec<(Id,)> = binds.query_as(statement).fetch_all(op.db()).await?;
    let ids: Vec<_> = ids.into_iter().map(|(id,)| id).collect();
    resource::find_many(op, Resources::of(op).get(BASE), &ids).await
}

/// Tells those who can renew it.
async fn warn(op: &mut Op, licence: &Row) -> Result<()> {
    let [shop, kind, last_day] = ["terminalId", "kind", "expiresOn"].map(|name| licence.text(name).unwrap_or_default());
    let tense = if licence.value("validity").as_text() == Some("expired") { "已" } else { "将" };
    let (document, reason) = (format!("终端「{shop}」的{kind}"), format!("{tense}于 {last_day} 到期，请及时换证"));
    let page = format!("{INFO_PATH}?id={}", licence.value("terminalId").as_int().unwrap_or_default());
    let values = [("document", document.as_str()), ("reason", &reason)];
    for user in resource::holders(op, licence, &licence.resource().permission("edit")).await? {
        let about = Document { id: licence.id, page: &page };
        messaging::send(op, &WARNING, Recipient::User(user), &values, Some(about)).await?;
    }
    Ok(())
}
