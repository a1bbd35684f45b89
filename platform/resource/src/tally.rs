//! Counting a list's rows by the values of one field.

use kernel::{Op, Params, Result};

use crate::sql::{self, Binds};
use crate::{Field, Resource, Resources, Wording, filter};

#[derive(sqlx::FromRow)]
pub struct Tally {
    /// What to filter the field by to get these rows. `None` counts those that leave it empty.
    pub value: Option<String>,
    /// As people read it.
    pub text: Option<String>,
    pub count: i64,
}

/// Divides up the rows that the list's `params` find, by a field that holds one value. Choices come
/// in their dictionary's order, and anything else largest first.
pub async fn count_by(op: &mut Op, resource: &Resource, field: &Field, params: &Params) -> Result<Vec<Tally>> {
    field.guard.map_or(Ok(()), |permission| op.require(permission))?;
    let mut binds = Binds::default();
    let (stored, matching) = (sql::stored(op, field, &mut binds), filter::matching(op, resource, params, &mut binds)?);
    let (mut value, mut text) = ("stored::text".to_string(), "stored::text".to_string());
    if field.target().is_some() {
        let target = Resources::of(op).target_of(field);
        let read = |its: &Field| format!("(SELECT x.{} FROM {} x WHERE x.id = stored)", its.column, target.table);
        text = read(target.title_field());
        if field.is_by_code() {
            value = read(target.label_field());
        }
    }
    let statement = format!(
        "SELECT {value} AS value, {text} AS text, count \
         FROM (SELECT {stored} AS stored, count(*) FROM {} t WHERE {matching} GROUP BY 1) counted ORDER BY count DESC, 1",
        resource.table
    );
    let mut tallies: Vec<Tally> = binds.query_as(statement).fetch_all(op.db()).await?;
    if let Some(dictionary) = field.dictionary() {
        let wording = Wording::of(op).await?;
        for text in tallies.iter_mut().filter_map(|tally| tally.text.as_mut()) {
            *text = wording.text_of(dictionary, text).unwrap_or(text).to_string();
        }
        tallies.sort_by_key(|tally| dictionary.entries.iter().position(|it| tally.value.as_deref() == Some(it.value)));
    }
    Ok(tallies)
}
