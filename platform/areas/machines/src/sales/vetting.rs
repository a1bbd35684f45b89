//! 销量清洗: the sales that were flagged when they were entered, and count for nothing until they are found clean.

use chrono::NaiveDate;
use kernel::{Id, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, Resources, RowCommand, RowIn, Setting, Verb};

use super::log;

const BASE: &str = "dealer/clean-sales";
const CLEAN: &str = "认定有效";
const INVALID: &str = "认定无效";

pub(super) static FLAG: Dictionary = Dictionary {
    code: "sale_flag",
    entries: &[Entry::new("out_of_area", "窜货"), Entry::new("late", "逾期登记")],
};

static DAYS_TO_ENTER: Setting<i64> = Setting::new(|| {
    let field = Field::integer("sale_entry_days", "销售登记期限（天）").default(30).range(0, 3_650);
    field.help("销售日期之后超过这么多天才登记的，要清洗后才计入销量")
});

pub(super) fn flags() -> Field {
    Field::choices("flags", "疑点", &FLAG)
}

pub(super) fn note() -> Field {
    Field::long_text("vetting_note", "清洗意见").max_length(200)
}

pub(super) fn resource() -> Resource {
    let district = "SELECT district_code FROM terminal WHERE id = t.terminal_id";
    let areas = "SELECT string_agg(a.name, '、' ORDER BY a.id) FROM dealer_area d JOIN sales_area a ON a.id = d.area_id \
                 WHERE d.dealer_id = t.dealer_id";
    let delay = "(t.create_time AT TIME ZONE INTERVAL '08:00')::date - t.sold_on";
    let fields = [
        Field::link_by_code("machine_id", "机器编号", "machine").named("sn").searchable(),
        Field::status(&log::STATUS),
        flags().filter(),
        Field::link("dealer_id", "经销商", "dealer").filter(),
        Field::text("dealer_areas", "经销商的区域").computed(areas),
        Field::district("district_code", "终端所在地区").computed(district),
        Field::date("sold_on", "销售日期"),
        Field::integer("delay_days", "晚登记天数").computed(delay),
        Field::link("terminal_id", "终端", "terminal").searchable().unlisted(),
        Field::money("price_fen", "成交价").unlisted(),
        Field::integer("days_to_enter", "登记期限（天）").unlisted(),
        Field::text("remark", "卖方备注").unlisted(),
        note().unlisted(),
    ];
    let (clean, invalid) =
        (RowCommand::new("clean", CLEAN, find_clean), RowCommand::new("invalidate", INVALID, find_invalid));
    let deciding = |command: RowCommand, consequence| command.from(&["flagged"]).decision().confirm(consequence);
    let page = Page::new(BASE, "销量清洗", network::FOLDER, "/dealer/clean-sales").component("sales/Vetting");
    Resource::new(page, "存疑销售单", "sale", network::BY_SITE)
        .numbered("XS")
        .only_where("cardinality(t.flags) > 0")
        .fields(fields.map(Field::read_only))
        .verbs([Verb::Export])
        .command(deciding(clean, "将按销售日期计入销量。").fields([note()]).awaited())
        .command(deciding(invalid, "不计入销量。机器仍在终端，保修不受影响。").fields([note().required()]).danger())
        .settings([DAYS_TO_ENTER.field()])
        .empty_hint("卖到经销商区域之外（窜货）或登记太晚的销售会出现在这里，认定有效后才计入销量。")
}

pub(super) struct Findings {
    pub(super) flags: Vec<String>,
    pub(super) days_to_enter: i64,
}

pub(super) async fn examine(
    op: &mut Op,
    seller: Option<Id>,
    district: Option<&str>,
    sold_on: NaiveDate,
) -> Result<Findings> {
    let days_to_enter = DAYS_TO_ENTER.get(op).await?;
    let outside = sqlx::query_scalar("SELECT $2 IS NOT NULL AND NOT dealer_covers($1, $2::text)");
    let is_outside: bool = outside.bind(seller).bind(district).fetch_one(op.db()).await?;
    let is_late = (op.clock.today() - sold_on).num_days() > days_to_enter;
    let raised = [("out_of_area", is_outside), ("late", is_late)].into_iter().filter(|(_, is_raised)| *is_raised);
    Ok(Findings { flags: raised.map(|(flag, _)| flag.into()).collect(), days_to_enter })
}

/// Starts a flagged sale's history on this page, which tells those who vet it.
pub(super) async fn submit(op: &mut Op, sale: Id) -> Result<()> {
    resource::record_change(op, Resources::of(op).get(BASE), "标为存疑", None, sale).await.map(drop)
}

async fn find_clean(op: &mut Op, given: RowIn) -> Result<Id> {
    decide(op, given, "clean", CLEAN).await
}

async fn find_invalid(op: &mut Op, given: RowIn) -> Result<Id> {
    decide(op, given, "invalid", INVALID).await
}

/// Writes through 销售记录, so that the sale's history there has the decision too.
async fn decide(op: &mut Op, RowIn { row, input }: RowIn, status: &str, action: &str) -> Result<Id> {
    let sale = resource::find_unscoped(op, Resources::of(op).get(log::BASE), row.id).await?;
    let changes = [("status", status.into()), ("vettingNote", input.value("vettingNote").clone())];
    resource::change(op, &sale, action, changes).await.map(|sale| sale.id)
}
