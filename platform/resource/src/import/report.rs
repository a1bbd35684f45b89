//! What the user is told of an import, and the files of its failed rows.

use std::fmt::Write as _;

use kernel::files::{StoredFile, scratch_file};
use kernel::{Context, Id, Op, Params, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sheets::{ColumnKind, OutCell, OutColumn};
use tempfile::TempPath;

use super::source::Source;
use crate::history::FieldChange;
use crate::workbook::{XLSX, unwritable};
use crate::{ImportCount, Resource};

const MAX_ERRORS_IN_REPLY: usize = 10_000;
const MAX_QUOTED_CHARS: usize = 300;
const REASON_HEADER: &str = "错误原因";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ImportReport {
    pub(super) total_count: usize,
    pub(super) success_count: usize,
    /// Rows, not cells.
    pub(super) error_count: usize,
    pub(super) create_count: usize,
    pub(super) update_count: usize,
    pub(super) unchanged_count: usize,
    /// What the new rows came to, where a row stands for several records.
    pub(super) summary: Vec<ImportCount>,
    pub(super) errors: Vec<RowError>,
    pub(super) msg: String,
    pub(super) sheets: Vec<String>,
    pub(super) sheet: Option<String>,
    pub(super) header_row: u32,
    pub(super) columns: Vec<ImportColumn>,
    /// In a preview: why no row can be read yet.
    pub(super) problem: Option<String>,
    pub(super) notes: Vec<String>,
    /// In a preview: the first valid rows, as `list` would give them.
    pub(super) rows: Vec<Params>,
    /// In a preview: the first updates.
    pub(super) changes: Vec<RowChange>,
    pub(super) batch_id: Option<Id>,
    /// A workbook of the failed rows, to fix and send again.
    pub(super) failed_rows_url: Option<String>,
    /// A text file of every error.
    pub(super) file_url: Option<String>,
    pub(super) file_name: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct ImportColumn {
    header: String,
    field: Option<String>,
    sample: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct RowError {
    /// As the spreadsheet numbers it.
    pub(super) row: u32,
    column: String,
    value: String,
    message: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct RowChange {
    pub(super) row: u32,
    pub(super) key: String,
    pub(super) fields: Vec<FieldChange>,
}

/// Text from a file, short enough to show and free of NUL, which PostgreSQL cannot store.
fn quoted(text: &str) -> String {
    text.chars().take(MAX_QUOTED_CHARS).map(|character| if character == '\0' { '␀' } else { character }).collect()
}

impl RowError {
    pub(super) fn new(row: u32, column: String, value: &str, message: &str) -> Self {
        Self { row, column: quoted(&column), value: quoted(value), message: quoted(message) }
    }
}

impl ImportReport {
    pub(super) fn of(source: &Source) -> Self {
        let table = &source.table;
        let columns = table.columns.iter().enumerate().map(|(place, column)| ImportColumn {
            header: quoted(&column.header),
            field: column.key.clone(),
            sample: table
                .rows
                .iter()
                .take(20)
                .map(|row| &row.cells[place])
                .find(|cell| !cell.is_blank())
                .map(|cell| quoted(&cell.shown())),
        });
        let columns: Vec<_> = columns.collect();
        let unread = columns
            .iter()
            .filter(|column| column.field.is_none() && column.sample.is_some() && column.header != REASON_HEADER);
        let unread = unread.map(|column| column.header.as_str()).collect::<Vec<_>>().join("、");
        let unread = (!unread.is_empty()).then(|| format!("以下列不会导入：{unread}"));
        Self {
            total_count: table.rows.len(),
            sheets: table.sheets.clone(),
            sheet: table.sheet.clone(),
            header_row: table.header_row,
            notes: table.notes.iter().chain(&unread).map(|note| quoted(note)).collect(),
            columns,
            ..Self::default()
        }
    }

    /// Adds the totals. `outcome` is what happened to the good rows.
    pub(super) fn concluded(self, errors: &[RowError], outcome: &str) -> Self {
        let success_count = self.create_count + self.update_count + self.unchanged_count;
        let error_count = self.total_count - success_count;
        Self {
            success_count,
            error_count,
            errors: errors.iter().take(MAX_ERRORS_IN_REPLY).cloned().collect(),
            msg: format!("共 {} 行，{outcome} {success_count} 行，有误 {error_count} 行", self.total_count),
            ..self
        }
    }
}

/// The two files of an import's failed rows. Their links are part of the report that commits with the rows.
pub(super) struct Failures {
    errors: Vec<RowError>,
    workbook: StoredFile,
    list: StoredFile,
}

impl Failures {
    pub(super) async fn reserve(
        op: &mut Op,
        file_name: &str,
        errors: Vec<RowError>,
        report: &mut ImportReport,
    ) -> Result<Self> {
        let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        let workbook = op.reserve_file(&format!("{stem}-失败行.xlsx"), XLSX).await?;
        let list = op.reserve_file(&format!("{stem}-错误清单.txt"), "text/plain; charset=utf-8").await?;
        report.failed_rows_url = Some(op.link_to(&workbook));
        (report.file_url, report.file_name) = (Some(op.link_to(&list)), Some(list.name.clone()));
        Ok(Self { errors, workbook, list })
    }

    pub(super) fn write(self, resource: &Resource, source: &Source) -> Result<[(StoredFile, TempPath); 2]> {
        let (workbook, list) = (scratch_file()?, scratch_file()?);
        let mut text = String::from('\u{feff}');
        for RowError { row, column, value, message } in &self.errors {
            let _ = write!(text, "第 {row} 行\t{column}\t{value:?}\t{message}\r\n");
        }
        std::fs::write(&list, text)?;

        // A file that has been round once brings the old reasons, which the new ones replace.
        let kept: Vec<_> =
            source.table.columns.iter().enumerate().filter(|(_, column)| column.header != REASON_HEADER).collect();
        let headers = kept.iter().map(|(_, column)| column.header.as_str()).chain([REASON_HEADER]);
        let columns = headers.map(|header| OutColumn {
            header: header.into(),
            kind: ColumnKind::Text,
            note: None,
            choices: Vec::new(),
        });
        let title = format!("{}导入失败的行", resource.noun);
        let mut writer = sheets::Writer::new(&title, "按最后一列的原因改正后，可直接再次导入本文件", columns.collect())
            .map_err(unwritable)?;
        let mut rows = source.table.rows.iter();
        for errors in self.errors.chunk_by(|one, next| one.row == next.row) {
            let Some(row) = rows.find(|row| row.number == errors[0].row) else { continue };
            let reasons = errors.iter().map(|error| error.message.as_str()).collect::<Vec<_>>().join("；");
            let cells = kept
                .iter()
                .map(|(place, _)| row.cells[*place].shown())
                .chain([format!("原第 {} 行：{reasons}", row.number)]);
            writer.push(&cells.map(OutCell::Text).collect::<Vec<_>>()).map_err(unwritable)?;
        }
        writer.finish(&workbook).map_err(unwritable)?;
        Ok([(self.workbook, workbook), (self.list, list)])
    }
}

/// Stores the files, or says in the report that there are none.
pub(super) async fn upload(context: &Context, files: Result<[(StoredFile, TempPath); 2]>, report: &mut ImportReport) {
    let stored = async {
        for (file, path) in files? {
            context.put_object(&file.key, &path).await?;
        }
        Result::<()>::Ok(())
    };
    if let Err(error) = stored.await {
        tracing::warn!(%error, "cannot store the failed rows of an import");
        (report.failed_rows_url, report.file_url, report.file_name) = (None, None, None);
        report.notes.push(format!("未能生成失败行文件：{}", error.message));
    }
}
