//! One import from start to report.

use std::path::Path;
use std::sync::Arc;

use kernel::jobs::Progress;
use kernel::{Context, Error, HeldRole, Id, Json, Op, Result};
use policies::RoleScope;
use sheets::ReadOptions;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::plan::{Planner, Step};
use super::report::{self, ImportReport, RowChange, RowError};
use super::source::Source;
use super::{ImportIn, Mode, apply, batch};
use crate::{Field, Resource, Resources, Values, Verb, Wording, history, input, links, read, store};

const ROWS_PER_CHUNK: usize = 2_000;
const PREVIEW_ROWS: usize = 100;
const LARGE_FILE_BYTES: u64 = 256 << 10;

// A file is held in memory while it is imported, so a node works on only a few at once. Small
// files have a queue of their own, and never wait for another tenant's large ones.
static LARGE_FILES: Semaphore = Semaphore::const_new(2);
static SMALL_FILES: Semaphore = Semaphore::const_new(8);

#[derive(Clone)]
pub(super) struct Import(Arc<Inner>);

struct Inner {
    context: Context,
    resource: &'static Resource,
    fields: Vec<&'static Field>,
    source: Source,
    file_name: String,
    defaults: Values,
    upsert: bool,
    progress: Progress,
    _turn: SemaphorePermit<'static>,
}

/// What a pass over the rows came to.
struct Tally {
    report: ImportReport,
    errors: Vec<RowError>,
    created: Vec<Id>,
}

impl Import {
    pub(super) async fn read(
        context: &Context,
        path: &Path,
        file_name: &str,
        input: &ImportIn,
        progress: Progress,
    ) -> Result<Self> {
        let resource = Resources::current(context);
        let fields = importable_fields(context, resource);
        let upsert = input.mode == Some(Mode::Upsert);
        if upsert {
            if resource.key_field().is_none() || !resource.has(Verb::Edit) {
                return Err(Error::field("mode", format!("{}不能通过导入更新", resource.noun)));
            }
            require_edit_wherever_importing(context, resource)?;
        }
        let (mapping, defaults) =
            (input.mapping.clone().unwrap_or_default(), input.defaults.clone().unwrap_or_default());
        let mut named = mapping.values().filter(|name| !name.is_empty()).chain(defaults.0.keys());
        if let Some(name) = named.find(|name| !fields.iter().any(|field| field.name == **name)) {
            return Err(Error::invalid(format!("{}没有可导入的字段「{name}」", resource.page.title)));
        }
        let mut defaults = input::parse_given(context, fields.iter().copied(), &defaults)?;
        defaults.0.retain(|(_, value)| !value.is_blank());
        fields.iter().for_each(|field| input::suggest(context, &mut defaults, field));

        let queue = if tokio::fs::metadata(path).await?.len() > LARGE_FILE_BYTES { &LARGE_FILES } else { &SMALL_FILES };
        let wording = Wording::of_flow(context).await?;
        let _turn = queue.acquire().await.map_err(Error::internal)?;
        let options = ReadOptions { mapping, sheet: input.sheet.clone(), ..ReadOptions::default() };
        let (path, wanted) = (path.to_path_buf(), fields.clone());
        let source = kernel::lowly::run(move || Source::read(&path, &wanted, options, wording)).await??;
        // A short file is over at once, and should not queue behind the tenant's exports.
        let context = if source.table.rows.len() > ROWS_PER_CHUNK { context.in_background() } else { context.clone() };
        Ok(Self(Arc::new(Inner {
            context,
            resource,
            fields,
            source,
            file_name: file_name.into(),
            defaults,
            upsert,
            progress,
            _turn,
        })))
    }

