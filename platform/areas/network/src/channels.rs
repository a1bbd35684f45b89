use catalog::MASTER_STATUS;
use kernel::Page;
use resource::{Dictionary, Entry, Field, Resource, RowCommand, Scope, Verb};

use crate::{FOLDER, contacts};

static TRADE_TYPE: Dictionary = Dictionary {
    code: "trade_type",
    entries: &[Entry::new("breakfast", "早餐店"), Entry::new("canteen", "食堂"), Entry::new("hotel", "酒店")],
};

const TERMINAL_COUNT: &str = "SELECT count(*) FROM terminal WHERE channel_id = t.id AND status <> 'closed' \
                              AND ({dealer} IS NULL OR dealer_id = {dealer})";

pub(crate) fn resource() -> Resource {
    let page = Page::new("dealer/channel", "渠道", FOLDER, "/dealer/channel");
    grouping(Resource::new(page, "渠道", "channel", Scope::SHARED))
        .fields([
            Field::code("name", "渠道名称").required().unique().searchable().max_length(64).aliases(&["名称", "渠道"]),
            Field::choice("trade_type", "业态", &TRADE_TYPE).required().extensible().filter(),
            contacts::in_charge("owner_id"),
            Field::integer("terminal_count", "终端数").computed(TERMINAL_COUNT),
            Field::status(&MASTER_STATUS),
            Field::long_text("remark", "备注"),
        ])
        .empty_hint("按早餐店、食堂、酒店等业态建立渠道，再把终端和连锁归入其中。")
}

/// Channels and chains group terminals. One that has any is disabled instead of deleted.
pub(crate) fn grouping(resource: Resource) -> Resource {
    let disable = RowCommand::transition("disable", "停用", "disabled").from(&["active"]);
    resource
        .key("name")
        .verbs(Verb::ALL)
        .command(disable.confirm("停用后不能再被选用，已归入其中的终端不受影响。").danger())
        .command(RowCommand::transition("enable", "启用", "active").from(&["disabled"]))
        .selectable_where("t.status = 'active'")
}
