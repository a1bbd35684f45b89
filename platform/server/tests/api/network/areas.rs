use super::names;
use crate::support::*;

const AREA: &str = "dealer/sales-area";
/// 宁波市海曙区
const NINGBO: &str = "330203";
/// 北京市朝阳区
const BEIJING: &str = "110105";

/// 华东 above 浙江, which holds the whole province, and 华南, which holds 广州.
async fn tree(admin: &Client) -> [String; 3] {
    let east = admin.add(AREA, json!({ "name": "华东" })).await;
    let zhejiang = admin.add(AREA, json!({ "name": "浙江", "parentId": east, "districtCodes": ["330000"] })).await;
    [east, zhejiang, admin.add(AREA, json!({ "name": "华南", "districtCodes": ["440100"] })).await]
}

#[tokio::test]
async fn a_district_is_in_one_leaf_and_the_tree_has_no_cycle() {
    let admin = Tenant::new().await.admin;
    let [east, zhejiang, south] = tree(&admin).await;
    let add = async |area| admin.post("dealer/sales-area/add", area).await;
    let edit = async |area| admin.put("dealer/sales-area/edit", area).await;

    add(json!({ "name": "西湖", "districtCodes": [HANGZHOU] })).await.refused(409, "西湖区已属于区域「浙江」");
    add(json!({ "name": "广东", "districtCodes": ["440000"] })).await.refused(409, "广州市已属于区域「华南」");
    add(json!({ "name": "杭州", "parentId": zhejiang })).await.refused(400, "已有所辖地区");
    edit(json!({ "id": east, "districtCodes": [BEIJING] })).await.refused(400, "最末级");
    for parent in [&east, &zhejiang] {
        edit(json!({ "id": east, "parentId": parent })).await.refused(400, "它自己或它的下级");
    }
    edit(json!({ "id": south, "districtCodes": ["440000"] })).await.ok();
    admin.delete(&format!("{AREA}/delete?id={east}")).await.refused(409, "正被「销售区域」");
}

#[tokio::test]
async fn of_two_areas_claiming_a_district_at_once_one_gets_it() {
    let admin = Tenant::new().await.admin;
    let claim = |name| admin.post("dealer/sales-area/add", json!({ "name": name, "districtCodes": [HANGZHOU] }));
    tokio::join!(claim("甲"), claim("乙"));
    assert_eq!(admin.total(AREA).await, 1);
}

#[tokio::test]
async fn a_tree_imports_from_one_sheet_in_any_order() {
    let admin = Tenant::new().await.admin;
    let sheet = "区域名称,上级区域,所辖地区\n浙北,华东,\"杭州市,嘉兴市\"\n华东,,\n西湖,华东,杭州市西湖区\n川渝,西南,";
    let report = admin.import(AREA, sheet, &[]).await.ok();
    assert_eq!(pluck(&report["errors"], "row"), ["4", "5"], "{report}");
    let leaf = &admin.records(AREA, &[("name", "浙北")]).await[0];
    assert_eq!((&leaf["parentId_dictText"], &leaf["districtCodes"]), (&json!("华东"), &json!(["330100", "330400"])));
}

#[tokio::test]
async fn an_assigned_area_takes_in_its_subtree_and_the_direct_terminals_of_its_districts() {
    let business = Business::at("2026-03-02").await;
    let admin = &business.admin;
    let [east, zhejiang, south] = tree(admin).await;
    for (name, area, district) in [("浙商", &zhejiang, GUANGZHOU), ("粤商", &south, HANGZHOU)] {
        let dealer = admin.add("dealer", json!({ "code": name, "name": name, "areaIds": [area] })).await;
        let fields = json!({ "dealerId": dealer, "districtCode": district });
        admin.add("terminal", super::with(super::shop(&format!("{name}的店")), fields)).await;
    }
    for (name, district) in [("宁波直供", NINGBO), ("广州直供", GUANGZHOU), ("北京直供", BEIJING)] {
        business.terminal(name, None, district).await;
    }

    let (_, staff) = business.user("staff", "hq", json!({ "areaIds": [east] })).await;
    assert_eq!(names(&staff, AREA).await, ["华东", "浙江"]);
    assert_eq!(names(&staff, "dealer").await, ["浙商"]);
    assert_eq!(names(&staff, "terminal").await, ["浙商的店", "宁波直供", "北京直供"]);
    assert_eq!(staff.row(AREA, &east).await["dealerCount"], 1);
    assert_eq!(pluck(&staff.records("terminal", &[("areaId", &zhejiang)]).await, "name"), ["宁波直供"]);

    staff.add(AREA, json!({ "name": "江苏", "parentId": east, "districtCodes": ["320000"] })).await;
    staff.post("dealer/sales-area/add", json!({ "name": "华北" })).await.refused(400, "数据范围");
}

#[tokio::test]
async fn a_dealer_covers_the_districts_below_its_areas_or_all_if_it_has_none() {
    let tenant = Tenant::new().await;
    let [east, ..] = tree(&tenant.admin).await;
    tenant.admin.add("dealer", json!({ "code": "EAST", "name": "甲", "areaIds": [east] })).await;
    tenant.admin.add("dealer", json!({ "code": "FREE", "name": "乙" })).await;
    let covered = sqlx::query_as("SELECT dealer_covers(id, $1), dealer_covers(id, $2) FROM dealer ORDER BY id");
    let covered: Vec<(bool, bool)> =
        covered.bind(NINGBO).bind(GUANGZHOU).fetch_all(&mut tenant.database().await).await.unwrap();
    assert_eq!(covered, [(true, false), (true, true)]);
}
