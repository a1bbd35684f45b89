//! The tables and columns that the designer offers.

use kernel::{Context, ReportingView, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::query;
use super::session::{self, Source};

const MAX_TABLES: i64 = 500;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct OfferedTable {
    /// As SQL must spell it.
    name: String,
    title: Option<String>,
    columns: Vec<OfferedColumn>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct OfferedColumn {
    name: String,
    title: Option<String>,
    dictionary: Option<String>,
}

/// A data source's titles are the comments on its tables and columns.
pub(super) async fn on_offer(context: &Context, source: Source) -> Result<Vec<OfferedTable>> {
    if let Source::Own = source {
        return Ok(context.app.catalog.views.iter().map(of_view).collect());
    }
    session::read(context, source, session::INTERACTIVE, |db| {
        let tables = sqlx::query_scalar::<_, Json<OfferedTable>>(
            "SELECT json_build_object('name', c.oid::regclass::text, 'title', obj_description(c.oid, 'pg_class'), \
             'columns', (SELECT json_agg(json_build_object('name', quote_ident(attname), \
                 'title', col_description(c.oid, attnum)) ORDER BY attnum) \
                 FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped \
                 AND has_column_privilege(c.oid, attnum, 'SELECT'))) \
             FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace \
             WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relnatts > 0 \
             AND n.nspname NOT IN ('pg_catalog', 'information_schema') AND has_schema_privilege(n.oid, 'USAGE') \
             AND has_any_column_privilege(c.oid, 'SELECT') ORDER BY n.nspname, c.relname LIMIT $1",
        );
        Box::pin(async move {
            let tables = tables.bind(MAX_TABLES).fetch_all(db).await.map_err(query::explain)?;
            Ok(tables.into_iter().map(|Json(table)| table).collect())
        })
    })
    .await
}

fn of_view(view: &ReportingView) -> OfferedTable {
    let columns = view.columns.iter().map(|column| OfferedColumn {
        name: column.name.clone(),
        title: Some(column.label.clone()),
        dictionary: column.dictionary.map(String::from),
    });
    OfferedTable { name: view.name.into(), title: Some(view.title.into()), columns: columns.collect() }
}
