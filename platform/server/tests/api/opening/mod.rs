mod conflicts;
mod loading;
mod undoing;

use crate::support::*;

const OPENING: &str = "machine/opening";
const HEADER: &str = "经销商,终端,电话,地址,机器编号,机型,销售日期,成交价,保修截止";
const WEST_LAKE: &str = "晨光商贸,西湖店,13800138000,浙江省杭州市西湖区文三路 1 号";

/// A dealer with two shops and stock, a dealer with nothing, a shop with no dealer, and a machine in the warehouse.
const BUSINESS: &str = "\
晨光商贸,西湖店,13800138000,浙江省杭州市西湖区文三路 1 号,S1,DJ20,2026-03-15,12000,
晨光商贸,西湖店,138-0013-8000,杭州市西湖区文三路1号,S2,DJ20,,,
晨光商贸,滨江店,13800138001,杭州市滨江区江南大道 2 号,S3,KF1,2024-02-29,,2027-01-31
晨光商贸,-,,,S4,DJ20,,,
穗丰商贸,,,,,,,,
,天河店,020-88886666,广州市天河区体育西路 3 号,S5,KF1,,,2026-12-31
,,,,S6,DJ20,,,";

async fn started() -> (Business, Client) {
    let business = Business::at("2026-08-09").await;
    let hq = business.hq(&[]).await;
    (business, hq)
}

async fn send(by: &Client, rows: &str) -> Value {
    by.import(OPENING, format!("{HEADER}\n{rows}"), &[]).await.ok()
}

/// Rows that were new, unchanged and refused.
fn outcome(report: &Value) -> [i64; 3] {
    ["createCount", "unchangedCount", "errorCount"].map(|name| report[name].as_i64().unwrap())
}

/// New dealers, shops and machines; machines taken from stock; installed ones in and out of warranty.
fn summary(report: &Value) -> Vec<i64> {
    report["summary"].as_array().unwrap().iter().map(|figure| figure["count"].as_i64().unwrap()).collect()
}

/// Dealers, shops, machines and sales.
async fn totals(by: &Client) -> Vec<i64> {
    futures_util::future::join_all(["dealer", "terminal", "machine", "machine/sales-log"].map(|base| by.total(base)))
        .await
}

fn line(row: &Value, names: &[&str]) -> String {
    names
        .iter()
        .map(|name| if row[name].is_null() { "-".into() } else { text(&row[name]) })
        .collect::<Vec<_>>()
        .join(" ")
}

async fn whereabouts(by: &Client, sn: &str) -> String {
    let names = ["status", "dealerId_dictText", "terminalId_dictText", "warrantyEndsOn", "keyPartsEndOn"];
    line(&by.machine(sn).await, &names)
}

async fn balances(by: &Client, day: &str) -> Vec<String> {
    let summary = by.query("machine/stock-balance/summary", &[("day_begin", day), ("day_end", day)]).await.ok();
    let names = ["holder", "opening", "incoming", "outgoing", "closing"];
    summary["rows"].as_array().unwrap().iter().map(|row| line(row, &names)).collect()
}

/// Each error's row must be the next of the sheet's, and its message hold the next cause.
#[track_caller]
fn assert_refused(report: &Value, causes: &[&str]) {
    let errors = report["errors"].as_array().unwrap();
    assert_eq!(errors.len(), causes.len(), "{report}");
    for ((error, cause), row) in errors.iter().zip(causes).zip(errors[0]["row"].as_i64().unwrap()..) {
        assert!(error["row"] == row && text(&error["message"]).contains(cause), "{error} does not mention {cause}");
    }
}
