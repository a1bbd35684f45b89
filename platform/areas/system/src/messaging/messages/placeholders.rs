//! `${name}` in a template. Values are put in once, as text: nothing is evaluated.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub(super) type Variables = BTreeMap<String, String>;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("it is a pattern"));

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "MessagePreview")]
pub(super) struct Filled {
    pub(super) title: String,
    pub(super) content: String,
    /// Every variable, in the order that they appear.
    pub(super) names: Vec<String>,
    /// The variables without a value. Their placeholders are left as they are.
    pub(super) missing: Vec<String>,
    #[serde(skip)]
    pub(super) used: Variables,
}

pub(super) fn fill(title: &str, content: &str, values: &Variables) -> Filled {
    let mut names: Vec<String> = Vec::new();
    let [title, content] = [title, content].map(|text| {
        let filled = PLACEHOLDER.replace_all(text, |found: &Captures<'_>| {
            if !names.iter().any(|name| *name == found[1]) {
                names.push(found[1].into());
            }
            values.get(&found[1]).map_or(&found[0], String::as_str).to_string()
        });
        filled.into_owned()
    });
    Filled {
        // It becomes a mail's subject, which is one line.
        title: title.replace(char::is_control, " "),
        content,
        missing: names.iter().filter(|name| !values.contains_key(*name)).cloned().collect(),
        used: names.iter().filter_map(|name| Some((name.clone(), values.get(name)?.clone()))).collect(),
        names,
    }
}

pub(super) fn lacks(name: &str) -> String {
    format!("缺少变量 ${{{name}}} 的值")
}

pub(super) fn check(text: &str) -> Result<(), &'static str> {
    let stray = PLACEHOLDER.replace_all(text, " ").contains("${");
    if stray { Err("中的变量应写成 ${name}，名称只能含有文字、数字和下划线") } else { Ok(()) }
}

/// Reads a JSON object of texts and numbers, or such an object written as text.
pub(super) fn parse_values(given: Option<&Value>) -> Result<Variables, &'static str> {
    const EXPECTED: &str = r#"应为 JSON 对象，值为文字或数字，如 {"name":"张三"}"#;
    let object = match given {
        None => return Ok(Variables::new()),
        Some(Value::String(text)) => serde_json::from_str(text).map_err(|_| EXPECTED)?,
        Some(other) => other.clone(),
    };
    let Value::Object(members) = object else { return Err(EXPECTED) };
    let entries = members.into_iter().map(|(name, value)| match value {
        Value::String(text) if !text.contains('\0') => Ok((name, text)),
        Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
        _ => Err(EXPECTED),
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_put_in_once_and_never_read_as_a_placeholder() {
        let values = [("a", "${b}\n$1"), ("b", "B"), ("spare", "x")].map(|(name, value)| (name.into(), value.into()));
        let filled = fill("${a}", "${a}|${b}|${机器}", &values.into());
        assert_eq!((filled.title.as_str(), filled.content.as_str()), ("${b} $1", "${b}\n$1|B|${机器}"));
        assert_eq!(filled.missing, ["机器"]);
        assert_eq!(filled.used.keys().collect::<Vec<_>>(), ["a", "b"]);
    }
}
