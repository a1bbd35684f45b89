//! 付款批次: approved withdrawals, as one file for the bank. Joining a batch is the only way out of `approved` short of
//! being paid, and there is no way back, so none is ever in two.

use kernel::audit::Operation;
use kernel::money::yuan;
use kernel::{Context, Download, Endpoint, Error, Id, IdIn, Ids, Method, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, Resources, Row, Scope, Value, Values, Workbook};
use schemars::JsonSchema;
use serde::Deserialize;
use sheets::{ColumnKind, OutCell, OutColumn};
use sqlx::AssertSqlSafe;

use super::withdrawals::{self, FULL_NUMBER, IS_UNLOCKED};

pub(super) const BASE: &str = "finance/payout-batch";
const TITLE: &str = "生成付款批次";
const MOST_IN_A_BATCH: i64 = 500;

static STATUS: Dictionary = Dictionary {
    code: "payout_batch_status",
    entries: &[
        Entry::state("new", "待下载", "gold"),
        Entry::state("paying", "等待银行结果", "cyan"),
        Entry::state("done", "已完成", "green"),
    ],
};

macro_rules! of_members {
    ($figure:literal) => {
        concat!("SELECT ", $figure, " FROM withdrawal WHERE batch_id = t.id")
    };
}

pub(super) fn resource() -> Resource {
    let status = of_members!(
        "CASE WHEN bool_and(status <> 'paying') THEN 'done' WHEN t.downloads = 0 THEN 'new' ELSE 'paying' END"
    );
    let page = Page::new(BASE, "付款批次", ledger::FOLDER, "/finance/payout-batch").component("payouts/Batches");
    let page = page.action("create", TITLE).action("download", "下载付款文件");
    Resource::new(page, "付款批次", "payout_batch", Scope::UNSCOPED_ONLY)
        .numbered("DF")
        .fields([
            Field::status(&STATUS).computed(status),
            Field::integer("withdrawal_count", "笔数").computed(of_members!("count(*)")),
            Field::money("amount_fen", "付款金额").computed(of_members!("sum(paid_fen)")),
            Field::integer("paying_count", "未有结果")
                .computed(of_members!("count(*) FILTER (WHERE status = 'paying')")),
            Field::integer("paid_count", "已到账").computed(of_members!("count(*) FILTER (WHERE status = 'paid')")),
            Field::integer("failed_count", "失败").computed(of_members!("count(*) FILTER (WHERE status = 'failed')")),
            Field::integer("downloads", "下载次数").read_only(),
        ])
        .empty_hint("批准提现后，在这里生成付款批次，把文件交给银行，再导入银行的结果。")
}

pub(super) fn endpoints() -> [Endpoint; 2] {
    [
        Endpoint::command("finance/payout-batch/create", TITLE, "finance/payout-batch:create", create),
        Endpoint::flow("finance/payout-batch/file", "下载付款文件", "finance/payout-batch:download", file)
            .via(&[Method::Get])
            .operation(Operation::Export),
    ]
    .map(|endpoint| endpoint.of_page(BASE))
}

pub(super) async fn open(op: &mut Op) -> Result<Id> {
    op.require_released("付款")?;
    let resource = Resources::of(op).get(BASE);
    Ok(resource::insert(op, resource, TITLE, &Values::default()).await?.id)
}

/// The change to an approved withdrawal that puts it in a batch.
pub(super) fn joining(batch: Id) -> [(&'static str, Value); 2] {
    [("status", "paying".into()), ("batchId", batch.into())]
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "PayoutBatchIn")]
struct BatchIn {
    /// Withdrawals. Without it, the oldest 500 that can be paid.
    ids: Option<Ids>,
}

async fn create(op: &mut Op, BatchIn { ids }: BatchIn) -> Result<Row> {
    op.require_whole_tenant()?;
    let wanted = ids.map(|ids| ids.0);
    let payable = sqlx::query_scalar(AssertSqlSafe(format!(
        "SELECT id FROM withdrawal t WHERE status = 'approved' AND {IS_UNLOCKED} AND ($1::bigint[] IS NULL OR id = ANY($1))
         ORDER BY id LIMIT {MOST_IN_A_BATCH} FOR NO KEY UPDATE"
    )));
    let payable: Vec<Id> = payable.bind(&wanted).fetch_all(op.db()).await?;
    let left_out = wanted.map_or(0, |wanted| wanted.len().saturating_sub(payable.len()));
    if left_out > 0 {
        return Err(Error::conflict(format!(
            "所选的提现中有 {left_out} 笔不能付款：不是「待付款」，运营商已锁定，或超过了每批 {MOST_IN_A_BATCH} 笔"
        )));
    }
    if payable.is_empty() {
        return Err(Error::conflict("没有可付款的提现。提现要先批准；已锁定的运营商不付款"));
    }
    let batch = open(op).await?;
    for withdrawal in resource::find_many(op, withdrawals::of(op), &payable).await? {
        resource::change(op, &withdrawal, "付款", joining(batch)).await?;
    }
    resource::find(op, Resources::current(op), batch).await
}

/// A withdrawal's number, and its holder, account number, bank and amount.
type Transfer = (String, String, String, String, i64);

/// Every download has the same rows, so a bank that checks our numbers refuses a file that is sent again.
async fn file(context: &Context, IdIn { id }: IdIn) -> Result<Download> {
    context.require(FULL_NUMBER)?;
    context.require_released("下载付款文件")?;
    let mut op = context.begin().await?;
    let batch = resource::lock(&mut op, Resources::current(context), id).await?;
    let transfers = sqlx::query_as(
        "SELECT no, holder, full_number, bank, paid_fen FROM withdrawal WHERE batch_id = $1 ORDER BY id",
    );
    let transfers: Vec<Transfer> = transfers.bind(id).fetch_all(op.db()).await?;
    let downloads = batch.value("downloads").as_int().map(|count| count + 1);
    resource::change(&mut op, &batch, "下载付款文件", [("downloads", downloads.into())]).await?;
    op.log_operation().await?;
    op.commit().await?;

    let title = format!("付款批次 {}", batch.text("no").unwrap_or_default());
    let name = format!("{title}.xlsx");
    Workbook::write(move || workbook(&title, transfers)).await?.download(name).await
}

fn workbook(title: &str, transfers: Vec<Transfer>) -> Result<sheets::Writer, sheets::WriteError> {
    let column = |header: &str, kind| OutColumn { header: header.into(), kind, note: None, choices: Vec::new() };
    let texts = ["提现单号", "收款户名", "收款账号", "开户行", "用途"].map(|header| column(header, ColumnKind::Text));
    let columns = texts.into_iter().chain([column("金额", ColumnKind::Money)]).collect();
    let total = format!("共 {} 笔，{} 元", transfers.len(), yuan(transfers.iter().map(|transfer| transfer.4).sum()));
    let mut sheet = sheets::Writer::new(title, &total, columns)?;
    for (no, holder, number, bank, paid_fen) in transfers {
        let texts = [no.clone(), holder, number, bank, format!("提现 {no}")].map(OutCell::Text);
        sheet.push(&[&texts[..], &[OutCell::Fen(paid_fen)]].concat())?;
    }
    Ok(sheet)
}
