use super::*;

#[tokio::test]
async fn a_check_in_is_flagged_beyond_five_hundred_metres_or_without_a_position() {
    let Scene { a, shop, .. } = scene().await;
    let check_in = async |mut input: Value| {
        input["id"] = a.login.add(TOUR, json!({ "terminalId": shop })).await.into();
        a.login.post("terminal/tour/visit", input).await
    };
    let at = async |latitude: f64, longitude: f64| {
        pick(&check_in(json!({ "latitude": latitude, "longitude": longitude })).await.ok(), "presence distance")
    };
    assert_eq!(at(30.0, 120.0).await, json!(["unmapped", null]));
    a.login.put("terminal/edit", json!({ "id": shop, "latitude": 30.0, "longitude": 120.0 })).await.ok();
    assert_eq!(at(30.0045, 120.0).await, json!(["near", 500]));
    assert_eq!(at(30.00451, 120.0).await, json!(["far", 501]));
    assert_eq!(at(30.0, 120.005).await, json!(["near", 481]));
    check_in(json!({ "latitude": 30.0 })).await.refused(400, "一起填写");

    let blind = check_in(json!({ "notes": "补了海报", "photos": [upload_photo(&a.login).await] })).await.ok();
    assert_eq!(pick(&blind, "status presence notes"), json!(["visited", "unlocated", "补了海报"]));
    assert_eq!(pluck(&blind["photos_files"], "name"), ["现场.png"]);
}

#[tokio::test]
async fn a_tour_that_nobody_makes_on_its_day_is_missed() {
    let Scene { business, a, b, hq, shop } = scene().await;
    let (stranger, _) = business.user("zhao", "dealer", json!({ "dealerId": b.id })).await;
    let (colleague, visitor) = business.user("qian", "dealer", json!({ "dealerId": a.id })).await;
    let plan = async |client: &Client, day: &str, visitor: &str| {
        client.post("terminal/tour/add", json!({ "terminalId": shop, "plannedOn": day, "visitorId": visitor })).await
    };
    plan(&hq, "2026-03-01", &colleague).await.refused(400, "早于今天");
    plan(&hq, "2026-03-03", &stranger).await.refused(400, "巡店人应是");
    plan(&b.login, "2026-03-03", &stranger).await.refused(400, "不存在");
    let id = text(&plan(&hq, "2026-03-03", &colleague).await.ok()["id"]);
    assert_eq!(visitor.bell().await, ["巡店单「XD202603020001」已分派给您"]);
    for (day, status) in [("2026-03-03", "planned"), ("2026-03-04", "missed")] {
        business.set_clock(day).await;
        assert_eq!(visitor.row(TOUR, &id).await["status"], status);
    }
    visitor.post("terminal/tour/visit", json!({ "id": id })).await.refused(409, "未到店");
}
