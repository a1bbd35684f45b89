//! Built-in dictionaries live in code. They get rows when a tenant first looks at its dictionaries,
//! so that they can be listed and edited like its own, and no release needs to reseed anything.

use kernel::{Op, Result};
use resource::BuiltIn;
use serde_json::{Value, json};

/// They date from the tenant's first day, so that its own dictionaries come first in a list.
const DICTIONARIES: &str = "
    INSERT INTO sys_dict (dict_code, dict_name, description, extensible, builtin, create_by, create_time)
    SELECT code, name, description, extensible, TRUE, 'system', (SELECT coalesce(min(create_time), now()) FROM sys_role)
    FROM jsonb_to_recordset($1) shipped(code text, name text, description text, extensible boolean)
    WHERE NOT EXISTS (SELECT FROM sys_dict d WHERE d.dict_code = code AND d.builtin AND d.extensible = shipped.extensible)
    ON CONFLICT (lower(dict_code)) DO UPDATE
    SET dict_code = excluded.dict_code, extensible = excluded.extensible, builtin = TRUE, deleted_at = NULL";

/// An item that the tenant has not edited follows the code.
const ITEMS: &str = "
    INSERT INTO sys_dict_item AS i
        (dict_id, item_value, item_text, color, sort_order, builtin, customized, create_by, create_time)
    SELECT d.id, e.value, e.text, e.color, e.place, TRUE, FALSE, 'system', d.create_time
    FROM jsonb_to_recordset($1) shipped(code text, entries jsonb) JOIN sys_dict d ON d.dict_code = shipped.code,
         jsonb_to_recordset(shipped.entries) e(value text, text text, color text, place integer)
    WHERE NOT EXISTS (SELECT FROM sys_dict_item x WHERE x.dict_id = d.id AND x.item_value = e.value AND x.builtin
                      AND (x.customized OR x.item_text = e.text AND x.color IS NOT DISTINCT FROM e.color))
    ON CONFLICT (dict_id, lower(item_value)) DO UPDATE
    SET builtin = TRUE, item_value = excluded.item_value,
        item_text = CASE WHEN i.customized THEN i.item_text ELSE excluded.item_text END,
        color = CASE WHEN i.customized THEN i.color ELSE excluded.color END";

/// Writes nothing while the rows agree with the code.
pub(super) async fn refresh(op: &mut Op) -> Result<()> {
    let shipped: Value = BuiltIn::all(op).iter().map(describe).collect();
    let mut written = 0;
    for statement in [DICTIONARIES, ITEMS] {
        written += sqlx::query(statement).bind(&shipped).execute(op.db()).await?.rows_affected();
    }
    // A release may ship a code that was the tenant's own, whose items then become its wording.
    if written > 0 { op.raise_wording_version().await } else { Ok(()) }
}

fn describe(built_in: &BuiltIn) -> Value {
    let entries = built_in.dictionary.entries.iter().zip(1..);
    let entries = entries.map(
        |(entry, place)| json!({ "value": entry.value, "text": entry.text, "color": entry.color, "place": place }),
    );
    json!({
        "code": built_in.dictionary.code,
        "name": built_in.name(),
        "description": format!("用于{}", built_in.pages().join("、")),
        "extensible": built_in.is_extensible(),
        "entries": entries.collect::<Value>(),
    })
}
