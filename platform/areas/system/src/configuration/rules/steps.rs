//! A check rule: steps that each match the whole value, or its next few characters, against a pattern.

use kernel::{Error, Params, Result};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Serialize;

pub(super) const MAX_CHARS: usize = 4_000;
const MAX_STEPS: usize = 20;
const MAX_COMPILED_BYTES: usize = 1 << 20;

struct Step {
    /// `None` for the whole value.
    width: Option<usize>,
    pattern: Regex,
    message: String,
}

pub(super) struct Steps(Vec<Step>);

#[derive(Serialize, JsonSchema)]
pub(super) struct StepOutcome {
    /// What the step looked at.
    part: String,
    /// Null if it passed.
    pub(super) message: Option<String>,
}

impl Steps {
    pub(super) fn parse(json: &str) -> Result<Self> {
        let refusal = |reason: String| Error::field("ruleJson", reason);
        let given: Vec<Params> = serde_json::from_str(json)
            .map_err(|_| refusal("校验步骤应为 [{digits, pattern, message}] 这样的 JSON 数组".into()))?;
        if !(1..=MAX_STEPS).contains(&given.len()) || json.chars().count() > MAX_CHARS {
            return Err(refusal(format!("校验步骤应有 1 到 {MAX_STEPS} 步，合计不超过 {MAX_CHARS} 个字符")));
        }
        let steps = given.iter().zip(1..).map(|(step, number)| {
            Step::parse(step, number).map_err(|reason| refusal(format!("第 {number} 步的{reason}")))
        });
        steps.collect::<Result<_>>().map(Self)
    }

    pub(super) fn apply(&self, value: &str) -> Vec<StepOutcome> {
        let mut rest = value.chars();
        let outcomes = self.0.iter().map(|step| {
            let part: String = step.width.map_or_else(|| value.into(), |width| rest.by_ref().take(width).collect());
            let passed = step.width.is_none_or(|width| part.chars().count() == width) && step.pattern.is_match(&part);
            StepOutcome { part, message: (!passed).then(|| step.message.clone()) }
        });
        outcomes.collect()
    }
}

impl Step {
    fn parse(given: &Params, number: usize) -> Result<Self, &'static str> {
        let text = |name| given.get::<String>(name).ok().flatten();
        let width = match text("digits").unwrap_or_default().trim() {
            "*" => None,
            digits => Some(digits.parse().ok().filter(|width| *width > 0).ok_or("位数应为正整数，或用 * 表示整个值")?),
        };
        let pattern = with_ascii_classes(&text("pattern").ok_or("正则表达式不能为空")?);
        let compile = |pattern: &str| {
            RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().map_err(|error| match error {
                regex::Error::CompiledTooBig(_) => "正则表达式太复杂",
                _ => "正则表达式有误（不支持环视和反向引用）",
            })
        };
        // Alone first: `a)|(b` would pass once wrapped, and match anywhere.
        compile(&pattern)?;
        let message = text("message").unwrap_or_else(|| format!("不符合第 {number} 步校验"));
        Ok(Self { width, pattern: compile(&format!("^(?:{pattern})$"))?, message })
    }
}

/// Whoever writes `\d` for a code means 0 to 9, not the full-width digits that the crate would let through.
fn with_ascii_classes(pattern: &str) -> String {
    let (mut letters, mut rewritten) = (pattern.chars(), String::new());
    while let Some(letter) = letters.next() {
        let escaped = if letter == '\\' { letters.next() } else { None };
        match escaped {
            Some('d') => rewritten.push_str("[0-9]"),
            Some('D') => rewritten.push_str("[^0-9]"),
            Some('w') => rewritten.push_str("[0-9A-Za-z_]"),
            Some('W') => rewritten.push_str("[^0-9A-Za-z_]"),
            _ => rewritten.extend(std::iter::once(letter).chain(escaped)),
        }
    }
    rewritten
}
