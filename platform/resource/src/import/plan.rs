//! Decides what each row does: create, update, nothing, or fail and why.

use std::collections::HashMap;

use kernel::{Id, Op, Result};

use super::source::{Fault, Parsed};
use crate::links::{Naming, Resolver};
use crate::sql::Binds;
use crate::table::already_taken;
use crate::{Field, Kind, Resource, Row, Value, Values, Wording, input, read};

pub(super) enum Step {
    Create(Values),
    /// The row as it is, and the values that differ; none if the sheet agrees with it.
    Update(Box<Row>, Values),
    Fail(Vec<Fault>),
}

pub(super) struct Planner {
    resource: &'static Resource,
    fields: Vec<&'static Field>,
    defaults: Values,
    upsert: bool,
    wording: Wording,
    /// For each unique field, the sheet row that first gave each value.
    seen: HashMap<(&'static str, String), u32>,
}

/// What the database says about one chunk of rows.
struct Lookups {
    resolvers: Vec<(&'static Field, Resolver)>,
    /// The stored row that has each value of each unique field.
    taken: HashMap<(&'static str, String), Id>,
    existing: HashMap<Id, Row>,
}

fn identity(field: &'static Field, values: &Values) -> Option<(&'static str, String)> {
    let text = values.text(&field.name)?;
    Some((field.column, if matches!(field.kind, Kind::Code) { text.to_lowercase() } else { text.into() }))
}

impl Planner {
    /// `defaults` have their links resolved.
    pub(super) fn new(
        resource: &'static Resource,
        fields: Vec<&'static Field>,
        defaults: Values,
        upsert: bool,
        wording: Wording,
    ) -> Self {
        Self { resource, fields, defaults, upsert, wording, seen: HashMap::new() }
    }

    /// Plans the next rows of the sheet, each given with its number there.
    pub(super) async fn plan(&mut self, op: &mut Op, rows: Vec<(u32, Parsed)>) -> Result<Vec<Step>> {
        let lookups = self.look_up(op, &rows).await?;
        Ok(rows.into_iter().map(|(number, row)| self.step(&lookups, number, row)).collect())
    }

    fn unique_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.resource.fields.iter().filter(|field| field.unique)
    }

    async fn look_up(&self, op: &mut Op, rows: &[(u32, Parsed)]) -> Result<Lookups> {
        let mut lookups = Lookups { resolvers: Vec::new(), taken: HashMap::new(), existing: HashMap::new() };
        for &field in self.fields.iter().filter(|field| field.target().is_some()) {
            let texts = rows
                .iter()
                .filter_map(|(_, row)| row.values.get(&field.name))
                .flat_map(Value::texts)
                .cloned()
                .collect();
            lookups.resolvers.push((field, Resolver::load(op, field, Naming::Sheet, texts).await?));
        }
        let mut matched = Vec::new();
        for field in self.unique_fields() {
            let wanted: Vec<_> = rows.iter().filter_map(|(_, row)| Some(identity(field, &row.values)?.1)).collect();
            let stored =
                if matches!(field.kind, Kind::Code) { format!("lower({})", field.column) } else { field.column.into() };
            let mut binds = Binds::default();
            // A lateral join probes the index even while the statistics still say that the table is empty.
            let find = format!(
                "SELECT wanted, t.id FROM unnest({}) wanted, LATERAL (SELECT id FROM {} WHERE {stored} = wanted AND {} IS NOT NULL LIMIT 1) t",
                binds.add(wanted),
                self.resource.table,
                field.column
            );
            let found: Vec<(String, Id)> = binds.query_as(find).persistent(false).fetch_all(op.db()).await?;
            if self.upsert && self.resource.key_column == Some(field.column) {
                matched = found.iter().map(|(_, id)| *id).collect();
            }
            lookups.taken.extend(found.into_iter().map(|(value, id)| ((field.column, value), id)));
        }
        if !matched.is_empty() {
            lookups.existing =
                read::lock_many(op, self.resource, &matched).await?.into_iter().map(|row| (row.id, row)).collect();
        }
        Ok(lookups)
    }

    fn step(&mut self, lookups: &Lookups, number: u32, Parsed { mut values, mut faults }: Parsed) -> Step {
        let key = self.resource.key_field().and_then(|key| identity(key, &values));
        let existing = key.and_then(|key| lookups.existing.get(lookups.taken.get(&key)?));
        for (field, resolver) in &lookups.resolvers {
            let Some(given) = values.get(&field.name) else { continue };
            match resolver.resolve(field, given, existing.map_or(&Value::Null, |row| row.value(&field.name))) {
                Ok(ids) => values.set(field, ids),
                Err(reason) => faults.push(Fault::of(field, &reason)),
            }
        }
        for (field, given) in values.0.iter().filter(|(field, _)| field.extensible) {
            let current = existing.map_or(&Value::Null, |row| row.value(&field.name));
            faults.extend(self.wording.admit(field, given, current).err().map(|reason| Fault::of(field, &reason)));
        }
        if existing.is_none() {
            self.complete(&mut values, &mut faults);
        }

        let distinct = self.resource.fields.iter().filter(|field| field.unique || field.once_a_sheet);
        let identities: Vec<_> = distinct.filter_map(|field| Some((field, identity(field, &values)?))).collect();
        for (field, identity) in &identities {
            let value = values.text(&field.name);
            if let Some(first) = self.seen.get(identity) {
                faults.push(Fault::of(field, &format!("「{}」与第 {first} 行重复", value.unwrap_or_default())));
            } else if lookups.taken.get(identity).is_some_and(|id| Some(*id) != existing.map(|row| row.id)) {
                faults.push(Fault { field: Some(field), message: already_taken(field, value).message });
            }
        }
        if let Some(row) = existing {
            self.keep_differences(row, &mut values, &mut faults);
        }
        if !faults.is_empty() {
            return Step::Fail(faults);
        }
        self.seen.extend(identities.into_iter().map(|(_, identity)| (identity, number)));
        match existing {
            Some(row) => Step::Update(Box::new(row.clone()), values),
            None => Step::Create(values),
        }
    }

    /// Fills a new row's blanks from the import's defaults, then from the fields' own.
    fn complete(&self, values: &mut Values, faults: &mut Vec<Fault>) {
        for &field in &self.fields {
            if faults.iter().any(|fault| fault.field.is_none_or(|faulty| faulty.name == field.name)) {
                continue;
            }
            if field.detail_of.iter().any(|name| values.get(name).is_none()) {
                continue;
            }
            if let (None, Some(default)) = (values.get(&field.name), self.defaults.get(&field.name)) {
                values.set(field, default.clone());
            }
            if let Err(reason) = input::fill_default(values, field) {
                faults.push(Fault::of(field, &reason));
            }
        }
    }

    fn keep_differences(&self, row: &Row, values: &mut Values, faults: &mut Vec<Fault>) {
        values
            .0
            .retain(|(field, value)| self.resource.key_column != Some(field.column) && value != row.value(&field.name));
        for (field, value) in &values.0 {
            // A link that is still text did not resolve, and has its fault already.
            if !field.on_edit && (field.target().is_none() || value.texts().is_empty()) {
                faults.push(Fault::of(field, &format!("不能修改，现在是「{}」", row.shown(field).unwrap_or_default())));
            }
        }
    }
}
