//! Finding the rows that link fields name, within the caller's scope.

use std::collections::HashMap;

use kernel::{Context, Error, Op, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::refusal;
use crate::sql::{self, Binds, escape_like, within_scope};
use crate::{Field, Kind, Resource, Resources, Row, Value, Values, lines, wording};

const MAX_OPTIONS: usize = 50;

/// What a link's text is taken to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    /// An id, or else a code.
    Api,
    /// A code, or else a title.
    Sheet,
}

#[derive(sqlx::FromRow)]
struct Target {
    id: i64,
    code: String,
    title: String,
    selectable: bool,
}

async fn targets(op: &mut Op, link: &Field, mut binds: Binds, condition: &str, tail: &str) -> Result<Vec<Target>> {
    let target = Resources::of(op).target_of(link);
    let selectable = link.selectable.map_or(target.selectable, |(condition, _)| condition);
    let (code, title) = target.code_and_title_columns();
    let statement = format!(
        "SELECT t.id, t.{code} AS code, t.{title} AS title, ({}) IS TRUE AS selectable FROM {} t WHERE ({condition}) AND {} {tail}",
        sql::fill(op, selectable, &mut binds),
        target.table,
        within_scope(op, target, &mut binds),
    );
    Ok(binds.query_as(statement).fetch_all(op.db()).await?)
}

/// The candidates for the texts given for one link field.
pub(crate) struct Resolver {
    by_id: bool,
    /// Why a target that is not selectable is not.
    objection: &'static str,
    target: &'static Resource,
    found: Vec<Target>,
    /// Lower-case ids, codes and titles, to places in `found`.
    indexes: [HashMap<String, Vec<usize>>; 3],
}

impl Resolver {
    pub(crate) async fn load(op: &mut Op, field: &Field, naming: Naming, mut texts: Vec<String>) -> Result<Self> {
        let target = Resources::of(op).target_of(field);
        let by_id = naming == Naming::Api && !field.is_by_code();
        texts.sort_unstable();
        texts.dedup();
        let mut binds = Binds::default();
        let ids = binds.add(texts.iter().filter_map(|text| text.parse().ok()).collect::<Vec<i64>>());
        let names = binds.add(texts.iter().map(|text| text.to_lowercase()).collect::<Vec<_>>());
        let (code, title) = target.code_and_title_columns();
        // Titles are stored as typed, and the texts come folded.
        let condition = format!(
            "t.id = ANY({ids}) OR lower(t.{code}) = ANY({names}) OR lower(normalize(t.{title}, NFKC)) = ANY({names})"
        );
        let found = targets(op, field, binds, &condition, "").await?;
        let mut indexes: [HashMap<_, Vec<_>>; 3] = Default::default();
        for (place, row) in found.iter().enumerate() {
            let title = (naming == Naming::Sheet).then(|| sheets::fold(&row.title));
            for (index, name) in
                indexes.iter_mut().zip([by_id.then(|| row.id.to_string()), Some(row.code.clone()), title])
            {
                index.entry(name.unwrap_or_default().to_lowercase()).or_default().push(place);
            }
        }
        let objection = field.selectable.map_or("已停用", |(_, otherwise)| otherwise);
        Ok(Self { by_id, objection, target, found, indexes })
    }

    /// Turns texts into ids. A link that the row has already, `current`, stays even if its target is disabled.
    pub(crate) fn resolve(&self, field: &Field, given: &Value, current: &Value) -> Result<Value, String> {
        let kept: Vec<i64> = current.ids().iter().map(|id| id.0).collect();
        if field.zero_is_none && given.as_text() == Some("0") {
            return Ok(Value::Int(0));
        }
        let mut ids = given.texts().iter().map(|text| self.one(text, &kept)).collect::<Result<Vec<_>, _>>()?;
        ids.sort_unstable();
        ids.dedup();
        Ok(match field.kind {
            Kind::Links { .. } => Value::Ints(ids),
            _ => ids.pop().map_or(Value::Null, Value::Int),
        })
    }

