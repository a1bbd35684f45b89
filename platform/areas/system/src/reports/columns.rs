//! A SQL report's columns: what its statement yields, and what its designer made of them.

use std::collections::HashSet;

use kernel::{Error, Result};
use resource::report::{CellKind, QueryMode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::configuration::dictionaries::AllItems;

const MAX_COLUMNS: usize = 100;
const MAX_TITLE_CHARS: usize = 64;
/// A column is filtered by a parameter of its name, and these mean something else.
const RESERVED: [&str; 8] =
    ["pageNo", "pageSize", "column", "order", "field", "reportCode", "superQueryParams", "superQueryMatchType"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct ReportColumn {
    pub name: String,
    pub title: String,
    pub kind: CellKind,
    /// The code of the dictionary that words its values.
    pub dictionary: Option<String>,
    /// Left out of the table and the export. Rows still have it, for pickers to hand over.
    #[serde(default)]
    pub hidden: bool,
    /// How the search form offers it, if it does.
    pub query: Option<QueryMode>,
}

/// A column of a statement's result.
#[derive(Serialize, JsonSchema)]
pub(super) struct ParsedColumn {
    pub name: String,
    /// What it can be shown as, likeliest first.
    pub kinds: Vec<CellKind>,
}

impl ParsedColumn {
    pub(super) fn new(name: &str, sql_type: &str) -> Self {
        use CellKind::*;
        let kinds = match sql_type {
            "INT2" | "INT4" | "INT8" if name == "id" || name.ends_with("_id") => vec![Id, Number, Money, Text],
            "INT2" | "INT4" | "INT8" | "NUMERIC" if name.ends_with("_fen") => vec![Money, Number, Id, Text],
            "INT2" | "INT4" | "INT8" | "NUMERIC" | "FLOAT4" | "FLOAT8" => vec![Number, Money, Id, Text],
            "DATE" => vec![Date, Text],
            "TIMESTAMP" | "TIMESTAMPTZ" => vec![Time, Date, Text],
            "BOOL" => vec![Boolean, Text],
            _ => vec![Text],
        };
        Self { name: name.into(), kinds }
    }
}

pub(super) fn check_names(parsed: &[ParsedColumn]) -> Result<()> {
    let refusal = |reason: String| Err(Error::field("statement", reason));
    if parsed.len() > MAX_COLUMNS {
        return refusal(format!("查询结果不能超过 {MAX_COLUMNS} 列"));
    }
    let mut seen = HashSet::new();
    for (place, ParsedColumn { name, .. }) in (1..).zip(parsed) {
        let is_word = !name.starts_with('_') && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if !is_word || RESERVED.contains(&name.as_str()) {
            return refusal(format!("第 {place} 列的名字「{name}」不能用作字段名，请用 AS 另起一个"));
        }
        if !seen.insert(name) {
            return refusal(format!("有两列都叫「{name}」，请用 AS 给其中一列另起名字"));
        }
    }
    // `built_end` would also be the end of a range on `built`.
    let clash = |suffix| parsed.iter().find(|column| seen.contains(&format!("{}{suffix}", column.name)));
    match ["_begin", "_end", "_MultiString", "_dictText"].into_iter().find_map(|suffix| Some((clash(suffix)?, suffix)))
    {
        Some((ParsedColumn { name, .. }, suffix)) => {
            refusal(format!("「{name}{suffix}」会与「{name}」的查询条件混淆，请用 AS 另起名字"))
        }
        None => Ok(()),
    }
}

/// What can be told without running the statement.
pub(super) fn check_settings(columns: &[ReportColumn], dictionaries: &AllItems) -> Result<()> {
    let refusal = |reason: String| Err(Error::field("columns", reason));
    if columns.iter().all(|column| column.hidden) {
        return refusal("报表至少要显示一列".into());
    }
    let mut seen = HashSet::new();
    for ReportColumn { name, title, dictionary, .. } in columns {
        if !seen.insert(name) {
            return refusal(format!("字段「{name}」重复"));
        }
        if !(1..=MAX_TITLE_CHARS).contains(&title.trim().chars().count()) {
            return refusal(format!("字段「{name}」的标题应为 1 到 {MAX_TITLE_CHARS} 个字符"));
        }
        if let Some(code) = dictionary.as_ref().filter(|code| !dictionaries.contains_key(*code)) {
            return refusal(format!("字段「{name}」的字典「{code}」不存在"));
        }
    }
    Ok(())
}

pub(super) fn check_against(columns: &[ReportColumn], parsed: &[ParsedColumn]) -> Result<()> {
    for ReportColumn { name, kind, .. } in columns {
        let reason = match parsed.iter().find(|found| found.name == *name) {
            Some(found) if found.kinds.contains(kind) => continue,
            Some(_) => "的类型与查询结果不符",
            None => "不在查询结果中",
        };
        return Err(Error::field("columns", format!("字段「{name}」{reason}，请重新解析 SQL")));
    }
    Ok(())
}
