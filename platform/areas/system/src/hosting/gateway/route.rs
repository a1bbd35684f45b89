//! One route: as it is written, and ready to match.

use std::collections::BTreeMap;

use reqwest::Url;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Incoming;
use super::filter::Filter;
use super::predicate::Predicate;
use super::rule::{Flaw, Rule};

/// Shown in place of a credential. Sent back, it keeps the stored one.
pub(super) const MASK: &str = "******";
const SECRET_WORDS: [&str; 7] = ["auth", "key", "token", "secret", "password", "cookie", "sign"];
const MAX_RULES: usize = 20;
const MAX_NAME_CHARS: usize = 64;
pub(super) const MAX_TIMEOUT_SECONDS: u64 = 120;

/// Credentials for the upstream, by their filter and its first argument.
pub(super) type Secrets = BTreeMap<String, String>;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct GatewayRoute {
    #[serde(default)]
    pub(super) id: String,
    #[serde(default)]
    pub(super) name: String,
    pub(super) uri: String,
    /// All must hold. Paths are those after `/gateway`.
    pub(super) predicates: Vec<Value>,
    #[serde(default)]
    pub(super) filters: Vec<Value>,
    /// 1 on, 0 off
    #[serde(default = "on")]
    pub(super) status: i16,
    /// Whether it takes requests without a token.
    #[serde(default)]
    pub(super) public: bool,
    /// How long the upstream has to start its answer.
    #[serde(default = "default_timeout")]
    pub(super) timeout_seconds: u64,
}

impl GatewayRoute {
    /// With every rule as `{name, args: [text]}`, so that an editor need know no other notation.
    pub(super) fn in_plain_notation(mut self) -> Self {
        for form in self.predicates.iter_mut().chain(&mut self.filters) {
            if let Ok(rule) = Rule::read(form) {
                *form = json!({ "name": rule.name, "args": rule.args });
            }
        }
        self
    }
}

fn on() -> i16 {
    1
}

fn default_timeout() -> u64 {
    30
}

pub(super) struct Route {
    pub(super) written: GatewayRoute,
    pub(super) upstream: Url,
    /// Each with its text, for the tester.
    predicates: Vec<(String, Predicate)>,
    pub(super) filters: Vec<Filter>,
    pub(super) secrets: Secrets,
}

impl Route {
    /// Checks a route, and takes its credentials out of the written form. `stored` has those that it masks.
    pub(super) fn compile(mut written: GatewayRoute, stored: &Secrets) -> Result<Self, Flaw> {
        check_settings(&written)?;
        let upstream = Url::parse(&written.uri).map_err(|_| "目标地址无效")?;
        if upstream.query().is_some() || upstream.fragment().is_some() {
            return Err("目标地址不能带查询参数或 #".into());
        }
        let mut predicates = Vec::new();
        for rule in &written.predicates {
            let rule = Rule::read(rule).map_err(|flaw| format!("条件{flaw}"))?;
            let predicate = Predicate::compile(&rule).map_err(|flaw| format!("条件「{}」{flaw}", rule.name))?;
            predicates.push((format!("{}={}", rule.name, rule.args.join(",")), predicate));
        }
        let (mut filters, mut secrets) = (Vec::new(), Secrets::new());
        for form in &mut written.filters {
            let mut rule = Rule::read(form).map_err(|flaw| format!("过滤器{flaw}"))?;
            if let Some(key) = secret_key(&rule) {
                if rule.args[1] == MASK {
                    let kept = stored.get(&key).cloned();
                    rule.args[1] =
                        kept.ok_or_else(|| format!("请重新填写 {} 的值：它只发给原来的目标地址", rule.args[0]))?;
                }
                secrets.insert(key, rule.args[1].clone());
                *form = json!({ "name": rule.name, "args": [rule.args[0], MASK] });
            }
            filters.push(Filter::compile(&rule).map_err(|flaw| format!("过滤器「{}」{flaw}", rule.name))?);
        }
        Ok(Self { written, upstream, predicates, filters, secrets })
    }

    /// Why the route does not take the request, if it does not.
    pub(super) fn objection(&self, request: &Incoming) -> Option<String> {
        if self.written.status == 0 {
            return Some("已停用".into());
        }
        let failing = self.predicates.iter().find(|(_, predicate)| !predicate.holds_for(request));
        failing.map(|(text, _)| format!("不满足 {text}"))
    }
}

fn check_settings(route: &GatewayRoute) -> Result<(), Flaw> {
    let flaw = if [&route.id, &route.name].iter().any(|text| text.chars().count() > MAX_NAME_CHARS) {
        format!("编号和名称不能超过 {MAX_NAME_CHARS} 个字符")
    } else if !(0..=1).contains(&route.status) {
        "状态应为 1（启用）或 0（停用）".into()
    } else if !(1..=MAX_TIMEOUT_SECONDS).contains(&route.timeout_seconds) {
        format!("超时应为 1 到 {MAX_TIMEOUT_SECONDS} 秒")
    } else if route.predicates.is_empty() {
        "至少需要一个条件".into()
    } else if route.predicates.len().max(route.filters.len()) > MAX_RULES {
        format!("条件和过滤器各不能超过 {MAX_RULES} 个")
    } else {
        return Ok(());
    };
    Err(flaw)
}

fn secret_key(rule: &Rule) -> Option<String> {
    let ("AddRequestHeader" | "AddRequestParameter", [name, _]) = (rule.name.as_str(), rule.args.as_slice()) else {
        return None;
    };
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word)).then(|| format!("{}:{name}", rule.name))
}
