use super::{install, names, shop, with};
use crate::support::*;

#[tokio::test]
async fn a_dealer_s_terminal_is_opened_by_headquarters_and_closes_only_when_empty() {
    let business = Business::at("2026-03-02").await;
    let (a, b) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let hq = business.hq(&[&a]).await;
    let terminal = a.login.add("terminal", shop("老街")).await;
    let id = json!({ "id": terminal });
    assert_eq!(hq.bell().await, ["终端「老街」等待您开业"]);
    b.login.get(&format!("terminal/queryById?id={terminal}")).await.refused(404, "不存在");
    a.login.post("terminal/open", id.clone()).await.refused(403, "权限");
    hq.post("terminal/open", id.clone()).await.ok();
    a.login.delete(&format!("terminal/delete?id={terminal}")).await.refused(409, "营业中");

    install(&business, &terminal, &["M1"]).await;
    a.login.post("terminal/close", id.clone()).await.refused(409, "营业中");
    a.login.post("terminal/pause", json!({ "id": terminal, "reason": "装修" })).await.ok();
    a.login.post("terminal/close", id.clone()).await.refused(409, "还有 1 台机器");
    assert_eq!(hq.post("terminal/resume", id.clone()).await.ok()["status"], "open");
    assert!(hq.get(&format!("terminal/history?id={terminal}")).await.ok().to_string().contains("装修"));

    let empty = json!({ "id": business.terminal("新街", Some(&a), HANGZHOU).await });
    for command in ["terminal/pause", "terminal/close"] {
        a.login.post(command, empty.clone()).await.ok();
    }
    hq.post("terminal/resume", empty.clone()).await.refused(409, "已关闭");
    hq.put("terminal/edit", with(empty, json!({ "name": "改名" }))).await.refused(409, "已关闭");
    // Its address is free for the next tenant.
    business.terminal("新街", Some(&b), HANGZHOU).await;
}

#[tokio::test]
async fn a_twin_shop_a_bad_phone_and_half_a_position_are_refused() {
    let admin = Tenant::new().await.admin;
    let add = async |fields| admin.post("terminal/add", with(shop("老街"), fields)).await;
    add(json!({ "phone": "不详" })).await.refused(400, "电话应为");
    add(json!({ "latitude": 30.27 })).await.refused(400, "一起填写");
    add(json!({ "latitude": 120.1, "longitude": 30.27 })).await.refused(400, "纬度不能大于 90");
    let first = add(json!({ "latitude": 30.27, "longitude": 120.13 })).await.ok();
    admin.put("terminal/edit", json!({ "id": first["id"], "latitude": null })).await.refused(400, "一起填写");

    add(json!({ "phone": "057188886666", "address": "老街路１号" })).await.refused(409, "电话和地址都相同");
    let second = add(json!({ "address": "老街路 2 号" })).await.ok();
    admin.put("terminal/edit", json!({ "id": second["id"], "address": "老街路 1 号" })).await.refused(409, "都相同");
}

#[tokio::test]
async fn a_dealer_imports_its_shops_and_a_second_sending_adds_none() {
    let business = Business::at("2026-03-02").await;
    let (a, _) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let sheet = "门店名称,省市区,详细地址,联系电话,经销商\n\
                 老街店,杭州市西湖区,文三路 1 号,13800138000,\n\
                 重名区,西湖区,文三路 2 号,13800138000,\n\
                 重复店,杭州市西湖区,文三路1号,138-0013-8000,\n\
                 别家店,杭州市西湖区,文三路 3 号,13800138000,B";
    let report = a.login.import("terminal", sheet, &[]).await.ok();
    assert_eq!(pluck(&report["errors"], "row"), ["3", "4", "5"], "{report}");
    assert_eq!(a.login.import("terminal", sheet, &[]).await.ok()["successCount"], 0);
    assert_eq!(names(&a.login, "terminal").await, ["老街店"]);
}

#[tokio::test]
async fn a_licence_rings_the_bell_once_in_its_last_thirty_days_and_once_expired() {
    let business = Business::at("2026-03-01").await;
    let (a, b) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let terminal = business.terminal("老街", Some(&a), HANGZHOU).await;
    let hq = business.hq(&[&a]).await;
    let validity = async || text(&a.login.row("terminal", &terminal).await["licenceValidity"]);
    assert_eq!(validity().await, "null");
    a.login.add("terminal/licence", json!({ "terminalId": terminal, "kind": "business", "number": "Y1" })).await;
    let food = json!({ "terminalId": terminal, "kind": "food", "number": "JY1", "expiresOn": "2026-04-01" });
    let licence = a.login.add("terminal/licence", food.clone()).await;
    a.login.post("terminal/licence/add", food.clone()).await.refused(409, "已存在");
    b.login.post("terminal/licence/add", food).await.refused(400, "不存在");
    assert_eq!((validity().await.as_str(), b.login.total("terminal/licence").await), ("valid", 0));

    for (day, state, warnings) in [
        ("2026-03-02", "expiring", 1),
        ("2026-04-01", "expiring", 1),
        ("2026-04-02", "expired", 2),
        ("2026-04-03", "expired", 2),
    ] {
        business.set_clock(day).await;
        assert_eq!(validity().await, state, "{day}");
        for keeper in [&a.login, &hq] {
            assert_eq!(keeper.bell().await, vec!["预警：终端「老街」的食品经营许可证"; warnings], "{day}");
        }
    }
    assert!(b.login.bell().await.is_empty());

    a.login.put("terminal/licence/edit", json!({ "id": licence, "expiresOn": "2026-06-01" })).await.ok();
    assert_eq!(validity().await, "valid");
    business.set_clock("2026-05-02").await;
    assert_eq!(a.login.bell().await.len(), 3);
}
