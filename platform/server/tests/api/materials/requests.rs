use super::*;

async fn ask(by: &Client, motors: i64) -> String {
    by.add("material/request", json!({ "lines": [{ "partCode": "MOTOR", "quantity": motors }] })).await
}

async fn step(by: &Client, command: &str, request: &str) -> Reply {
    run(by, &format!("material/request/{command}"), request, json!({ "reason": "因故" })).await
}

#[tokio::test]
async fn an_engineer_asks_the_warehouse_ships_and_the_engineer_receives() {
    let (business, warehouse) = stocked().await;
    let (engineer, other) = (business.staff("engineer").await, business.user("other", "engineer", json!({})).await.1);
    let request = ask(&engineer, 3).await;
    assert_eq!(warehouse.bell().await, ["配件申领单「SL202603020001」等待您发货"]);
    step(&engineer, "receive", &request).await.refused(409, "待发货");

    let (one, two) = tokio::join!(step(&warehouse, "ship", &request), step(&business.admin, "ship", &request));
    assert_ne!(one.body["success"], two.body["success"]);
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 7", "总仓 SEAL 20"]);
    assert_eq!(
        (engineer.bell().await, other.bell().await),
        (vec!["配件申领单「SL202603020001」等待您确认收货".into()], vec![])
    );
    step(&other, "receive", &request).await.refused(404, "不存在");
    step(&engineer, "cancel", &request).await.refused(409, "已发货");

    assert_eq!(step(&engineer, "receive", &request).await.ok()["lines"][0]["lots"], "PC202603020001 × 3");
    assert_eq!(engineer.materials().await, ["engineer MOTOR 3"]);
    step(&warehouse, "recall", &request).await.refused(409, "已收货");
    step(&warehouse, "ship", &ask(&engineer, 8).await).await.refused(409, "「电机」需要 8，可用 7");
}

#[tokio::test]
async fn a_recalled_shipment_goes_back_to_its_sender() {
    let (business, warehouse) = stocked().await;
    let request = ask(&business.staff("engineer").await, 3).await;
    step(&warehouse, "ship", &request).await.ok();
    assert_eq!(step(&warehouse, "recall", &request).await.ok()["status"], "cancelled");
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 10", "总仓 SEAL 20"]);
}

#[tokio::test]
async fn a_dealer_asks_headquarters_and_supplies_its_own_engineers() {
    let (business, warehouse) = stocked().await;
    let (dealer, other) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let (_, engineer) = business.user("li", "engineer", json!({ "dealerId": dealer.id })).await;
    let own = ask(&dealer.login, 4).await;
    step(&dealer.login, "ship", &own).await.refused(409, "是本公司向总部申领的");
    step(&warehouse, "ship", &own).await.ok();
    step(&dealer.login, "recall", &own).await.refused(409, "不是本公司发出的");
    step(&dealer.login, "receive", &own).await.ok();

    let theirs = ask(&engineer, 1).await;
    step(&other.login, "ship", &theirs).await.refused(404, "不存在");
    step(&dealer.login, "ship", &theirs).await.ok();
    step(&engineer, "receive", &theirs).await.ok();
    assert_eq!(dealer.login.materials().await, ["A商贸 MOTOR 3", "li MOTOR 1"]);
    assert_eq!((engineer.total("material/request").await, other.login.total("material/request").await), (1, 0));

    let late = ask(&dealer.login, 1).await;
    run(&business.admin, "dealer/suspend", &dealer.id, json!({})).await.ok();
    step(&warehouse, "ship", &late).await.refused(409, "已暂停合作");
}
