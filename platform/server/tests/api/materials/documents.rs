use super::*;

#[tokio::test]
async fn a_move_names_every_shortage_and_moves_nothing() {
    let (business, warehouse) = stocked().await;
    warehouse.add("machine/warehouse", json!({ "name": "二号仓" })).await;
    let lines = json!([
        { "materialCode": "MOTOR", "quantity": 6 },
        { "materialCode": "MOTOR", "quantity": 6 },
        { "materialCode": "SEAL", "quantity": 21 },
    ]);
    let causes = "「总仓」库存不足：「电机」需要 6，可用 4；「密封圈」需要 21，可用 20";
    warehouse.post("material/move/add", json!({ "toId": "二号仓", "lines": lines })).await.refused(409, causes);
    transfer(&warehouse, "总仓", "SEAL", 1).await.refused(400, "不能与出库方相同");
    let line = json!({ "materialCode": "SEAL", "quantity": 1, "lotNo": oldest_lot(&business, "MOTOR").await["no"] });
    consume(&warehouse, "issue", line).await.refused(400, "所选批次不是这种物料的");
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 10", "总仓 SEAL 20"]);
}

#[tokio::test]
async fn of_two_who_take_the_same_stock_at_once_one_succeeds() {
    let (business, warehouse) = stocked().await;
    business.dealer("A", HANGZHOU).await;
    let (one, two) = tokio::join!(transfer(&warehouse, "A", "MOTOR", 8), transfer(&business.admin, "A", "MOTOR", 8));
    assert_ne!(one.body["success"], two.body["success"]);
    assert_eq!(warehouse.materials().await, ["A商贸 MOTOR 8", "总仓 MOTOR 2", "总仓 SEAL 20"]);
}

#[tokio::test]
async fn a_holder_closes_only_when_empty_and_then_takes_nothing_back() {
    let (business, warehouse) = stocked().await;
    let (annex, dealer) =
        (warehouse.add("machine/warehouse", json!({ "name": "二号仓" })).await, business.dealer("A", HANGZHOU).await);
    transfer(&warehouse, "二号仓", "MOTOR", 2).await.ok();
    run(&warehouse, "machine/warehouse/disable", &annex, json!({})).await.refused(409, "还有配件或食品");
    let lines = json!([{ "materialCode": "MOTOR", "quantity": 2 }]);
    let onward = warehouse.add("material/move", json!({ "fromId": "二号仓", "toId": "A", "lines": lines })).await;
    run(&warehouse, "machine/warehouse/disable", &annex, json!({})).await.ok();
    reverse(&warehouse, "material/move", &onward).await.refused(409, "仓库「二号仓」已停用");

    run(&business.admin, "dealer/suspend", &dealer.id, json!({})).await.ok();
    transfer(&warehouse, "A", "SEAL", 1).await.refused(400, "已停用");
    run(&business.admin, "dealer/end", &dealer.id, json!({})).await.refused(409, "1 批配件或食品");
}

#[tokio::test]
async fn a_count_s_difference_waits_for_finance_while_stock_goes_on_moving() {
    let (business, warehouse) = stocked().await;
    let (finance, lot) = (business.staff("finance").await, oldest_lot(&business, "MOTOR").await);
    let count = async |by: &Client, counted: i64| {
        by.post("material/count/add", json!({ "lines": [{ "lotNo": lot["no"], "counted": counted }] })).await
    };
    assert_eq!(count(&warehouse, 10).await.ok()["status"], "done");
    let short = text(&count(&warehouse, 7).await.ok()["id"]);
    assert_eq!(finance.bell().await.len(), 1);
    count(&warehouse, 7).await.refused(400, "WP202603020002 中的差异还未审批");
    assert_eq!(run(&warehouse, "material/count/approve", &short, json!({})).await.status, 403);

    let used = consume(&warehouse, "issue", json!({ "materialCode": "MOTOR", "quantity": 8 })).await.ok();
    run(&finance, "material/count/approve", &short, json!({})).await.refused(409, "已不足 3");
    reverse(&warehouse, "material/move", &text(&used["id"])).await.ok();
    consume(&warehouse, "issue", json!({ "materialCode": "MOTOR", "quantity": 2 })).await.ok();
    run(&finance, "material/count/approve", &short, json!({})).await.ok();
    assert_eq!(warehouse.materials().await, ["总仓 MOTOR 5", "总仓 SEAL 20"]);

    let own = text(&count(&business.admin, 6).await.ok()["id"]);
    run(&business.admin, "material/count/approve", &own, json!({})).await.refused(409, "是您自己提交的");
    run(&finance, "material/count/reject", &own, json!({ "reason": "请复盘" })).await.ok();
    assert_eq!(warehouse.materials().await[0], "总仓 MOTOR 5");
}

#[tokio::test]
async fn dealers_and_engineers_reach_only_their_own_stock() {
    let (business, warehouse) = stocked().await;
    let (first, second) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let (_, engineer) = business.user("li", "engineer", json!({ "dealerId": first.id })).await;
    let supply = text(&transfer(&warehouse, "A", "SEAL", 6).await.ok()["id"]);
    transfer(&warehouse, "B", "MOTOR", 1).await.ok();
    transfer(&first.login, "li", "SEAL", 2).await.ok();

    assert_eq!(first.login.materials().await, ["A商贸 SEAL 4", "li SEAL 2"]);
    assert_eq!(second.login.materials().await, ["B商贸 MOTOR 1"]);
    assert_eq!(engineer.materials().await, ["li SEAL 2"]);
    assert_eq!(business.hq(&[&second]).await.materials().await, ["B商贸 MOTOR 1", "总仓 MOTOR 9", "总仓 SEAL 14"]);
    for (user, holder) in [(&second.login, "B商贸"), (&engineer, "li")] {
        assert_eq!(pluck(&user.get("material/stock/balances").await.ok()["page"]["records"], "holder"), [holder]);
        assert_eq!(pluck(&user.records("material/entry", &[]).await, "holderId_dictText"), [holder]);
        assert_eq!(pluck(&user.get("material/stock/options?field=holderId").await.ok(), "text"), [holder]);
        assert_eq!(pluck(&user.get("material/count/options?field=lotNo").await.ok(), "value").len(), 1);
    }

    let sheet = rows_of(&second.login.get("material/stock/exportBalances").await.bytes);
    let cells: Vec<_> = sheet[3..].concat().iter().map(ToString::to_string).collect();
    assert_eq!(cells, ["B商贸", "MOTOR", "电机", "个", "0", "1", "0", "1"]);

    transfer(&second.login, "li", "MOTOR", 1).await.refused(400, "「li」不存在");
    let from_headquarters =
        json!({ "fromId": "总仓", "toId": "B", "lines": [{ "materialCode": "SEAL", "quantity": 1 }] });
    second.login.post("material/move/add", from_headquarters).await.refused(400, "「总仓」不存在");
    reverse(&second.login, "material/move", &supply).await.refused(404, "不存在");
    reverse(&first.login, "material/move", &supply).await.refused(409, "本公司以外");
}
