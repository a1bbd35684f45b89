use super::*;

#[tokio::test]
async fn a_model_has_one_current_bom_and_an_older_one_can_be_restored() {
    let (business, _) = stocked().await;
    let production = business.staff("production").await;
    let publish =
        async |lines| production.post("product/bom/add", json!({ "modelCode": "DJ20", "lines": lines })).await;
    publish(json!([])).await.refused(400, "用料");
    publish(json!([{ "partCode": "SEAL" }, { "partCode": "seal" }])).await.refused(400, "第 2 行");
    publish(json!([{ "partCode": "SEAL", "quantity": 0 }])).await.refused(400, "单台用量");
    let (one, two) = tokio::join!(publish(json!([{ "partCode": "SEAL" }])), publish(json!([{ "partCode": "MOTOR" }])));
    let _ = (one.ok(), two.ok());
    let versions = async || production.records("product/bom", &[("column", "name"), ("order", "asc")]).await;
    let first = versions().await;
    assert_eq!(pluck(&first, "name"), ["DJ20 V1", "DJ20 V2", "DJ20 V3"]);
    assert_eq!(pluck(&first, "status"), ["superseded", "superseded", "current"]);

    run(&production, "product/bom/restore", &text(&first[0]["id"]), json!({})).await.ok();
    assert_eq!(pluck(&versions().await, "status"), ["current", "superseded", "superseded"]);
    production.release(1).await;
    production.delete(&format!("product/bom/delete?id={}", text(&first[0]["id"]))).await.refused(409, "生产订单");
}

#[tokio::test]
async fn codes_are_unique_where_they_have_to_be() {
    let (business, _) = stocked().await;
    let (admin, quality) = (&business.admin, business.staff("quality").await);
    admin
        .post("product/food/add", json!({ "code": "motor", "name": "黄豆", "shelfDays": 9 }))
        .await
        .refused(409, "已存在");

    let supplier =
        async |name, code| admin.post("product/supplier/add", json!({ "name": name, "creditCode": code })).await;
    supplier("甲厂", "91350100M000100Y43").await.ok();
    supplier("乙厂", "91350100m000100y43").await.refused(409, "统一社会信用代码");
    supplier("乙厂", "91350100M000100Y44").await.refused(400, "校验位");

    let sheet = "型号,故障码,含义,级别\nDJ20,E01,干烧,致命\nKF1,E01,缺水,\ndj20,e01,重复,轻微\nDJ20,E02,过热,很急";
    let report = quality.import("fault/code", sheet, &[]).await.ok();
    assert_eq!(pluck(&report["errors"], "row"), ["4", "5"]);
    assert_eq!(pluck(&quality.records("fault/code", &[("modelCode", "DJ20")]).await, "severity"), ["critical"]);
    assert_eq!(pluck(&quality.records("fault/code", &[("modelCode", "KF1")]).await, "severity"), ["minor"]);
}

#[tokio::test]
async fn only_finance_sees_purchase_costs() {
    let (business, warehouse) = stocked().await;
    let (finance, lot) = (business.staff("finance").await, oldest_lot(&business, "MOTOR").await);
    business
        .admin
        .add("product/food", json!({ "code": "SOY", "name": "黄豆", "shelfDays": 9, "costFen": 4_200 }))
        .await;
    warehouse.add("material/count", json!({ "lines": [{ "lotNo": lot["no"], "counted": 9 }] })).await;
    let costs = [
        ("product/food", "costFen", 4_200),
        ("product/lot", "costFen", 8_000),
        ("material/stock", "worthFen", 80_000),
        ("material/count", "differenceFen", -8_000),
    ];
    for (base, field, cost) in costs {
        assert!(pluck(&finance.records(base, &[]).await, field).contains(&cost.to_string()), "{base}");
        assert!(
            warehouse.records(base, &[]).await.as_array().unwrap().iter().all(|row| row[field].is_null()),
            "{base}"
        );
        let sheet = rows_of(&warehouse.get(&format!("{base}/exportXls")).await.bytes);
        assert!(
            !sheet.concat().iter().any(|cell| ["成本", "金额"].iter().any(|word| cell.to_string().contains(word))),
            "{base}"
        );
    }
}
