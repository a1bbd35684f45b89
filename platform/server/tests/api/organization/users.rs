use super::*;

#[tokio::test]
async fn a_user_s_row_and_login_have_the_whole_user_info() {
    let tenant = Tenant::new().await;
    let (sales, service) = (tenant.department("销售部", "").await, tenant.department("售后部", "").await);
    tenant.admin.add("sys/position", json!({ "code": "mgr", "name": "经理", "postRank": "3" })).await;
    let picture =
        tenant.admin.upload("sys/user/uploadFile", "me.png", *b"\x89PNG\r\n\x1a\n", &[("field", "avatar")]).await.ok();
    let given = json!({
        "id": tenant.admin.get("sys/user/generateUserId").await.ok(), "avatar": picture["path"], "post": "mgr", "sex": 2,
        "birthday": "1990-05-01", "workNo": "007", "selecteddeparts": format!("{sales},{service},"), "departIds": sales,
        "userIdentity": "2", "activitiSync": "1",
    });
    let (id, _) = tenant.user("wang", "", given).await;

    let row = tenant.admin.row("sys/user", &id).await;
    let login = tenant.visitor.login("wang", PASSWORD).await.ok();
    let expected = json!({
        "orgCode": "A01", "orgCodeTxt": "销售部,售后部", "post": "mgr", "sex": 2, "birthday": "1990-05-01", "workNo": "007",
        "delFlag": 0, "activitiSync": 0, "userIdentity": 2, "departIds": sales, "relTenantIds": tenant.id.to_string(), "status": 1,
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!((&row[name], &login["userInfo"][name]), (value, value), "{name}");
    }
    assert_eq!((&row["post_dictText"], &row["departIds_dictText"]), (&json!("经理"), &json!("销售部")));
    assert_eq!(row["avatar"], picture["path"]);
    assert_eq!(login["userInfo"]["avatar"], format!("{}?tenantId={}", text(&picture["path"]), tenant.id));
    assert_eq!(tenant.admin.put("sys/user/edit", row.clone()).await.ok()["version"], row["version"]);

    let departments = tenant.admin.get(&format!("sys/user/userDepartList?userId={id}")).await.ok();
    assert_eq!(departments[1], json!({ "key": service, "value": service, "title": "售后部" }));
    assert_eq!(
        pluck(&tenant.admin.get(&format!("sys/user/queryUserByDepId?id={service}")).await.ok(), "username"),
        ["wang"]
    );
    let position = text(&tenant.admin.get("sys/position/list").await.ok()["records"][0]["id"]);
    tenant.admin.delete(&format!("sys/position/delete?id={position}")).await.refused(409, "用户管理");
}

#[tokio::test]
async fn a_user_in_several_departments_chooses_the_one_to_work_under() {
    let tenant = Tenant::new().await;
    let (sales, service) = (tenant.department("销售部", "").await, tenant.department("售后部", "").await);
    tenant.department("财务部", "").await;
    let (id, wang) = tenant.user("wang", "", json!({})).await;
    for (departments, count) in [(String::new(), 0), (sales.clone(), 1), (format!("{sales},{service}"), 2)] {
        tenant.admin.put("sys/user/edit", json!({ "id": id, "selecteddeparts": departments })).await.ok();
        let login = tenant.visitor.login("wang", PASSWORD).await.ok();
        assert_eq!((&login["multi_depart"], login["departs"].as_array().unwrap().len()), (&json!(count), count));
    }
    let own = async || wang.get("sys/user/getCurrentUserDeparts").await.ok();
    assert_eq!(pluck(&own().await["list"], "departName"), ["销售部", "售后部"]);

    let choice = json!({ "username": "boss", "orgCode": "A02" });
    assert_eq!(wang.put("sys/selectDepart", choice.clone()).await.ok()["userInfo"]["orgCode"], "A02");
    assert_eq!(wang.post("sys/selectDepart", choice).await.ok()["userInfo"]["username"], "wang");
    wang.put("sys/selectDepart", json!({ "orgCode": "A03" })).await.refused(400, "自己所在的部门");
    assert_eq!(own().await["orgCode"], "A02");
    tenant.admin.put("sys/user/edit", json!({ "id": id, "selecteddeparts": sales })).await.ok();
    assert_eq!(own().await["orgCode"], "A01");
}

#[tokio::test]
async fn a_deleted_user_is_signed_out_and_waits_in_the_bin_to_be_restored_or_purged() {
    let tenant = Tenant::new().await;
    let (wang_id, wang) = tenant.user("wang", "warehouse", json!({ "phone": "13800000001" })).await;
    let (li, _) = tenant.user("li", &tenant.role("temp", "all", &[]).await, json!({})).await;
    tenant.admin.put("sys/user/frozenBatch", json!({ "ids": format!("{li},"), "status": "2" })).await.ok();
    tenant.admin.delete(&format!("sys/user/deleteBatch?ids={wang_id},{li}")).await.ok();
    assert_eq!(wang.get("machine/list").await.status, 401);
    assert_eq!(tenant.visitor.login("wang", PASSWORD).await.body["success"], false);
    assert_eq!(tenant.admin.total("sys/user").await, 1);
    assert_eq!(pluck(&tenant.admin.get("sys/user/recycleBin").await.ok(), "username"), ["wang", "li"]);
    tenant.admin.post("sys/user/unfreeze", json!({ "id": wang_id })).await.refused(404, "不存在");
    let twin = json!({ "username": "new", "realname": "新", "password": PASSWORD, "phone": "13800000001" });
    tenant.admin.post("sys/user/add", twin.clone()).await.refused(409, "回收站");
    // Only a user in the bin has this role.
    tenant.admin.delete(&format!("sys/role/delete?id={}", tenant.role_id("temp").await)).await.ok();

    let (_, clerk) =
        tenant.user("clerk", &tenant.role("hr", "all", &["sys/user:restore", "sys/user:purge"]).await, json!({})).await;
    clerk.put("sys/user/putRecycleBin", json!({ "userIds": wang_id })).await.refused(403, "超出您自己权限");
    tenant.admin.put("sys/user/putRecycleBin", json!({ "userIds": format!("{wang_id},{li}") })).await.ok();
    tenant.visitor.signed_in("wang", PASSWORD).await.get("machine/list").await.ok();
    assert_eq!(tenant.admin.row("sys/user", &li).await["status"], 2);

    let purge = format!("sys/user/deleteRecycleBin?userIds={wang_id}");
    tenant.admin.delete(&purge).await.refused(404, "不存在");
    tenant.admin.delete(&format!("sys/user/delete?id={wang_id}")).await.ok();
    tenant.admin.delete(&purge).await.ok();
    assert_eq!(tenant.admin.get("sys/user/recycleBin").await.ok(), json!([]));
    tenant.admin.post("sys/user/add", twin).await.ok();
}

#[tokio::test]
async fn users_import_with_their_departments_roles_and_posts_and_an_undo_leaves_nothing_in_the_bin() {
    let tenant = Tenant::new().await;
    let east = tenant.department("华东", "").await;
    tenant.department("销售部", &east).await;
    tenant.department("销售部", "").await;
    tenant.admin.import("sys/position", "职务名称,职务编码,职级\n经理,mgr,中级", &[]).await.ok();
    let sheet = "登录账号,姓名,角色,部门,职务,负责部门\nwang,王芳,\"仓库,finance\",\"华东,A01A01\",经理,华东\nli,李明,,销售部,,\n";
    let report = tenant.admin.import("sys/user", sheet, &[]).await.ok();
    assert!(text(&report["errors"][0]["message"]).contains("请改填机构编码"), "{report}");
    let wang = tenant.admin.get("sys/user/list?username=wang").await.ok()["records"][0].clone();
    let shown = ["selectedroles_dictText", "orgCodeTxt", "post", "departIds"].map(|name| text(&wang[name]));
    assert_eq!(shown, ["仓库,财务", "华东,销售部", "mgr", &east]);
    let exported = format!("{:?}", rows_of(&tenant.admin.get("sys/user/exportXls").await.bytes));
    assert!(exported.contains("华东,销售部") && !exported.contains("同步工作流"), "{exported}");

    tenant
        .admin
        .put("sys/user/changePassword", json!({ "username": "boss", "password": "short" }))
        .await
        .refused(400, "8 到");
    tenant.admin.post("sys/user/importUndo", json!({ "id": report["batchId"] })).await.ok();
    assert_eq!(
        (tenant.admin.total("sys/user").await, tenant.admin.get("sys/user/recycleBin").await.ok()),
        (1, json!([]))
    );
}
