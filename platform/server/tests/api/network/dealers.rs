use super::{shop, with};
use crate::support::*;

#[tokio::test]
async fn a_dealer_s_credit_code_and_contract_are_checked() {
    let business = Business::at("2026-03-02").await;
    let add =
        async |fields| business.admin.post("dealer/add", with(json!({ "code": "A", "name": "甲" }), fields)).await;
    add(json!({ "creditCode": "91350100M000100Y4" })).await.refused(400, "18 位");
    add(json!({ "creditCode": "91350100M000100Y44" })).await.refused(400, "校验位");
    add(json!({ "contractStartsOn": "2026-02-01", "contractEndsOn": "2026-01-31" })).await.refused(400, "不能早于");

    let term = json!({ "creditCode": "91350100M000100Y43", "contractEndsOn": "2026-04-01", "monthlyTarget": 20 });
    let dealer = add(term).await.ok();
    assert_eq!((&dealer["contractValidity"], &dealer["monthlyTarget"]), (&json!("expiring"), &json!(20)));
    add(json!({ "code": "B", "creditCode": "91350100m000100y43" })).await.refused(409, "已存在");
    let later = json!({ "id": dealer["id"], "contractStartsOn": "2026-04-02" });
    business.admin.put("dealer/edit", later).await.refused(400, "不能早于");
}

#[tokio::test]
async fn a_dealer_ends_only_when_suspended_and_with_no_stock_or_terminals() {
    let business = Business::at("2026-03-02").await;
    let dealer = business.dealer("A", HANGZHOU).await;
    let (hq, id) = (business.hq(&[&dealer]).await, json!({ "id": dealer.id }));
    let terminal = json!({ "id": business.terminal("老街", Some(&dealer), HANGZHOU).await });
    business.add_machines(&["M1"]).await;
    business
        .sql(&format!("UPDATE machine SET status = 'dealer_stock', warehouse_id = NULL, dealer_id = {}", dealer.id))
        .await;

    hq.post("dealer/end", id.clone()).await.refused(409, "合作中");
    dealer.login.post("dealer/suspend", id.clone()).await.refused(403, "权限");
    let row = hq.post("dealer/suspend", id.clone()).await.ok();
    assert_eq!(json!([row["stockCount"], row["terminalCount"], row["logins"]]), json!([1, 1, "dealer-A"]));
    hq.post("dealer/end", id.clone()).await.refused(409, "1 台库存或在途的机器、1 家未关闭的终端");

    business.sql("UPDATE machine SET status = 'voided', dealer_id = NULL").await;
    for command in ["terminal/pause", "terminal/close"] {
        hq.post(command, terminal.clone()).await.ok();
    }
    assert_eq!(hq.post("dealer/end", id.clone()).await.ok()["status"], "ended");
    hq.post("dealer/resume", id).await.refused(409, "已终止");
    dealer.login.post("terminal/add", shop("新街")).await.refused(400, "不能再选用");
}

#[tokio::test]
async fn a_chain_spans_dealers_and_lends_its_stores_its_channel() {
    let business = Business::at("2026-03-02").await;
    let (a, b) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let hq = business.hq(&[&a, &b]).await;
    let channel = hq.add("dealer/channel", json!({ "name": "社区早餐", "tradeType": "breakfast" })).await;
    let chain = hq.add("dealer/chain", json!({ "name": "早安豆坊", "channelId": channel })).await;
    for (dealer, name) in [(&a, "杭州店"), (&b, "广州店")] {
        let store = dealer.login.post("terminal/add", with(shop(name), json!({ "chainId": chain }))).await.ok();
        assert_eq!(store["channelId_dictText"], "社区早餐");
    }
    assert_eq!(hq.row("dealer/chain", &chain).await["storeCount"], 2);
    assert_eq!(hq.row("dealer/channel", &channel).await["terminalCount"], 2);
    let role = business.role("reader", "company", &["dealer/chain:view"]).await;
    let (_, reader) = business.user("reader", &role, json!({ "dealerId": a.id })).await;
    assert_eq!(reader.row("dealer/chain", &chain).await["storeCount"], 1);

    hq.delete(&format!("dealer/chain/delete?id={chain}")).await.refused(409, "终端管理");
    hq.post("dealer/chain/disable", json!({ "id": chain })).await.ok();
    a.login.post("terminal/add", with(shop("三店"), json!({ "chainId": chain }))).await.refused(400, "已停用");
}
