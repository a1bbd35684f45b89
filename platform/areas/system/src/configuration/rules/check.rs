use async_trait::async_trait;
use kernel::{Access, Context, Endpoint, Error, Id, Op, Page, Result};
use percent_encoding::percent_decode_str;
use resource::{Field, Resource, Values, Writer, table};
use schemars::JsonSchema;
use serde::Deserialize;

use super::steps::{MAX_CHARS, StepOutcome, Steps};
use crate::configuration::FOLDER;

pub(in crate::configuration) fn resource() -> Resource {
    let page = Page::new("sys/checkRule", "校验规则", FOLDER, "/configuration/check-rules")
        .component("system/SysCheckRuleList");
    let fields = [
        Field::long_text("rule_json", "校验步骤").required().max_length(MAX_CHARS),
        Field::long_text("rule_description", "规则描述").max_length(500),
    ];
    super::rules(page, "sys_check_rule", fields)
        .writer(CheckRuleWriter)
        .empty_hint("校验规则逐段检查编号的格式，供表单和对接的系统调用。")
}

pub(in crate::configuration) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/checkRule/checkByCode", "按校验规则检查", Access::SignedIn, check),
        Endpoint::flow("sys/checkRule/try", "试用未保存的校验规则", "sys/checkRule:view", try_out),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CheckIn {
    rule_code: String,
    /// Percent-encoded once more, inside the query string's own encoding.
    value: Option<String>,
}

/// Refuses with the message of the first step that fails.
async fn check(op: &mut Op, input: CheckIn) -> Result<()> {
    let found = sqlx::query_scalar("SELECT rule_json FROM sys_check_rule WHERE lower(rule_code) = lower($1)");
    let found: Option<String> = found.bind(&input.rule_code).fetch_optional(op.db()).await?;
    let rule = found.ok_or_else(|| Error::not_found(format!("校验规则「{}」不存在", input.rule_code)))?;
    let value = percent_decode_str(&input.value.unwrap_or_default()).decode_utf8_lossy().into_owned();
    match run(rule, value).await?.into_iter().find_map(|outcome| outcome.message) {
        Some(message) => Err(Error::field("value", message)),
        None => Ok(()),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TryIn {
    rule_json: String,
    value: Option<String>,
}

async fn try_out(_: &Context, input: TryIn) -> Result<Vec<StepOutcome>> {
    run(input.rule_json, input.value.unwrap_or_default()).await
}

/// Compiling a tenant's patterns must not hold up other requests.
async fn run(rule: String, value: String) -> Result<Vec<StepOutcome>> {
    if value.chars().count() > MAX_CHARS {
        return Err(Error::field("value", format!("要检查的内容不能超过 {MAX_CHARS} 个字符")));
    }
    tokio::task::spawn_blocking(move || Ok(Steps::parse(&rule)?.apply(&value))).await?
}

struct CheckRuleWriter;

async fn check_steps(values: &Values) -> Result<()> {
    let Some(rule) = values.text("ruleJson") else { return Ok(()) };
    run(rule.into(), String::new()).await.map(drop)
}

#[async_trait]
impl Writer for CheckRuleWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        check_steps(values).await?;
        table::insert_one(op, resource, values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        check_steps(changes).await?;
        table::update(op, resource, &[(id, changes)]).await
    }
}
