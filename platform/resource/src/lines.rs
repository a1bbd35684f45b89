//! A field that is a small table: a bill of materials, a checklist, the items of a document.

use std::collections::BTreeMap;

use kernel::{Context, Error, Id, Op, Params, Result, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as JsonValue};
use sqlx::types::Json;

use crate::input::{self, refusal};
use crate::links::{Naming, Resolver};
use crate::row::Cell;
use crate::sql::{self, Binds};
use crate::{Field, Kind, LineTable, Resource, Resources, Value, Values};

const MAX_LINES: usize = 500;

/// One line's values, by field name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line(BTreeMap<String, Value>);

impl Line {
    pub fn value(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    fn of<'a>(values: impl Iterator<Item = (&'a Field, Value)>) -> Self {
        let stored = values.filter(|(field, value)| field.expression.is_none() && !value.is_blank());
        Self(stored.map(|(field, value)| (field.name.clone(), value)).collect())
    }
}

/// Refuses a whole field for one of its lines, counted from 0.
pub fn line_refusal(field: &Field, place: usize, message: &str) -> Error {
    refusal(field, &format!("第 {} 行：{message}", place + 1))
}

impl Resource {
    /// [`line_refusal`] for its own field of this name.
    pub fn line_refusal(&self, name: &str, place: usize, message: &str) -> Error {
        line_refusal(self.field(name).unwrap_or_else(|| panic!("{} declares {name}", self.base())), place, message)
    }
}

pub(crate) fn parse(context: &Context, field: &Field, table: &'static LineTable, params: &Params) -> Result<Value> {
    let given: Vec<Params> = params.get(&field.name).map_err(|_| refusal(field, "的格式不正确"))?.unwrap_or_default();
    if given.len() > MAX_LINES {
        return Err(refusal(field, &format!("不能超过 {MAX_LINES} 行")));
    }
    let lines = given.iter().enumerate().map(|(place, line)| match input::parse_new(context, &table.fields, line) {
        Ok(values) => Ok(Line::of(values.0.into_iter())),
        Err(error) => Err(line_refusal(field, place, &error.message)),
    });
    Ok(Value::Lines(lines.collect::<Result<_>>()?))
}

/// Turns the lines' links into ids, and refuses a repeat in a unique column.
pub(crate) async fn resolve(op: &mut Op, field: &Field, lines: &mut [Line], current: &[Line]) -> Result<()> {
    for column in field.line_fields().iter().filter(|column| column.target().is_some()) {
        let texts = lines.iter().flat_map(|line| line.value(&column.name).texts()).cloned().collect();
        let resolver = Resolver::load(op, column, Naming::Api, texts).await?;
        let kept = Value::Ints(current.iter().filter_map(|line| line.value(&column.name).as_int()).collect());
        for (place, line) in lines.iter_mut().enumerate() {
            let Some(value) = line.0.get_mut(&column.name) else { continue };
            let resolved = resolver.resolve(column, value, &kept);
            *value = resolved.map_err(|reason| line_refusal(field, place, &refusal(column, &reason).message))?;
        }
    }
    for column in field.line_fields().iter().filter(|column| column.unique) {
        for (place, value) in lines.iter().map(|line| line.value(&column.name)).enumerate() {
            let first = lines[..place].iter().position(|earlier| earlier.value(&column.name) == value);
            if let Some(first) = first.filter(|_| !value.is_blank()) {
                return Err(line_refusal(field, place, &format!("{}与第 {} 行重复", column.label, first + 1)));
            }
        }
    }
    Ok(())
}

/// SQL for the lines of the row `t`, as JSON that [`decode`] reads.
pub(crate) fn select(context: &Context, table: &LineTable, binds: &mut Binds) -> String {
    let resources = Resources::of(context);
    let cells = table.fields.iter().map(|field| {
        let title = field.target().map_or("NULL".into(), |_| sql::link_title(resources, field));
        let code = if field.is_by_code() { sql::link_code(resources, field) } else { "NULL".into() };
        format!("jsonb_build_array({}, {title}, {code})", sql::stored(context, field, binds))
    });
    let (cells, LineTable { name, owner, .. }) = (cells.collect::<Vec<_>>().join(", "), table);
    // Inside, `t` is the line.
    format!(
        "(SELECT jsonb_agg(jsonb_build_array({cells}) ORDER BY t.position) \
         FROM (SELECT t.id) whole JOIN {name} t ON t.{owner} = whole.id)"
    )
}

pub(crate) type Selected = Json<Vec<Vec<(JsonValue, Option<String>, Option<String>)>>>;

pub(crate) fn decode(table: &LineTable, selected: Option<Selected>) -> Cell {
    let lines = selected.into_iter().flat_map(|lines| lines.0).map(|line| {
        let cells = table.fields.iter().zip(line);
        cells.map(|(field, (value, title, code))| Cell {
            value: value_of(field, value),
            title,
            code,
            ..Cell::default()
        })
    });
    let lines: Vec<Vec<Cell>> = lines.map(Iterator::collect).collect();
    let values = lines.iter().map(|line| Line::of(table.fields.iter().zip(line.iter().map(|cell| cell.value.clone()))));
    Cell { value: Value::Lines(values.collect()), lines, ..Cell::default() }
}

fn value_of(field: &Field, json: JsonValue) -> Value {
    match (field.kind, json) {
        (Kind::Decimal, json) => json.as_f64().into(),
        (Kind::Date, JsonValue::String(text)) => kernel::clock::parse_date(&text).into(),
        (Kind::Time, JsonValue::String(text)) => Time::parse(&text).into(),
        (_, JsonValue::String(text)) => text.into(),
        (_, JsonValue::Bool(flag)) => flag.into(),
        (_, json) => json.as_i64().into(),
    }
}

/// Makes the lines of the written fields exactly those that the values hold.
pub(crate) async fn replace(op: &mut Op, resource: &Resource, rows: &[(Id, &Values)]) -> Result<()> {
    for field in &resource.fields {
        let Kind::Lines(LineTable { name, owner, fields }) = field.kind else { continue };
        let stored = || fields.iter().filter(|field| field.expression.is_none());
        for (id, lines) in rows.iter().filter_map(|(id, values)| Some((id, values.get(&field.name)?.lines()))) {
            let mut binds = Binds::default();
            let id = binds.add(id);
            binds.clone().query(format!("DELETE FROM {name} WHERE {owner} = {id}")).execute(op.db()).await?;
            let records = lines.iter().enumerate().map(|(place, line)| {
                let values = stored().map(|field| (field.column.into(), line.value(&field.name).to_json()));
                values.chain([("position".into(), place.into())]).collect::<Map<_, _>>()
            });
            let records = binds.add(Json(records.collect::<Vec<_>>()));
            let columns: String = stored().flat_map(|field| [", ", field.column]).collect();
            let insert = format!(
                "INSERT INTO {name} ({owner}, position{columns}) \
                 SELECT {id}, position{columns} FROM jsonb_populate_recordset(NULL::{name}, {records})"
            );
            binds.query(insert).execute(op.db()).await?;
        }
    }
    Ok(())
}
