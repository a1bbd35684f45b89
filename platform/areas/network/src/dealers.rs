use kernel::Page;
use resource::{Dictionary, Entry, Field, FileRule, LinkTable, Resource, RowCommand, Rule, Scope, Verb};

use crate::FOLDER;

static DEALER_STATUS: Dictionary = Dictionary {
    code: "dealer_status",
    entries: &[
        Entry::state("active", "合作中", "green"),
        Entry::state("suspended", "已暂停", "orange"),
        Entry::state("ended", "已终止", "default"),
    ],
};

const SCOPE: Scope = Scope {
    areas: Rule::Where("t.id IN (SELECT * FROM dealers_in_areas_of({user}))"),
    dealer: Rule::Where("t.id = {dealer}"),
    own: Rule::Where("t.id = {dealer}"),
};

const AREAS: LinkTable = LinkTable { name: "dealer_area", owner: "dealer_id", member: "area_id" };

pub(crate) fn resource() -> Resource {
    Resource::new(Page::new("dealer", "经销商", FOLDER, "/dealer/list"), "经销商", "dealer", SCOPE)
        .fields([
            Field::code("code", "经销商编码")
                .required()
                .unique()
                .fixed()
                .searchable()
                .max_length(32)
                .aliases(&["编码"]),
            Field::text("name", "名称").required().searchable().aliases(&["经销商名称", "经销商"]),
            Field::links("area_ids", "销售区域", "dealer/sales-area", AREAS).filter().aliases(&["区域"]),
            Field::status(&DEALER_STATUS),
            Field::files("documents", "合同与证照", FileRule::ANY.megabytes(20)),
        ])
        .stamped_with_department()
        .key("code")
        .title("name")
        .verbs(Verb::ALL)
        .command(RowCommand::transition("suspend", "暂停", "suspended").from(&["active"]).danger())
        .command(RowCommand::transition("resume", "恢复", "active").from(&["suspended"]))
        .selectable_where("t.status <> 'ended'")
        .empty_hint("添加经销商后，可在「用户管理」中为其开通只看本公司数据的账号。")
}
