//! A tree of categories, for whatever a flat dictionary cannot hold.

mod calls;
mod writer;

use kernel::{Audience, Page};
use resource::{Dictionary, Entry, Field, Resource, Scope, Value, Verb};

pub(super) use self::calls::endpoints;
pub(super) use self::writer::next_code;
use super::FOLDER;

const BASE: &str = "sys/category";

static YES_OR_NO: Dictionary = Dictionary { code: "yn", entries: &[Entry::new("1", "是"), Entry::new("0", "否")] };

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "分类字典", FOLDER, "/configuration/categories")
        .component("system/SysCategoryList")
        .audience(Audience::Everyone);
    Resource::new(page, "分类", "sys_category", Scope::SHARED)
        .fields([
            Field::text("name", "分类名称").required().searchable().max_length(64),
            Field::link("pid", "上级分类", BASE).zero_is_none().importable(false).help("不选则是顶级分类"),
            Field::code("code", "分类编码")
                .unique()
                .fixed()
                .searchable()
                .max_length(64)
                .help("不填则按上级的编码生成，保存后不再改变"),
            // A sheet names the parent by its code, because the parent may be new in the same sheet.
            Field::code("parent_code", "上级编码")
                .computed("SELECT p.code FROM sys_category p WHERE p.id = t.pid")
                .importable(true),
            Field::choice("has_child", "是否有下级", &YES_OR_NO)
                .computed("(EXISTS (SELECT FROM sys_category c WHERE c.parent_id = t.id))::integer")
                .sent_as_text()
                .unlisted(),
        ])
        .key("code")
        .parent_in("parentCode")
        .verbs(Verb::ALL)
        .deletable_when(|row| *row.value("hasChild") == Value::Int(0), "还有下级分类")
        .writer(writer::CategoryWriter)
        .empty_hint("先添加顶级分类，再在它下面逐级添加；也可以从表格导入整棵树。")
}
