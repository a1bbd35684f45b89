use super::{dealer_login, records, set_clock};
use crate::support::*;

async fn versions(client: &Client, table: &str, id: &str) -> Reply {
    client.get(&format!("sys/dataLog/queryDataVerList?dataTable={table}&dataId={id}")).await
}

fn content(version: &Value) -> Value {
    serde_json::from_str(&text(&version["dataContent"])).unwrap()
}

#[tokio::test]
async fn sign_ins_are_counted_by_beijing_day_and_address() {
    let tenant = Tenant::sandbox().await;
    set_clock(&tenant, "2090-03-01 23:59:59").await;
    let (_, clerk) = tenant.user("clerk", "", json!({})).await;
    set_clock(&tenant, "2090-03-02 00:00:00").await;
    for address in ["203.0.113.1", "203.0.113.1", "203.0.113.2"] {
        tenant.visitor.with("x-forwarded-for", address).login("boss", PASSWORD).await.ok();
    }
    tenant.visitor.login("clerk", "wrong").await.refused(400, "密码");

    let totals = tenant.admin.get("sys/loginfo").await.ok();
    assert_eq!(totals, json!({ "totalVisitCount": 5, "todayVisitCount": 3, "todayIp": 2 }));
    let days = tenant.admin.get("sys/visitInfo").await.ok();
    assert_eq!(pluck(&days, "visit"), ["0", "0", "0", "0", "0", "1", "3"]);
    assert_eq!(days[6], json!({ "tian": "2090-03-02", "type": "03-02", "visit": 3, "ip": 2 }));
    assert_eq!(clerk.get("sys/loginfo").await.ok()["totalVisitCount"], 1);

    let failures = records(&tenant.admin, "sys/log/list?logType=1&keyWord=失败").await;
    assert_eq!(
        (pluck(&failures, "userid"), &failures[0]["logType_dictText"]),
        (vec!["clerk".into()], &json!("登录日志"))
    );
    let added = &records(&tenant.admin, "sys/log/list?logType=2&operateType=2").await[0];
    assert!(added["method"] == "sys/user/add" && !text(&added["requestParam"]).contains(PASSWORD), "{added}");
}

#[tokio::test]
async fn any_two_versions_of_a_row_can_be_compared_even_after_its_deletion() {
    let admin = Tenant::new().await.admin;
    let id = admin.add("product/part", json!({ "code": "P1", "name": "滤网", "priceFen": 100 })).await;
    admin.put("product/part/edit", json!({ "id": id, "priceFen": 250 })).await.ok();
    admin.put("product/part/edit", json!({ "id": id, "name": "细滤网" })).await.ok();
    admin.delete(&format!("product/part/delete?id={id}")).await.ok();
    let other = admin.add("product/part", json!({ "code": "P2", "name": "刀片", "priceFen": 1 })).await;

    let log = records(&admin, &format!("sys/dataLog/list?dataTable=part&dataId={id}")).await;
    assert_eq!(pluck(&log, "action"), ["删除", "编辑", "编辑", "新增"]);
    assert_eq!((&log[1]["subject"], &log[1]["dataVersion"]), (&json!("配件「P1」"), &json!(3)));
    let ids = pluck(&versions(&admin, "part", &id).await.ok(), "id");
    let compare = async |one: &str, other: &str| {
        admin.get(&format!("sys/dataLog/queryCompareList?dataId1={one}&dataId2={other}")).await
    };
    let pair = compare(&ids[1], &ids[3]).await.ok();
    let [first, third] = [0, 1].map(|side| content(&pair[side])).map(|row| json!([row["name"], row["priceFen"]]));
    assert_eq!((first, third), (json!(["滤网", "1.00"]), json!(["细滤网", "2.50"])));
    let foreign = text(&versions(&admin, "part", &other).await.ok()[0]["id"]);
    compare(&ids[1], &foreign).await.refused(404, "同一条数据");
    assert_eq!(admin.get("sys/dataLog/list?createBy=nobody").await.ok()["total"], 0);
    admin.get("sys/dataLog/list?createTime_begin=soon").await.refused(400, "soon");
}

#[tokio::test]
async fn the_data_log_shows_nothing_that_the_rows_own_pages_would_not() {
    let tenant = Tenant::with_models().await;
    let role = tenant.role("auditor", "company", &["sys/dataLog:view", "dealer:view", "product/part:view"]).await;
    let (_, auditor) = dealer_login(&tenant, "A", &role).await;
    let rival = tenant.admin.add("dealer", json!({ "code": "B", "name": "乙" })).await;
    let part =
        tenant.admin.add("product/part", json!({ "code": "P1", "name": "滤网", "priceFen": 1, "costFen": 7777 })).await;

    let log = records(&auditor, "sys/dataLog/list").await;
    assert_eq!(pluck(&log, "subject"), ["配件「P1」", "经销商「A」"]);
    assert!(!format!("{log}{}", versions(&auditor, "part", &part).await.ok()).contains("77.77"));
    assert_eq!(content(&versions(&tenant.admin, "part", &part).await.ok()[0])["costFen"], "77.77");
    assert_eq!(versions(&auditor, "dealer", &rival).await.ok(), json!([]));
    versions(&auditor, "machine_model", "1").await.refused(403, "机器产品");
    assert_eq!(pluck(&auditor.get("sys/dataLog/subjects").await.ok(), "base"), ["product/part", "dealer"]);
}
