use super::*;

#[tokio::test]
async fn a_row_that_makes_no_sense_is_named_and_leaves_no_dealer_or_shop() {
    let (_business, hq) = started().await;
    let (rows, causes): (Vec<_>, Vec<_>) = [
        ("甲,甲店,13800138000,杭州市西湖区1号,A1,,,,", "是新机器，请填写机型"),
        ("甲,甲店,13800138000,杭州市西湖区1号,A2,XX,,,", "「XX」不存在"),
        ("甲,甲店,13800138000,杭州市西湖区1号,A3,DJ20,2026-08-10,,", "不能晚于今天"),
        ("甲,甲店,13800138000,杭州市西湖区1号,A4,DJ20,2026-08-01,,2026-07-01", "不能早于销售日期"),
        ("甲,甲店,13800138000,杭州市西湖区1号,,DJ20,,,", "填了机型，就要填写机器编号"),
        ("甲,,,,A5,DJ20,2026-08-01,,", "填了销售日期，就要填写终端"),
        ("甲,甲店,,杭州市西湖区1号,A6,DJ20,,,", "要新建，请填写电话"),
        ("甲,甲店,13800138000,南京路1号,A7,DJ20,,,", "看不出所在地区"),
        ("甲,甲店,13800138000,西湖区文三路1号,A8,DJ20,,,", "江西省南昌市西湖区"),
        ("甲,,,,a8,DJ20,,,", "与第 10 行重复"),
        ("无,-,,,,,,,", "没有经销商、终端或机器编号"),
    ]
    .into_iter()
    .unzip();
    let report = send(&hq, &format!("{}\n{WEST_LAKE},S1,DJ20,,,", rows.join("\n"))).await;
    assert_refused(&report, &causes);
    assert!(report["failedRowsUrl"].is_string());
    assert_eq!(totals(&hq).await, [1; 4]);
}

#[tokio::test]
async fn a_row_that_contradicts_the_books_names_what_they_say() {
    let (business, hq) = started().await;
    send(&hq, BUSINESS).await;
    let (rows, causes): (Vec<_>, Vec<_>) = [
        ("晨光商贸,西子店,13800138000,杭州市西湖区文三路1号,,,,,", "终端叫「西湖店」"),
        ("穗丰商贸,西湖店,13800138000,杭州市西湖区文三路1号,,,,,", "属于经销商「晨光商贸」"),
        ("直供,西湖店,13800138000,杭州市西湖区文三路1号,,,,,", "属于经销商「晨光商贸」"),
        (",西湖店,,,S1,,2026-03-16,,", "销售日期是「2026-03-15」"),
        (",西湖店,,,S2,,,9000,", "没有成交价"),
        (",西湖店,,,S3,,,,", "「使用中」，在「滨江店」"),
        ("新商贸,,,,S4,,,,", "「经销商库存」，在「晨光商贸」"),
        (",,,,S6,KF1,,,", "机型是「DJ20」"),
    ]
    .into_iter()
    .unzip();
    assert_refused(&send(&hq, &rows.join("\n")).await, &causes);

    business
        .admin
        .add("machine", json!({ "sn": "M1", "modelCode": "DJ20", "imei": imei(1), "builtOn": "2026-05-01" }))
        .await;
    business.admin.add("machine", json!({ "sn": "M2", "modelCode": "DJ20", "imei": imei(2) })).await;
    business
        .admin
        .add("terminal", json!({ "name": "待开店", "districtCode": "330106", "address": "1 号", "phone": "95555" }))
        .await;
    let idle = &hq.records("dealer", &[("name", "穗丰商贸")]).await[0];
    hq.post("dealer/suspend", json!({ "id": idle["id"] })).await.ok();
    let sheet = format!(
        "经销商编码,经销商,终端,机器编号,机型,IMEI,销售日期\nJX0001,穗丰商贸,,,,,\nHZ,晨光商贸,,,,,\nZZ,,,,,,\n,穗丰商贸,,S6,,,\n\
         ,,待开店,N1,DJ20,,\n,,,N2,DJ20,{},\n,,西湖店,M2,,{},\n,,西湖店,M1,,,2026-04-01",
        imei(1),
        imei(3)
    );
    let causes = [
        "经销商是「晨光商贸」",
        "编码是「JX0001」",
        "「ZZ」不存在",
        "已暂停",
        "还未开业",
        "已属于另一台机器",
        &imei(2),
        "出厂日期 2026-05-01",
    ];
    assert_refused(&hq.import(OPENING, sheet, &[]).await.ok(), &causes);
    assert_eq!(totals(&hq).await, [2, 4, 8, 4]);
}

#[tokio::test]
async fn staff_open_only_within_their_areas_and_dealers_not_at_all() {
    let business = Business::at("2026-08-09").await;
    let own = business.dealer("A", HANGZHOU).await;
    business.dealer("B", GUANGZHOU).await;
    assert_eq!(outcome(&send(&business.admin, "B商贸,天河店,95555,广州市天河区1号,B1,DJ20,,,").await), [1, 0, 0]);
    let hq = business.hq(&[&own]).await;
    let rows = "A商贸,,,,A1,DJ20,,,\nB商贸,,,,B2,DJ20,,,\nA商贸,,,,B1,,,,\n,别名,95555,广州市天河区1号,,,,,\n,直供店,95556,广州市天河区2号,B3,DJ20,,,";
    let report = send(&hq, rows).await;
    assert_refused(&report, &["不在您的数据范围内"; 4]);
    assert!(!report["errors"].to_string().contains("天河店"));
    assert_eq!(totals(&business.admin).await, [2, 1, 2, 1]);
    assert_eq!(pluck(&hq.records(OPENING, &[]).await, "sn"), ["A1"]);
    own.login.import(OPENING, format!("{HEADER}\n{BUSINESS}"), &[]).await.refused(403, "权限");
}

#[tokio::test]
async fn the_machine_quota_stops_new_machines_and_no_other_row() {
    let package = json!({ "name": format!("套餐 {}", &kernel::secret::random_token()[..8]), "maxMachines": 2 });
    let package = Server::shared().super_admin().await.add("sys/tenantPackage", package).await;
    let tenant = Tenant::on(Server::shared(), json!({ "packageId": package })).await;
    tenant.add_models().await;
    tenant.add_machines(&["S0"]).await;
    let rows = "甲,,,,S1,DJ20,,,\n乙,,,,S2,DJ20,,,\n甲,,,,S0,,,,\n丙,,,,,,,,";
    let report = send(&tenant.admin, rows).await;
    assert_refused(&report, &["上限（2 台）"]);
    assert_eq!(summary(&report), [2, 0, 1, 1, 0, 0]);
    assert_eq!(outcome(&send(&tenant.admin, rows).await), [0, 3, 1]);
}