    /// Why no row can be read until the user maps a column or fixes the file.
    fn problem(&self) -> Option<String> {
        let Inner { resource, fields, source, defaults, upsert, .. } = &*self.0;
        // An update may bring only the key and the columns that change.
        let needed = |field: &Field| if *upsert { resource.key_column == Some(field.column) } else { field.required };
        let given = |field: &Field| source.place_of(field).is_some() || defaults.get(&field.name).is_some();
        let missing: Vec<_> =
            fields.iter().filter(|field| needed(field) && !given(field)).map(|field| field.label).collect();
        if !missing.is_empty() {
            let headers: Vec<_> = source.table.columns.iter().take(20).map(|column| column.header.as_str()).collect();
            let (missing, headers) = (missing.join("」「"), headers.join("、"));
            return Some(format!(
                "没有找到必填列「{missing}」。文件的表头是：{headers}。请修改表头，或指定对应的列或默认值"
            ));
        }
        source.table.rows.is_empty().then(|| "表头下面没有数据行".into())
    }

    pub(super) fn ensure_readable(&self) -> Result<()> {
        self.problem().map_or(Ok(()), |problem| Err(Error::invalid(problem)))
    }

    pub(super) async fn preview(&self) -> Result<ImportReport> {
        if let Some(problem) = self.problem() {
            return Ok(ImportReport { problem: Some(problem), ..ImportReport::of(&self.0.source) });
        }
        let mut op = self.0.context.begin().await?;
        let tally = self.pass(&mut op, None).await;
        op.rollback().await?;
        let Tally { report, errors, .. } = tally?;
        Ok(report.concluded(&errors, "可导入"))
    }

    /// Stores every good row, or after a crash none.
    pub(super) async fn store(&self, job: Option<Id>) -> Result<ImportReport> {
        let failures = Arc::new(tokio::sync::Mutex::new(None));
        let stored = self.0.context.command(|op| {
            let (import, failures) = (self.clone(), failures.clone());
            Box::pin(async move {
                let Inner { resource, file_name, .. } = &*import.0;
                let batch = match batch::open(op, resource, job, file_name).await? {
                    batch::Opened::New(batch) => batch,
                    batch::Opened::Done(report) => return Ok(report),
                };
                let Tally { report, errors, created } = import.pass(op, Some(batch)).await?;
                let mut report = report.concluded(&errors, "成功");
                if !errors.is_empty() {
                    *failures.lock().await = Some(report::Failures::reserve(op, file_name, errors, &mut report).await?);
                }
                batch::close(op, batch, &created, report).await
            })
        });
        let mut report: ImportReport = Json::parse(&stored.await?)?;
        // The rows are in. A store that is down now costs only the files.
        let failures = failures.lock().await.take();
        if let Some(failures) = failures {
            let import = self.clone();
            let written = kernel::lowly::run(move || failures.write(import.0.resource, &import.0.source)).await?;
            report::upload(&self.0.context, written, &mut report).await;
        }
        Ok(report)
    }

    /// Plans and writes the rows; `batch` is `None` in a preview.
    async fn pass(&self, op: &mut Op, batch: Option<Id>) -> Result<Tally> {
        let Inner { resource, fields, source, upsert, progress, .. } = &*self.0;
        // A loader's preview locks and writes as much as its import.
        if batch.is_none() && resource.loader.is_some() {
            batch::take_turn(op, resource).await?;
        }
        let mut defaults = self.0.defaults.clone();
        links::resolve(op, &mut defaults, None).await?;
        let mut planner = Planner::new(resource, fields.clone(), defaults, *upsert, source.wording.clone());
        let mut tally = Tally { report: ImportReport::of(source), errors: Vec::new(), created: Vec::new() };
        let rows = source.parents_first(resource);
        for (index, chunk) in rows.chunks(ROWS_PER_CHUNK).enumerate() {
            progress.set(index * ROWS_PER_CHUNK, rows.len());
            let steps = planner.plan(op, chunk.iter().map(|row| (row.number, source.parse(row))).collect()).await?;
            let (mut good_rows, mut good_steps) = (Vec::new(), Vec::new());
            for (&row, step) in chunk.iter().zip(steps) {
                if let Step::Fail(faults) = step {
                    tally.errors.extend(faults.into_iter().map(|fault| source.error(row, fault)));
                } else {
                    good_rows.push(row);
                    good_steps.push(step);
                }
            }
            self.write(op, batch, &good_rows, Arc::new(good_steps), &mut tally).await?;
        }
        progress.set(rows.len(), rows.len());
        if let Some(loader) = &resource.loader {
            tally.report.summary = loader.summarise(op, &tally.created).await?;
        }
        tally.errors.sort_by_key(|error| error.row);
        Ok(tally)
    }

