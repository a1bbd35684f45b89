//! Running a report's statement as a subquery, with the caller's filter, sort and page around it.

use futures_util::TryStreamExt;
use kernel::{Error, Paged, Paging, Params, Result, money};
use resource::report::{CellKind, Conditions, Operand};
use serde_json::{Map, Value};
use sqlx::postgres::{PgDatabaseError, PgErrorPosition};
use sqlx::{AssertSqlSafe, Column as _, Executor as _, PgConnection, SqlSafeStr, Statement as _, TypeInfo as _};

use super::columns::{self, ParsedColumn, ReportColumn};

const MAX_CELL_CHARS: usize = 2_000;
const MAX_RESULT_MB: usize = 32;
const MAX_QUOTED_CHARS: usize = 300;
/// JavaScript and Excel both keep 15 digits.
const EXACT_BELOW: f64 = 1e15;

/// A row's values as text, in the order of the report's columns.
pub(super) type Cells = Vec<Option<String>>;
pub(super) type Record = Map<String, Value>;

/// The line break ends a trailing comment.
fn subquery(statement: &str) -> String {
    format!("({}\n) report", statement.trim_end_matches(|letter: char| letter == ';' || letter.is_whitespace()))
}

/// Asks the database what a statement yields, and whether it may be run, without reading a row.
pub(super) async fn parse(db: &mut PgConnection, statement: &str) -> Result<Vec<ParsedColumn>> {
    let not_a_query = || Error::field("statement", "SQL 只能是一条 SELECT 查询");
    // Whole by itself, it cannot close the brackets that it is put in.
    let prepared = match (&mut *db).prepare(AssertSqlSafe(statement).into_sql_str()).await {
        Ok(prepared) => prepared,
        Err(error) if error.to_string().contains("multiple commands") => return Err(not_a_query()),
        Err(error) => return Err(with_line(explain(error), statement)),
    };
    if prepared.parameters().is_some_and(|parameters| parameters.either(<[_]>::len, |count| count) > 0) {
        return Err(Error::field("statement", "SQL 中不能有 $1 这样的参数，请改用字段的「查询条件」"));
    }
    let parsed: Vec<_> =
        prepared.columns().iter().map(|column| ParsedColumn::new(column.name(), column.type_info().name())).collect();
    let trial = sqlx::query(AssertSqlSafe(format!("SELECT FROM {} LIMIT 0", subquery(statement))));
    match trial.execute(db).await.map_err(explain) {
        Err(error) if has_code(&error, &["42601", "0A000"]) => Err(not_a_query()),
        Err(error) => Err(error.on("statement")),
        Ok(_) if parsed.is_empty() => Err(not_a_query()),
        Ok(_) => columns::check_names(&parsed).map(|()| parsed),
    }
}

/// A report's rows under one request's filter and sort.
pub(super) struct Selection {
    /// `FROM … WHERE …`
    rows: String,
    cells: String,
    ordering: String,
    values: Vec<String>,
}

impl Selection {
    pub(super) fn new(statement: &str, columns: &[ReportColumn], params: &Params) -> Result<Self> {
        let operands: Vec<_> = columns.iter().map(operand).collect();
        let Conditions { sql, values } = Conditions::of(&operands, params)?;
        let cells = operands.iter().map(|Operand { text, .. }| format!("left({text}, {})", MAX_CELL_CHARS + 1));
        Ok(Self {
            rows: format!("FROM {} WHERE {sql}", subquery(statement)),
            cells: format!("ARRAY[{}]", cells.collect::<Vec<_>>().join(", ")),
            ordering: ordering(&operands, params)?,
            values,
        })
    }

    /// Some rows, and how many there are in all. One statement, so that one time limit covers both.
    pub(super) async fn fetch(self, db: &mut PgConnection, limit: i64, offset: i64) -> Result<(Vec<Cells>, i64)> {
        let Self { rows, cells, ordering, values } = self;
        let statement = format!(
            "SELECT page.cells, (SELECT count(*) {rows}) FROM (SELECT 1) one \
             LEFT JOIN (SELECT {cells} AS cells {rows} {ordering} LIMIT {limit} OFFSET {offset}) page ON TRUE"
        );
        let query = sqlx::query_as::<_, (Option<Cells>, i64)>(AssertSqlSafe(statement));
        let mut found = values.into_iter().fold(query, |query, value| query.bind(value)).fetch(db);
        let (mut page, mut total, mut size) = (Vec::new(), 0, 0);
        while let Some((cells, count)) = found.try_next().await.map_err(explain)? {
            total = count;
            let Some(mut cells) = cells else { continue };
            cells.iter_mut().flatten().for_each(|text| shorten(text, MAX_CELL_CHARS));
            size += cells.iter().map(|cell| size_of_val(cell) + cell.as_ref().map_or(0, String::len)).sum::<usize>();
            if size > MAX_RESULT_MB << 20 {
                return Err(Error::invalid(format!("查询结果超过 {MAX_RESULT_MB} MB，请缩小范围或减少列")));
            }
            page.push(cells);
        }
        Ok((page, total))
    }

