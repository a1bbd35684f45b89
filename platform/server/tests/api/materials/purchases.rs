use super::*;

/// With the supplier 甲厂 and the food SOY, which keeps for 30 days.
async fn buying() -> (Business, Client, Client) {
    let (business, warehouse) = stocked().await;
    business.admin.add("product/supplier", json!({ "name": "甲厂", "licenceEndsOn": "2026-06-30" })).await;
    business.admin.add("product/food", json!({ "code": "SOY", "name": "黄豆", "shelfDays": 30 })).await;
    let quality = business.staff("quality").await;
    (business, warehouse, quality)
}

async fn receive(by: &Client, lines: Value) -> Reply {
    by.post("material/receipt/add", json!({ "supplierId": "甲厂", "lines": lines })).await
}

fn soy(made_on: &str, quantity: i64) -> Value {
    json!({ "materialCode": "SOY", "quantity": quantity, "madeOn": made_on })
}

/// Enters the result of one of the reports that are waiting.
async fn inspect(by: &Client, mut result: Value) -> Reply {
    result["sampleSize"] = 5.into();
    let report = by.records("product/quality-report", &[("status", "pending")]).await[0].take();
    run(by, "product/quality-report/inspect", &text(&report["id"]), result).await
}

#[tokio::test]
async fn a_delivery_is_issued_only_once_it_has_passed_and_until_it_expires() {
    let (business, warehouse, quality) = buying().await;
    receive(&warehouse, json!([soy("2026-03-01", 8)])).await.ok();
    assert_eq!(oldest_lot(&business, "SOY").await["expiresOn"], "2026-03-30");
    assert_eq!(quality.bell().await, ["质检报告「ZJ202603020001」等待您录入结果"]);
    let issue = async || consume(&warehouse, "issue", json!({ "materialCode": "SOY", "quantity": 1 })).await;
    issue().await.refused(409, "「黄豆」需要 1，可用 0（另有 8 待检、不合格或已过期）");

    let at_the_limit = json!({ "readings": [{ "item": "水分", "upperLimit": 13, "reading": 13 }] });
    assert_eq!(inspect(&quality, at_the_limit).await.ok()["status"], "passed");
    business.set_clock("2026-03-30 23:59:59").await;
    issue().await.ok();
    business.set_clock("2026-03-31 00:00:00").await;
    issue().await.refused(409, "另有 7");
    let lot = oldest_lot(&business, "SOY").await;
    consume(&warehouse, "discard", json!({ "materialCode": "SOY", "quantity": 7, "lotNo": lot["no"] })).await.ok();
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 10", "总仓 SEAL 20"]);
}

#[tokio::test]
async fn the_lot_that_expires_first_goes_first() {
    let (_business, warehouse, quality) = buying().await;
    let receipt = receive(&warehouse, json!([soy("2026-03-02", 5), soy("2026-02-20", 3)])).await.ok();
    for _ in 0..2 {
        inspect(&quality, json!({ "conclusion": "passed" })).await.ok();
    }
    let issued = consume(&warehouse, "issue", json!({ "materialCode": "SOY", "quantity": 4 })).await.ok();
    let lots = pluck(&receipt["lines"], "lotNo");
    assert_eq!(pluck(&issued["lines"], "lotNo"), [lots[1].as_str(), lots[0].as_str()]);
    assert_eq!(pluck(&issued["lines"], "quantity"), ["3", "1"]);
}

#[tokio::test]
async fn a_report_s_verdict_follows_its_readings_and_a_retest_holds_the_lot() {
    let (business, warehouse, quality) = buying().await;
    receive(&warehouse, json!([soy("2026-03-01", 8)])).await.ok();
    let damp = json!([{ "item": "水分", "upperLimit": 13, "reading": 13.1 }]);
    inspect(&quality, json!({})).await.refused(400, "请选择结论");
    inspect(&quality, json!({ "readings": [{ "item": "水分", "reading": 1 }] })).await.refused(400, "请填写下限或上限");
    inspect(&quality, json!({ "conclusion": "passed", "readings": damp })).await.refused(400, "「水分」超出限值");
    inspect(&quality, json!({ "conclusion": "failed" })).await.refused(400, "不合格的原因");
    assert_eq!(inspect(&quality, json!({ "readings": damp })).await.ok()["status"], "failed");

    let lot = oldest_lot(&business, "SOY").await;
    business.dealer("A", HANGZHOU).await;
    let named = json!({ "toId": "A", "lines": [{ "materialCode": "SOY", "quantity": 1, "lotNo": lot["no"] }] });
    warehouse.post("material/move/add", named.clone()).await.refused(409, "可用 0");
    let retest = json!({ "lotNo": lot["no"], "reason": "烘干后" });
    quality.add("product/quality-report", retest.clone()).await;
    quality.post("product/quality-report/add", retest).await.refused(409, "已有一份待检");
    inspect(&quality, json!({ "conclusion": "passed" })).await.ok();
    warehouse.post("material/move/add", named).await.ok();
}

