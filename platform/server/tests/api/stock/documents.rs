use super::*;

async fn stocked(sns: &[&str]) -> (Business, Client, Dealer) {
    let business = Business::at("2026-03-02").await;
    business.add_machines(sns).await;
    let (warehouse, dealer) = (business.staff("warehouse").await, business.dealer("A", HANGZHOU).await);
    (business, warehouse, dealer)
}

#[tokio::test]
async fn a_shipment_waits_for_its_dealer_and_can_be_cancelled_until_then() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2", "M3"]).await;
    let shipment = ship(&warehouse, &dealer, &["m1", "M2", "Ｍ1"]).await.ok();
    assert_eq!((&shipment["no"], &shipment["quantity"]), (&json!("FH202603020001"), &json!(2)));
    assert_eq!(shipment["actions"], json!(["cancel"]));
    assert_eq!(place_of(&business, "M1").await, "in_transit A商贸");
    assert_eq!(dealer.login.bell().await, ["库存单「FH202603020001」等待您收货"]);

    assert_eq!(run(&dealer.login, "receive", &shipment, json!({})).await.ok()["status"], "received");
    assert_eq!(place_of(&business, "M2").await, "dealer_stock A商贸");
    run(&warehouse, "cancel", &shipment, json!({ "reason": "发错了" })).await.refused(409, "状态是「已收货」");

    let second = ship(&warehouse, &dealer, &["M3"]).await.ok();
    run(&warehouse, "cancel", &second, json!({ "reason": "发错了" })).await.ok();
    assert_eq!(place_of(&business, "M3").await, "in_stock 总仓");
    let history = warehouse.query("machine/stock/history", &[("id", &text(&second["id"]))]).await.ok();
    assert_eq!(pluck(&history[0]["changes"], "to"), ["已取消", "发错了"]);
}

#[tokio::test]
async fn one_bad_serial_number_fails_the_document_and_every_bad_one_is_named() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2", "M3", "M4"]).await;
    let annex = warehouse.add("machine/warehouse", json!({ "name": "二号仓" })).await;
    warehouse.post("machine/stock/move", json!({ "toWarehouseId": annex, "sns": ["M4"] })).await.ok();
    ship(&warehouse, &dealer, &["M1"]).await.ok();

    let sns = ["M1", "M2", "M3", "M4", "M9"];
    let causes = "「M1」的状态是「在途」；「M4」在「二号仓」，不在「总仓」；「M9」不存在";
    ship(&warehouse, &dealer, &sns).await.refused(409, causes);
    assert_eq!(place_of(&business, "M2").await, "in_stock 总仓");
    let verdicts = warehouse.post("machine/stock/check", json!({ "kind": "ship", "sns": sns })).await.ok();
    assert_eq!(pluck(&verdicts, "ok"), ["false", "true", "true", "false", "false"]);

    warehouse.post("machine/warehouse/disable", json!({ "id": annex })).await.refused(409, "还有机器");
    business.admin.post("dealer/suspend", json!({ "id": dealer.id, "reason": "欠款" })).await.ok();
    ship(&warehouse, &dealer, &["M2"]).await.refused(409, "已暂停");
}

#[tokio::test]
async fn of_two_who_ship_one_machine_at_once_one_succeeds() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2"]).await;
    let other = business.dealer("B", GUANGZHOU).await;
    let (one, two) =
        tokio::join!(ship(&warehouse, &dealer, &["M1", "M2"]), ship(&business.admin, &other, &["M2", "M1"]));
    assert_ne!(one.body["success"], two.body["success"]);
    assert_eq!(business.admin.total("machine/stock").await, 1);
}

#[tokio::test]
async fn what_does_not_arrive_stays_in_transit_until_it_is_settled() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2", "M3", "M4", "M5"]).await;
    let shipment = ship(&warehouse, &dealer, &["M1", "M2", "M3", "M4"]).await.ok();
    let receive = async |input| run(&dealer.login, "receive", &shipment, input).await;
    receive(json!({ "sns": ["M1", "M5"] })).await.refused(409, "「M5」不在本单");
    receive(json!({ "sns": ["M1"], "damagedSns": ["M2"] })).await.refused(400, "2 台短少、1 台破损");
    let short = receive(json!({ "sns": ["M1"], "damagedSns": ["M2"], "note": "外箱破了" })).await.ok();
    assert_eq!((&short["status"], &short["exceptions"]), (&json!("short"), &json!("短少 2，破损 1")));
    assert_eq!(warehouse.bell().await, ["库存单「FH202603020001」等待您短少回库"]);

    receive(json!({ "sns": ["M3"], "note": "补送到一台" })).await.ok();
    run(&business.staff("finance").await, "writeOff", &shipment, json!({ "reason": "承运人丢件" })).await.ok();
    assert_eq!([place_of(&business, "M3").await, place_of(&business, "M4").await], ["dealer_stock A商贸", "voided -"]);

    let giving_back = dealer.login.post("machine/stock/giveBack", json!({ "sns": ["M2"] })).await.ok();
    run(&dealer.login, "receive", &giving_back, json!({})).await.refused(409, "不是发货单");
    run(&warehouse, "receiveReturn", &giving_back, json!({})).await.ok();
    assert_eq!(place_of(&business, "M2").await, "in_stock 总仓");
}

