//! 终端考核: a shop's grade for a month.

mod score;

use async_trait::async_trait;
use chrono::NaiveDate;
use kernel::{Error, Id, Op, Page, Result};
use resource::{
    Dictionary, Entry, Field, Resource, Resources, RowCommand, Rule, Scope, Value, Values, Verb, Writer, table,
};

use self::score::Parts;
use super::daily::BATCH;
use super::{dealer, lock_shop, shop, to_tenths};
use crate::TERMINALS;

const BASE: &str = "terminal/assessment";
const MONTH: &str = "%Y-%m";

const SCOPE: Scope = Scope {
    dealer: Rule::Where("t.dealer_id = {dealer} AND t.status = 'published'"),
    own: Rule::Nothing,
    ..crate::BY_SITE
};

static STATUS: Dictionary = Dictionary {
    code: "assessment_status",
    entries: &[Entry::state("draft", "待发布", "gold"), Entry::state("published", "已发布", "green")],
};

static GRADE: Dictionary = Dictionary {
    code: "assessment_grade",
    entries: &[
        Entry::state("A", "A", "green"),
        Entry::state("B", "B", "blue"),
        Entry::state("C", "C", "orange"),
        Entry::state("D", "D", "red"),
    ],
};

pub(super) fn resource() -> Resource {
    let comment = || Field::long_text("comment", "评语").max_length(500);
    let page = Page::new(BASE, "终端考核", TERMINALS, "/terminal/assessment").component("visits/Assessments");
    Resource::new(page, "考核", "assessment", SCOPE)
        .numbered("KH")
        .fields([
            shop("考核"),
            Field::code("month", "月份")
                .required()
                .unique()
                .check(check_month)
                .default_from(|context| context.clock.today().format(MONTH).to_string().into())
                .filter(),
            Field::status(&STATUS),
            Field::decimal("score", "总分").read_only(),
            Field::choice("grade", "等级", &GRADE).read_only().filter(),
            Field::text("basis", "计分项").read_only(),
            Field::decimal("patrol_score", "巡检均分").read_only(),
            Field::integer("patrol_count", "巡检次数").read_only().unlisted(),
            comment().read_only().unlisted(),
            dealer(),
        ])
        .verbs([Verb::Add, Verb::Export])
        .add_title("生成考核")
        .writer(AssessmentWriter)
        .command(
            RowCommand::transition("publish", "发布", "published")
                .from(&["draft"])
                .only_if("t.month < to_char({today}, 'YYYY-MM')", "的月份还没有结束")
                .fields([comment()])
                .confirm("发布后经销商可以看到，分数不再变化。"),
        )
        .empty_hint("每月初会为上月有巡检的门店生成考核，核对后发布给经销商。")
}

fn check_month(month: &str) -> Result<(), &'static str> {
    let first_day = NaiveDate::parse_from_str(&format!("{month}-01"), "%Y-%m-%d");
    let fits = first_day.is_ok_and(|day| day.format(MONTH).to_string() == month);
    if fits { Ok(()) } else { Err("应为 2026-03 这样的年月") }
}

struct AssessmentWriter;

#[async_trait]
impl Writer for AssessmentWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, given: &Values) -> Result<Id> {
        let (shop, month) = (lock_shop(op, given).await?, given.text("month").unwrap_or_default());
        let Some(figures) = figures(op, shop.id, month).await? else {
            let name = shop.resource().name_of(&shop);
            return Err(Error::field("month", format!("{name}在 {month} 没有完成的巡检，无法计分")));
        };
        table::insert_one(op, resource, &given.clone().with(resource, figures)).await
    }
}

/// `None` when nothing is known of the month. It belongs to the dealer that had the shop at its last patrol.
async fn figures(op: &mut Op, terminal: Id, month: &str) -> Result<Option<[(&'static str, Value); 6]>> {
    let patrols = sqlx::query_as(
        "SELECT avg(score), count(*), (array_agg(dealer_id ORDER BY id DESC))[1] FROM patrol
         WHERE terminal_id = $1 AND to_char(done_on, 'YYYY-MM') = $2",
    );
    let (mean, count, dealer): (Option<f64>, i64, Option<Id>) =
        patrols.bind(terminal).bind(month).fetch_one(op.db()).await?;
    let score = Parts { patrol_score: mean, ..Parts::default() }.score();
    Ok(score.map(|score| {
        [
            ("score", score.total.into()),
            ("grade", score.grade().into()),
            ("basis", score.basis.into()),
            ("patrolScore", mean.map(to_tenths).into()),
            ("patrolCount", count.into()),
            ("dealerId", dealer.into()),
        ]
    }))
}

/// Keeps a draft that was made before its month ended in step with the month.
pub(super) async fn refresh_this_month(op: &mut Op, terminal: Id) -> Result<()> {
    let month = op.clock.today().format(MONTH).to_string();
    let draft = sqlx::query_scalar(
        "SELECT id FROM assessment WHERE terminal_id = $1 AND month = $2 AND status = 'draft' FOR NO KEY UPDATE",
    );
    let draft: Option<Id> = draft.bind(terminal).bind(&month).fetch_optional(op.db()).await?;
    let Some(draft) = draft else { return Ok(()) };
    let Some(figures) = figures(op, terminal, &month).await? else { return Ok(()) };
    let draft = resource::find_unscoped(op, Resources::of(op).get(BASE), draft).await?;
    resource::change(op, &draft, "重新计分", figures).await.map(drop)
}

/// Drafts some of the assessments that finished months lack, and says how many.
pub(super) async fn draft_past_months(op: &mut Op) -> Result<usize> {
    let lacking = sqlx::query_as(
        "SELECT terminal_id, to_char(done_on, 'YYYY-MM') FROM patrol WHERE done_on < date_trunc('month', $1::timestamp)
         EXCEPT SELECT terminal_id, month FROM assessment ORDER BY 2, 1 LIMIT $2",
    );
    let lacking: Vec<(Id, String)> = lacking.bind(op.clock.today()).bind(BATCH).fetch_all(op.db()).await?;
    let assessments = Resources::of(op).get(BASE);
    for (terminal, month) in &lacking {
        let figures = figures(op, *terminal, month).await?.expect("the month has a finished patrol");
        let subject = Values::of(assessments, [("terminalId", (*terminal).into()), ("month", month.as_str().into())]);
        resource::insert(op, assessments, "月初生成", &subject.with(assessments, figures)).await?;
    }
    Ok(lacking.len())
}