    fn one(&self, text: &str, kept: &[i64]) -> Result<i64, String> {
        if let Some(id) = text.parse().ok().filter(|id| self.by_id && kept.contains(id)) {
            return Ok(id);
        }
        let lower = text.to_lowercase();
        match self.indexes.iter().find_map(|index| index.get(&lower)).map(Vec::as_slice) {
            Some(&[place]) if self.found[place].selectable || kept.contains(&self.found[place].id) => {
                Ok(self.found[place].id)
            }
            Some(&[place]) => {
                let name = if self.by_id { &self.found[place].title } else { text };
                Err(format!("「{name}」{}，不能再选用", self.objection))
            }
            Some(_) => Err(format!("「{text}」对应多条记录，请改填{}", self.target.label_field().label)),
            None => Err(format!("「{text}」不存在，请核对，或先在「{}」中添加", self.target.page.title)),
        }
    }
}

/// Resolves the links among a form's values, and checks its choices against the tenant's.
pub async fn resolve(op: &mut Op, values: &mut Values, current: Option<&Row>) -> Result<()> {
    wording::admit_all(op, values, current).await?;
    for (field, value) in &mut values.0 {
        if let Value::Lines(given) = value {
            lines::resolve(op, field, given, current.map_or(&[], |row| row.value(&field.name).lines())).await?;
        }
    }
    for (field, value) in
        values.0.iter_mut().filter(|(field, value)| field.target().is_some() && !value.texts().is_empty())
    {
        let resolver = Resolver::load(op, field, Naming::Api, value.texts().to_vec()).await?;
        let current = current.map_or(&Value::Null, |row| row.value(&field.name));
        *value = resolver.resolve(field, value, current).map_err(|reason| refusal(field, &reason))?;
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct OptionsIn {
    field: String,
    keyword: Option<String>,
    /// Asks for the labels of these values instead of searching.
    values: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct LinkOption {
    value: String,
    text: String,
    disabled: bool,
}

fn link_named(context: &Context, resource: &'static Resource, name: &str) -> Option<&'static Field> {
    let mut fields = resource.all_fields().flat_map(|field| std::iter::once(field).chain(field.line_fields()));
    fields.find(|field| field.name == name && field.target().is_some() && !field.is_masked_for(context))
}

/// A link field's picker. It needs the page's permission, not the target's: a clerk picks a model
/// without being able to open the catalogue.
pub(crate) async fn options(op: &mut Op, input: OptionsIn) -> Result<Vec<LinkOption>> {
    let resource = Resources::current(op);
    let field = link_named(op, resource, &input.field);
    let field = field
        .ok_or_else(|| Error::field("field", format!("{}没有关联字段「{}」", resource.page.title, input.field)))?;
    let target = Resources::of(op).target_of(field);
    let (code, title) = target.code_and_title_columns();
    let by_code = field.is_by_code();

    let mut binds = Binds::default();
    let limit = input.values.as_ref().map_or(MAX_OPTIONS, Vec::len);
    let condition = match input.values {
        Some(values) if by_code => format!("t.{code} = ANY({})", binds.add(values)),
        Some(values) => format!("t.id::text = ANY({})", binds.add(values)),
        None => {
            let pattern = binds.add(format!("%{}%", escape_like(input.keyword.unwrap_or_default().trim())));
            format!("t.{code} ILIKE {pattern} OR t.{title} ILIKE {pattern}")
        }
    };
    let found = targets(op, field, binds, &condition, &format!("ORDER BY selectable DESC, t.id LIMIT {limit}")).await?;
    let options = found.into_iter().map(|Target { id, code, title, selectable }| match by_code {
        true => LinkOption {
            text: if code == title { title } else { format!("{code} {title}") },
            value: code,
            disabled: !selectable,
        },
        false => LinkOption { value: id.to_string(), text: title, disabled: !selectable },
    });
    Ok(options.collect())
}
