use kernel::Page;
use resource::{Dictionary, Entry, Field, Resource, Rule, Scope, Verb};

use crate::{FOLDER, check_imei};

static MACHINE_STATUS: Dictionary = Dictionary {
    code: "machine_status",
    entries: &[
        Entry::state("planned", "待生产", "default"),
        Entry::state("built", "已下线", "cyan"),
        Entry::state("in_stock", "在库", "blue"),
        Entry::state("in_transit", "在途", "gold"),
        Entry::state("dealer_stock", "经销商库存", "geekblue"),
        Entry::state("in_service", "使用中", "green"),
        Entry::state("returned", "已退回", "orange"),
        Entry::state("cancelled", "已注销", "red"),
        Entry::state("voided", "已作废", "default"),
    ],
};

const SCOPE: Scope = Scope {
    // Headquarters' own stock is in no area.
    areas: Rule::Where("t.dealer_id IS NULL OR t.dealer_id IN (SELECT * FROM dealers_in_areas_of({user}))"),
    dealer: Rule::Where("t.dealer_id = {dealer}"),
    own: Rule::Nothing,
};

/// A heartbeat covers the ten minutes that follow it.
const ONLINE: &str = "coalesce(t.last_seen_at > {now} - interval '600 seconds', false)";

pub(crate) fn resource() -> Resource {
    Resource::new(Page::new("machine", "机器管理", FOLDER, "/machine/list"), "机器", "machine", SCOPE)
        .fields([
            Field::code("sn", "机器编号").required().unique().fixed().searchable().aliases(&[
                "序列号",
                "机器序列号",
                "设备编号",
                "机身编号",
                "S/N",
            ]),
            Field::link_by_code("model_id", "机型", "product/machine")
                .named("modelCode")
                .required()
                .fixed()
                .filter()
                .aliases(&["机型编码", "型号", "机器型号", "产品型号"]),
            Field::status(&MACHINE_STATUS),
            Field::code("imei", "IMEI")
                .unique()
                .searchable()
                .check(check_imei)
                .help("15 位数字")
                .aliases(&["IMEI号", "IMEI码"]),
            Field::date("built_on", "出厂日期").filter().aliases(&["生产日期", "出厂时间"]),
            Field::link("dealer_id", "经销商", "dealer").read_only(),
            Field::id("terminal_id", "终端").read_only(),
            Field::date("warranty_ends_on", "保修截止").read_only().unlisted(),
            Field::date("key_parts_end_on", "关键件保修截止").read_only().unlisted(),
            Field::text("firmware", "固件版本").read_only().unlisted(),
            Field::time("last_seen_at", "最后在线").read_only().unlisted(),
            Field::boolean("online", "在线").computed(ONLINE).unlisted(),
            Field::long_text("remark", "备注").searchable(),
        ])
        .key("sn")
        .verbs(Verb::ALL)
        .deletable_in(&["in_stock"])
        .empty_hint("先在「机器产品」中添加机型，再把 Excel 里的机器清单导入进来。")
}
