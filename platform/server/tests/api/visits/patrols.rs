use super::*;
use crate::network::install;

#[tokio::test]
async fn an_engineer_reaches_only_assigned_patrols_with_their_shops_and_machines() {
    let Scene { business, a, b, hq, shop } = scene().await;
    install(&business, &shop, &["M1"]).await;
    install(&business, &business.terminal("新街", Some(&a), HANGZHOU).await, &["M2"]).await;
    let (li, engineer) = business.user("li", "engineer", json!({})).await;
    let (wang, other) = business.user("wang", "engineer", json!({ "dealerId": a.id })).await;
    let (stranger, _) = business.user("zhao", "engineer", json!({ "dealerId": b.id })).await;
    let offered =
        async |client: &Client| pluck(&client.get("terminal/patrol/options?field=assigneeId").await.ok(), "text");
    assert_eq!(offered(&hq).await, ["li", "wang", "zhao"]);
    assert_eq!(offered(&a.login).await, ["wang"]);

    let id = a.login.add(PATROL, json!({ "terminalId": shop })).await;
    hq.post("terminal/patrol/add", json!({ "terminalId": shop })).await.refused(409, "XJ202603020001");
    assert_eq!(hq.bell().await[0], "巡检单「XJ202603020001」等待您分派");
    assert_eq!((engineer.total(PATROL).await, engineer.total("terminal").await), (0, 0));
    hq.post("terminal/patrol/assign", json!({ "id": id, "assigneeId": stranger })).await.refused(400, "别的经销商");
    hq.post("terminal/patrol/assign", json!({ "id": id, "assigneeId": li })).await.ok();
    assert_eq!(engineer.bell().await, ["巡检单「XJ202603020001」已分派给您"]);
    assert_eq!(pick(&engineer.row(PATROL, &id).await, "sns address"), json!([["M1"], "老街路 1 号"]));
    assert_eq!((engineer.total("terminal").await, engineer.sns(&[]).await), (1, vec!["M1".to_string()]));
    complete(&other, &id, "pppppppp").await.refused(404, "不存在");

    a.login.post("terminal/patrol/reassign", json!({ "id": id, "assigneeId": wang })).await.ok();
    assert_eq!((engineer.total("machine").await, other.total("machine").await, b.login.total(PATROL).await), (0, 1, 0));
}

#[tokio::test]
async fn a_patrol_is_scored_over_applicable_items_and_a_failed_critical_item_is_warned_of() {
    let Scene { business, b, hq, shop, .. } = scene().await;
    let (li, engineer) = business.user("li", "engineer", json!({})).await;
    let id = hq.add(PATROL, json!({ "terminalId": shop, "assigneeId": li })).await;
    complete(&engineer, &id, "ppppppp").await.refused(400, "「试做一杯」还没有检查结果");
    complete(&engineer, &id, "ssssssss").await.refused(400, "适用");
    let mut given = answers(&engineer, "fppfppss").await;
    let send = async |answers: &Value, photos: Value| {
        engineer.post("terminal/patrol/complete", json!({ "id": id, "answers": answers, "photos": photos })).await
    };
    let note = given[0]["note"].take();
    send(&given, json!([])).await.refused(400, "「电源线与接地」是关键项");
    given[0]["note"] = note;
    let done = send(&given, json!([upload_photo(&engineer).await])).await.ok();
    assert_eq!(
        pick(&done, "status score flag criticalFailures"),
        json!(["done", 66.7, "critical", "电源线与接地（破损）"])
    );
    complete(&engineer, &id, "pppppppp").await.refused(409, "已完成");
    assert_eq!(hq.bell().await, ["预警：巡检单「XJ202603020001」"]);
    assert!(b.login.bell().await.is_empty());

    let first = text(&engineer.get("terminal/patrol/checklist").await.ok()[0]["id"]);
    hq.delete(&format!("terminal/patrol-item/delete?id={first}")).await.ok();
    hq.add("terminal/patrol-item", json!({ "name": "外观", "sort": 1 })).await;
    assert_eq!(engineer.get("terminal/patrol/checklist").await.ok()[0]["name"], "外观");
    let kept = hq.row(PATROL, &id).await;
    assert_eq!(pick(&kept["results"][0], "name result"), json!(["电源线与接地", "fail"]));
    assert_eq!(pluck(&kept["photos_files"], "name"), ["现场.png"]);
}

