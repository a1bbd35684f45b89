use kernel::Page;
use resource::{Field, Resource, Scope};

use crate::{FOLDER, MASTER_STATUS, master};

pub(crate) fn resource() -> Resource {
    let page = Page::new("product/food", "食品产品", FOLDER, "/product/food");
    master(Resource::new(page, "食品", "food", Scope::SHARED))
        .fields([
            Field::code("code", "食品编码")
                .required()
                .unique()
                .fixed()
                .searchable()
                .max_length(64)
                .help("不能与配件编码相同")
                .aliases(&["编码", "物料编码", "SKU"]),
            Field::text("name", "名称").required().searchable().aliases(&["食品名称", "物料名称", "品名"]),
            Field::text("unit", "单位").default("袋").max_length(16).help("库存按这个单位记整数"),
            Field::integer("shelf_days", "保质期天数")
                .required()
                .range(1, 3_650)
                .help("含生产当天。修改后只影响新的批次")
                .aliases(&["保质期"]),
            Field::text("storage", "贮存条件"),
            Field::money("cost_fen", "采购成本").guarded("product/food:cost").aliases(&["成本", "进价"]),
            Field::status(&MASTER_STATUS),
        ])
        .empty_hint("添加或导入黄豆、咖啡豆、糖等原料。入库时会按保质期算出每个批次的到期日。")
}