#[tokio::test]
async fn a_bad_line_or_an_unfit_supplier_fails_the_whole_receipt() {
    let (business, warehouse, quality) = buying().await;
    let motors = json!({ "materialCode": "MOTOR", "quantity": 5 });
    let bad_lines = [
        (json!({ "materialCode": "SOY", "quantity": 1 }), "第 2 行：「黄豆」是食品，请填写生产日期"),
        (soy("2026-03-03", 1), "不能晚于今天"),
        (soy("2026-01-31", 1), "已于 2026-03-01 到期"),
        (soy("2026-03-01", 0), "数量"),
        (json!({ "materialCode": "NONE", "quantity": 1 }), "「NONE」不存在"),
    ];
    for (line, cause) in bad_lines {
        receive(&warehouse, json!([motors, line])).await.refused(400, cause);
    }
    let supplier = business.admin.records("product/supplier", &[]).await[0].take();
    let (id, only_soy) =
        (text(&supplier["id"]), json!({ "id": supplier["id"], "version": supplier["version"], "foodIds": ["SOY"] }));
    business.admin.put("product/supplier/edit", only_soy).await.ok();
    receive(&warehouse, json!([motors])).await.refused(400, "不在「甲厂」的供应范围内");
    run(&quality, "product/supplier/block", &id, json!({ "reason": "掺假" })).await.ok();
    receive(&warehouse, json!([soy("2026-03-01", 1)])).await.refused(409, "已冻结");
    run(&quality, "product/supplier/unblock", &id, json!({})).await.ok();
    business.set_clock("2026-07-01").await;
    receive(&warehouse, json!([soy("2026-07-01", 1)])).await.refused(409, "许可证已于 2026-06-30 到期");
    assert_eq!((quality.total("product/lot").await, quality.total("product/quality-report").await), (2, 0));
}

#[tokio::test]
async fn a_receipt_is_reversed_only_while_all_of_it_is_there() {
    let (business, warehouse, quality) = buying().await;
    let receipt = text(&receive(&warehouse, json!([soy("2026-03-01", 8)])).await.ok()["id"]);
    let line = json!({ "materialCode": "SOY", "quantity": 1, "lotNo": oldest_lot(&business, "SOY").await["no"] });
    let sent_back = text(&consume(&warehouse, "return", line).await.ok()["id"]);
    reverse(&warehouse, "material/receipt", &receipt).await.refused(409, "已不足 8");
    reverse(&warehouse, "material/move", &sent_back).await.ok();
    reverse(&warehouse, "material/receipt", &receipt).await.ok();
    assert_eq!(oldest_lot(&business, "SOY").await["status"], "voided");
    assert_eq!(pluck(&quality.records("product/quality-report", &[]).await, "status"), ["cancelled"]);
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 10", "总仓 SEAL 20"]);
}

#[tokio::test]
async fn opening_stock_is_imported_once_and_taken_back_only_if_unused() {
    let (business, warehouse, _) = buying().await;
    business.dealer("A", HANGZHOU).await;
    let sheet = "物料编码,库存数量,仓库,批号,生产日期\nseal,7,A商贸,,\nSOY,3,,S1,2026/2/25\nSOY,3,,S2,\nMOTOR,-1,,M2,\nMOTOR,1,外仓,,";
    let import = || warehouse.import("material/opening", sheet, &[]);
    let (first, second) = tokio::join!(import(), import());
    let reports = [first.ok(), second.ok()];
    assert_eq!(reports[0]["successCount"].as_i64().unwrap() + reports[1]["successCount"].as_i64().unwrap(), 2);
    assert_eq!(pluck(&import().await.ok()["errors"], "row"), ["2", "3", "4", "5", "6"]);
    assert_eq!(warehouse.materials().await, ["A商贸 SEAL 7", "总仓 MOTOR 10", "总仓 SEAL 20", "总仓 SOY 3"]);

    let delete = async |material| {
        let row = warehouse.records("material/opening", &[("materialCode", material)]).await[0].take();
        warehouse.delete(&format!("material/opening/delete?id={}", text(&row["id"]))).await
    };
    transfer(&warehouse, "A", "SOY", 1).await.ok();
    delete("SOY").await.refused(409, "请通过盘点更正");
    delete("MOTOR").await.ok();
    assert_eq!(warehouse.records("product/lot", &[("materialCode", "MOTOR")]).await, json!([]));
}
