use super::*;
use crate::network::install;

#[tokio::test]
async fn a_won_prospect_becomes_a_pending_terminal_once() {
    let Scene { a, b, hq, .. } = scene().await;
    let prospect = async |name: &str| {
        let address = format!("{name}路 1 号");
        let row = json!({ "name": name, "districtCode": HANGZHOU, "address": address, "phone": "13800138000" });
        a.login.add("terminal/market", row).await
    };
    let run = async |command: &str, input: Value| a.login.post(&format!("terminal/market/{command}"), input).await;
    let id = prospect("河坊").await;
    let noted = run("follow", json!({ "id": id, "progress": "店主想试", "nextStepOn": "2026-03-01" })).await.ok();
    assert_eq!(pick(&noted, "status overdue ownerId_dictText"), json!(["lead", true, "dealer-A"]));
    run("trial", json!({ "id": id })).await.ok();
    b.login.post("terminal/market/win", json!({ "id": id })).await.refused(404, "不存在");
    let terminal = text(&run("win", json!({ "id": id })).await.ok()["terminalId"]);
    assert_eq!(
        pick(&a.login.row("terminal", &terminal).await, "name status dealerId"),
        json!(["河坊", "pending", a.id])
    );
    assert_eq!(hq.bell().await[0], "终端「河坊」等待您开业");
    run("win", json!({ "id": id })).await.refused(409, "已成交");

    let twin = prospect("老街").await;
    run("win", json!({ "id": twin })).await.refused(409, "终端已存在");
    run("lose", json!({ "id": twin })).await.refused(400, "流失原因");
    run("lose", json!({ "id": twin, "lostReason": "重复" })).await.ok();
    assert_eq!(pick(&run("revive", json!({ "id": twin })).await.ok(), "status lostReason"), json!(["lead", null]));
}

#[tokio::test]
async fn an_activity_is_settled_at_the_lesser_of_spend_and_budget() {
    let Scene { business, a, b, hq, shop } = scene().await;
    let finance = business.staff("finance").await;
    let request = |dealer: &Dealer, ends_on: &str| {
        json!({ "name": "买一送一", "dealerId": dealer.id, "terminalIds": [shop], "budgetFen": 50_000,
                "startsOn": "2026-03-02", "endsOn": ends_on })
    };
    hq.post("terminal/activity/add", request(&b, "2026-03-09")).await.refused(400, "「老街」不属于");
    hq.post("terminal/activity/add", request(&a, "2026-03-01")).await.refused(400, "不能早于");
    for (spend, settled) in [(49_999, 49_999), (80_000, 50_000)] {
        let id = a.login.add("terminal/activity", request(&a, "2026-03-09")).await;
        let input = json!({ "id": id, "spendFen": spend, "outcome": "多卖 300 杯", "remark": "缺票据" });
        let run = async |client: &Client, command: &str| {
            client.post(&format!("terminal/activity/{command}"), input.clone()).await
        };
        run(&a.login, "report").await.refused(409, "待审批");
        run(&a.login, "approve").await.refused(403, "权限");
        run(&hq, "approve").await.ok();
        a.login.put("terminal/activity/edit", json!({ "id": id, "budgetFen": 90_000 })).await.refused(409, "已批准");
        run(&a.login, "report").await.ok();
        run(&finance, "return").await.ok();
        run(&a.login, "report").await.ok();
        assert_eq!(run(&finance, "settle").await.ok()["settledFen"], settled);
        run(&finance, "settle").await.refused(409, "已结算");
    }
    assert_eq!(pluck(&a.login.records("terminal/activity", &[("terminalIds", &shop)]).await, "status"), ["settled"; 2]);
    assert_eq!(b.login.total("terminal/activity").await, 0);
}

#[tokio::test]
async fn feedback_is_answered_until_headquarters_closes_it() {
    let Scene { business, a, b, hq, shop } = scene().await;
    install(&business, &shop, &["M1"]).await;
    install(&business, &business.terminal("新街", Some(&a), HANGZHOU).await, &["M2"]).await;
    let about = |sn: &str| json!({ "terminalId": shop, "sn": sn, "topic": "taste", "content": "偏淡" });
    a.login.post("terminal/feedback/add", about("M2")).await.refused(400, "不在终端「老街」");
    let id = a.login.add("terminal/feedback", about("M1")).await;
    let input = json!({ "id": id, "reply": "调高豆量", "followUp": "调多少" });
    let run = async |client: &Client, command: &str| {
        client.post(&format!("terminal/feedback/{command}"), input.clone()).await
    };
    assert_eq!(hq.bell().await[0], "反馈「FK202603020001」等待您回复");
    run(&hq, "close").await.refused(409, "待回复");
    run(&hq, "reply").await.ok();
    assert_eq!(a.login.bell().await, ["反馈「FK202603020001」有了回复"]);
    run(&b.login, "pursue").await.refused(404, "不存在");
    assert_eq!(run(&a.login, "pursue").await.ok()["status"], "new");
    run(&hq, "reply").await.ok();
    run(&hq, "close").await.ok();
    run(&a.login, "pursue").await.refused(409, "已关闭");
}
