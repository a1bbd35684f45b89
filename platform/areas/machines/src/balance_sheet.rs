//! The workbook of a period's balances, for machines and for materials.

use kernel::{Download, Error, Op, Result};
use resource::{NO_DATA, Workbook};
use sheets::{ColumnKind, OutCell, OutColumn};

use crate::period::Period;

/// What the row is about, and then its opening, in, out and closing.
pub(crate) type BalanceRow = ([String; 4], [i64; 4]);

pub(crate) async fn download(
    mut op: Op,
    title: &str,
    period: Period,
    headers: [&str; 4],
    rows: Vec<BalanceRow>,
) -> Result<Download> {
    if rows.is_empty() {
        return Err(Error::not_found(NO_DATA));
    }
    op.log_operation().await?;
    let (title, by) = (format!("{title} {} 至 {}", period.first, period.last), format!("导出人:{}", op.actor.realname));
    drop(op);
    let column = |header: &str, kind| OutColumn { header: header.into(), kind, note: None, choices: Vec::new() };
    let figures = ["期初", "入", "出", "期末"].map(|header| column(header, ColumnKind::Integer));
    let columns = headers.map(|header| column(header, ColumnKind::Text)).into_iter().chain(figures).collect();
    let name = format!("{title}.xlsx");
    let fill = move || {
        let mut sheet = sheets::Writer::new(&title, &by, columns)?;
        for (texts, figures) in rows {
            sheet.push(&[texts.map(OutCell::Text), figures.map(OutCell::Integer)].concat())?;
        }
        Ok(sheet)
    };
    Workbook::write(fill).await?.download(name).await
}
