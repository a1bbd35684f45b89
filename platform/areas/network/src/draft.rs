use kernel::{Id, Op, Result};
use resource::{Resource, Row, Value, Values};

/// A row as a write would leave it, for rules that span several of its fields.
pub(crate) struct Draft<'a> {
    given: &'a Values,
    stored: Option<Row>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(given: &'a Values) -> Self {
        Self { given, stored: None }
    }

    pub(crate) async fn of_edit(op: &mut Op, resource: &'static Resource, id: Id, given: &'a Values) -> Result<Self> {
        Ok(Self { given, stored: Some(resource::find_unscoped(op, resource, id).await?) })
    }

    /// `None` for a new row.
    pub(crate) fn id(&self) -> Option<Id> {
        self.stored.as_ref().map(|row| row.id)
    }

    pub(crate) fn value(&self, name: &str) -> &Value {
        self.given.get(name).or_else(|| Some(self.stored.as_ref()?.value(name))).unwrap_or(&Value::Null)
    }
}
