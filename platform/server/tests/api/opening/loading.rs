use futures_util::future::join;

use super::*;

#[tokio::test]
async fn one_sheet_opens_a_business_and_its_preview_stores_nothing() {
    let (business, hq) = started().await;
    let preview = hq.import(OPENING, format!("{HEADER}\n{BUSINESS}"), &[("dryRun", "true")]).await.ok();
    assert_eq!((outcome(&preview), summary(&preview)), ([7, 0, 0], vec![2, 3, 6, 0, 3, 1]), "{preview}");
    assert_eq!(line(&preview["rows"][0], &["sn", "districtCode", "warrantyEndsOn"]), "S1 330106 2027-03-14");
    assert_eq!(totals(&hq).await, [0; 4]);

    assert_eq!(summary(&send(&hq, BUSINESS).await), summary(&preview));
    assert_eq!(totals(&hq).await, [2, 3, 6, 4]);
    for (sn, expected) in [
        ("S1", "in_service 晨光商贸 西湖店 2027-03-14 2028-03-14"),
        ("S2", "in_service 晨光商贸 西湖店 - -"),
        ("S3", "in_service 晨光商贸 滨江店 2027-01-31 2027-01-31"),
        ("S4", "dealer_stock 晨光商贸 - - -"),
        ("S5", "in_service - 天河店 2026-12-31 2026-12-31"),
        ("S6", "in_stock - - - -"),
    ] {
        assert_eq!(whereabouts(&hq, sn).await, expected, "{sn}");
    }
    let shop = &hq.records("terminal", &[("name", "西湖店")]).await[0];
    assert_eq!(line(shop, &["status", "districtCode", "address"]), "open 330106 文三路 1 号");
    assert_eq!(
        pluck(&hq.get(&format!("terminal/history?id={}", text(&shop["id"]))).await.ok(), "action"),
        ["期初导入"]
    );
    let sale = &hq.records("machine/sales-log", &[("sn", "S1")]).await[0];
    assert_eq!(line(sale, &["status", "origin", "soldOn", "priceFen"]), "clean opening 2026-03-15 1200000");
    assert_eq!(pluck(&hq.records("machine/market", &[("warranty", "expired")]).await, "sn"), ["S2"]);
    assert_eq!(balances(&hq, "2026-08-09").await, ["总仓 0 1 0 1", "晨光商贸 0 1 0 1"]);
    assert_eq!(business.admin.bell().await, [""; 0]);

    // The dealer's stock needs no receipt before it is sold.
    hq.post(
        "machine/sales-log/sell",
        json!({ "sn": "S4", "terminalId": shop["id"], "soldOn": "2026-08-01", "priceFen": 1 }),
    )
    .await
    .ok();
}

#[tokio::test]
async fn a_sheet_changes_nothing_when_sent_twice_at_once_again_later_or_as_its_export() {
    let (_business, hq) = started().await;
    let (one, other) = join(send(&hq, BUSINESS), send(&hq, BUSINESS)).await;
    let mut outcomes = [outcome(&one), outcome(&other)];
    outcomes.sort_unstable();
    assert_eq!(outcomes, [[0, 7, 0], [7, 0, 0]]);
    let export = hq.get("machine/opening/exportXls").await.bytes;
    let again = hq.import(OPENING, export, &[]).await.ok();
    assert_eq!(outcome(&again), [0, 7, 0], "{again}");

    let sale = &hq.records("machine/sales-log", &[("sn", "S1")]).await[0];
    hq.post("machine/sales-log/reverse", json!({ "id": sale["id"], "reason": "日期错了" })).await.ok();
    hq.post("machine/sales-log/sell", json!({ "sn": "S4", "terminalId": sale["terminalId"], "priceFen": 1 }))
        .await
        .ok();
    assert_eq!(outcome(&send(&hq, BUSINESS).await), [0, 7, 0]);
    assert_eq!(whereabouts(&hq, "S1").await, "dealer_stock 晨光商贸 - - -");

    let corrected = send(&hq, &format!("{WEST_LAKE},S1,DJ20,2026-04-15,12000,")).await;
    assert_eq!(summary(&corrected), [0, 0, 0, 1, 1, 0]);
    assert_eq!(whereabouts(&hq, "S1").await, "in_service 晨光商贸 西湖店 2027-04-14 2028-04-14");
}

