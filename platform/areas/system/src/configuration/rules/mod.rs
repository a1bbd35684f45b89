//! Rules that a form asks for by code: one kind makes a value, the other checks one.

pub(super) mod check;
pub(super) mod fill;
mod generator;
mod steps;

use kernel::{Audience, Page};
use resource::{Field, Resource, Scope, Verb};

/// For a code that callers put in an address.
pub(super) fn check_code(code: &str) -> Result<(), &'static str> {
    let is_plain = code.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"_-".contains(&letter));
    if is_plain { Ok(()) } else { Err("只能含有英文字母、数字、_ 和 -") }
}

fn rules(page: Page, table: &'static str, own: [Field; 2]) -> Resource {
    let common = [
        Field::text("rule_name", "规则名称").required().searchable().max_length(64),
        Field::code("rule_code", "规则编码")
            .required()
            .unique()
            .fixed()
            .searchable()
            .max_length(64)
            .check(check_code)
            .help("表单和接口按编码取用规则，保存后不能修改"),
    ];
    let noun = page.title;
    Resource::new(page.audience(Audience::Everyone), noun, table, Scope::UNSCOPED_ONLY)
        .fields(common.into_iter().chain(own))
        .key("rule_code")
        .verbs(Verb::ALL)
}
