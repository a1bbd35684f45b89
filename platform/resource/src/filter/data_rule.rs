//! A data rule as SQL. It is a test of the list grammar on one declared field, so it can say no
//! more than a filter could.

use kernel::{Context, DataRule, Error, Result};

use super::condition::condition;
use super::grammar::{self, Comparison, Position, Test};
use crate::sql::Binds;
use crate::{Field, Kind, Resource, Resources};

/// The wire contract's conditions, each with how it reads.
pub const CONDITIONS: [(&str, &str); 10] = [
    ("=", "等于"),
    ("!=", "不等于"),
    ("IN", "属于"),
    ("LIKE", "包含"),
    ("RIGHT_LIKE", "开头是"),
    ("LEFT_LIKE", "结尾是"),
    (">", "大于"),
    (">=", "大于等于"),
    ("<", "小于"),
    ("<=", "小于等于"),
];

/// What a value may name as `#{…}`, in snake or camel case.
pub const VARIABLES: [(&str, &str); 6] = [
    ("sys_user_code", "本人账号"),
    ("sys_user_name", "本人姓名"),
    ("sys_org_code", "当前部门的编码"),
    ("sys_multi_org_code", "所在各部门的编码"),
    ("sys_date", "今天"),
    ("sys_time", "现在"),
];

/// The place in [`VARIABLES`] of the variable that `piece` is.
fn variable(piece: &str) -> Option<usize> {
    let name = piece.strip_prefix("#{")?.strip_suffix('}')?.trim().replace('_', "");
    VARIABLES.iter().position(|(known, _)| known.replace('_', "").eq_ignore_ascii_case(&name))
}

fn pieces(rule: &DataRule) -> Vec<&str> {
    if rule.condition == "IN" { grammar::pieces(&rule.value) } else { vec![rule.value.trim()] }
}

/// Whether the rows that it reaches depend on the user's departments.
pub fn follows_departments(rule: &DataRule) -> bool {
    pieces(rule).into_iter().filter_map(variable).any(|place| VARIABLES[place].0.ends_with("org_code"))
}

/// A user with no department gives its variables no value.
fn operands(context: &Context, rule: &DataRule) -> Vec<String> {
    let actor = &context.actor;
    let values = |piece: &str| match variable(piece).map(|place| VARIABLES[place].0) {
        None => vec![piece.to_string()],
        Some("sys_user_code") => vec![actor.username.clone()],
        Some("sys_user_name") => vec![actor.realname.clone()],
        Some("sys_org_code") => actor.membership.org_code.iter().cloned().collect(),
        Some("sys_multi_org_code") => actor.membership.org_codes.clone(),
        Some("sys_date") => vec![context.clock.today().to_string()],
        Some(_) => vec![context.now().to_string()],
    };
    pieces(rule).into_iter().flat_map(values).collect()
}

fn sql(context: &Context, field: &Field, sign: &str, operands: &[String], binds: &mut Binds) -> Result<String> {
    let all = || operands.iter().map(String::as_str).collect();
    let each = |comparison| operands.iter().map(|operand| Test::Compare(comparison, operand)).collect();
    let tests: Vec<Test> = match sign {
        "=" | "IN" => vec![Test::In(all())],
        "LIKE" => vec![Test::Has(Position::Anywhere, all())],
        "RIGHT_LIKE" => vec![Test::Has(Position::Start, all())],
        "LEFT_LIKE" => vec![Test::Has(Position::End, all())],
        "!=" => each(Comparison::Ne),
        ">" => each(Comparison::Gt),
        ">=" => each(Comparison::Ge),
        "<" => each(Comparison::Lt),
        "<=" => each(Comparison::Le),
        _ => return Err(Error::field("ruleConditions", format!("没有条件「{sign}」"))),
    };
    let tests = tests.iter().map(|test| condition(context, field, test, binds));
    Ok(format!("({})", tests.collect::<Result<Vec<_>>>()?.join(" AND ")))
}

impl Resource {
    /// The fields that this actor may write a data rule on.
    pub fn rule_fields<'a>(&'a self, context: &'a Context) -> impl Iterator<Item = &'a Field> {
        let is_testable =
            |field: &Field| field.readable && field.file_rule().is_none() && !matches!(field.kind, Kind::Lines(_));
        self.fields.iter().filter(move |field| is_testable(field) && !field.is_masked_for(context))
    }
}