    async fn write(
        &self,
        op: &mut Op,
        batch: Option<Id>,
        rows: &[&sheets::Row],
        steps: Arc<Vec<Step>>,
        tally: &mut Tally,
    ) -> Result<()> {
        let (resource, report) = (self.0.resource, &mut tally.report);
        let to_show = if batch.is_none() { PREVIEW_ROWS.saturating_sub(report.rows.len()) } else { 0 };
        let shows_changes = batch.is_none() && self.0.upsert && report.changes.len() < PREVIEW_ROWS;
        // Where the plan already knows every way to fail, a preview writes only the rows that it shows.
        let is_plain =
            resource.writer.is_none() && resource.loader.is_none() && op.tenant.record.package.max_machines.is_none();
        let plan_is_final = batch.is_none() && is_plain && store::is_unscoped(op, resource);
        let count = if plan_is_final && !shows_changes { steps.len().min(to_show) } else { steps.len() };
        let mut outcomes =
            if count > 0 { apply::write(op, resource, &steps, count).await? } else { Vec::new() }.into_iter();

        let (mut written, mut updated) = (Vec::new(), Vec::new());
        for (row, step) in rows.iter().zip(steps.iter()) {
            let id = match outcomes.next().transpose() {
                Ok(Some(None)) => {
                    report.unchanged_count += 1;
                    continue;
                }
                Ok(id) => id.flatten(),
                Err(fault) => {
                    tally.errors.push(self.0.source.error(row, fault));
                    continue;
                }
            };
            written.extend(id);
            match step {
                Step::Update(_, changes) if changes.is_empty() => report.unchanged_count += 1,
                Step::Update(before, _) => {
                    report.update_count += 1;
                    updated.extend(id.map(|_| (row.number, &**before)));
                }
                _ => {
                    report.create_count += 1;
                    tally.created.extend(id);
                }
            }
        }

        written.truncate(to_show);
        if !written.is_empty() {
            let mut shown = read::find_many(op, resource, &written).await?;
            shown.sort_by_key(|row| written.iter().position(|id| *id == row.id));
            report.rows.extend(
                shown
                    .iter()
                    .map(|row| serde_json::from_value(serde_json::to_value(row)?))
                    .collect::<Result<Vec<_>, _>>()?,
            );
        }
        if updated.is_empty() {
            return Ok(());
        }
        let entries =
            apply::differences(op, resource, &updated.iter().map(|(_, row)| *row).collect::<Vec<_>>()).await?;
        if batch.is_some() {
            return history::record(op, resource, &format!("导入更新：{}", self.0.file_name), batch, &entries).await;
        }
        let changes = updated.iter().zip(entries).map(|((row, before), entry)| RowChange {
            row: *row,
            key: before.shown(resource.label_field()).unwrap_or_default(),
            fields: entry.changes,
        });
        report.changes.extend(changes.take(PREVIEW_ROWS.saturating_sub(report.changes.len())));
        Ok(())
    }
}

/// An update runs under the import's scope, so the user must be able to edit all that it reaches.
fn require_edit_wherever_importing(context: &Context, resource: &Resource) -> Result<()> {
    let permission = resource.permission(Verb::Edit.name());
    context.require(&permission)?;
    let (actor, import) = (&context.actor, resource.permission(Verb::Import.name()));
    let covered = |importing: &HeldRole| {
        let mut editing = actor.roles_granting(&permission);
        editing.any(|role| {
            [RoleScope::All, importing.scope].contains(&role.scope)
                && role.is_ruled_no_tighter_than(importing, &permission)
        })
    };
    let all_covered = actor.roles_granting(&import).all(covered);
    match all_covered {
        true => Ok(()),
        false => Err(Error::forbidden(format!("您可编辑的{}少于可导入的范围，不能通过导入更新", resource.noun))),
    }
}

pub(super) fn importable_fields(context: &Context, resource: &'static Resource) -> Vec<&'static Field> {
    resource.fields.iter().filter(|field| field.is_importable() && !field.is_masked_for(context)).collect()
}
