use kernel::Page;
use resource::{Dictionary, Entry, Field, Resource, Scope, Verb};

use crate::FOLDER;

pub static SEVERITY: Dictionary = Dictionary {
    code: "fault_severity",
    entries: &[
        Entry::state("minor", "轻微", "default"),
        Entry::state("major", "严重", "orange"),
        Entry::state("critical", "致命", "red"),
    ],
};

pub(crate) fn resource() -> Resource {
    Resource::new(Page::new("fault/code", "故障代码", FOLDER, "/fault/code"), "故障代码", "fault_code", Scope::SHARED)
        .fields([
            Field::code("code", "故障代码")
                .required()
                .fixed()
                .searchable()
                .max_length(32)
                .help("与机器上报的一致，同一机型内不能重复")
                .aliases(&["代码", "故障码"]),
            Field::link_by_code("model_id", "机型", "product/machine")
                .named("modelCode")
                .required()
                .fixed()
                .filter()
                .tab_in_target("故障代码")
                .aliases(&["机型编码", "型号"]),
            Field::text("meaning", "含义").required().searchable().aliases(&["故障含义", "故障描述", "说明"]),
            Field::choice("severity", "严重程度", &SEVERITY).default("minor").filter().aliases(&["级别", "等级"]),
            Field::long_text("remedy", "处理办法").searchable().aliases(&["处理方法", "解决办法"]),
        ])
        .verbs(Verb::ALL)
        .empty_hint("按机型添加或导入故障代码，写明含义和处理办法。")
}