/// The resource that `rule` was written on, if it is about the same table as `resource`.
pub(crate) fn page_of(context: &Context, resource: &Resource, rule: &DataRule) -> Option<&'static Resource> {
    Resources::of(context).0.iter().find(|own| own.base() == rule.resource && own.table == resource.table)
}

/// The condition that `rule` puts on the rows `t` of `resource`. One that cannot be worked out lets no row through.
pub(crate) fn applied(context: &Context, resource: &Resource, rule: &DataRule, binds: &mut Binds) -> Option<String> {
    let (own, operands) = (page_of(context, resource, rule)?, operands(context, rule));
    let field = own.field(&rule.field).filter(|field| field.readable && !operands.is_empty());
    // Statements are cached by their text, so a failed rule must leave no value bound.
    let mut extended = binds.clone();
    let Some(Ok(sql)) = field.map(|field| sql(context, field, &rule.condition, &operands, &mut extended)) else {
        return Some("FALSE".into());
    };
    *binds = extended;
    Some(sql)
}

/// Refuses a rule that would not work for every user. Its field may be named by its column, and is then renamed.
pub fn check(context: &Context, resource: &Resource, rule: &mut DataRule) -> Result<()> {
    let field = resource.rule_fields(context).find(|field| field.name == rule.field || field.column == rule.field);
    let unknown = || Error::field("ruleColumn", format!("{}没有字段「{}」", resource.page.title, rule.field));
    let field = field.ok_or_else(unknown)?;
    rule.field.clone_from(&field.name);
    let mut samples = Vec::new();
    for piece in pieces(rule).into_iter().filter(|piece| !piece.is_empty()) {
        samples.push(match variable(piece).map(|place| VARIABLES[place].0) {
            None if piece.contains("#{") => {
                let known = VARIABLES.map(|(name, _)| format!("#{{{name}}}")).join("、");
                return Err(Error::field("ruleValue", format!("「{piece}」不是变量。变量要单独填写，可用：{known}")));
            }
            None => piece.to_string(),
            Some("sys_date") => context.clock.today().to_string(),
            Some("sys_time") => context.now().to_string(),
            Some(_) => piece.to_string(),
        });
    }
    if samples.is_empty() {
        return Err(Error::field("ruleValue", "规则值不能为空"));
    }
    sql(context, field, &rule.condition, &samples, &mut Binds::default()).map(drop).map_err(|error| {
        match error.message.strip_prefix("筛选条件有误：") {
            Some(reason) => Error::field("ruleValue", format!("规则值有误：{reason}")),
            None => error,
        }
    })
}

/// The rule as people read it: `创建人 等于 本人账号`.
pub async fn wording(op: &mut kernel::Op, rule: &DataRule) -> Result<String> {
    let resources = Resources::of(op);
    let field = resources.0.iter().find(|own| own.base() == rule.resource).and_then(|own| own.field(&rule.field));
    let Some(field) = field else {
        return Ok(format!("字段「{}」已不存在，不匹配任何记录", rule.field));
    };
    let words = crate::Wording::of(op).await?;
    let mut titles: Vec<(String, String)> = Vec::new();
    if matches!(field.kind, Kind::Link { by_code: false, .. } | Kind::Links { .. }) {
        let (target, mut binds) = (resources.target_of(field), Binds::default());
        let (title, ids) = (target.title_field().column, binds.add(pieces(rule)));
        let find = format!("SELECT id::text, {title} FROM {} WHERE id::text = ANY({ids})", target.table);
        titles = binds.query_as(find).fetch_all(op.db()).await?;
    }
    let word = |piece: &str| {
        let title = titles.iter().find(|(id, _)| id == piece).map(|(_, title)| title.clone());
        let value = || crate::Value::parse(field, piece).ok()?.worded(field, &words);
        match variable(piece) {
            _ if field.is_masked_for(op) => "***".into(),
            Some(place) => VARIABLES[place].1.into(),
            None => format!("「{}」", title.or_else(value).unwrap_or_else(|| piece.into())),
        }
    };
    let sign = CONDITIONS.iter().find(|(sign, _)| *sign == rule.condition).map_or("", |(_, text)| text);
    Ok(format!("{} {sign} {}", field.label, pieces(rule).into_iter().map(word).collect::<Vec<_>>().join("、")))
}
