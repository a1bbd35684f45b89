use super::*;

const BASE: &str = "quality/electrical-report";

async fn built() -> (Business, Client, String) {
    let (business, production, order) = released(10, 20).await;
    for sn in [FIRST, SECOND, THIRD] {
        production.build(sn, json!({})).await.ok();
    }
    let quality = business.staff("quality").await;
    (business, quality, order)
}

#[tokio::test]
async fn the_latest_test_admits_a_machine_and_the_first_makes_the_yield() {
    let (business, quality, order) = built().await;
    let (warehouse, first_pass) =
        (business.staff("warehouse").await, async || quality.get(&format!("{BASE}/yield")).await.ok());
    assert_eq!(first_pass().await["total"]["percent"], Value::Null);
    stock_in(&warehouse, &[FIRST]).await.refused(409, FIRST);
    for (sn, earth, verdict) in [(FIRST, 0.05, "pass"), (SECOND, 0.10, "pass"), (THIRD, 0.12, "fail")] {
        assert_eq!(quality.test_earth(sn, earth).await.ok()["verdict"], verdict);
    }
    stock_in(&warehouse, &[FIRST, SECOND, THIRD]).await.refused(409, THIRD);

    assert_eq!(quality.test_earth(THIRD, 0.08).await.ok()["attempt"], 2);
    quality.test_earth(FIRST, 0.2).await.ok();
    stock_in(&warehouse, &[FIRST]).await.refused(409, FIRST);
    stock_in(&warehouse, &[SECOND, THIRD]).await.ok();
    let total = first_pass().await["total"].take();
    assert_eq!(["tested", "passed", "percent"].map(|name| text(&total[name])), ["3", "2", "66.67"]);
    assert_eq!(quality.row("production/order", &order).await["firstPassPercent"], 66.67);

    business.set_clock("2026-04-01").await;
    quality.test_earth(FIRST, 0.05).await.ok();
    assert_eq!(first_pass().await["total"]["tested"], 0);
}

#[tokio::test]
async fn a_model_s_limits_come_before_the_tenant_s_and_a_report_keeps_its_own() {
    let (business, quality, _) = built().await;
    let all_bad = json!({ "sn": FIRST, "earth": 0.11, "insulation": 1.9, "leakage": 0.76, "withstand": "fail" });
    let report = quality.post(&format!("{BASE}/add"), all_bad).await.ok();
    let faults = "接地电阻 0.11 Ω 高于 0.1 Ω；绝缘电阻 1.9 MΩ 低于 2 MΩ；泄漏电流 0.76 mA 高于 0.75 mA；耐压不合格";
    assert_eq!((&report["faults"], &report["tester"]), (&json!(faults), &json!("quality")));

    business.admin.post("settings/business/save", json!({ "earthLimit": 0.05, "leakageLimit": 0.5 })).await.ok();
    let model = business.admin.records("product/machine", &[("code", "DJ20")]).await[0].take();
    business
        .admin
        .put("product/machine/edit", json!({ "id": model["id"], "version": model["version"], "earthLimit": 0.2 }))
        .await
        .ok();
    let limits = quality.query(&format!("{BASE}/limits"), &[("sn", FIRST)]).await.ok()["limits"].take();
    assert_eq!(limits, json!({ "earth": 0.2, "insulation": 2.0, "leakage": 0.5 }));
    assert_eq!(quality.test_earth(FIRST, 0.2).await.ok()["verdict"], "pass");
    assert_eq!(quality.row(BASE, &text(&report["id"])).await["earthLimit"], 0.1);
}

#[tokio::test]
async fn a_tester_s_sheet_is_judged_row_by_row_and_never_counted_twice() {
    let (business, quality, _) = built().await;
    business.admin.release(1).await;
    let sheet = format!(
        "条码,接地电阻,绝缘电阻,漏电流,耐压结果,检测时间\n\
         {FIRST},0.05,500,0.3,PASS,2026-03-02 09:00:00\n\
         {FIRST},0.15,500,0.3,合格,2026-03-02 08:00:00\n\
         {SECOND},-0.05,500,0.3,合格,2026-03-02 09:00:00\n\
         {SECOND},0.05,500,0.3,合格,2026-03-02 11:00:00\n\
         {SECOND},0.05,500,0.3,合格,2026-03-01 11:00:00\n\
         DJ20-2603-00004,0.05,500,0.3,合格,2026-03-02 09:00:00"
    );
    let errors = pluck(&quality.import(BASE, sheet.clone(), &[]).await.ok()["errors"], "message");
    assert_eq!(errors.len(), 4, "{errors:?}");
    for (error, cause) in errors.iter().zip(["接地电阻", "不能晚于现在", "不能早于下线日期", "待生产"])
    {
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(quality.import(BASE, sheet, &[]).await.ok()["successCount"], 0);
    assert_eq!(quality.get(&format!("{BASE}/yield")).await.ok()["total"]["percent"], 0.0);
    stock_in(&business.admin, &[FIRST]).await.ok();
}
