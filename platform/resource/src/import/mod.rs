//! Importing a sheet: [`source`] reads its cells, [`plan`] decides what each row does, [`apply`]
//! stores the good rows in one transaction, and [`batch`] can take them back. A preview is the
//! same work, rolled back.

mod apply;
mod batch;
mod plan;
mod report;
mod run;
mod source;
mod template;

use std::collections::BTreeMap;

use kernel::audit::Operation;
use kernel::files::{self, StoredFile};
use kernel::jobs::{Job, JobKind, JobRun, Progress};
use kernel::{Context, Endpoint, Error, Id, Json, Method, NoInput, Op, Params, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::report::ImportReport;
use self::run::Import;
use crate::{Resource, Resources, schema};

const KIND: &str = "import";
/// The page lists no more than this; the failed-rows file has them all.
const ERRORS_ON_PAGE: usize = 1_000;

pub(crate) fn job() -> JobKind {
    JobKind::new(KIND, "导入", run_job).operation(Operation::Import)
}

pub(crate) fn endpoints(resource: &Resource, title: &str, permission: &str) -> Vec<Endpoint> {
    let path = |name: &str| format!("{}/import{name}", resource.base());
    let step = |name: &str| format!("{title}：{name}");
    vec![
        Endpoint::flow(path("Excel"), title, permission, import_now)
            .upload(sheets::MAX_BYTES)
            .answers::<ImportReport>(),
        Endpoint::flow(path("Template"), &step("模板"), permission, template::download).via(&[Method::Get]),
        Endpoint::flow(path("Upload"), &step("上传"), permission, upload).upload(sheets::MAX_BYTES),
        Endpoint::flow(path("Preview"), &step("预览"), permission, preview),
        Endpoint::command(path("Start"), &step("提交"), permission, start).gives(schema::job::<ImportReport>()),
        Endpoint::query(path("Batches"), &step("记录"), permission, batch::recent),
        Endpoint::flow(path("Undo"), &format!("撤销{title}"), permission, batch::undo).answers::<batch::ImportBatch>(),
    ]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Insert,
    /// Rows whose key exists update it. A blank cell keeps the stored value.
    Upsert,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ImportIn {
    /// From `importUpload`; `importExcel` takes the file itself.
    upload_id: Option<Id>,
    /// For `importExcel`: report what would happen, and change nothing.
    dry_run: Option<bool>,
    sheet: Option<String>,
    /// Header to field, or to "" to ignore the column.
    mapping: Option<BTreeMap<String, String>>,
    /// Field to value, for blank cells of new rows.
    defaults: Option<Params>,
    mode: Option<Mode>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Uploaded {
    upload_id: Id,
    file_name: String,
}

async fn import_now(context: &Context, input: ImportIn) -> Result<Reply> {
    let file = context.call.upload()?;
    let import = Import::read(context, &file.path, &file.name, &input, Progress::default()).await?;
    import.ensure_readable()?;
    let report = if input.dry_run.unwrap_or(false) { import.preview().await? } else { import.store(None).await? };
    // The wire contract's code for a partial import.
    let code = if report.error_count > 0 { 201 } else { 200 };
    Ok(Reply::Json { result: Json::of(&report)?, code, message: Some(report.msg) })
}

/// Keeps the file, so that the dialog can try mappings without sending it again. One that cannot be read is not kept.
async fn upload(context: &Context, _: NoInput) -> Result<Uploaded> {
    let upload = context.call.upload()?;
    Import::read(context, &upload.path, &upload.name, &ImportIn::default(), Progress::default()).await?;
    let file = context.open().await?.reserve_file(&upload.name, "application/octet-stream").await?;
    context.put_object(&file.key, &upload.path).await?;
    Ok(Uploaded { upload_id: file.id, file_name: file.name })
}

async fn preview(context: &Context, input: ImportIn) -> Result<ImportReport> {
    let mut report = read_upload(context, &input, Progress::default()).await?.preview().await?;
    report.errors.truncate(ERRORS_ON_PAGE);
    Ok(report)
}

async fn start(op: &mut Op, input: ImportIn) -> Result<Job> {
    let (resource, call) = (Resources::current(op), op.call.clone());
    let file = own_upload(op, &input).await?;
    op.enqueue(KIND, &format!("导入{}：{}", resource.noun, file.name), call.permission.as_deref(), &call.params).await
}

async fn run_job(job: &JobRun, input: ImportIn) -> Result<ImportReport> {
    let import = read_upload(&job.context, &input, job.progress.clone()).await?;
    import.ensure_readable()?;
    let mut report = import.store(Some(job.id)).await?;
    report.errors.truncate(ERRORS_ON_PAGE);
    Ok(report)
}

async fn read_upload(context: &Context, input: &ImportIn, progress: Progress) -> Result<Import> {
    let file = own_upload(&mut context.open().await?, input).await?;
    Import::read(context, &context.copy_to_disk(&file).await?, &file.name, input, progress).await
}

async fn own_upload(op: &mut Op, input: &ImportIn) -> Result<StoredFile> {
    let file = op.find_file(input.upload_id.ok_or_else(|| Error::field("uploadId", "请先上传文件"))?).await?;
    if file.user_id == op.actor.user_id { Ok(file) } else { Err(files::gone()) }
}
