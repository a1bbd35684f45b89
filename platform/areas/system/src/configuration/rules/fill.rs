use async_trait::async_trait;
use kernel::{Access, Endpoint, Error, Id, Method, Op, Page, Result};
use resource::{Field, Resource, Values, Writer, table};
use schemars::JsonSchema;
use serde::Deserialize;

use super::generator::{Draw, Generator, KINDS};
use crate::configuration::FOLDER;

pub(in crate::configuration) fn resource() -> Resource {
    let page =
        Page::new("sys/fillRule", "填值规则", FOLDER, "/configuration/fill-rules").component("system/SysFillRuleList");
    let fields = [
        Field::choice("rule_class", "生成方式", &KINDS).required().filter(),
        Field::long_text("rule_params", "规则参数").max_length(500),
    ];
    super::rules(page, "sys_fill_rule", fields)
        .writer(FillRuleWriter)
        .empty_hint("填值规则为表单和对接的系统生成不重复的单号、随机码。")
}

pub(in crate::configuration) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/fillRule/preview", "预览未保存的填值规则", "sys/fillRule:view", preview),
        Endpoint::query("sys/fillRule/testFillRule", "测试填值规则", "sys/fillRule:view", test),
        Endpoint::command("sys/fillRule/executeRuleByCode/{ruleCode}", "按填值规则取值", Access::SignedIn, execute)
            .via(&[Method::Put, Method::Post]),
    ]
}

#[derive(Deserialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct Definition {
    rule_class: String,
    rule_params: Option<String>,
}

impl Definition {
    fn generator(&self) -> Result<Generator> {
        Generator::parse(&self.rule_class, self.rule_params.as_deref())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RuleIn {
    rule_code: String,
    /// From the form: the parent of the category to make a code for.
    pid: Option<Id>,
}

async fn draw(op: &mut Op, input: RuleIn, draw: Draw) -> Result<String> {
    let found = sqlx::query_as("SELECT * FROM sys_fill_rule WHERE lower(rule_code) = lower($1)").bind(&input.rule_code);
    let found: Option<Definition> = found.fetch_optional(op.db()).await?;
    let rule = found.ok_or_else(|| Error::not_found(format!("填值规则「{}」不存在", input.rule_code)))?;
    rule.generator()?.next(op, input.pid, draw).await
}

async fn preview(op: &mut Op, unsaved: Definition) -> Result<String> {
    unsaved.generator()?.next(op, None, Draw::Peek).await
}

async fn test(op: &mut Op, input: RuleIn) -> Result<String> {
    draw(op, input, Draw::Peek).await
}

async fn execute(op: &mut Op, input: RuleIn) -> Result<String> {
    draw(op, input, Draw::Take).await
}

struct FillRuleWriter;

#[async_trait]
impl Writer for FillRuleWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        Generator::parse(values.text("ruleClass").unwrap_or_default(), values.text("ruleParams"))?;
        table::insert_one(op, resource, values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        table::update(op, resource, &[(id, changes)]).await?;
        let written = sqlx::query_as("SELECT * FROM sys_fill_rule WHERE id = $1").bind(id);
        let written: Definition = written.fetch_one(op.db()).await?;
        written.generator().map(drop)
    }
}
