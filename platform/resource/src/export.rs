//! Exports stream from one statement into a workbook on disk and on to S3, so memory stays
//! bounded and every row is from the same moment.

use std::path::Path;
use std::sync::Arc;

use futures_util::TryStreamExt;
use kernel::files::{StoredFile, scratch_file};
use kernel::jobs::{Job, JobKind, JobRun, Progress};
use kernel::{Context, Download, Error, Op, Params, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sheets::{ColumnKind, OutCell, OutColumn};
use sqlx::Row as _;
use sqlx::postgres::PgRow;
use tempfile::TempPath;
use tokio::sync::mpsc;

use crate::attachments::{self, Attachment};
use crate::row::View;
use crate::sql::Binds;
use crate::workbook::{XLSX, unwritable};
use crate::{Field, FileRule, Kind, Resource, Resources, Row, Value, Wording, count_sql, filter};

const KIND: &str = "export";
const ROWS_PER_CHUNK: usize = 200;
/// Clients of the wire contract know this refusal by its envelope being exactly 106 bytes.
pub const NO_DATA: &str = "没有可导出的数据!";

pub(crate) fn job() -> JobKind {
    JobKind::new(KIND, "导出", run)
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ExportIn {
    /// The parameters of `exportXls`.
    filter: Option<Params>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExportResult {
    row_count: usize,
    file_name: String,
    file_url: String,
}

pub(crate) async fn export_now(context: &Context, params: Params) -> Result<Download> {
    let (file, _) = export(&context.in_background(), &params, &Progress::default()).await?;
    context.open().await?.log_operation().await?;
    context.download(file).await
}

pub(crate) async fn start(op: &mut Op, input: ExportIn) -> Result<Job> {
    let (resource, params) = (Resources::current(op), input.filter.unwrap_or_default());
    // A bad filter is refused now, not by the job.
    check_export(op, &params)?;
    op.enqueue(KIND, &format!("导出{}", resource.noun), Some(&resource.permission("export")), &params).await
}

async fn run(job: &JobRun, params: Params) -> Result<ExportResult> {
    let (file, row_count) = export(&job.context, &params, &job.progress).await?;
    Ok(ExportResult { row_count, file_url: job.context.link_to(&file), file_name: file.name })
}

/// Refuses a filter that an export would refuse. `context` is a call on the resource to export.
pub fn check_export(context: &Context, params: &Params) -> Result<()> {
    filter::matching(context, Resources::current(context), params, &mut Binds::default()).map(drop)
}

/// Exports to an upload of the actor's, for the caller to attach or shelve. Also gives the count of rows.
pub async fn export_to_upload(context: &Context, params: &Params, progress: &Progress) -> Result<(Attachment, usize)> {
    let (path, name, count) = export_to_disk(context, params, progress).await?;
    Ok((attachments::store(context, FileRule::ANY, "exports", &name, &path).await?, count))
}

async fn export(context: &Context, params: &Params, progress: &Progress) -> Result<(StoredFile, usize)> {
    let (path, name, count) = export_to_disk(context, params, progress).await?;
    let file = context.open().await?.reserve_file(&name, XLSX).await?;
    context.put_object(&file.key, &path).await?;
    Ok((file, count))
}

async fn export_to_disk(context: &Context, params: &Params, progress: &Progress) -> Result<(TempPath, String, usize)> {
    let resource = Resources::current(context);
    let fields = exported_fields(context, resource, params)?;
    let path = scratch_file()?;
    let (chunks, received) = mpsc::channel(2);
    let heading = (resource.page.title, format!("导出人:{}", context.actor.realname));
    let (columns, target) = (fields.iter().map(|field| column(field)).collect(), path.to_path_buf());
    let view = Arc::new(View::new(context, resource, fields.into_iter(), Wording::of_flow(context).await?));
    let (count, written) = tokio::join!(
        read_rows(context, &view, params, progress, chunks),
        write_workbook(heading, columns, view.clone(), received, &target),
    );
    written?;
    let count = count?;

    let name = format!("{}-{}.xlsx", resource.page.title, context.now().beijing().format("%Y%m%d-%H%M%S"));
    Ok((path, name, count))
}

fn exported_fields(context: &Context, resource: &'static Resource, params: &Params) -> Result<Vec<&'static Field>> {
    let exportable = |field: &&Field| {
        field.readable && !field.api_only && !matches!(field.kind, Kind::Id) && !field.is_masked_for(context)
    };
    let chosen: Vec<String> = params.get("columns")?.unwrap_or_default();
    let chosen: Vec<_> =
        chosen.iter().filter_map(|name| resource.field(name)).filter(exportable).take(resource.fields.len()).collect();
    Ok(if chosen.is_empty() { resource.fields.iter().filter(exportable).collect() } else { chosen })
}

/// Rows on their way to the workbook; `None` says that all have been sent.
type Chunk = Option<Vec<PgRow>>;

async fn read_rows(
    context: &Context,
    view: &View,
    params: &Params,
    progress: &Progress,
    chunks: mpsc::Sender<Chunk>,
) -> Result<usize> {
    let (resource, mut binds) = (view.resource, Binds::default());
    let matching = filter::matching(context, resource, params, &mut binds)?;
    let ordering = filter::ordering(context, resource, params, &mut binds)?;
    let (columns, table, total) = (view.columns(context, &mut binds), resource.table, count_sql(resource, &matching));
    let statement = format!("SELECT {columns}, {total} FROM {table} t WHERE {matching} ORDER BY {ordering}");

    let mut op = context.begin().await?;
    sqlx::raw_sql("SET LOCAL statement_timeout = 0").execute(op.db()).await?;
    let mut count = 0;
    let mut rows = binds.query(statement).fetch(op.db()).try_chunks(ROWS_PER_CHUNK);
    while let Some(chunk) = rows.try_next().await.map_err(|error| error.1)? {
        count += chunk.len();
        progress.set(count, chunk[0].try_get::<i64, _>(chunk[0].len() - 1)? as usize);
        chunks.send(Some(chunk)).await.map_err(|_| Error::unavailable("写入导出文件失败"))?;
        // While rows are ready and the writer keeps up, nothing else here would let a request in.
        tokio::task::yield_now().await;
    }
    drop(rows);
    op.commit().await?;
    if count == 0 {
        return Err(Error::not_found(NO_DATA));
    }
    chunks.send(None).await.map_err(|_| Error::unavailable("写入导出文件失败"))?;
    Ok(count)
}

async fn write_workbook(
    (title, subtitle): (&'static str, String),
    columns: Vec<OutColumn>,
    view: Arc<View>,
    mut chunks: mpsc::Receiver<Chunk>,
    path: &Path,
) -> Result<()> {
    // No thread is taken while the export waits for its connection.
    let Some(mut chunk) = chunks.recv().await else { return Ok(()) };
    let path = path.to_path_buf();
    let write = move || {
        let mut writer = sheets::Writer::new(title, &subtitle, columns).map_err(unwritable)?;
        while let Some(rows) = chunk {
            for row in &rows {
                writer.push(&cells(&view.decode(row)?)).map_err(unwritable)?;
            }
            let Some(next) = chunks.blocking_recv() else { return Ok(()) };
            chunk = next;
        }
        writer.finish(&path).map_err(unwritable)
    };
    kernel::lowly::run(write).await?
}

pub(crate) fn column(field: &Field) -> OutColumn {
    let kind = match field.kind {
        Kind::Integer | Kind::Decimal => ColumnKind::Integer,
        Kind::Money => ColumnKind::Money,
        Kind::Date => ColumnKind::Date,
        Kind::Time => ColumnKind::DateTime,
        _ => ColumnKind::Text,
    };
    OutColumn { header: field.label.into(), kind, note: None, choices: Vec::new() }
}

fn cells(row: &Row) -> Vec<OutCell> {
    let cells = row.cells().map(|(field, cell)| match (&cell.value, field.kind) {
        (Value::Int(number), Kind::Integer) => OutCell::Integer(*number),
        (Value::Decimal(number), _) => OutCell::Decimal(*number),
        (Value::Int(fen), Kind::Money) => OutCell::Fen(*fen),
        (Value::Date(date), _) => OutCell::Date(*date),
        (Value::Time(time), _) => OutCell::DateTime(time.beijing()),
        _ => row.shown(field).map_or(OutCell::Empty, OutCell::Text),
    });
    cells.collect()
}
