use kernel::Page;
use resource::{Dictionary, Entry, Field, Resource, RowCommand, Rule, Scope, Verb};

use crate::TERMINALS;

static TERMINAL_STATUS: Dictionary = Dictionary {
    code: "terminal_status",
    entries: &[
        Entry::state("pending", "待开业", "gold"),
        Entry::state("open", "营业中", "green"),
        Entry::state("paused", "已暂停", "orange"),
        Entry::state("closed", "已关闭", "default"),
    ],
};

const SCOPE: Scope = Scope { own: Rule::Nothing, ..crate::BY_DEALER };

pub(crate) fn resource() -> Resource {
    Resource::new(Page::new("terminal", "终端管理", TERMINALS, "/terminal/list"), "终端", "terminal", SCOPE)
        .fields([
            Field::text("name", "名称").required().searchable(),
            Field::status(&TERMINAL_STATUS),
            Field::district("district_code", "所在地区").required().filter(),
            Field::text("address", "地址").required().searchable(),
            Field::code("phone", "电话").required().searchable().max_length(32),
            Field::link("dealer_id", "经销商", "dealer").fixed().default_own_dealer().filter().tab_in_target("终端"),
        ])
        .verbs(Verb::ALL)
        .command(RowCommand::transition("open", "开业", "open").from(&["pending"]).awaited())
        .steps(&["pending", "open"])
}
