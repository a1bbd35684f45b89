//! Saved SQL reports. The engine lists and deletes them; the designer writes them.

use async_trait::async_trait;
use kernel::{Audience, Error, Id, Op, Page, Result};
use resource::report::{CellKind, Choice, ReportLayout};
use resource::{Field, Resource, Scope, Verb, Writer, table};

use super::access::ReportMenu;
use super::columns::ReportColumn;
use super::{FOLDER, access, sources};
use crate::configuration::dictionaries::AllItems;

pub(super) const BASE: &str = "online/cgreport/head";
pub(super) const VIEW: &str = "online/cgreport/head:view";
pub(super) const DESIGN: &str = "online/cgreport/head:design";
pub(super) const MAX_STATEMENT_CHARS: usize = 20_000;

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "在线报表", FOLDER, "/online/cgreport")
        .component("modules/online/cgreport/OnlCgreportHeadList")
        .audience(Audience::Everyone)
        .action("design", "设计（可读取全部报表视图）");
    let check_code = |code: &str| {
        let valid = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if valid { Ok(()) } else { Err("只能含有字母、数字、- 和 _") }
    };
    Resource::new(page, "报表", "report", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("name", "报表名称").required().searchable().max_length(64),
            Field::code("code", "报表编码").required().unique().fixed().searchable().max_length(64).check(check_code),
            Field::link("data_source_id", "数据源", sources::BASE),
            Field::long_text("statement", "SQL").required().unlisted().searchable().max_length(MAX_STATEMENT_CHARS),
            Field::long_text("remark", "备注"),
        ])
        .key("code")
        .verbs([Verb::Delete])
        .writer(ReportWriter)
        .empty_hint("用一条 SQL 做出带筛选和导出的报表，再放进菜单给同事使用。")
}

struct ReportWriter;

#[async_trait]
impl Writer for ReportWriter {
    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let code: String =
            sqlx::query_scalar("SELECT code FROM report WHERE id = $1").bind(id).fetch_one(op.db()).await?;
        match access::menus_of(op, &code).await?.first() {
            Some(menu) => Err(Error::conflict(format!("报表正被菜单「{}」使用，不能删除", menu.name))),
            None => table::delete(op, resource, &[id]).await,
        }
    }
}

#[derive(sqlx::FromRow)]
pub(super) struct Report {
    pub code: String,
    pub name: String,
    pub data_source_id: Option<Id>,
    pub statement: String,
    #[sqlx(json)]
    pub columns: Vec<ReportColumn>,
    #[sqlx(skip)]
    pub menus: Vec<ReportMenu>,
}

impl Report {
    /// The report, if the actor may open it.
    pub(super) async fn open(op: &mut Op, code: &str) -> Result<Self> {
        let find = sqlx::query_as(
            "SELECT code, name, data_source_id, statement, columns FROM report WHERE lower(code) = lower($1)",
        );
        let found: Option<Self> = find.bind(code).fetch_optional(op.db()).await?;
        let report = found.ok_or_else(|| Error::not_found(format!("报表「{code}」不存在")))?;
        let menus = access::menus_of(op, &report.code).await?;
        access::check_may_open(op, &menus).map(|()| Self { menus, ..report })
    }
}

pub(super) fn choices_of(column: &ReportColumn, dictionaries: &AllItems) -> Option<Vec<Choice>> {
    match column.dictionary.as_ref().and_then(|code| dictionaries.get(code)) {
        Some(items) => {
            Some(items.iter().map(|item| Choice { value: item.value.clone(), text: item.text.clone() }).collect())
        }
        None => (column.kind == CellKind::Boolean).then(Choice::yes_or_no),
    }
}

pub(super) fn layout(code: &str, name: &str, columns: &[ReportColumn], dictionaries: &AllItems) -> ReportLayout {
    let mut layout = ReportLayout::new(code, name);
    for column @ ReportColumn { name, title, kind, .. } in columns {
        if let Some(choices) = choices_of(column, dictionaries) {
            layout.add_choices(name, choices);
        }
        if !column.hidden {
            layout.add_column(name, title, *kind, *kind == CellKind::Money);
        }
        if let Some(mode) = column.query {
            layout.add_query_field(name, title, *kind, mode);
        }
    }
    layout
}
