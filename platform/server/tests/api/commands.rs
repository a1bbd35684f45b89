//! Forms, row commands and the runner under them.

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn a_form_names_the_field_at_fault_and_stores_nothing() {
    let tenant = Tenant::with_models().await;
    tenant.admin.add("machine", json!({ "sn": "Taken", "modelCode": "dj20", "imei": imei(1) })).await;
    let cases = [
        ("sn", json!(" "), 400, "机器编号不能为空"),
        ("sn", json!("x".repeat(129)), 400, "128"),
        ("sn", json!({ "a": 1 }), 400, "格式"),
        ("sn", json!("TAKEN"), 409, "「TAKEN」已存在"),
        ("modelCode", json!("XX"), 400, "「XX」不存在"),
        ("imei", json!("490154203237510"), 400, "校验位"),
        ("imei", json!(imei(1)), 409, "已存在"),
        ("builtOn", json!("2026-02-30"), 400, "出厂日期"),
    ];
    for (field, value, code, cause) in cases {
        let mut form = json!({ "sn": "New", "modelCode": "DJ20" });
        form[field] = value;
        assert_eq!(tenant.admin.post("machine/add", form).await.refused(code, cause).body["result"]["field"], field);
    }
    for price in [json!(-1), json!(19.99), json!(i64::MAX)] {
        tenant
            .admin
            .post("product/machine/add", json!({ "code": "X", "name": "X", "priceFen": price }))
            .await
            .refused(400, "售价");
    }
    assert_eq!(tenant.admin.total("machine").await, 1);
}

#[tokio::test]
async fn an_edit_keeps_what_is_absent_clears_null_and_leaves_state_alone() {
    let tenant = Tenant::with_models().await;
    let id = tenant
        .admin
        .add("machine", json!({ "sn": "A", "modelCode": "DJ20", "imei": imei(1), "remark": "旧", "status": "voided" }))
        .await;
    let edit = json!({ "id": id, "version": "1", "remark": null, "builtOn": "2026-03-01", "status": "in_service", "sn": "B", "dealerId": "1" });
    let row = tenant.admin.put("machine/edit", edit).await.ok();
    let seen =
        ["sn", "status", "dealerId", "imei", "remark", "builtOn", "version", "updateBy"].map(|name| row[name].clone());
    assert_eq!(json!(seen), json!(["A", "in_stock", null, imei(1), null, "2026-03-01", 2, "boss"]));
    assert_eq!(tenant.admin.put("machine/edit", row.clone()).await.ok(), row);

    let history = tenant.admin.get(&format!("machine/history?id={id}")).await.ok();
    assert_eq!(pluck(&history, "action"), ["编辑", "新增"]);
    assert_eq!(history[0]["changes"][1], json!({ "field": "remark", "label": "备注", "from": "旧", "to": null }));
}

#[tokio::test]
async fn of_two_edits_from_one_version_one_is_refused() {
    let tenant = Tenant::with_models().await;
    let id = &tenant.add_machines(&["A"]).await[0];
    let edit = |remark| tenant.admin.put("machine/edit", json!({ "id": id, "version": 1, "remark": remark }));
    let mut replies = join_all([edit("甲"), edit("乙")]).await;
    replies.sort_by_key(|reply| reply.body["code"].as_i64());
    replies.pop().unwrap().refused(409, "已被他人修改");
    assert_eq!(replies.pop().unwrap().ok()["remark"], tenant.admin.row("machine", id).await["remark"]);
}

#[tokio::test]
async fn a_retried_write_acts_once() {
    let tenant = Tenant::with_models().await;
    let (retrying, form) = (tenant.admin.with("idempotency-key", "k1"), json!({ "sn": "A", "modelCode": "DJ20" }));
    retrying.post("machine/add", json!({ "sn": "A" })).await.refused(400, "机型");
    let answers: Vec<_> =
        join_all((0..4).map(|_| retrying.post("machine/add", form.clone()))).await.into_iter().map(Reply::ok).collect();
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    retrying.post("machine/add", json!({ "sn": "B", "modelCode": "DJ20" })).await.refused(409, "Idempotency-Key");
    assert_eq!(tenant.admin.sns(&[]).await, ["A"]);
    assert_eq!(tenant.admin.get("sys/log/list?method=machine/add").await.ok()["total"], 1);
}

