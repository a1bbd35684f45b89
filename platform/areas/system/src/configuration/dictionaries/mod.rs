//! A tenant's own dictionaries, and its rewordings of the built-in ones.

pub(super) mod items;
mod mirror;
mod options;
mod recycle_bin;

use async_trait::async_trait;
use kernel::{Audience, Context, Endpoint, Error, Id, Method, Op, Page, Paged, Params, Result};
use resource::{BuiltIn, Field, Resource, Resources, Row, Scope, Value, Values, Verb, Writer, table};

pub(crate) use self::options::{AllItems, all_items};
use super::FOLDER;

const BASE: &str = "sys/dict";
const TITLE: &str = "数据字典";

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, TITLE, FOLDER, "/configuration/dictionaries")
        .component("system/DictList")
        .audience(Audience::Everyone);
    Resource::new(page, "字典", "sys_dict", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("dict_name", "字典名称").required().searchable().max_length(64),
            Field::code("dict_code", "字典编码")
                .required()
                .unique()
                .fixed()
                .searchable()
                .max_length(64)
                .check(super::rules::check_code)
                .help("页面和接口按编码取用字典，保存后不能修改"),
            Field::long_text("description", "描述").max_length(500),
            Field::boolean("builtin", "内置").read_only(),
            Field::boolean("extensible", "可增加字典项").read_only().unlisted(),
        ])
        .key("dict_code")
        .only_where("t.deleted_at IS NULL")
        .verbs(Verb::ALL)
        .deletable_when(|row| !is_built_in(row), "是内置的")
        .writer(DictionaryWriter)
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let list = Endpoint::flow("sys/dict/list", "字典列表", "sys/dict:view", list).via(&[Method::Get]);
    [vec![list], options::endpoints(), recycle_bin::endpoints()].into_iter().flatten().collect()
}

fn is_built_in(row: &Row) -> bool {
    *row.value("builtin") == Value::Bool(true)
}

async fn list(context: &Context, params: Params) -> Result<Paged<Row>> {
    let mut op = context.begin().await?;
    mirror::refresh(&mut op).await?;
    let page = resource::list_where(&mut op, Resources::of(context).get(BASE), &params).await?;
    op.commit().await.map(|()| page)
}

struct DictionaryWriter;

#[async_trait]
impl Writer for DictionaryWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let code = values.text("dictCode").unwrap_or_default();
        let taken = |by: &str| Error::conflict(format!("字典编码「{code}」已被{by}使用")).on("dictCode");
        if let Some(built_in) = BuiltIn::find(op, code) {
            return Err(taken(&format!("内置字典「{}」", built_in.name())));
        }
        let binned = sqlx::query("SELECT FROM sys_dict WHERE lower(dict_code) = lower($1) AND deleted_at IS NOT NULL");
        if binned.bind(code).fetch_optional(op.db()).await?.is_some() {
            return Err(taken("回收站中的字典"));
        }
        table::insert_one(op, resource, values).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let report = sqlx::query_scalar(
            "SELECT r.name FROM report r, sys_dict d
             WHERE d.id = $1 AND r.columns @> jsonb_build_array(jsonb_build_object('dictionary', d.dict_code))",
        );
        let report: Option<String> = report.bind(id).fetch_optional(op.db()).await?;
        if let Some(report) = report {
            return Err(Error::conflict(format!("字典正被报表「{report}」使用，不能删除")));
        }
        let bin = sqlx::query("UPDATE sys_dict SET deleted_at = $2 WHERE id = $1").bind(id).bind(op.now());
        bin.execute(op.db()).await?;
        table::touch(op, resource, id).await
    }

    async fn retract(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let filled = sqlx::query_scalar(
            "SELECT dict_name FROM sys_dict d WHERE id = $1 AND EXISTS (SELECT FROM sys_dict_item WHERE dict_id = d.id)",
        );
        let filled: Option<String> = filled.bind(id).fetch_optional(op.db()).await?;
        match filled {
            Some(name) => Err(Error::conflict(format!("字典「{name}」已经有字典项"))),
            None => table::delete(op, resource, &[id]).await,
        }
    }
}