#[tokio::test]
async fn a_shop_with_a_machine_comes_due_every_ninety_days_for_its_last_engineer() {
    let Scene { business, a, hq, shop, .. } = scene().await;
    install(&business, &shop, &["M1"]).await;
    business.terminal("空店", Some(&a), HANGZHOU).await;
    let (li, engineer) = business.user("li", "engineer", json!({})).await;
    for (day, total) in [("2026-05-23", 0), ("2026-05-24", 1), ("2026-06-01", 1)] {
        business.set_clock(day).await;
        assert_eq!(hq.total(PATROL).await, total, "{day}");
    }
    let first = hq.records(PATROL, &[]).await[0].take();
    assert_eq!(pick(&first, "dueOn flag dealerId"), json!(["2026-05-31", "overdue", a.id]));
    hq.post("terminal/patrol/assign", json!({ "id": first["id"], "assigneeId": li })).await.ok();
    complete(&engineer, &text(&first["id"]), "pppppppp").await.ok();

    business.admin.post("settings/business/save", json!({ "patrolIntervalDays": 30 })).await.ok();
    business.set_clock("2026-06-24").await;
    let second = engineer.records(PATROL, &[("status", "due")]).await[0].take();
    assert_eq!(pick(&second, "dueOn engineerId"), json!(["2026-07-01", li]));
    hq.post("terminal/patrol/cancel", json!({ "id": second["id"], "remark": "装修" })).await.ok();
    business.set_clock("2026-06-25").await;
    assert_eq!(hq.total(PATROL).await, 2);
}

#[tokio::test]
async fn open_visits_follow_a_transferred_shop_and_end_when_it_closes() {
    let Scene { business, a, b, hq, shop } = scene().await;
    let (wang, engineer) = business.user("wang", "engineer", json!({ "dealerId": a.id })).await;
    let request = json!({ "terminalId": shop, "assigneeId": wang });
    let finished = a.login.add(PATROL, request.clone()).await;
    complete(&engineer, &finished, "pppppppp").await.ok();
    let open = a.login.add(PATROL, request.clone()).await;
    let visited = a.login.add(TOUR, request.clone()).await;
    a.login.post("terminal/tour/visit", json!({ "id": visited })).await.ok();
    let planned = a.login.add(TOUR, request).await;

    let transfer = json!({ "kind": "shop", "terminalId": shop, "toDealerCode": "B" });
    let transfer = json!({ "id": a.login.add("terminal/transfer", transfer).await });
    b.login.post("terminal/transfer/accept", transfer.clone()).await.ok();
    hq.post("terminal/transfer/approve", transfer).await.ok();
    for (base, kept, moved, goer) in [(PATROL, &finished, &open, "engineerId"), (TOUR, &visited, &planned, "visitorId")]
    {
        assert_eq!(pluck(&a.login.records(base, &[]).await, "id"), [kept.as_str()]);
        assert_eq!(pluck(&b.login.records(base, &[]).await, "id"), [moved.as_str()]);
        assert!(b.login.row(base, moved).await[goer].is_null());
    }
    assert_eq!((engineer.total(PATROL).await, engineer.total("terminal").await), (1, 0));

    for command in ["terminal/pause", "terminal/close"] {
        b.login.post(command, json!({ "id": shop })).await.ok();
    }
    for (base, id) in [(PATROL, &open), (TOUR, &planned)] {
        assert_eq!(b.login.row(base, id).await["status"], "cancelled");
    }
}
