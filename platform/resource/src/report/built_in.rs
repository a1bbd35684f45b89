//! Every resource is also a report. It is read as its own page is: under that page's permission,
//! scope and guarded fields, whatever page the picker is on.

use kernel::{Context, Paged, Params, Result, money};
use serde_json::{Map, Value as JsonValue};

use super::{CellKind, Choice, QueryMode, ReportLayout};
use crate::{Field, Kind, Resource, Resources, Verb, Wording, read};

/// `product/machine` is the report `product_machine`.
pub fn code_of(resource: &Resource) -> String {
    resource.base().replace(['/', '-'], "_")
}

pub fn find(context: &Context, code: &str) -> Option<&'static Resource> {
    Resources::of(context).0.iter().find(|resource| code_of(resource).eq_ignore_ascii_case(code))
}

/// Those that the actor may read.
pub fn offered(context: &Context) -> impl Iterator<Item = &'static Resource> {
    Resources::of(context).0.iter().filter(|resource| resource.viewer(context).is_ok())
}

pub async fn layout(context: &Context, resource: &'static Resource) -> Result<ReportLayout> {
    let viewer = resource.viewer(context)?;
    let wording = Wording::of_flow(&viewer).await?;
    let mut layout = ReportLayout::new(&code_of(resource), resource.page.title);
    for field in resource.fields.iter().filter(|field| field.readable && !field.is_masked_for(&viewer)) {
        let kind = kind_of(field);
        if field.dictionary().is_some() {
            let choices = wording.of_field(field).into_iter();
            let choices = choices.map(|choice| Choice { value: choice.value.into(), text: choice.text.into() });
            layout.add_choices(&field.name, choices.collect());
        } else if kind == CellKind::Boolean {
            layout.add_choices(&field.name, Choice::yes_or_no());
        }
        if field.listed {
            let worded = field.target().is_some() || field.file_rule().is_some() || kind == CellKind::Money;
            layout.add_column(&field.name, field.label, kind, worded);
        }
        if field.searchable || field.filter {
            let is_range = matches!(kind, CellKind::Number | CellKind::Money | CellKind::Date | CellKind::Time);
            let mode = if is_range { QueryMode::Group } else { QueryMode::Single };
            layout.add_query_field(&field.name, field.label, kind, mode);
        }
    }
    let exports = resource.has(Verb::Export) && viewer.actor.holds(&resource.permission(Verb::Export.name()));
    layout.export_path = exports.then(|| format!("{}/exportXls", resource.base()));
    Ok(layout)
}

/// The rows that the resource's own `list` gives, with amounts also in yuan.
pub async fn page(
    context: &Context,
    resource: &'static Resource,
    params: &Params,
) -> Result<Paged<Map<String, JsonValue>>> {
    let page = read::list_where(&mut resource.viewer(context)?.open().await?, resource, params).await?;
    let mut page: Paged<Map<String, JsonValue>> = serde_json::from_value(serde_json::to_value(page)?)?;
    for row in &mut page.records {
        for field in resource.fields.iter().filter(|field| matches!(field.kind, Kind::Money)) {
            let yuan = row.get(&field.name).and_then(JsonValue::as_i64).map(money::yuan);
            row.insert(field.text_name.clone(), yuan.into());
        }
    }
    Ok(page)
}

fn kind_of(field: &Field) -> CellKind {
    match field.kind {
        Kind::Id => CellKind::Id,
        Kind::Integer | Kind::Decimal => CellKind::Number,
        Kind::Money => CellKind::Money,
        Kind::Date => CellKind::Date,
        Kind::Time => CellKind::Time,
        Kind::Boolean => CellKind::Boolean,
        _ => CellKind::Text,
    }
}
