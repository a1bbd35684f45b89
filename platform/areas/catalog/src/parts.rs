use kernel::Page;
use resource::{Field, Resource, Scope};

use crate::{FOLDER, MASTER_STATUS, master};

pub(crate) fn resource() -> Resource {
    let page = Page::new("product/part", "配件", FOLDER, "/product/part");
    master(Resource::new(page, "配件", "part", Scope::SHARED))
        .fields([
            Field::code("code", "配件编码")
                .required()
                .unique()
                .fixed()
                .searchable()
                .max_length(64)
                .aliases(&["编码", "物料编码"]),
            Field::text("name", "名称").required().searchable().aliases(&["配件名称", "物料名称"]),
            Field::text("unit", "单位").default("个").max_length(16),
            Field::boolean("is_key", "关键件").default(false).filter().help("关键件按机型的关键件保修月数保修"),
            Field::money("price_fen", "售价").required().aliases(&["价格", "单价"]),
            Field::money("cost_fen", "采购成本").guarded("product/part:cost").aliases(&["成本", "进价"]),
            Field::status(&MASTER_STATUS),
        ])
        .empty_hint("添加或导入维修和生产用到的配件。")
}
