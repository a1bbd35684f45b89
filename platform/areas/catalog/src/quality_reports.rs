//! The inspection of a lot. A receipt opens the first report, and a lot's state is that of its latest.

use async_trait::async_trait;
use kernel::{Error, Id, Op, Page, Result};
use resource::{
    Dictionary, Entry, Field, FileRule, Line, Resource, Resources, RowCommand, RowIn, Scope, Values, Verb, Writer,
    table,
};

use crate::{FOLDER, lots};

const BASE: &str = "product/quality-report";

const PASSED: Entry = Entry::state("passed", "合格", "green");
const FAILED: Entry = Entry::state("failed", "不合格", "red");

static REPORT_STATUS: Dictionary = Dictionary {
    code: "quality_report_status",
    entries: &[Entry::state("pending", "待检", "gold"), PASSED, FAILED, Entry::state("cancelled", "已取消", "default")],
};
static CONCLUSION: Dictionary = Dictionary { code: "quality_conclusion", entries: &[PASSED, FAILED] };

fn readings() -> Field {
    let number = |column, label| Field::decimal(column, label).range(-1_000_000_000, 1_000_000_000);
    let columns = [
        Field::text("item", "检验项目").required().max_length(64),
        number("lower_limit", "下限"),
        number("upper_limit", "上限"),
        number("reading", "实测值").required(),
        Field::boolean("passed", "符合").read_only(),
    ];
    Field::lines("readings", "检验数据", ("quality_reading", "report_id"), columns)
}

pub(crate) fn resource() -> Resource {
    let page = Page::new(BASE, "质检报告", FOLDER, "/product/quality-report");
    let sample_size = Field::integer("sample_size", "抽样数").range(1, 1_000_000);
    let files = Field::files("files", "报告附件", FileRule::ANY.megabytes(20));
    let remark = Field::long_text("remark", "检验说明");
    let results = [
        sample_size.clone().required(),
        Field::choice("conclusion", "结论", &CONCLUSION).help("不填则按检验数据判定"),
        readings(),
        files.clone(),
        remark.clone(),
    ];
    let lot = Field::link_by_code("lot_id", "批次", "product/lot").named("lotNo").required().filter();
    Resource::new(page, "质检报告", "quality_report", Scope::UNSCOPED_ONLY)
        .numbered("ZJ")
        .fields([
            lot.tab_in_target("质检报告").help("复检期间，这个批次不能领用和发出"),
            Field::status(&REPORT_STATUS),
            Field::link_by_code("material_id", "物料", "product/material")
                .named("materialCode")
                .computed("SELECT material_id FROM lot WHERE id = t.lot_id")
                .unlisted(),
            Field::link("supplier_id", "供应商", "product/supplier")
                .computed("SELECT supplier_id FROM lot WHERE id = t.lot_id")
                .filter(),
            Field::text("reason", "送检原因").required().searchable(),
            sample_size.read_only(),
            Field::text("inspector", "检验员").read_only().searchable(),
            Field::date("inspected_on", "检验日期").read_only(),
            readings().read_only(),
            files.read_only().unlisted(),
            remark.read_only().unlisted(),
        ])
        .verbs([Verb::Add, Verb::Export])
        .add_title("发起复检")
        .writer(Retests)
        .command(RowCommand::new("inspect", "录入结果", inspect).from(&["pending"]).fields(results).awaited())
        .empty_hint("采购入库后，每个批次会自动生成一份待检的报告。")
}

pub(crate) async fn open(op: &mut Op, lot: Id) -> Result<()> {
    let reports = Resources::of(op).get(BASE);
    let values = Values::of(reports, [("lotNo", lot.into()), ("reason", "来料检验".into())]);
    resource::insert(op, reports, "送检", &values).await.map(drop)
}

pub(crate) async fn cancel_pending(op: &mut Op, lot: Id) -> Result<()> {
    let Some(id) = lock_pending(op, lot).await? else { return Ok(()) };
    let report = resource::find_unscoped(op, Resources::of(op).get(BASE), id).await?;
    resource::change(op, &report, "入库冲销", [("status", "cancelled".into())]).await.map(drop)
}

async fn lock_pending(op: &mut Op, lot: Id) -> Result<Option<Id>> {
    let pending =
        sqlx::query_scalar("SELECT id FROM quality_report WHERE lot_id = $1 AND status = 'pending' FOR NO KEY UPDATE");
    Ok(pending.bind(lot).fetch_optional(op.db()).await?)
}

struct Retests;

#[async_trait]
impl Writer for Retests {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let lot = values.value("lotNo").linked();
        if lock_pending(op, lot).await?.is_some() {
            return Err(Error::conflict("这个批次已有一份待检的报告").on("lotNo"));
        }
        lots::set_status(op, lot, "发起复检", "pending").await?;
        table::insert_one(op, resource, values).await
    }
}

async fn inspect(op: &mut Op, RowIn { row, input }: RowIn) -> Result<Id> {
    let reports = row.resource();
    let judged = input.value("readings").lines().iter().enumerate().map(|(place, line)| match within_limits(line) {
        Ok(passed) => Ok(line.clone().with("passed", passed)),
        Err(reason) => Err(reports.line_refusal("readings", place, reason)),
    });
    let judged: Vec<Line> = judged.collect::<Result<_>>()?;
    let status = conclude(input.text("conclusion"), &judged)?;
    if status == "failed" && judged.iter().all(has_passed) && input.text("remark").is_none() {
        return Err(Error::field("remark", "请在检验说明中写明不合格的原因"));
    }
    let kept = ["sampleSize", "files", "remark"].into_iter().filter_map(|name| Some((name, input.get(name)?.clone())));
    let outcome = [
        ("status", status.into()),
        ("readings", judged.into()),
        ("inspector", op.actor.realname.clone().into()),
        ("inspectedOn", op.clock.today().into()),
    ];
    table::update(op, reports, &[(row.id, &Values::of(reports, kept.chain(outcome)))]).await?;
    lots::set_status(op, row.value("lotNo").linked(), "质检", status).await.map(|()| row.id)
}

/// A reading that equals a limit is within it.
fn within_limits(line: &Line) -> Result<bool, &'static str> {
    let [reading, lower, upper] = ["reading", "lowerLimit", "upperLimit"].map(|name| line.value(name).as_decimal());
    match (lower, upper) {
        (None, None) => Err("请填写下限或上限"),
        (Some(lower), Some(upper)) if lower > upper => Err("下限不能大于上限"),
        _ => Ok(lower.is_none_or(|lower| reading >= Some(lower)) && upper.is_none_or(|upper| reading <= Some(upper))),
    }
}

fn has_passed(line: &Line) -> bool {
    line.value("passed").as_bool() == Some(true)
}

/// An inspector may fail a lot for what no reading shows, but may not pass one against its readings.
fn conclude(given: Option<&str>, readings: &[Line]) -> Result<&'static str> {
    let outside: Vec<_> =
        readings.iter().filter(|line| !has_passed(line)).filter_map(|line| line.value("item").as_text()).collect();
    match given {
        None if readings.is_empty() => Err(Error::field("conclusion", "请选择结论，或录入检验数据")),
        Some("passed") if !outside.is_empty() => {
            Err(Error::field("conclusion", format!("「{}」超出限值，不能判为合格", outside.join("」「"))))
        }
        Some("passed") | None if outside.is_empty() => Ok("passed"),
        _ => Ok("failed"),
    }
}
