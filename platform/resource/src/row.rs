use std::borrow::Cow;
use std::sync::Arc;

use kernel::{Context, Id, Op, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use sqlx::Row as _;
use sqlx::postgres::PgRow;

use crate::attachments::{self, Attachment};
use crate::declare::Precondition;
use crate::sql::{self, Binds};
use crate::{Field, Kind, Resource, Resources, Value, Verb, Wording};

/// The fields that a statement reads, and what this actor is told of them.
pub(crate) struct View {
    pub(crate) resource: &'static Resource,
    /// Each with whether it is masked.
    fields: Vec<(&'static Field, bool)>,
    actions: Vec<(&'static str, Precondition)>,
    wording: Wording,
    /// For signing links to files.
    context: Context,
}

impl View {
    /// Masked fields are read too, so that history records changes to them; they never leave the server.
    pub(crate) async fn load(op: &mut Op, resource: &'static Resource) -> Result<Arc<Self>> {
        let wording = Wording::for_fields(op, &resource.fields).await?;
        Ok(Self::of_fields(op, resource, resource.fields.iter().filter(|field| field.readable), wording))
    }

    pub(crate) fn of_fields(
        context: &Context,
        resource: &'static Resource,
        fields: impl Iterator<Item = &'static Field>,
        wording: Wording,
    ) -> Arc<Self> {
        let actor = &context.actor;
        let verbs = resource.verbs.iter().filter_map(|(verb, permission)| match verb {
            Verb::Edit => Some((permission, verb.name(), resource.editable)),
            Verb::Delete => Some((permission, verb.name(), resource.deletable)),
            _ => None,
        });
        let commands = resource.commands.iter().map(|command| (&command.permission, command.name, command.from));
        let actions = verbs.chain(commands).filter(|(permission, ..)| actor.holds(permission));
        Arc::new(Self {
            resource,
            fields: fields.map(|field| (field, field.is_masked_for(context))).collect(),
            actions: actions.map(|(_, name, states)| (name, states)).collect(),
            wording,
            context: context.clone(),
        })
    }

    /// The select list over `t` that [`Self::decode`] reads.
    pub(crate) fn columns(&self, context: &Context, binds: &mut Binds) -> String {
        let resources = Resources::of(context);
        let mut list = String::from(if self.resource.is_log { "t.id, 1::bigint" } else { "t.id, t.version" });
        let mut push = |sql: &str| list.extend([", ", sql]);
        for (field, _) in &self.fields {
            let stored = sql::stored(context, field, binds);
            let files = field.file_rule().map(|_| attachments::listing_sql(field, &stored));
            push(&if holds_integer(field) { format!("{stored}::bigint") } else { stored });
            if let Some(files) = files {
                push(&files);
            }
            if field.target().is_some() {
                push(&sql::link_title(resources, field));
            }
            if let Kind::Link { by_code: true, .. } = field.kind {
                push(&sql::link_code(resources, field));
            }
        }
        list
    }

    pub(crate) fn decode(self: &Arc<Self>, row: &PgRow) -> Result<Row> {
        let mut index = 1;
        let mut next = || {
            index += 1;
            index
        };
        let mut cells = Vec::with_capacity(self.fields.len());
        for (field, _) in &self.fields {
            let at = next();
            let value = match field.kind {
                _ if holds_integer(field) => row.try_get::<Option<_>, _>(at)?.map(Value::Int),
                Kind::Boolean => row.try_get::<Option<_>, _>(at)?.map(Value::Bool),
                Kind::Date => row.try_get::<Option<_>, _>(at)?.map(Value::Date),
                Kind::Time => row.try_get::<Option<_>, _>(at)?.map(Value::Time),
                Kind::Choices(_) | Kind::Files(_) => row.try_get::<Option<_>, _>(at)?.map(Value::Texts),
                Kind::Links { .. } => row.try_get::<Option<_>, _>(at)?.map(Value::Ints),
                _ => row.try_get::<Option<_>, _>(at)?.map(Value::Text),
            };
            let files = match field.file_rule() {
                Some(_) => attachments::signed(&self.context, row.try_get(next())?),
                None => Vec::new(),
            };
            let names = files.iter().map(|file| file.name.clone()).reduce(|all, name| format!("{all},{name}"));
            let title = if field.target().is_some() { row.try_get(next())? } else { names };
            let code = if let Kind::Link { by_code: true, .. } = field.kind { row.try_get(next())? } else { None };
            cells.push(Cell { value: value.unwrap_or_else(|| Value::blank(field)), title, code, files });
        }
        Ok(Row { id: row.try_get(0)?, version: row.try_get(1)?, cells, view: self.clone() })
    }
}

/// The member of a row that describes a file field's files.
pub(crate) fn files_name(field: &Field) -> String {
    format!("{}_files", field.name)
}

pub(crate) fn holds_integer(field: &Field) -> bool {
    match field.kind {
        Kind::Integer | Kind::Money | Kind::Id | Kind::Link { .. } => true,
        Kind::Choice(dictionary) => dictionary.is_numeric(),
        _ => false,
    }
}

#[derive(Clone)]
pub(crate) struct Cell {
    pub(crate) value: Value,
    title: Option<String>,
    code: Option<String>,
    files: Vec<Attachment>,
}

impl Cell {
    fn shown(&self, field: &Field, wording: &Wording) -> Option<String> {
        if field.zero_is_none && self.value == Value::Int(0) {
            return None;
        }
        self.code.clone().or_else(|| self.title.clone()).or_else(|| self.value.worded(field, wording))
    }
}

/// A row of a resource. It serializes as the API gives it, with masked fields null.
#[derive(Clone)]
pub struct Row {
    pub id: Id,
    pub version: i64,
    cells: Vec<Cell>,
    view: Arc<View>,
}

/// A row's `status`, and what its tenant calls it.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub value: &'static str,
    pub text: &'a str,
}

impl Row {
    pub fn resource(&self) -> &'static Resource {
        self.view.resource
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (&'static Field, &Cell)> {
        self.view.fields.iter().map(|(field, _)| *field).zip(&self.cells)
    }

    fn cell(&self, name: &str) -> Option<(&'static Field, &Cell)> {
        self.cells().find(|(field, _)| field.name == name)
    }

    pub fn value(&self, name: &str) -> &Value {
        self.cell(name).map_or(&Value::Null, |(_, cell)| &cell.value)
    }

    pub fn files(&self, name: &str) -> &[Attachment] {
        self.cell(name).map_or(&[], |(_, cell)| &cell.files)
    }

    pub(crate) fn shown(&self, field: &Field) -> Option<String> {
        self.cell(&field.name)?.1.shown(field, &self.view.wording)
    }

    pub fn status(&self) -> Option<State<'_>> {
        let (field, cell) = self.cell("status")?;
        let dictionary = field.dictionary()?;
        let entry = match &cell.value {
            Value::Int(number) => dictionary.find(&number.to_string()),
            other => dictionary.find(other.as_text()?),
        }?;
        Some(State { value: entry.value, text: self.view.wording.text_of(dictionary, entry.value)? })
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.view.resource.integer_id {
            true => map.serialize_entry("id", &self.id.0)?,
            false => map.serialize_entry("id", &self.id)?,
        }
        map.serialize_entry("version", &self.version)?;
        for ((field, masked), cell) in self.view.fields.iter().zip(&self.cells) {
            let name = field.name.as_str();
            match (&cell.value, field.kind) {
                _ if *masked => {
                    map.serialize_entry(name, &())?;
                    continue;
                }
                (Value::Null, _) => map.serialize_entry(name, &())?,
                (value, _) if field.sent_as_text => {
                    map.serialize_entry(name, &value.ids().iter().map(Id::to_string).collect::<Vec<_>>().join(","))?
                }
                (_, Kind::Link { by_code: true, .. }) => map.serialize_entry(name, &cell.code)?,
                (Value::Int(id), Kind::Id | Kind::Link { .. }) => map.serialize_entry(name, &Id(*id))?,
                (Value::Ints(_), _) => map.serialize_entry(name, &cell.value.ids())?,
                (Value::Text(text), _) => map.serialize_entry(name, text)?,
                (Value::Time(time), _) => map.serialize_entry(name, time)?,
                (other, _) => map.serialize_entry(name, &other.to_json())?,
            }
            if field.file_rule().is_some() {
                map.serialize_entry(&files_name(field), &cell.files)?;
            }
            if field.target().is_some() || field.file_rule().is_some() {
                map.serialize_entry(&field.text_name, &cell.title)?;
            } else if field.dictionary().is_some() {
                map.serialize_entry(&field.text_name, &cell.value.worded(field, &self.view.wording))?;
            }
        }
        let actions = self.view.actions.iter().filter(|(_, states)| states.holds_for(self));
        map.serialize_entry("actions", &actions.map(|(name, _)| name).collect::<Vec<_>>())?;
        map.end()
    }
}

/// For endpoints of an area's own; the engine's carry each resource's exact schema.
impl JsonSchema for Row {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Row".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": true })
    }
}
