//! A predicate or a filter as it is written, in any of Spring Cloud Gateway's notations.

use regex::{Regex, RegexBuilder};
use reqwest::header::HeaderName;
use serde_json::Value;

const MAX_ARGUMENT_CHARS: usize = 2_000;
const MAX_REGEX_BYTES: usize = 1 << 20;

/// Why a rule is refused. It follows the rule's name in the message.
pub(super) type Flaw = String;

pub(super) struct Rule {
    pub(super) name: String,
    pub(super) args: Vec<String>,
}

impl Rule {
    /// Reads `"Name=a,b"`, or `{name, args}` with the arguments as a list or by name.
    pub(super) fn read(written: &Value) -> Result<Self, Flaw> {
        let (name, args) = match written {
            Value::String(short) => {
                let (name, args) = short.split_once('=').unwrap_or((short, ""));
                (name, args.split(',').map(|arg| Some(arg.to_owned())).collect())
            }
            _ => (written["name"].as_str().unwrap_or_default(), arguments(&written["args"])),
        };
        let args: Option<Vec<String>> = args.into_iter().collect();
        let mut args: Vec<String> = args.ok_or("的参数只能是文字或数字")?.iter().map(|arg| arg.trim().into()).collect();
        while args.pop_if(|arg| arg.is_empty()).is_some() {}
        if args.iter().any(|arg| arg.chars().count() > MAX_ARGUMENT_CHARS) {
            return Err(format!("的参数不能超过 {MAX_ARGUMENT_CHARS} 个字符"));
        }
        Ok(Self { name: name.trim().into(), args })
    }

    pub(super) fn args(&self) -> Vec<&str> {
        self.args.iter().map(String::as_str).collect()
    }
}

fn arguments(args: &Value) -> Vec<Option<String>> {
    let scalar = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    match args {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(|item| scalar(item.get("value").unwrap_or(item))).collect(),
        Value::Object(named) => {
            let mut named: Vec<_> = named.iter().collect();
            named.sort_by_key(|(key, _)| match key.as_str() {
                "name" | "header" | "param" => 0,
                "regexp" => 1,
                _ => 2,
            });
            named.into_iter().map(|(_, value)| scalar(value)).collect()
        }
        single => vec![scalar(single)],
    }
}

pub(super) fn regex(pattern: &str) -> Result<Regex, Flaw> {
    let built = RegexBuilder::new(pattern).size_limit(MAX_REGEX_BYTES).build();
    built.map_err(|_| format!("的正则表达式「{pattern}」无效或过于复杂"))
}

pub(super) fn header_name(name: &str) -> Result<HeaderName, Flaw> {
    name.parse().map_err(|_| format!("的「{name}」不是有效的头名称"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_notation_reads_alike() {
        let notations = [
            json!("Header=X-Kind, 7"),
            json!({ "name": "Header", "args": ["X-Kind", 7] }),
            json!({ "name": "Header", "args": { "regexp": "7", "header": "X-Kind" } }),
            json!({ "name": "Header", "args": { "_genkey_0": "X-Kind", "_genkey_1": "7" } }),
            json!({ "name": "Header", "args": [{ "key": "header", "value": "X-Kind" }, { "key": "regexp", "value": 7 }] }),
        ];
        for written in notations {
            let rule = Rule::read(&written).unwrap();
            assert_eq!((rule.name.as_str(), rule.args()), ("Header", vec!["X-Kind", "7"]), "{written}");
        }
    }
}
