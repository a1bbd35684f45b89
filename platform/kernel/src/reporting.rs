//! What SQL reports may read: views in the schema `reporting`, and nothing else.

/// A view that `doulian migrate` keeps as it is declared. They come from `Area::reportable`.
#[derive(Clone, Debug)]
pub struct ReportingView {
    pub name: &'static str,
    pub title: &'static str,
    pub columns: Vec<ViewColumn>,
    /// What follows `FROM`.
    pub from: String,
}

#[derive(Clone, Debug)]
pub struct ViewColumn {
    pub name: String,
    pub label: String,
    /// A function that it calls runs as the report's role, and so can read no table.
    pub sql: String,
    /// The code of the dictionary that its values come from.
    pub dictionary: Option<&'static str>,
}

impl ViewColumn {
    pub fn new(name: impl Into<String>, label: impl Into<String>, sql: impl Into<String>) -> Self {
        Self { name: name.into(), label: label.into(), sql: sql.into(), dictionary: None }
    }
}