    pub(super) async fn page(
        self,
        db: &mut PgConnection,
        columns: &[ReportColumn],
        paging: Paging,
    ) -> Result<Paged<Record>> {
        let (rows, total) = self.fetch(db, paging.size, paging.offset()).await?;
        Ok(paging.of(rows.into_iter().map(|cells| record(columns, cells)).collect(), total))
    }
}

fn operand(column: &ReportColumn) -> Operand<'_> {
    let stored = format!("report.\"{}\"", column.name.replace('"', "\"\""));
    let (value, format) = match column.kind {
        CellKind::Text => (format!("{stored}::text"), None),
        CellKind::Id | CellKind::Number | CellKind::Boolean => (stored, None),
        CellKind::Money => (format!("round({stored}::numeric)"), None),
        CellKind::Date => (format!("{stored}::date"), Some("YYYY-MM-DD")),
        CellKind::Time => (format!("{stored}::timestamptz"), Some("YYYY-MM-DD HH24:MI:SS")),
    };
    let text = format.map_or_else(|| format!("{value}::text"), |format| format!("to_char({value}, '{format}')"));
    Operand { name: &column.name, label: &column.title, kind: column.kind, value, text }
}

/// The statement's own order unless asked otherwise. The whole row breaks ties, so that pages neither overlap nor skip.
fn ordering(operands: &[Operand], params: &Params) -> Result<String> {
    let Some(column) = params.get::<String>("column")? else { return Ok(String::new()) };
    let direction = params.get::<String>("order")?.unwrap_or_else(|| "asc".into()).to_lowercase();
    if !["asc", "desc"].contains(&direction.as_str()) {
        return Err(Error::field("order", format!("排序方向 order 应为 asc 或 desc，不能是「{direction}」")));
    }
    match operands.iter().find(|operand| operand.name == column.trim_end_matches("_dictText")) {
        Some(key) => Ok(format!("ORDER BY {} {direction} NULLS LAST, ROW(report.*)::text", key.value)),
        // Clients of the wire contract ask for this order of every list.
        None if column == "createTime" => Ok(String::new()),
        None => Err(Error::field("column", format!("报表没有字段「{column}」"))),
    }
}

fn record(columns: &[ReportColumn], cells: Cells) -> Record {
    let mut record = Record::new();
    for (ReportColumn { name, kind, .. }, cell) in columns.iter().zip(cells) {
        let value = cell.map_or(Value::Null, |text| match kind {
            CellKind::Number | CellKind::Money => number(&text).unwrap_or(Value::String(text)),
            CellKind::Boolean => Value::Bool(text == "true"),
            _ => Value::String(text),
        });
        if *kind == CellKind::Money {
            let yuan = value.as_i64().map_or_else(|| value.clone(), |fen| money::yuan(fen).into());
            record.insert(format!("{name}_dictText"), yuan);
        }
        record.insert(name.clone(), value);
    }
    record
}

/// `None` for a number that must stay text to keep its digits.
pub(super) fn number(text: &str) -> Option<Value> {
    let number = text.parse::<f64>().ok().filter(|number| number.abs() < EXACT_BELOW)?;
    Some(if number.fract() == 0.0 { (number as i64).into() } else { number.into() })
}

fn shorten(text: &mut String, most: usize) {
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.replace_range(end.., "…");
    }
}

/// Whatever goes wrong is the statement's fault or the source's, and its author needs the database's own words.
pub(super) fn explain(error: sqlx::Error) -> Error {
    let message = match error.as_database_error() {
        Some(refusal) => {
            let mut said = refusal.message().to_string();
            shorten(&mut said, MAX_QUOTED_CHARS);
            match refusal.code().as_deref() {
                Some("42501") => format!("报表没有权限这样做：{said}"),
                Some("25006") => format!("报表只能读取数据：{said}"),
                Some("42P01") => format!("没有这张表或视图：{said}"),
                Some("42703") => format!("没有这个字段：{said}"),
                Some("42601") => format!("SQL 语法有误：{said}"),
                _ => format!("SQL 执行失败：{said}"),
            }
        }
        None => "与数据库的连接中断，或它的应答无法读取，请稍后重试".into(),
    };
    Error::invalid(message).because(error)
}

fn has_code(error: &Error, codes: &[&str]) -> bool {
    error.database_error().is_some_and(|refusal| codes.contains(&refusal.code()))
}

fn with_line(error: Error, statement: &str) -> Error {
    let Some(PgErrorPosition::Original(position)) = error.database_error().and_then(PgDatabaseError::position) else {
        return error.on("statement");
    };
    let line = 1 + statement.chars().take(position.saturating_sub(1)).filter(|letter| *letter == '\n').count();
    Error { message: format!("{}（第 {line} 行）", error.message), ..error }.on("statement")
}
