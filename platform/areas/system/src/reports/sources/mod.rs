//! Data sources: other PostgreSQL databases that reports may read.

mod address;
mod login;
mod stored;

use kernel::{Audience, Context, Endpoint, Error, Id, NoInput, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, Resources, Scope, Verb};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::address::Address;
pub(super) use self::login::Login;
pub(super) use self::stored::Stored;
use super::session::{self, Source};
use super::{FOLDER, access, query};

pub(super) const BASE: &str = "sys/dataSource";
pub(super) const VIEW: &str = "sys/dataSource:view";
const TEST: &str = "sys/dataSource:test";

/// The only kind. Clients of the wire contract send it as a number.
static DATABASE_TYPE: Dictionary = Dictionary { code: "database_type", entries: &[Entry::new("6", "PostgreSQL")] };

pub(super) fn resource() -> Resource {
    let page = Page::new(BASE, "数据源", FOLDER, "/system/dataSource")
        .component("system/SysDataSourceList")
        .audience(Audience::Everyone)
        .action("test", "测试连接");
    Resource::new(page, "数据源", "sys_data_source", Scope::UNSCOPED_ONLY)
        .fields([
            Field::text("name", "名称").required().searchable().max_length(64).aliases(&["数据源名称"]),
            Field::code("code", "编码")
                .required()
                .unique()
                .fixed()
                .searchable()
                .max_length(64)
                .aliases(&["数据源编码"]),
            Field::text("db_url", "连接地址")
                .required()
                .searchable()
                .max_length(500)
                .help("如 jdbc:postgresql://db.example.com:5432/erp?sslmode=require")
                .aliases(&["数据源地址"]),
            Field::text("db_username", "用户名").required().max_length(63).help("请使用只有查询权限的账号"),
            Field::password("db_password", "密码").max_length(256).help("保存后不再显示。编辑时留空则不修改"),
            Field::boolean("has_password", "已设密码").computed("t.sealed_password IS NOT NULL"),
            Field::text("db_name", "数据库名称").unlisted().max_length(63).help("连接地址中没有数据库名时使用"),
            Field::choice("db_type", "数据库类型", &DATABASE_TYPE).default(6).unlisted(),
            Field::text("db_driver", "驱动类").read_only().unlisted(),
            Field::long_text("remark", "备注"),
        ])
        .key("code")
        .verbs(Verb::ALL)
        .writer(stored::SourceWriter)
        .empty_hint("报表默认读取本企业的数据。要读取其他 PostgreSQL 数据库，先在这里添加。")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/dataSource/options", "数据源选项", VIEW, options),
        Endpoint::flow("online/cgreport/api/testConnection", "测试数据源连接", TEST, test_connection),
    ]
}

#[derive(Serialize, JsonSchema)]
struct DataSourceOption {
    id: Id,
    /// The source's code.
    value: String,
    label: String,
    text: String,
}

async fn options(op: &mut Op, _: NoInput) -> Result<Vec<DataSourceOption>> {
    let rows = resource::list_all(op, Resources::of(op).get(BASE)).await?;
    let options = rows.iter().map(|row| {
        let text = |name| row.value(name).as_text().unwrap_or_default().to_string();
        DataSourceOption { id: row.id, value: text("code"), label: text("name"), text: text("name") }
    });
    Ok(options.collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TestIn {
    /// A saved source, whose password serves when none is given.
    id: Option<Id>,
    db_url: String,
    db_name: Option<String>,
    db_username: String,
    db_password: Option<String>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct ConnectionTest {
    server_version: String,
    /// Tables and views that the user may read.
    readable_tables: i64,
    /// Reports only ever read, but a read-only user is the safer one to store.
    can_write: bool,
}

async fn test_connection(context: &Context, input: TestIn) -> Result<ConnectionTest> {
    access::require_unscoped(context, TEST)?;
    let (address, username) = (Address::parse(&input.db_url, input.db_name.as_deref())?, input.db_username.trim());
    let mut op = context.open().await?;
    let password = match (input.db_password, input.id) {
        (Some(password), _) => password,
        (None, Some(id)) => Stored::find(&mut op, id)
            .await?
            .password_for(context, &address, username)
            .ok_or_else(|| Error::field("dbPassword", "请输入密码：已保存的密码只用于原来的主机、端口和用户名"))?,
        (None, None) => return Err(Error::field("dbPassword", "请输入密码")),
    };
    op.log_operation().await?;
    drop(op);
    let source = Source::Outside(Login { address, username: username.into(), password });
    session::read(context, source, session::INTERACTIVE, |db| {
        let facts = sqlx::query_as(
            "SELECT split_part(current_setting('server_version'), ' ', 1) AS server_version, \
             count(*) FILTER (WHERE has_table_privilege(c.oid, 'SELECT')) AS readable_tables, \
             coalesce(bool_or(has_table_privilege(c.oid, 'INSERT, UPDATE, DELETE')), false) AS can_write \
             FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace \
             WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema')",
        );
        Box::pin(async move { facts.fetch_one(db).await.map_err(query::explain) })
    })
    .await
}
