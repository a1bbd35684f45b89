//! The built-in dictionaries, gathered from the fields that use them.

use kernel::{Context, Op, Result};

use crate::sql::Binds;
use crate::{Dictionary, Field, Kind, Resource, Resources};

pub struct BuiltIn {
    pub dictionary: &'static Dictionary,
    uses: Vec<(&'static Resource, &'static Field)>,
}

impl BuiltIn {
    /// Those of the pages that the tenant has.
    pub fn all(context: &Context) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for resource in Resources::of(context).0.iter().filter(|it| it.page.audience.includes(&context.tenant)) {
            for (field, dictionary) in resource.all_fields().filter_map(|field| Some((field, field.dictionary()?))) {
                match all.iter_mut().find(|known| known.dictionary.code == dictionary.code) {
                    Some(known) => known.uses.push((resource, field)),
                    None => all.push(Self { dictionary, uses: vec![(resource, field)] }),
                }
            }
        }
        all
    }

    pub fn find(context: &Context, code: &str) -> Option<Self> {
        Self::all(context).into_iter().find(|known| known.dictionary.code.eq_ignore_ascii_case(code))
    }

    /// The label of the first field that uses it; a short one gets its row's noun: 机器状态.
    pub fn name(&self) -> String {
        let (resource, field) = self.uses[0];
        if field.label.chars().count() > 2 { field.label.into() } else { format!("{}{}", resource.noun, field.label) }
    }

    pub fn pages(&self) -> Vec<&'static str> {
        let mut titles: Vec<_> = self.uses.iter().map(|(resource, _)| resource.page.title).collect();
        titles.dedup();
        titles
    }

    pub fn is_extensible(&self) -> bool {
        self.uses.iter().any(|(_, field)| field.extensible)
    }

    /// A page with a row that holds `value`, in anyone's scope.
    pub async fn page_holding(&self, op: &mut Op, value: &str) -> Result<Option<&'static str>> {
        let is_stored = |(resource, field): &&(&Resource, &Field)| {
            field.readable && field.expression.is_none() && resource.fields.iter().any(|own| std::ptr::eq(own, *field))
        };
        let stored: Vec<_> = self.uses.iter().filter(is_stored).copied().collect();
        for (resource, field) in stored {
            let mut binds = Binds::default();
            let (value, column) = (binds.add(value), field.column);
            let holds = match field.kind {
                Kind::Choices(_) => format!("{value} = ANY(t.{column})"),
                _ => format!("t.{column}::text = {value}"),
            };
            let statement = format!("SELECT FROM {} t WHERE {holds} LIMIT 1", resource.table);
            if binds.query(statement).fetch_optional(op.db()).await?.is_some() {
                return Ok(Some(resource.page.title));
            }
        }
        Ok(None)
    }
}
