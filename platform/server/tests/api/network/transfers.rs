use super::install;
use crate::support::*;

const TRANSFER: &str = "terminal/transfer";

/// Dealer A's shop 老街 has the machines M1 and M2. Headquarters' user has A's and B's areas.
struct Parties {
    business: Business,
    a: Dealer,
    b: Dealer,
    hq: Client,
    shop: String,
}

async fn parties() -> Parties {
    let business = Business::at("2026-03-02").await;
    let (a, b) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let shop = business.terminal("老街", Some(&a), HANGZHOU).await;
    install(&business, &shop, &["M1", "M2"]).await;
    Parties { hq: business.hq(&[&a, &b]).await, business, a, b, shop }
}

async fn run(client: &Client, command: &str, id: &str) -> Reply {
    client.post(&format!("{TRANSFER}/{command}"), json!({ "id": id, "remark": "不合适" })).await
}

async fn ask(client: &Client, request: Value) -> Reply {
    client.post("terminal/transfer/add", request).await
}

#[tokio::test]
async fn a_shop_changes_dealer_with_its_machines_and_the_old_dealer_keeps_only_the_document() {
    let Parties { business, a, b, hq, shop } = parties().await;
    let c = business.dealer("C", "110105").await;
    a.login.add("terminal/licence", json!({ "terminalId": shop, "kind": "business", "number": "Y1" })).await;
    let id = a.login.add(TRANSFER, json!({ "kind": "shop", "terminalId": shop, "toDealerCode": "b" })).await;
    assert_eq!(b.login.bell().await, ["转移单「ZY202603020001」等待您接收"]);
    let offered = b.login.row(TRANSFER, &id).await;
    assert_eq!(json!([offered["address"], offered["sns"]]), json!(["浙江省杭州市西湖区老街路 1 号", ["M1", "M2"]]));

    run(&c.login, "accept", &id).await.refused(404, "不存在");
    for other in [&a.login, &hq] {
        run(other, "accept", &id).await.refused(409, "转入方");
    }
    run(&hq, "approve", &id).await.refused(409, "待接收");
    run(&b.login, "accept", &id).await.ok();
    assert_eq!(hq.bell().await, ["转移单「ZY202603020001」等待您审批"]);
    assert_eq!(a.login.sns(&[]).await, ["M1", "M2"]);
    run(&b.login, "approve", &id).await.refused(403, "权限");

    let (first, second) = tokio::join!(run(&hq, "approve", &id), run(&business.admin, "approve", &id));
    assert_ne!(first.body["success"], second.body["success"]);
    assert_eq!(a.login.bell().await, ["转移单「ZY202603020001」已批准"]);
    for (base, kept, got) in [("terminal", 0, 1), ("machine", 0, 2), ("terminal/licence", 0, 1), (TRANSFER, 1, 1)] {
        assert_eq!((a.login.total(base).await, b.login.total(base).await), (kept, got), "{base}");
    }
    assert_eq!(b.login.machine("M1").await["warrantyEndsOn"], "2027-03-01");
    assert_eq!(c.login.total(TRANSFER).await, 0);
}

#[tokio::test]
async fn the_receiver_of_a_machine_chooses_which_of_its_shops_gets_it() {
    let Parties { business, a, b, hq, shop } = parties().await;
    let theirs = business.terminal("天河", Some(&b), GUANGZHOU).await;
    ask(&a.login, json!({ "kind": "machine", "sn": "M1", "toTerminalId": theirs })).await.refused(400, "不存在");
    let id = a.login.add(TRANSFER, json!({ "kind": "machine", "sn": "m1", "toDealerCode": "B" })).await;
    run(&b.login, "accept", &id).await.refused(400, "请选择");
    b.login.post("terminal/transfer/accept", json!({ "id": id, "toTerminalId": theirs })).await.ok();

    hq.post("terminal/pause", json!({ "id": theirs })).await.ok();
    run(&hq, "approve", &id).await.refused(409, "未在营业");
    hq.post("terminal/resume", json!({ "id": theirs })).await.ok();
    run(&hq, "approve", &id).await.ok();
    let moved = b.login.machine("M1").await;
    assert_eq!(json!([moved["terminalId"], moved["warrantyEndsOn"]]), json!([theirs, "2027-03-01"]));
    assert_eq!(a.login.sns(&[("terminalId", &shop)]).await, ["M2"]);
}

#[tokio::test]
async fn a_move_between_a_dealer_s_own_shops_needs_only_headquarters() {
    let Parties { business, a, hq, shop, .. } = parties().await;
    let other = business.terminal("新街", Some(&a), HANGZHOU).await;
    ask(&a.login, json!({ "kind": "machine", "sn": "M1", "toTerminalId": shop })).await.refused(409, "现在所在的终端");
    let asked = ask(&a.login, json!({ "kind": "machine", "sn": "M1", "toTerminalId": other })).await.ok();
    assert_eq!(asked["status"], "accepted");
    run(&hq, "approve", &text(&asked["id"])).await.ok();
    assert_eq!(a.login.sns(&[("terminalId", &other)]).await, ["M1"]);
}

#[tokio::test]
async fn headquarters_takes_a_shop_over_but_does_not_approve_its_own_request() {
    let Parties { business, a, hq, shop, .. } = parties().await;
    let (_, elsewhere) = business.user("elsewhere", "hq", json!({})).await;
    let id = hq.add(TRANSFER, json!({ "kind": "shop", "terminalId": shop, "toHeadquarters": true })).await;
    run(&hq, "approve", &id).await.refused(409, "自己提交");
    run(&elsewhere, "approve", &id).await.refused(404, "不存在");
    run(&business.admin, "approve", &id).await.ok();
    assert_eq!((a.login.total("machine").await, hq.machine("M1").await["dealerId"].is_null()), (0, true));
    assert_eq!((hq.total("terminal").await, elsewhere.total("terminal").await), (1, 0));
}

#[tokio::test]
async fn a_request_that_cannot_be_carried_out_is_refused_with_the_reason() {
    let Parties { business, a, b, hq, shop } = parties().await;
    business.add_machines(&["STOCK"]).await;
    let to = |code: &str| json!({ "kind": "shop", "terminalId": shop, "toDealerCode": code });
    ask(&a.login, to("")).await.refused(400, "转入经销商");
    ask(&a.login, to("Z")).await.refused(400, "没有编码为「Z」");
    ask(&a.login, to("A")).await.refused(409, "已经属于");
    ask(&b.login, to("B")).await.refused(400, "不存在");
    ask(&hq, json!({ "kind": "machine", "sn": "STOCK", "toTerminalId": shop })).await.refused(400, "不在使用中");

    let id = a.login.add(TRANSFER, to("B")).await;
    ask(&a.login, json!({ "kind": "machine", "sn": "M1", "toDealerCode": "B" })).await.refused(409, "ZY202603020001");
    run(&b.login, "cancel", &id).await.refused(409, "转出");
    assert_eq!(run(&b.login, "decline", &id).await.ok()["status"], "rejected");

    let id = a.login.add(TRANSFER, to("B")).await;
    run(&b.login, "accept", &id).await.ok();
    hq.post("dealer/suspend", json!({ "id": b.id })).await.ok();
    run(&hq, "approve", &id).await.refused(409, "已暂停");
    assert_eq!(run(&a.login, "cancel", &id).await.ok()["status"], "cancelled");
    assert_eq!(a.login.sns(&[]).await, ["M1", "M2"]);
}
