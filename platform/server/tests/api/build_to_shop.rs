//! One order's machines, from the parts' arrival to a shop, each step taken by its role.

use crate::support::*;

const SNS: [&str; 3] = ["DJ20-2603-00001", "DJ20-2603-00002", "DJ20-2603-00003"];

async fn on_hand(by: &Client, part: &str) -> i64 {
    let lots = by.records("material/stock", &[("materialCode", part)]).await;
    lots.as_array().unwrap().iter().map(|lot| lot["quantity"].as_i64().unwrap()).sum()
}

#[tokio::test]
async fn three_machines_are_built_two_pass_and_one_is_sold() {
    let business = Business::at("2026-03-02").await;
    let (production, quality) = (business.staff("production").await, business.staff("quality").await);
    let warehouse = business.staff("warehouse").await;
    let (a, b) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let hq = business.hq(&[&a, &b]).await;

    production.add("product/part", json!({ "code": "MOTOR", "name": "电机", "priceFen": 12_000, "isKey": true })).await;
    production.add("product/part", json!({ "code": "SEAL", "name": "密封圈", "priceFen": 500 })).await;
    let bill = json!([{ "partCode": "MOTOR", "quantity": 1 }, { "partCode": "SEAL", "quantity": 2 }]);
    production.add("product/bom", json!({ "modelCode": "DJ20", "lines": bill })).await;
    let supplier = production.add("product/supplier", json!({ "name": "宁波电机厂" })).await;
    let delivered = json!([{ "materialCode": "MOTOR", "quantity": 10 }, { "materialCode": "SEAL", "quantity": 20 }]);
    warehouse.add("material/receipt", json!({ "supplierId": supplier, "lines": delivered })).await;
    for report in pluck(&quality.records("product/quality-report", &[]).await, "id") {
        let result = json!({ "id": report, "sampleSize": 2, "conclusion": "passed" });
        quality.post("product/quality-report/inspect", result).await.ok();
    }

    let order = json!({ "modelCode": "DJ20", "quantity": 3, "dueOn": "2026-03-10" });
    let order = production.add("production/order", order).await;
    production.post("production/order/release", json!({ "id": order })).await.ok();
    assert_eq!(production.sns(&[("status", "planned")]).await, SNS);
    for (sn, earth) in SNS.into_iter().zip([0.05, 0.10, 0.12]) {
        production.post("production/build/build", json!({ "id": production.machine(sn).await["id"] })).await.ok();
        let test = json!({ "sn": sn, "earth": earth, "insulation": 100, "leakage": 0.2, "withstand": "pass" });
        quality.add("quality/electrical-report", test).await;
    }
    assert_eq!((on_hand(&warehouse, "MOTOR").await, on_hand(&warehouse, "SEAL").await), (7, 14));
    assert_eq!(quality.get("quality/electrical-report/yield").await.ok()["total"]["percent"], 66.67);

    warehouse.post("machine/stock/stockIn", json!({ "sns": SNS })).await.refused(409, SNS[2]);
    warehouse.post("machine/stock/stockIn", json!({ "sns": SNS[..2] })).await.ok();
    let shipment = warehouse.post("machine/stock/ship", json!({ "dealerId": a.id, "sns": SNS[..2] })).await.ok();
    a.login.post("machine/stock/receive", json!({ "id": shipment["id"] })).await.ok();

    business.set_clock("2026-03-15").await;
    let shop = json!({ "name": "河坊", "districtCode": HANGZHOU, "address": "河坊街 1 号", "phone": "13800138000" });
    let shop = a.login.add("terminal", shop).await;
    hq.post("terminal/open", json!({ "id": shop })).await.ok();
    let sale = json!({ "sn": SNS[0], "terminalId": shop, "soldOn": "2026-03-15", "priceFen": 1_200_000 });
    a.login.post("machine/sales-log/sell", sale).await.ok();

    assert!(hq.sns(&[("status", "in_stock")]).await.is_empty());
    assert_eq!(hq.sns(&[("status", "dealer_stock")]).await, [SNS[1]]);
    assert_eq!(hq.sns(&[("status", "in_service")]).await, [SNS[0]]);
    let sold = a.login.machine(SNS[0]).await;
    assert_eq!(json!([sold["warrantyEndsOn"], sold["keyPartsEndOn"]]), json!(["2027-03-14", "2028-03-14"]));

    let life = business.admin.query("machine/info-search/life", &[("sn", SNS[0])]).await.ok().to_string();
    for step in ["电机", "电检", "入库", "发货", "收货", "河坊"] {
        assert!(life.contains(step), "the timeline lacks {step}: {life}");
    }
    assert!(b.login.sns(&[]).await.is_empty());
    b.login.query("machine/info-search/life", &[("sn", SNS[0])]).await.refused(404, "数据范围");
}
