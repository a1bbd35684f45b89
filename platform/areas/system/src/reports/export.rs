//! A SQL report as a workbook. Built-in reports are exported by their own page's call.

use chrono::NaiveDate;
use kernel::{Context, Download, Error, Result, Time};
use resource::Workbook;
use resource::report::{CellKind, Choice};
use sheets::{ColumnKind, OutCell, OutColumn};

use super::access;
use super::columns::ReportColumn;
use super::query::{self, Cells, Selection};
use super::session::{self, Source};
use super::store::{self, Report};
use crate::configuration::dictionaries;

const MAX_ROWS: i64 = 100_000;

/// A column, with the texts for its values.
type Worded = (ReportColumn, Vec<Choice>);

pub(super) async fn workbook(context: &Context, code: &str) -> Result<Download> {
    let mut op = context.open().await?;
    let Report { name, data_source_id, statement, columns, menus, .. } = Report::open(&mut op, code).await?;
    access::check_may_export(context, &menus)?;
    let (source, dictionaries) = (Source::of(&mut op, data_source_id).await?, dictionaries::all_items(&mut op).await?);
    drop(op);
    let selection = Selection::new(&statement, &columns, &context.call.params)?;
    let choices: Vec<_> =
        columns.iter().map(|column| store::choices_of(column, &dictionaries).unwrap_or_default()).collect();
    let columns: Vec<Worded> = columns.into_iter().zip(choices).collect();
    let file_name = format!("{name}-{}.xlsx", context.now().beijing().format("%Y%m%d-%H%M%S"));
    let author = format!("导出人:{}", context.actor.realname);

    // Written within the report's turn, which bounds how many results are in memory.
    let workbook = session::read(context, source, session::EXPORT, move |db| {
        Box::pin(async move {
            let (rows, total) = selection.fetch(db, MAX_ROWS, 0).await?;
            if total == 0 {
                return Err(Error::not_found(resource::NO_DATA));
            }
            if total > MAX_ROWS {
                return Err(Error::invalid(format!("一次最多导出 {MAX_ROWS} 行，现在有 {total} 行，请缩小范围")));
            }
            Workbook::write(move || write(&name, &author, &columns, rows)).await
        })
    })
    .await?;

    context.open().await?.log_operation().await?;
    workbook.download(file_name).await
}

fn write(
    title: &str,
    author: &str,
    columns: &[Worded],
    rows: Vec<Cells>,
) -> Result<sheets::Writer, sheets::WriteError> {
    let shown = |(column, _): &&Worded| !column.hidden;
    let mut writer = sheets::Writer::new(title, author, columns.iter().filter(shown).map(heading).collect())?;
    for row in rows {
        let cells = columns.iter().zip(row).filter(|(column, _)| shown(column));
        writer.push(
            &cells.map(|(column, text)| text.map_or(OutCell::Empty, |text| cell(column, text))).collect::<Vec<_>>(),
        )?;
    }
    Ok(writer)
}

fn heading((column, choices): &Worded) -> OutColumn {
    let kind = match column.kind {
        CellKind::Number if choices.is_empty() => ColumnKind::Integer,
        CellKind::Money => ColumnKind::Money,
        CellKind::Date => ColumnKind::Date,
        CellKind::Time => ColumnKind::DateTime,
        _ => ColumnKind::Text,
    };
    OutColumn { header: column.title.clone(), kind, note: None, choices: Vec::new() }
}

fn cell((column, choices): &Worded, text: String) -> OutCell {
    let typed = match column.kind {
        _ if !choices.is_empty() => {
            let word = |value: &str| {
                let choice = choices.iter().find(|choice| choice.value == value);
                choice.map_or_else(|| value.to_string(), |choice| choice.text.clone())
            };
            Some(OutCell::Text(text.split(',').map(word).collect::<Vec<_>>().join(",")))
        }
        CellKind::Number => query::number(&text)
            .and_then(|number| number.as_i64().map(OutCell::Integer).or(number.as_f64().map(OutCell::Decimal))),
        CellKind::Money => text.parse().ok().map(OutCell::Fen),
        CellKind::Date => text.parse::<NaiveDate>().ok().map(OutCell::Date),
        CellKind::Time => Time::parse(&text).map(|time| OutCell::DateTime(time.beijing())),
        CellKind::Text | CellKind::Id | CellKind::Boolean => None,
    };
    typed.unwrap_or(OutCell::Text(text))
}
