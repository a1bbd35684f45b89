//! The documents that move machines between warehouses and dealers, and the balances that follow.

mod balance;
mod counts;
mod lines;
mod scanning;
mod transit;

use kernel::{Module, Page, migration};
use resource::{Area, Dictionary, Entry, Field, FileRule, Resource, Rule, Scope, Verb};

use self::scanning::Kind;
use crate::STOCK;

const BASE: &str = "machine/stock";

static KIND: Dictionary = Dictionary {
    code: "stock_document_kind",
    entries: &[
        Entry::new("receipt", "入库"),
        Entry::new("shipment", "发货"),
        Entry::new("return", "退库"),
        Entry::new("move", "调拨"),
        Entry::new("count", "盘点"),
    ],
};

static STATUS: Dictionary = Dictionary {
    code: "stock_document_status",
    entries: &[
        Entry::state("shipped", "在途", "gold"),
        Entry::state("short", "有短少", "red"),
        Entry::state("received", "已收货", "green"),
        Entry::state("cancelled", "已取消", "default"),
        Entry::state("pending", "差异待审批", "orange"),
        Entry::state("rejected", "已驳回", "default"),
        Entry::state("done", "已完成", "green"),
    ],
};

pub(crate) fn area() -> Area {
    Area {
        resources: vec![resource(), lines::resource()],
        module: Module {
            migrations: vec![migration!("0017_stock")],
            pages: vec![balance::page()],
            endpoints: scanning::endpoints().into_iter().chain(balance::endpoints()).collect(),
            ..Module::default()
        },
    }
}

fn resource() -> Resource {
    let page = Page::new(BASE, "机器库存", STOCK, "/machine/stock").component("machine/Stock");
    let page = Kind::ALL.into_iter().fold(page, |page, kind| page.action(kind.verb(), kind.title()));
    let resource = Resource::new(page, "库存单", "stock_document", Scope { own: Rule::Nothing, ..network::BY_DEALER })
        .numbered("KC")
        .fields([
            Field::choice("kind", "类型", &KIND).read_only().filter(),
            Field::status(&STATUS),
            Field::link("dealer_id", "经销商", "dealer").default_own_dealer().filter().tab_in_target("库存单"),
            Field::link("warehouse_id", "仓库", "machine/warehouse"),
            Field::link("to_warehouse_id", "调入仓库", "machine/warehouse").unlisted(),
            Field::link_by_code("model_id", "只盘机型", "product/machine").named("modelCode").unlisted(),
            Field::integer("quantity", "台数").computed("SELECT count(*) FROM stock_line WHERE document_id = t.id"),
            Field::text("exceptions", "异常").computed(lines::EXCEPTIONS),
            Field::code("waybill", "运单号").searchable().max_length(64),
            Field::time("made_at", "开单时间").computed("t.create_time"),
            Field::long_text("remark", "备注").searchable().unlisted(),
            Field::files("photos", "收货照片", FileRule::IMAGES).read_only().unlisted(),
            Field::codes("sns", "机器编号").required().transient(),
        ])
        .verbs([Verb::Export])
        .steps(&["shipped", "received"])
        .empty_hint("机器的入库、发货、退库、调拨和盘点都在这里开单，可以扫码，也可以粘贴一列机器编号。");
    transit::commands().into_iter().chain(counts::commands()).fold(resource, Resource::command)
}
