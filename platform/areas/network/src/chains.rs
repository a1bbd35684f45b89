use catalog::MASTER_STATUS;
use kernel::Page;
use resource::{Field, Resource, Scope};

use crate::contracts::{self, ContractWriter};
use crate::{FOLDER, channels, contacts};

/// A chain may span dealers, and each counts only its own stores.
const STORE_COUNT: &str = "SELECT count(*) FROM terminal WHERE chain_id = t.id AND status <> 'closed' \
                           AND ({dealer} IS NULL OR dealer_id = {dealer})";

pub(crate) fn resource() -> Resource {
    let brand = [
        Field::code("name", "品牌").required().unique().searchable().max_length(64).aliases(&[
            "名称",
            "连锁",
            "连锁品牌",
        ]),
        Field::link("channel_id", "渠道", "dealer/channel")
            .filter()
            .tab_in_target("连锁")
            .help("新门店不填渠道时，沿用这里的"),
        Field::status(&MASTER_STATUS),
        contacts::person().searchable(),
        contacts::phone().searchable(),
    ];
    let rest =
        [Field::integer("store_count", "门店数").computed(STORE_COUNT), Field::long_text("remark", "备注").unlisted()];
    let page = Page::new("dealer/chain", "连锁", FOLDER, "/dealer/chain");
    channels::grouping(Resource::new(page, "连锁", "chain", Scope::SHARED))
        .fields(brand.into_iter().chain(contracts::fields()).chain(rest))
        .writer(ContractWriter)
        .empty_hint("添加连锁品牌后，在终端上选择它，就能看到它在各经销商处的全部门店。")
}
