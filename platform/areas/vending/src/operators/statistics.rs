//! 运营统计: sums of `vending_flow`, which has a row for each posting, and so agrees with the ledger.

use kernel::audit::Operation;
use kernel::{Context, Download, Endpoint, Id, Method, Op, Page, Result};
use machines::Period;
use resource::{Binds, Resources, Workbook, within_scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sheets::{ColumnKind, OutCell, OutColumn};

use crate::FOLDER;

pub(super) fn page() -> Page {
    let page = Page::new("operator/statistics", "运营统计", FOLDER, "/operator/statistics").first();
    page.component("operators/Statistics").action("export", "导出")
}

pub(super) fn endpoints() -> [Endpoint; 2] {
    let export = Endpoint::flow("operator/statistics/exportXls", "导出运营统计", "operator/statistics:export", export);
    [
        Endpoint::query("operator/statistics/summary", "运营统计", "operator/statistics:view", summary),
        export.via(&[Method::Get]).operation(Operation::Export),
    ]
    .map(|endpoint| endpoint.audience(page().audience))
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
enum Grouping {
    #[default]
    Day,
    Sn,
    Goods,
}

#[derive(Deserialize, JsonSchema)]
struct SummaryIn {
    day_begin: Option<String>,
    day_end: Option<String>,
    by: Option<Grouping>,
    #[serde(rename = "operatorId")]
    operator: Option<Id>,
}

#[derive(Clone, Copy, Default, Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
struct Takings {
    cups: i64,
    takings_fen: i64,
    /// On the day of the refund, not of the sale.
    refund_fen: i64,
    /// The operator's share, less what refunds took back.
    operator_fen: i64,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[schemars(inline)]
struct Group {
    /// The day, the serial number or the goods' id.
    key: String,
    name: String,
    #[sqlx(flatten)]
    takings: Takings,
}

#[derive(Serialize, JsonSchema)]
struct OperatorStatistics {
    period: Period,
    by: Grouping,
    total: Takings,
    /// The latest day first, or the highest takings.
    groups: Vec<Group>,
}

async fn summary(op: &mut Op, input: SummaryIn) -> Result<OperatorStatistics> {
    let period = Period::read(op, input.day_begin.as_deref(), input.day_end.as_deref())?;
    let (by, flows, mut binds) =
        (input.by.unwrap_or_default(), Resources::of(op).get("operator/flow"), Binds::default());
    // It adds up no row that its reader could not open.
    let mut conditions = vec![within_scope(op, flows, &mut binds), within_scope(&flows.viewer(op)?, flows, &mut binds)];
    conditions.push(format!("t.day BETWEEN {} AND {}", binds.add(period.first), binds.add(period.last)));
    conditions.extend(input.operator.map(|operator| format!("t.operator_id = {}", binds.add(operator))));
    let (column, naming, join, order) = match by {
        Grouping::Day => ("day", "to_char(day, 'YYYY-MM-DD') AS key, to_char(day, 'YYYY-MM-DD')", "", "day DESC"),
        Grouping::Sn => {
            ("machine_id", "m.sn AS key, m.sn", "JOIN machine m ON m.id = machine_id", "takings_fen DESC, key")
        }
        Grouping::Goods => {
            ("goods_id", "g.id::text AS key, g.name", "JOIN goods g ON g.id = goods_id", "takings_fen DESC, key")
        }
    };
    let statement = format!(
        "SELECT {naming} AS name, sums.* FROM (
             SELECT {column}, sum(cups)::bigint AS cups, sum(takings_fen)::bigint AS takings_fen,
                    sum(refund_fen)::bigint AS refund_fen, sum(operator_fen)::bigint AS operator_fen
             FROM vending_flow t WHERE {} GROUP BY 1) sums {join} ORDER BY {order}",
        conditions.join(" AND ")
    );
    let groups: Vec<Group> = binds.query_as(statement).fetch_all(op.db()).await?;
    let total = groups.iter().fold(Takings::default(), |sum, Group { takings, .. }| Takings {
        cups: sum.cups + takings.cups,
        takings_fen: sum.takings_fen + takings.takings_fen,
        refund_fen: sum.refund_fen + takings.refund_fen,
        operator_fen: sum.operator_fen + takings.operator_fen,
    });
    Ok(OperatorStatistics { period, by, total, groups })
}

async fn export(context: &Context, input: SummaryIn) -> Result<Download> {
    let mut op = context.open().await?;
    let OperatorStatistics { period, by, total, groups } = summary(&mut op, input).await?;
    op.log_operation().await?;
    drop(op);
    let columns = [
        (["日期", "机器编号", "商品"][by as usize], ColumnKind::Text),
        ("杯数", ColumnKind::Integer),
        ("销售额", ColumnKind::Money),
        ("退款", ColumnKind::Money),
        ("运营商分成", ColumnKind::Money),
    ];
    let columns =
        columns.map(|(header, kind)| OutColumn { header: header.into(), kind, note: None, choices: Vec::new() });
    let title = format!("运营统计 {} 至 {}", period.first, period.last);
    let (name, author) = (format!("{title}.xlsx"), format!("导出人:{}", context.actor.realname));
    let rows = groups.into_iter().map(|group| (group.name, group.takings)).chain([("合计".into(), total)]);
    let fill = move || {
        let mut sheet = sheets::Writer::new(&title, &author, columns.into())?;
        for (name, Takings { cups, takings_fen, refund_fen, operator_fen }) in rows {
            let [takings, refunds, share] = [takings_fen, refund_fen, operator_fen].map(OutCell::Fen);
            sheet.push(&[OutCell::Text(name), OutCell::Integer(cups), takings, refunds, share])?;
        }
        Ok(sheet)
    };
    Workbook::write(fill).await?.download(name).await
}
