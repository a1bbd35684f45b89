//! Parts and food as one list, for the pickers of stock documents.

use kernel::Page;
use resource::{Dictionary, Entry, Field, Resource, Scope};

use crate::{FOLDER, MASTER_STATUS};

pub static MATERIAL_KIND: Dictionary =
    Dictionary { code: "material_kind", entries: &[Entry::new("part", "配件"), Entry::new("food", "食品")] };

pub(crate) fn resource() -> Resource {
    // A link that finds nothing tells the user to add it on the page of this title.
    let page = Page::new("product/material", "配件或食品产品", FOLDER, "/product/part");
    Resource::new(page, "物料", "material", Scope::SHARED)
        .fields([
            Field::code("code", "物料编码").searchable(),
            Field::text("name", "名称").searchable(),
            Field::choice("kind", "物料类别", &MATERIAL_KIND),
            Field::text("unit", "单位"),
            Field::status(&MASTER_STATUS),
            Field::time("create_time", "创建时间"),
        ])
        .key("code")
        .title("name")
        .selectable_where("t.status = 'active'")
        .part_of("product/lot")
        .log()
}