#[tokio::test]
async fn a_count_s_differences_wait_for_another_s_approval() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2", "M3", "M4"]).await;
    let finance = business.staff("finance").await;
    let annex = warehouse.add("machine/warehouse", json!({ "name": "二号仓" })).await;
    warehouse.post("machine/stock/move", json!({ "toWarehouseId": annex, "sns": ["M4"] })).await.ok();
    let count = async |by: &Client, sns| by.post("machine/stock/count", json!({ "sns": sns })).await.ok();
    assert_eq!(count(&warehouse, json!(["M1", "M2", "M3"])).await["status"], "done");

    let counted = count(&warehouse, json!(["M1", "M4"])).await;
    assert_eq!((&counted["status"], &counted["exceptions"]), (&json!("pending"), &json!("盘亏 2，盘盈 1")));
    assert_eq!(finance.bell().await, ["库存单「PD202603020002」等待您审批"]);
    ship(&warehouse, &dealer, &["M3"]).await.ok();
    run(&finance, "approve", &counted, json!({})).await.ok();
    let places = [place_of(&business, "M2").await, place_of(&business, "M3").await, place_of(&business, "M4").await];
    assert_eq!(places, ["voided -", "in_transit A商贸", "in_stock 总仓"]);
    assert_eq!(warehouse.bell().await, ["库存单「PD202603020002」已批准"]);

    let own = count(&business.admin, json!(["M1"])).await;
    assert_eq!(own["actions"], json!([]));
    run(&business.admin, "approve", &own, json!({})).await.refused(409, "是您自己提交的");
    business.admin.post("settings/business/save", json!({ "selfApproval": true })).await.ok();
    run(&business.admin, "approve", &own, json!({})).await.ok();
    let history = finance.query("machine/stock/history", &[("id", &text(&own["id"]))]).await.ok();
    assert_eq!(history[0]["action"], "批准（自行审批）");
}

#[tokio::test]
async fn balances_hold_for_any_past_span_and_a_dealer_sees_only_its_own() {
    let (business, warehouse, dealer) = stocked(&["M1", "M2", "M3"]).await;
    business.set_clock("2026-03-05").await;
    let shipment = ship(&warehouse, &dealer, &["M1", "M2"]).await.ok();
    business.set_clock("2026-03-08").await;
    run(&dealer.login, "receive", &shipment, json!({})).await.ok();
    let table = async |by: &Client, begin, end| -> Vec<String> {
        let figures = |row: &Value| {
            ["place", "opening", "incoming", "outgoing", "closing"].map(|name| text(&row[name])).join(" ")
        };
        balances(by, begin, end).await.as_array().unwrap().iter().map(figures).collect()
    };
    assert_eq!(table(&warehouse, "2026-03-01", "2026-03-04").await, ["warehouse 0 3 0 3"]);
    assert_eq!(table(&warehouse, "2026-03-05", "2026-03-05").await, ["warehouse 3 0 2 1", "in_transit 0 2 0 2"]);
    assert_eq!(table(&dealer.login, "2026-03-06", "2026-03-31").await, ["in_transit 2 0 2 0", "dealer_stock 0 2 0 2"]);
    assert!(table(&business.dealer("B", GUANGZHOU).await.login, "2026-03-01", "2026-03-31").await.is_empty());

    let sheet = rows_of(&dealer.login.get("machine/stock-balance/exportXls").await.bytes);
    assert_eq!((sheet.len(), sheet[4][1].to_string()), (5, "A商贸".into()));
    let moved = text(&business.admin.machine("M1").await["id"]);
    business.admin.delete(&format!("machine/delete?id={moved}")).await.refused(409, "不能删除");
}
