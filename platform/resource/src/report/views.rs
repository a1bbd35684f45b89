//! A declaration as a reporting view. Passwords, files and guarded fields are left out, and so is every
//! column of the table that the declaration does not name.

use std::collections::HashSet;

use kernel::{ReportingView, ViewColumn};

use crate::{Field, Kind, LinkTable, Resource, Resources, sql};

const TODAY: &str = "({now} AT TIME ZONE INTERVAL '08:00')::date";
const BUSINESS_TIME: &str = "(SELECT coalesce(clock_at, now()) FROM tenant_state)";

pub(crate) fn of(resources: Resources) -> Vec<ReportingView> {
    // Of several pages on one table, the first gives its view.
    let mut tables = HashSet::new();
    let reportable = resources.0.iter().filter(|resource| resource.reportable && tables.insert(resource.table));
    reportable.map(|resource| view(resources, resource)).collect()
}

fn is_reported(field: &Field) -> bool {
    let is_personal = field.expression.is_some_and(|sql| sql.contains("{user") || sql.contains("{dealer}"));
    field.readable
        && field.guard.is_none()
        && field.file_rule().is_none()
        && field.line_fields().is_empty()
        && !is_personal
}

fn view(resources: Resources, resource: &Resource) -> ReportingView {
    let open = resource.fields.iter().filter(|field| is_reported(field));
    let id = ViewColumn::new("id", format!("{} ID", resource.noun), "t.id");
    let table = resource.table;
    ReportingView {
        name: table,
        title: resource.noun,
        columns: std::iter::once(id).chain(open.flat_map(|field| columns(resources, field))).collect(),
        from: resource.only.map_or_else(|| format!("{table} t"), |only| format!("{table} t WHERE {only}")),
    }
}

/// A link comes with its target's name, which most reports would otherwise join for.
fn columns(resources: Resources, field: &Field) -> Vec<ViewColumn> {
    let (name, label) = (field.column, field.label);
    let stored = match (field.expression, field.kind) {
        (Some(expression), _) => format!("({})", expression.replace("{today}", TODAY).replace("{now}", BUSINESS_TIME)),
        (None, Kind::Links { through: LinkTable { name, owner, member }, .. }) => {
            format!("ARRAY(SELECT {member} FROM {name} WHERE {owner} = t.id ORDER BY 1)")
        }
        (None, _) => format!("t.{name}"),
    };
    let stem = name.trim_end_matches("_ids").trim_end_matches("_id");
    let ids = || ViewColumn::new(name, format!("{label} ID"), &stored);
    let title = |suffix| ViewColumn::new(format!("{stem}_{suffix}"), label, sql::link_title(resources, field));
    match field.kind {
        Kind::Link { by_code: true, .. } => {
            let code =
                ViewColumn::new(format!("{stem}_code"), format!("{label}编码"), sql::link_code(resources, field));
            vec![ids(), code, title("name")]
        }
        Kind::Link { .. } => vec![ids(), title("name")],
        Kind::Links { .. } => vec![ids(), title("names")],
        _ => {
            let dictionary = field.dictionary().map(|dictionary| dictionary.code);
            vec![ViewColumn { dictionary, ..ViewColumn::new(name, label, &stored) }]
        }
    }
}
