//! Whether a value is still free. The caller's table and column only choose among declared unique fields.

use kernel::{Access, Endpoint, Error, Op, Result};
use resource::{Binds, Kind, Resources, Verb};
use schemars::JsonSchema;
use serde::Deserialize;

use super::department_roles;
use crate::menus::Menus;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::query("sys/duplicate/check", "检查是否重复", Access::SignedIn, check)]
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CheckIn {
    table_name: String,
    field_name: String,
    field_val: Option<String>,
    /// The row being edited, whose own value is no duplicate.
    data_id: Option<String>,
}

/// It looks past the caller's scope, as saving would, so it is only for those who may save.
fn require_writing(op: &Op, base: &str) -> Result<()> {
    let permission = |verb: Verb| format!("{base}:{}", verb.name());
    op.require(&permission(Verb::Add)).or_else(|_| op.require(&permission(Verb::Edit)))
}

async fn check(op: &mut Op, input: CheckIn) -> Result<()> {
    let (value, own) = (input.field_val.as_deref().unwrap_or_default().trim(), input.data_id.unwrap_or_default());
    let (label, is_taken) = if (input.table_name.as_str(), input.field_name.as_str()) == ("sys_permission", "perms") {
        require_writing(op, "sys/permission")?;
        ("授权标识", Menus::load(op).await?.with_perms(value, &own).is_some())
    } else {
        // Department roles share the table of roles.
        let name = if input.table_name == "sys_depart_role" { department_roles::BASE } else { &input.table_name };
        let resource = Resources::of(op).named(op, name)?;
        require_writing(op, resource.base())?;
        let mut unique = resource.fields.iter().filter(|field| field.unique);
        let field = unique.find(|field| field.column == input.field_name || field.name == input.field_name);
        let unknown =
            || Error::field("fieldName", format!("{}没有不可重复的字段「{}」", resource.page.title, input.field_name));
        let (field, mut binds) = (field.ok_or_else(unknown)?, Binds::default());
        let same = match field.kind {
            Kind::Code => format!("lower({}) = lower(normalize({}, NFKC))", field.column, binds.add(value)),
            _ => format!("{}::text = {}", field.column, binds.add(value)),
        };
        let taken = format!("SELECT FROM {} WHERE {same} AND id::text <> {} LIMIT 1", resource.table, binds.add(own));
        (field.label, binds.query(taken).fetch_optional(op.db()).await?.is_some())
    };
    if is_taken && !value.is_empty() { Err(Error::conflict(format!("{label}「{value}」已存在"))) } else { Ok(()) }
}
