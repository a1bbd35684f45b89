use super::*;

#[tokio::test]
async fn serial_numbers_count_by_model_and_month_and_are_never_reused() {
    let (business, production, order) = released(0, 0).await;
    assert_eq!(production.sns(&[("status", "planned")]).await, [FIRST, SECOND, THIRD]);
    cancel(&production, &order).await.ok();
    assert_eq!(production.sns(&[("status", "voided")]).await, [FIRST, SECOND, THIRD]);

    tokio::join!(production.release(1), business.admin.release(1));
    business.add_machines(&["dj20-2603-00007"]).await;
    production.release(1).await;
    business.set_clock("2026-04-01 00:00:00").await;
    production.release(1).await;
    let planned = production.sns(&[("status", "planned")]).await;
    assert_eq!(planned, ["DJ20-2603-00004", "DJ20-2603-00005", "DJ20-2603-00008", "DJ20-2604-00001"]);
}

#[tokio::test]
async fn release_needs_a_bom_and_freezes_it() {
    let (_business, production, order) = released(10, 20).await;
    let draft =
        production.add("production/order", json!({ "modelCode": "KF1", "quantity": 1, "dueOn": "2026-03-31" })).await;
    production.post("production/order/release", json!({ "id": draft })).await.refused(409, "还没有现行的物料清单");
    production.post("production/order/release", json!({ "id": order })).await.refused(409, "生产中");
    let version = production.row("production/order", &order).await["version"].take();
    production
        .put("production/order/edit", json!({ "id": order, "version": version, "quantity": 9 }))
        .await
        .refused(409, "生产中");

    production
        .add("product/bom", json!({ "modelCode": "DJ20", "lines": [{ "partCode": "SEAL", "quantity": 9 }] }))
        .await;
    production.build(FIRST, json!({})).await.ok();
    assert_eq!(production.materials().await, ["总仓 MOTOR 9", "总仓 SEAL 18"]);
    cancel(&production, &order).await.refused(409, "已有机器下线");
}

#[tokio::test]
async fn an_order_completes_when_its_last_machine_leaves_the_line() {
    let (business, production, order) = released(10, 20).await;
    for sn in [FIRST, SECOND] {
        production.build(sn, json!({})).await.ok();
        production.test_earth(sn, 0.05).await.ok();
    }
    stock_in(&business.admin, &[FIRST]).await.ok();
    assert_eq!(production.row("production/order", &order).await["status"], "released");
    let (stocked, scrapped) = tokio::join!(stock_in(&business.admin, &[SECOND]), scrap(&production, THIRD));
    let _ = (stocked.ok(), scrapped.ok());
    let order = production.row("production/order", &order).await;
    assert_eq!(
        ["status", "builtCount", "stockedCount", "voidedCount"].map(|name| text(&order[name])),
        ["completed", "2", "2", "1"]
    );
}

#[tokio::test]
async fn of_a_cancellation_and_a_build_at_once_one_succeeds() {
    let (_business, production, order) = released(10, 20).await;
    let build = json!({ "id": production.machine(FIRST).await["id"] });
    let (cancelled, built) =
        tokio::join!(cancel(&production, &order), production.post("production/build/build", build));
    assert_ne!(cancelled.body["success"], built.body["success"]);
    assert_eq!((cancelled.status, built.status), (200, 200));
}

#[tokio::test]
async fn each_label_has_its_machine_s_own_token() {
    let (business, production, order) = released(0, 0).await;
    scrap(&production, THIRD).await.ok();
    let labels = production.query("production/build/labels", &[("orderId", &order)]).await.ok();
    assert_eq!(pluck(&labels, "sn"), [FIRST, SECOND]);
    let tokens = sqlx::query_scalar("SELECT public_token::text FROM machine WHERE status = 'planned' ORDER BY sn");
    let tokens: Vec<String> = tokens.fetch_all(&mut business.database().await).await.unwrap();
    let paths: Vec<_> = tokens.iter().map(|token| format!("/complaint?tenant={}&m={token}", business.code)).collect();
    assert_eq!(pluck(&labels, "path"), paths);

    let reprint = async |by: &Client, sns: &str| by.query("production/build/labels", &[("sns", sns)]).await;
    assert_eq!(reprint(&production, &FIRST.to_lowercase()).await.ok(), json!([labels[0]]));
    reprint(&production, &format!("{FIRST},{THIRD}")).await.refused(404, THIRD);
    assert_eq!(reprint(&business.dealer("A", HANGZHOU).await.login, FIRST).await.status, 403);
}