#[tokio::test]
async fn a_command_that_deadlocks_is_run_again() {
    let tenant = Tenant::with_models().await;
    let id = &tenant.add_machines(&["A"]).await[0];
    // A sequence is not rolled back, so only the first attempt is told that it deadlocked.
    tenant
        .sql(
            "CREATE SEQUENCE attempt;
             CREATE FUNCTION deadlock_once() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
             BEGIN IF nextval('attempt') = 1 THEN RAISE deadlock_detected; END IF; RETURN NEW; END $$;
             CREATE TRIGGER deadlock BEFORE INSERT ON audit_log FOR EACH ROW EXECUTE FUNCTION deadlock_once()",
        )
        .await;
    assert_eq!(tenant.admin.put("machine/edit", json!({ "id": id, "remark": "x" })).await.ok()["version"], 2);
    let attempts: i64 =
        sqlx::query_scalar("SELECT last_value FROM attempt").fetch_one(&mut tenant.database().await).await.unwrap();
    assert_eq!(attempts, 2);
}

#[tokio::test]
async fn a_master_in_use_is_disabled_not_deleted() {
    let tenant = Tenant::with_models().await;
    let machine = &tenant.add_machines(&["A"]).await[0];
    let [unused, used] =
        pluck(&tenant.admin.get("product/machine/list").await.ok()["records"], "id").try_into().unwrap();
    tenant
        .admin
        .delete(&format!("product/machine/deleteBatch?ids={unused},{used}"))
        .await
        .refused(409, "机型「DJ20」正被「机器管理」");
    assert_eq!(tenant.admin.total("product/machine").await, 2);

    let disabled = tenant.admin.post("product/machine/disable", json!({ "id": used })).await.ok();
    assert_eq!((&disabled["status"], &disabled["actions"]), (&json!("disabled"), &json!(["edit", "delete", "enable"])));
    tenant.admin.post("product/machine/disable", json!({ "id": used })).await.refused(409, "状态是「停用」");
    tenant.admin.post("machine/add", json!({ "sn": "B", "modelCode": "DJ20" })).await.refused(400, "已停用");
    tenant.admin.put("machine/edit", json!({ "id": machine, "modelCode": "DJ20", "remark": "仍可编辑" })).await.ok();
    assert_eq!(pluck(&tenant.admin.get("machine/options?field=modelCode").await.ok(), "disabled"), ["false", "true"]);

    let dealer = tenant.admin.add("dealer", json!({ "code": "D1", "name": "城东" })).await;
    tenant.admin.post("machine/stock/ship", json!({ "dealerId": dealer, "sns": ["A"] })).await.ok();
    tenant.admin.delete(&format!("machine/delete?id={machine}")).await.refused(409, "在途");
}

#[tokio::test]
async fn a_bulk_command_runs_on_a_filter_or_a_selection_with_a_result_per_row() {
    let tenant = Tenant::new().await;
    tenant.admin.import("product/part", "编码,名称,售价\nA1,甲,1\nA2,乙,1\nA3,丙,1\nB1,丁,1", &[]).await.ok();
    let ids = pluck(&tenant.admin.get("product/part/list?column=code").await.ok()["records"], "id");
    tenant.admin.post("product/part/disable", json!({ "id": ids[1] })).await.ok();
    let run = async |request| {
        let job = tenant.admin.finished(&tenant.admin.post("product/part/bulk", request).await.ok()).await;
        (tenant.admin.get(&format!("sys/job/items?id={}", text(&job["id"]))).await.ok()["records"].clone(), job)
    };

    let (items, job) = run(json!({ "command": "disable", "filter": { "code": "A*" } })).await;
    assert_eq!((&job["result"], &job["done"]), (&json!({ "successCount": 2, "errorCount": 1 }), &json!(3)));
    assert_eq!(pluck(&items, "label"), ["A2", "A1", "A3"]);
    assert_eq!(items[0]["message"], "配件「A2」的状态是「停用」，不能停用");
    assert_eq!(pluck(&tenant.admin.get("product/part/list?status=active").await.ok()["records"], "code"), ["B1"]);

    let (items, _) = run(json!({ "command": "enable", "ids": [ids[0], "999"] })).await;
    assert_eq!(pluck(&items, "ok"), ["false", "true"]);
    tenant.admin.post("product/part/bulk", json!({ "command": "enable", "ids": [] })).await.refused(400, "请选择");
    let (_, reader) = tenant.user("reader", "quality", json!({})).await;
    reader.post("product/part/bulk", json!({ "command": "enable", "filter": {} })).await.refused(403, "启用");
    reader.get(&format!("sys/job/items?id={}", text(&job["id"]))).await.refused(404, "任务");
}

#[tokio::test]
async fn a_command_that_waited_for_a_row_sees_its_new_links() {
    let tenant = Tenant::new().await;
    let (user, _) = tenant.user("clerk", "", json!({})).await;
    let roles = pluck(&tenant.admin.get("sys/role/queryall").await.ok(), "id");
    let join = |role| tenant.admin.post("sys/user/addSysUserRole", json!({ "roleId": role, "userIdList": [user] }));
    join_all(roles.iter().map(join)).await.into_iter().for_each(|reply| drop(reply.ok()));
    assert_eq!(tenant.admin.row("sys/user", &user).await["selectedroles"], json!(roles));
}
