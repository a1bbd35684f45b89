use kernel::Page;
use resource::{Field, Resource, Rule, Scope, Verb};

use crate::FOLDER;

const SCOPE: Scope = Scope {
    areas: Rule::Where("t.id IN (SELECT area_id FROM sys_user_area WHERE user_id = {user})"),
    dealer: Rule::Where("t.id IN (SELECT area_id FROM dealer_area WHERE dealer_id = {dealer})"),
    own: Rule::Nothing,
};

pub(crate) fn resource() -> Resource {
    Resource::new(
        Page::new("dealer/sales-area", "销售区域", FOLDER, "/dealer/sales-area"),
        "销售区域",
        "sales_area",
        SCOPE,
    )
    .fields([
        Field::code("name", "区域名称").required().unique().searchable().max_length(64).aliases(&["名称", "区域"]),
        Field::integer("dealer_count", "经销商数").computed("SELECT count(*) FROM dealer_area WHERE area_id = t.id"),
    ])
    .key("name")
    .verbs(Verb::ALL)
    .empty_hint("划分销售区域后，可以让总部人员只看到自己负责区域的经销商和机器。")
}