#[tokio::test]
async fn stock_is_adopted_today_and_past_balances_stay() {
    let (business, hq) = started().await;
    business.add_machines(&["S1", "S2", "S3"]).await;
    business.set_clock("2026-08-10").await;
    let sheet =
        format!("{HEADER},IMEI\n{WEST_LAKE},s1,,2025-01-31,,,{}\n晨光商贸,,,,S2,DJ20,,,,\n,,,,S3,,,,,", imei(1));
    let report = hq.import(OPENING, sheet, &[]).await.ok();
    assert_eq!((outcome(&report), summary(&report)), ([2, 1, 0], vec![1, 1, 0, 2, 0, 1]), "{report}");
    assert_eq!(whereabouts(&hq, "S1").await, "in_service 晨光商贸 西湖店 2026-01-30 2027-01-30");
    assert_eq!(hq.machine("S1").await["imei"], imei(1));
    assert_eq!(balances(&hq, "2026-08-09").await, ["总仓 0 3 0 3"]);
    assert_eq!(balances(&hq, "2026-08-10").await, ["总仓 3 0 2 1", "晨光商贸 0 1 0 1"]);
    let life = hq.get("machine/info-search/life?sn=S1").await.ok();
    assert_eq!(pluck(&life["events"], "title"), ["期初导入", "销售单", "录入系统"]);

    // A later sheet may name the shop alone.
    assert_eq!(summary(&send(&hq, ",西湖店,,,S2,,,,").await), [0, 0, 0, 1, 0, 1]);
    assert_eq!(whereabouts(&hq, "S2").await, "in_service 晨光商贸 西湖店 - -");
}

#[tokio::test]
async fn dealers_and_shops_are_found_however_the_sheet_names_them() {
    let (business, hq) = started().await;
    business.admin.add("dealer", json!({ "code": "JX0001", "name": "穗丰（广州）商贸" })).await;
    let typed = json!({ "name": "老店", "districtCode": "330106", "address": "浙江省杭州市西湖区天目山路 9 号", "phone": "13900139000" });
    business.admin.post("terminal/open", json!({ "id": business.admin.add("terminal", typed).await })).await.ok();
    let sheet = "代理商,经销商编码,门店名称,联系电话,地区,详细地址,序列号\n\
                 晨光商贸,,,,,,S1\n晨光商贸,HZ,,,,,S2\n,hz,,,,,S3\n穗丰(广州)商贸,,,,,,S4\njx0001,,,,,,S5\n津味厨具,,,,,,\n\
                 总部直供,,老店,13900139000,330106,天目山路9号,S6\n,,新店,13900139001,杭州,西湖区文三路 2 号,";
    let defaults = r#"{"modelCode":"DJ20","soldOn":"2026-01-01"}"#;
    let report = hq.import(OPENING, sheet, &[("defaults", defaults)]).await.ok();
    assert_eq!((outcome(&report), summary(&report)), ([8, 0, 0], vec![2, 1, 6, 0, 1, 0]), "{report}");
    let dealers = hq.records("dealer", &[("column", "code"), ("order", "asc")]).await;
    let dealers: Vec<_> = dealers.as_array().unwrap().iter().map(|row| line(row, &["code", "stockCount"])).collect();
    assert_eq!(dealers, ["HZ 3", "JX0001 2", "JX0002 0"]);
    assert_eq!(whereabouts(&hq, "S6").await, "in_service - 老店 2026-12-31 2027-12-31");
    assert_eq!(hq.records("terminal", &[("name", "新店")]).await[0]["districtCode"], "330106");
}

#[tokio::test]
async fn a_shop_whose_rows_are_thousands_apart_is_one_shop() {
    let (_business, hq) = started().await;
    let row = |number| {
        format!("商贸{},店{1},13800138000,杭州市西湖区文三路{1}号,S{number},DJ20,,,", number % 5, number % 700)
    };
    let report = send(&hq, &(0..2_100).map(row).collect::<Vec<_>>().join("\n")).await;
    assert_eq!(summary(&report), [5, 700, 2_100, 0, 0, 2_100]);
    assert_eq!(whereabouts(&hq, "S2099").await, "in_service 商贸4 店699 - -");
}
