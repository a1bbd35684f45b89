use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a column's values are shown, compared and exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CellKind {
    Text,
    /// A number that names something: it is sent as text, and never grouped in thousands.
    Id,
    Number,
    /// In fen.
    Money,
    Date,
    Time,
    Boolean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum QueryMode {
    Single,
    /// A range, sent as `<field>_begin` and `<field>_end`.
    Group,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "ReportChoice")]
pub struct Choice {
    pub value: String,
    pub text: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ReportLayoutColumn")]
pub struct LayoutColumn {
    title: String,
    data_index: String,
    /// The key in `dictOptions` of the texts for its values.
    #[serde(skip_serializing_if = "Option::is_none")]
    custom_render: Option<String>,
    /// The member of a row that sorts and filters it.
    field: String,
    kind: CellKind,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ReportQueryField")]
pub struct QueryField {
    field: String,
    label: String,
    #[schemars(extend("enum" = ["text", "id", "number", "money", "date", "datetime", "list"]))]
    view: &'static str,
    mode: QueryMode,
}

/// A report's columns and query fields, as the wire contract has them.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReportLayout {
    cg_rp_config_id: String,
    cg_rp_config_name: String,
    columns: Vec<LayoutColumn>,
    dict_options: BTreeMap<String, Vec<Choice>>,
    pub query_fields: Vec<QueryField>,
    /// The call that exports it, if this user may.
    pub export_path: Option<String>,
}

impl ReportLayout {
    pub fn new(code: &str, name: &str) -> Self {
        Self {
            cg_rp_config_id: code.into(),
            cg_rp_config_name: name.into(),
            columns: Vec::new(),
            dict_options: BTreeMap::new(),
            query_fields: Vec::new(),
            export_path: None,
        }
    }

    /// Gives a field's values their texts, before its column or its query field is added.
    pub fn add_choices(&mut self, field: &str, choices: Vec<Choice>) {
        self.dict_options.insert(field.into(), choices);
    }

    /// With `worded`, the cell shows the row's `<field>_dictText`: a link's title, or an amount in yuan.
    pub fn add_column(&mut self, field: &str, title: &str, kind: CellKind, worded: bool) {
        self.columns.push(LayoutColumn {
            title: title.into(),
            data_index: if worded { format!("{field}_dictText") } else { field.into() },
            custom_render: self.dict_options.contains_key(field).then(|| field.into()),
            field: field.into(),
            kind,
        });
    }

    pub fn add_query_field(&mut self, field: &str, label: &str, kind: CellKind, mode: QueryMode) {
        let view = match kind {
            _ if self.dict_options.contains_key(field) => "list",
            CellKind::Text | CellKind::Boolean => "text",
            CellKind::Id => "id",
            CellKind::Number => "number",
            CellKind::Money => "money",
            CellKind::Date => "date",
            CellKind::Time => "datetime",
        };
        let mode = if view == "list" { QueryMode::Single } else { mode };
        self.query_fields.push(QueryField { field: field.into(), label: label.into(), view, mode });
    }
}

impl Choice {
    pub fn yes_or_no() -> Vec<Self> {
        [("true", "是"), ("false", "否")].map(|(value, text)| Self { value: value.into(), text: text.into() }).into()
    }
}
