use super::*;

async fn undo(by: &Client, report: &Value) -> Reply {
    by.post("machine/opening/importUndo", json!({ "id": report["batchId"] })).await
}

#[tokio::test]
async fn undoing_removes_what_a_sheet_made_and_returns_what_it_adopted() {
    let (business, hq) = started().await;
    business.add_machines(&["M1"]).await;
    let first = send(&hq, BUSINESS).await;
    let second = format!("终端,机器编号,销售日期,IMEI\n西湖店,M1,2026-01-01,{}\n西湖店,S4,,", imei(1));
    let second = hq.import(OPENING, second, &[]).await.ok();
    undo(&hq, &first).await.refused(409, "1 台机器在导入后已有流转（S4）");

    undo(&hq, &second).await.ok();
    assert_eq!(whereabouts(&hq, "S4").await, "dealer_stock 晨光商贸 - - -");
    assert_eq!(line(&hq.machine("M1").await, &["status", "imei", "warrantyEndsOn"]), "in_stock - -");
    undo(&hq, &first).await.ok();
    assert_eq!((totals(&hq).await, hq.total(OPENING).await), (vec![0, 0, 1, 0], 0));
    assert_eq!(balances(&hq, "2026-08-09").await, ["总仓 0 1 0 1"]);
    assert_eq!(outcome(&send(&hq, BUSINESS).await), [7, 0, 0]);
}

#[tokio::test]
async fn a_sheet_stays_whole_once_another_record_relies_on_it() {
    let (business, hq) = started().await;
    let report = send(&hq, BUSINESS).await;
    let dealer = &hq.records("dealer", &[("name", "穗丰商贸")]).await[0];
    business.user("owner", "dealer", json!({ "dealerId": dealer["id"] })).await;
    undo(&hq, &report).await.refused(409, "不能撤销：经销商正被");
    assert_eq!(totals(&hq).await, [2, 3, 6, 4]);
}
