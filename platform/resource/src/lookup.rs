//! Rows of any resource as the options of a picker. The caller names a table and columns, but
//! those only choose among declarations: they need the page's permission, and its scope holds.

use kernel::{Context, Error, Op, Params, Result};

use crate::sql::{self, Binds, escape_like};
use crate::{Kind, Resource, Resources, filter};

pub struct Lookup {
    resource: &'static Resource,
    viewer: Context,
    binds: Binds,
    text: String,
    code: String,
    conditions: Vec<String>,
}

#[derive(sqlx::FromRow)]
pub struct Branch {
    pub code: String,
    pub text: String,
    pub parent: Option<String>,
    pub leaf: bool,
}

impl Lookup {
    /// `filter` is in the grammar of lists, by field or by column.
    pub fn new(context: &Context, table: &str, text: &str, code: &str, filter: &Params) -> Result<Self> {
        let resource = Resources::of(context).named(context, table)?;
        let viewer = resource.viewer(context)?;
        let mut lookup = Self {
            resource,
            viewer,
            binds: Binds::default(),
            text: String::new(),
            code: String::new(),
            conditions: Vec::new(),
        };
        (lookup.text, lookup.code) = (lookup.column(text)?, lookup.column(code)?);
        let mut params = Params::default();
        for (name, value) in &filter.0 {
            params.0.insert(lookup.field(name)?.name.clone(), value.clone());
        }
        let matching = filter::matching(&lookup.viewer, resource, &params, &mut lookup.binds)?;
        lookup.conditions = vec![matching, format!("{} IS NOT NULL", lookup.code)];
        Ok(lookup)
    }

    fn field(&self, name: &str) -> Result<&'static crate::Field> {
        let mut offered = self.resource.fields.iter().filter(|field| {
            field.readable
                && !matches!(field.kind, Kind::Links { .. } | Kind::Files(_) | Kind::Lines(_))
                && !field.is_masked_for(&self.viewer)
        });
        let found = offered.find(|field| field.column == name || field.name == name);
        found.ok_or_else(|| Error::invalid(format!("{}没有可用的字段「{name}」", self.resource.page.title)))
    }

    fn column(&mut self, name: &str) -> Result<String> {
        match name.trim() {
            "id" => Ok("t.id::text".into()),
            name => Ok(format!("{}::text", sql::stored(&self.viewer, self.field(name)?, &mut self.binds))),
        }
    }

    pub fn containing(mut self, keyword: &str) -> Self {
        let pattern = self.binds.add(format!("%{}%", escape_like(keyword.trim())));
        self.conditions.push(format!("({} ILIKE {pattern} OR {} ILIKE {pattern})", self.text, self.code));
        self
    }

    pub fn among(mut self, codes: &[String]) -> Self {
        let codes = self.binds.add(codes);
        self.conditions.push(format!("{} = ANY({codes})", self.code));
        self
    }

    /// Codes with their texts, oldest first and each code once.
    pub async fn options(self, op: &mut Op, limit: usize) -> Result<Vec<(String, String)>> {
        let Self { resource, binds, text, code, conditions, .. } = self;
        let statement = format!(
            "SELECT code, coalesce(min(text), code) FROM \
             (SELECT t.id, {code} AS code, {text} AS text FROM {} t WHERE {}) found \
             GROUP BY code ORDER BY min(id) LIMIT {limit}",
            resource.table,
            conditions.join(" AND ")
        );
        Ok(binds.query_as(statement).fetch_all(op.db()).await?)
    }

    /// The rows whose column `parent_column` holds `parent`. Roots hold nothing, or 0.
    pub async fn children(mut self, op: &mut Op, parent_column: &str, parent: &str) -> Result<Vec<Branch>> {
        let above = self.column(parent_column)?;
        let Self { resource, mut binds, text, code, conditions, .. } = self;
        let statement = format!(
            "WITH node AS (SELECT t.id, {code} AS code, {text} AS text, {above} AS parent FROM {} t WHERE {}) \
             SELECT n.code, coalesce(n.text, n.code) AS text, n.parent, above.parent IS NULL AS leaf FROM node n \
             LEFT JOIN (SELECT DISTINCT parent FROM node) above ON above.parent = n.code \
             WHERE coalesce(n.parent, '0') = {} ORDER BY n.id",
            resource.table,
            conditions.join(" AND "),
            binds.add(parent)
        );
        Ok(binds.query_as(statement).fetch_all(op.db()).await?)
    }
}
