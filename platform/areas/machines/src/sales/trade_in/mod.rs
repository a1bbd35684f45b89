//! 作废换新: a shop's machine is retired, and counts towards the price of a new one.

mod credit;
mod request;
mod steps;

use kernel::{Endpoint, Page};
use resource::{Dictionary, Entry, Field, FileRule, Resource, RowCommand, Setting, Value};

use self::credit::Working;
use super::{requests, selling};
use crate::FOLDER;

pub(super) const BASE: &str = "machine/void-trade-in";
const TITLE: &str = "申请换新";
const ASK: &str = "machine/void-trade-in:add";
const OPEN: &[&str] = &["requested", "approved"];

static STATUS: Dictionary = Dictionary {
    code: "trade_in_status",
    entries: &[
        Entry::state("requested", "待审批", "gold"),
        Entry::state("approved", "待换机", "blue"),
        Entry::state("done", "已完成", "green"),
        Entry::state("rejected", "已驳回", "red"),
        Entry::state("withdrawn", "已撤销", "default"),
    ],
};

static MONTHLY_PERCENT: Setting<i64> = Setting::new(|| {
    let field = Field::integer("trade_in_monthly_percent", "每月折旧（%）").default(3).range(0, 100);
    field.help("旧机每用满一个月，抵扣比例减少这么多")
});

static FLOOR_PERCENT: Setting<i64> =
    Setting::new(|| Field::integer("trade_in_floor_percent", "最低抵扣比例（%）").default(10).range(0, 100));

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "作废换新", FOLDER, "/machine/void-trade-in").component("sales/TradeIns");
    let resource = Resource::new(page, "换新单", "trade_in", network::BY_SITE)
        .numbered("HX")
        .fields(fields())
        .add_title(TITLE)
        .add_served_by(|| Endpoint::command(format!("{BASE}/add"), TITLE, ASK, request::ask))
        .steps(&["requested", "approved", "done"])
        .settings([MONTHLY_PERCENT.field(), FLOOR_PERCENT.field()])
        .empty_hint("终端用旧机折价换购新机：经销商申请，总部批准，仓库完成换机。");
    let approve =
        RowCommand::new("approve", "批准", steps::approve).confirm("批准后由仓库完成换机，抵扣金额按换机当天计算。");
    let complete = RowCommand::new("complete", "完成换机", steps::complete)
        .from(&["approved"])
        .confirm("旧机将被作废，不能恢复；新机今天售给同一家终端，重新计算保修。")
        .awaited();
    let pay = RowCommand::new("markPaid", "登记兑付", steps::mark_paid)
        .from(&["done"])
        .only_if("t.paid_on IS NULL", "的抵扣款已经兑付")
        .only_if("t.credit_fen > 0", "没有抵扣款")
        .fields([
            paid_on().required().default_today(),
            paid_by().required().default_from(|context| context.actor.realname.as_str().into()),
            Field::text("voucher", "凭证号或说明"),
        ])
        .awaited();
    requests::decided(resource, approve, OPEN).command(complete).command(pay)
}

fn fields() -> Vec<Field> {
    let [terminal, dealer] = requests::site_fields();
    let working = [
        Field::date("old_sold_on", "旧机销售日期"),
        Field::date("priced_on", "计价日期"),
        Field::integer("full_months", "已用整月数"),
        Field::integer("monthly_percent", "每月折旧（%）"),
        Field::integer("floor_percent", "最低比例（%）"),
        Field::integer("rate_percent", "抵扣比例（%）"),
        paid_on(),
        paid_by(),
        Field::link("old_sale_id", "旧机销售单", super::BASE),
        Field::link("new_sale_id", "新机销售单", super::BASE),
    ];
    let awaits_payment = "t.status = 'done' AND t.paid_on IS NULL AND t.credit_fen > 0";
    let main = [
        requests::machine("旧机编号").selectable_where("t.status = 'in_service'", "不在使用中"),
        Field::link_by_code("new_machine_id", "新机编号", "machine")
            .named("newSn")
            .required()
            .searchable()
            .selectable_where(selling::IN_STOCK, "不在库存中"),
        Field::status(&STATUS),
        terminal,
        Field::money("credit_fen", "抵扣金额").read_only(),
        Field::money("payable_fen", "终端应付").computed("t.new_price_fen - t.credit_fen"),
        dealer.unlisted(),
        Field::boolean("awaits_payment", "待兑付").computed(awaits_payment).filter().unlisted(),
        Field::money("new_price_fen", "新机价格").unlisted().help("不填则按机型的售价"),
        Field::money("old_price_fen", "旧机原价").unlisted().help("只在旧机的销售记录没有价格时填写"),
    ];
    let said = [requests::reason(), Field::files("photos", "旧机照片", FileRule::IMAGES)];
    main.into_iter().chain(working.map(|field| field.read_only().unlisted())).chain(said.map(Field::unlisted)).collect()
}

fn paid_on() -> Field {
    Field::date("paid_on", "兑付日期")
}

fn paid_by() -> Field {
    Field::text("paid_by", "兑付人").max_length(64)
}

/// The fields in which a trade-in keeps its credit.
fn priced(working: &Working) -> [(&'static str, Value); 4] {
    [
        ("pricedOn", working.priced_on.into()),
        ("fullMonths", working.full_months.into()),
        ("ratePercent", working.rate_percent.into()),
        ("creditFen", working.credit_fen.into()),
    ]
}

pub(super) fn quote_endpoint() -> Endpoint {
    Endpoint::query(format!("{BASE}/quote"), "试算换新抵扣", ASK, request::quote)
}

pub(super) fn working_endpoint() -> Endpoint {
    Endpoint::query(format!("{BASE}/working"), "换新抵扣的计算过程", "machine/void-trade-in:view", steps::working)
}
