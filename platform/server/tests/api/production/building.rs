use super::*;

#[tokio::test]
async fn building_consumes_the_bom_and_records_lots_and_numbers() {
    let (_business, production, _) = released(10, 20).await;
    let plan = production.query("production/build/plan", &[("sn", "ｄｊ20-2603-00001")]).await.ok();
    assert_eq!(
        (pluck(&plan["parts"], "quantity"), &plan["parts"][1]["lots"][0]["quantity"]),
        (vec!["1".into(), "2".into()], &json!(20))
    );

    let built = production.build(FIRST, json!({ "imei": imei(1), "iccid": "898600A1234567890123" })).await.ok();
    assert_eq!(["status", "builtOn", "imei"].map(|name| text(&built[name])), ["built", "2026-03-02", &imei(1)]);
    assert_eq!(pluck(&built["parts"], "lotNo"), ["PC202603020001", "PC202603020002"]);
    production.build(FIRST, json!({})).await.refused(409, "已下线");
    production.query("production/build/plan", &[("sn", FIRST)]).await.refused(400, "已下线");
    production.build(SECOND, json!({ "imei": imei(1) })).await.refused(409, "IMEI");
    production.build(SECOND, json!({ "imei": "490154203237519" })).await.refused(400, "校验位");
    assert_eq!(production.materials().await, ["总仓 MOTOR 9", "总仓 SEAL 18"]);

    scrap(&production, FIRST).await.ok();
    production.build(SECOND, json!({ "imei": imei(1) })).await.ok();
    assert_eq!(production.materials().await, ["总仓 MOTOR 8", "总仓 SEAL 16"]);
}

#[tokio::test]
async fn the_last_parts_go_into_one_machine_only() {
    let (business, production, _) = released(1, 3).await;
    let (one, two) = tokio::join!(production.build(FIRST, json!({})), business.admin.build(SECOND, json!({})));
    assert_ne!(one.body["success"], two.body["success"]);
    production
        .build(THIRD, json!({ "imei": imei(3) }))
        .await
        .refused(409, "「电机」需要 1，可用 0；「密封圈」需要 2，可用 1");
    let third = production.machine(THIRD).await;
    assert_eq!((&third["status"], &third["imei"]), (&json!("planned"), &Value::Null));
    assert_eq!(production.materials().await, ["总仓 SEAL 1"]);
}

#[tokio::test]
async fn a_scanned_lot_is_used_and_leads_back_to_its_machines() {
    let (business, production, _) = released(10, 1).await;
    let more = async |code| {
        let opening = json!({ "materialCode": code, "quantity": 5, "supplierLot": "B2" });
        text(&business.admin.post("material/opening/add", opening).await.ok()["lotNo"])
    };
    let (motors, seals) = (more("MOTOR").await, more("SEAL").await);
    production.build(FIRST, json!({ "lotIds": [&motors, "PC202603020001"] })).await.refused(400, "只能指定一个批次");
    let built = production.build(FIRST, json!({ "lotIds": [&motors] })).await.ok();
    assert_eq!(pluck(&built["parts"], "lotNo"), [&motors, "PC202603020002", &seals]);
    production.build(SECOND, json!({})).await.ok();

    let lot = text(&production.records("product/lot", &[("no", &motors)]).await[0]["id"]);
    assert_eq!(pluck(&production.records("production/build", &[("usedLotIds", &lot)]).await, "sn"), [FIRST]);
}

#[tokio::test]
async fn the_timeline_tells_of_production_to_those_who_may_see_it() {
    let (business, production, _) = released(10, 20).await;
    production.build(FIRST, json!({})).await.ok();
    for earth in [0.12, 0.05] {
        production.test_earth(FIRST, earth).await.ok();
    }
    stock_in(&business.admin, &[FIRST]).await.ok();
    let dealer = business.dealer("A", HANGZHOU).await;
    business.admin.post("machine/stock/ship", json!({ "dealerId": dealer.id, "sns": [FIRST] })).await.ok();

    let life = async |by: &Client| by.query("machine/info-search/life", &[("sn", FIRST)]).await.ok()["events"].take();
    let events = life(&production).await;
    assert_eq!(pluck(&events, "title"), ["发货", "入库", "电检报告", "电检报告", "下线", "排产，生成机器编号"]);
    assert_eq!([2, 3].map(|place| text(&events[place]["facts"][0]["text"])), ["合格", "不合格"]);
    assert_eq!(pluck(&events[4]["facts"], "label"), ["电机", "密封圈"]);
    assert_eq!(pluck(&events[4]["facts"], "text"), ["PC202603020001 × 1", "PC202603020002 × 2"]);
    assert_eq!(events[5]["document"]["name"], "生产订单 SC202603020001");
    let theirs = life(&dealer.login).await.to_string();
    assert!(!["PC2026", "SC2026", "电检"].iter().any(|withheld| theirs.contains(withheld)), "{theirs}");
}
