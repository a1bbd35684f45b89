//! A month's trial balance, on screen and as a workbook.

use kernel::audit::Operation;
use kernel::{Context, Download, Endpoint, IdIn, Method, Op, Result};
use resource::{Resources, Wording, Workbook};
use schemars::JsonSchema;
use serde::Serialize;
use sheets::{ColumnKind, OutCell, OutColumn};

use crate::books::chart::ACCOUNTS;

const HEADERS: [&str; 6] = ["期初借方", "期初贷方", "本期借方", "本期贷方", "期末借方", "期末贷方"];

pub(crate) fn endpoints() -> [Endpoint; 2] {
    [
        Endpoint::query("finance/month/trialBalance", "试算平衡表", "finance/month:view", read),
        Endpoint::flow("finance/month/exportTrialBalance", "导出试算平衡表", "finance/month:export", export)
            .via(&[Method::Get])
            .operation(Operation::Export),
    ]
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TrialBalance {
    month: String,
    is_closed: bool,
    headers: [&'static str; 6],
    accounts: Vec<TrialAccount>,
    totals_fen: [i64; 6],
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TrialAccount {
    account: String,
    name: String,
    /// One for each of the headers.
    amounts_fen: [i64; 6],
}

fn amounts(opening: i64, debits: i64, credits: i64) -> [i64; 6] {
    let closing = opening + debits - credits;
    [opening.max(0), (-opening).max(0), debits, credits, closing.max(0), (-closing).max(0)]
}

async fn read(op: &mut Op, IdIn { id }: IdIn) -> Result<TrialBalance> {
    op.require_whole_tenant()?;
    let row = resource::find(op, Resources::current(op), id).await?;
    let month = row.text("month").unwrap_or_default();
    let sums = sqlx::query_as(
        "SELECT l.account, coalesce(sum(l.amount_fen) FILTER (WHERE e.month < $1), 0)::bigint,
                coalesce(sum(greatest(l.amount_fen, 0)) FILTER (WHERE e.month = $1), 0)::bigint,
                coalesce(sum(greatest(-l.amount_fen, 0)) FILTER (WHERE e.month = $1), 0)::bigint
         FROM ledger_line l JOIN ledger_entry e ON e.id = l.entry_id WHERE e.month <= $1
         GROUP BY 1 ORDER BY array_position($2, l.account)",
    );
    let order: Vec<_> = ACCOUNTS.entries.iter().map(|entry| entry.value).collect();
    let sums: Vec<(String, i64, i64, i64)> = sums.bind(&month).bind(order).fetch_all(op.db()).await?;
    let wording = Wording::of(op).await?;
    let accounts = sums.into_iter().map(|(account, opening, debits, credits)| TrialAccount {
        name: wording.text_of(&ACCOUNTS, &account).unwrap_or(&account).into(),
        amounts_fen: amounts(opening, debits, credits),
        account,
    });
    let accounts: Vec<_> = accounts.collect();
    Ok(TrialBalance {
        month,
        is_closed: row.value("status").as_text() == Some("closed"),
        headers: HEADERS,
        totals_fen: std::array::from_fn(|column| accounts.iter().map(|account| account.amounts_fen[column]).sum()),
        accounts,
    })
}

async fn export(context: &Context, input: IdIn) -> Result<Download> {
    let mut op = context.open().await?;
    let TrialBalance { month, is_closed, accounts, totals_fen, .. } = read(&mut op, input).await?;
    op.log_operation().await?;
    drop(op);
    let title = format!("试算平衡表 {month}{}", if is_closed { "" } else { "（未结账）" });
    let (name, by) = (format!("{title}.xlsx"), format!("导出人:{}", context.actor.realname));
    let column = |header: &str, kind| OutColumn { header: header.into(), kind, note: None, choices: Vec::new() };
    let money = HEADERS.map(|header| column(header, ColumnKind::Money));
    let columns = [column("科目", ColumnKind::Text)].into_iter().chain(money).collect();
    let rows =
        accounts.into_iter().map(|account| (account.name, account.amounts_fen)).chain([("合计".into(), totals_fen)]);
    let fill = move || {
        let mut sheet = sheets::Writer::new(&title, &by, columns)?;
        for (name, amounts) in rows {
            sheet.push(&[&[OutCell::Text(name)][..], &amounts.map(OutCell::Fen)].concat())?;
        }
        Ok(sheet)
    };
    Workbook::write(fill).await?.download(name).await
}
