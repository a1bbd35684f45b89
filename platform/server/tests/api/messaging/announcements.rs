use super::*;

async fn inbox(user: &Client, filter: &[(&str, &str)]) -> Vec<String> {
    pluck(&user.query("sys/sysAnnouncementSend/getMyAnnouncementSend", filter).await.ok()["records"], "titile")
}

#[tokio::test]
async fn an_announcement_is_seen_from_its_release_until_it_is_revoked() {
    let tenant = Tenant::new().await;
    let (admin, (_, clerk)) = (&tenant.admin, tenant.user("clerk", "", json!({})).await);
    let id = admin.add(NOTICES, json!({ "titile": "放假通知", "msgContent": "<p>三天</p>", "priority": "H" })).await;
    let call = async |name: &str| admin.get(&format!("{NOTICES}/{name}?id={id}")).await;
    assert_eq!(admin.row(NOTICES, &id).await["sendStatus"], "0");
    assert_eq!(bell(&clerk).await["anntMsgTotal"], 0);
    clerk.get(&format!("{NOTICES}/queryById?id={id}")).await.refused(404, "不存在");
    call("doReovkeData").await.refused(409, "未发布");

    let released = call("doReleaseData").await.ok();
    assert_eq!((&released["sendStatus"], &released["sendStatus_dictText"]), (&json!("1"), &json!("已发布")));
    assert_eq!((&released["sender"], &released["msgCategory"]), (&json!("boss"), &json!("1")));
    assert_eq!(released["actions"], json!(["revoke"]));
    let shown = &bell(&clerk).await["anntMsgList"][0];
    assert_eq!((&shown["titile"], &shown["priority"]), (&json!("放假通知"), &json!("H")));
    assert_eq!(&clerk.row(NOTICES, &id).await, shown);
    call("doReleaseData").await.refused(409, "已发布");
    admin.put(&format!("{NOTICES}/edit"), json!({ "id": id, "titile": "改" })).await.refused(409, "已发布");
    admin.delete(&format!("{NOTICES}/delete?id={id}")).await.refused(409, "已发布");
    mark_read(&clerk, &id).await.ok();

    assert!(call("doReovkeData").await.ok()["cancelTime"].is_string());
    assert!(inbox(&clerk, &[]).await.is_empty());
    mark_read(&clerk, &id).await.refused(404, "撤销");
    admin.get(&format!("{NOTICES}/syncNotic?anntId={id}")).await.refused(409, "已发布");

    admin.put(&format!("{NOTICES}/edit"), json!({ "id": id, "titile": "放假通知（更正）" })).await.ok();
    call("doReleaseData").await.ok();
    assert_eq!(pluck(&bell(&clerk).await["anntMsgList"], "titile"), ["放假通知（更正）"]);
}

#[tokio::test]
async fn only_the_chosen_users_get_it_and_the_author_sees_who_has_read_it() {
    let tenant = Tenant::new().await;
    let admin = &tenant.admin;
    let (ann_id, ann) = tenant.user("ann", "", json!({})).await;
    let (bob_id, _) = tenant.user("bob", "", json!({})).await;
    let (_, eve) = tenant.user("eve", "", json!({})).await;
    let chosen = format!("{ann_id},{bob_id}");
    let id = publish(admin, json!({ "titile": "调薪", "msgType": "USER", "userIds": format!("{chosen},") })).await;

    assert!(inbox(&eve, &[]).await.is_empty());
    eve.get(&format!("{NOTICES}/queryById?id={id}")).await.refused(404, "不存在");
    mark_read(&eve, &id).await.refused(404, "不存在");
    ann.post("sys/sysAnnouncementSend/editByAnntIdAndUserId", json!({ "anntId": id })).await.ok();
    assert!(ann.row(NOTICES, &id).await["userIds"].is_null());

    let row = admin.row(NOTICES, &id).await;
    assert_eq!((&row["readCount"], &row["receiverCount"], &row["userIds"]), (&json!(1), &json!(2), &json!(chosen)));
    for (flag, names) in [("", &["ann", "bob"][..]), ("1", &["ann"]), ("0", &["bob"])] {
        let readers = admin.get(&format!("{NOTICES}/readers?id={id}&readFlag={flag}")).await.ok();
        assert_eq!(pluck(&readers["records"], "username"), names);
    }
}

#[tokio::test]
async fn the_bell_has_five_of_each_kind_and_my_messages_has_them_all() {
    let admin = Tenant::new().await.admin;
    let mut ids = Vec::new();
    for number in 1..=7 {
        ids.push(publish(&admin, json!({ "titile": format!("公告 {number}") })).await);
    }
    publish(&admin, json!({ "titile": "100% 维护", "msgCategory": "2" })).await;
    mark_read(&admin, &ids[6]).await.ok();

    let unread = bell(&admin).await;
    assert_eq!(pluck(&unread["anntMsgList"], "titile"), ["公告 6", "公告 5", "公告 4", "公告 3", "公告 2"]);
    assert_eq!((&unread["anntMsgTotal"], &unread["sysMsgTotal"]), (&json!(6), &json!(1)));
    assert_eq!(inbox(&admin, &[("readFlag", "1")]).await, ["公告 7"]);
    assert_eq!(inbox(&admin, &[("titile", "*%*")]).await, ["100% 维护"]);
    assert_eq!(inbox(&admin, &[("pageNo", "2"), ("pageSize", "7")]).await, ["公告 1"]);
    let first = &admin.get("sys/sysAnnouncementSend/getMyAnnouncementSend?msgCategory=1").await.ok()["records"][0];
    assert_eq!((&first["anntId"], &first["readFlag"]), (&json!(ids[6]), &json!("1")));

    admin.put("sys/sysAnnouncementSend/readAll", json!({})).await.ok();
    assert_eq!(bell(&admin).await, json!({ "anntMsgList": [], "anntMsgTotal": 0, "sysMsgList": [], "sysMsgTotal": 0 }));
}

#[tokio::test]
async fn html_is_sanitized_when_saved_and_again_when_shown() {
    const DIRTY: &str =
        r#"<p onclick="x()"><b>好</b><script>x()</script><a href="javascript:x()">链</a></p><iframe></iframe>"#;
    let tenant = Tenant::new().await;
    let assert_clean = |html: &Value| {
        let html = text(html);
        assert!(html.starts_with("<p><b>好</b><a") && !html.contains("x()") && !html.contains("iframe"), "{html}");
    };
    let id = publish(&tenant.admin, json!({ "titile": "<i>题</i>", "msgContent": DIRTY })).await;
    let row = tenant.admin.row(NOTICES, &id).await;
    assert_clean(&row["msgContent"]);
    assert_eq!(row["titile"], "<i>题</i>");

    tenant.sql(&format!("UPDATE sys_announcement SET msg_content = '{DIRTY}'")).await;
    assert_clean(&bell(&tenant.admin).await["anntMsgList"][0]["msgContent"]);
}

#[tokio::test]
async fn a_notice_waits_for_its_start_and_leaves_the_bell_at_its_end() {
    let admin = Tenant::sandbox().await.admin;
    let at = async |now: &str| {
        admin.post("sandbox/clock", json!({ "now": now })).await.ok();
        (bell(&admin).await["anntMsgTotal"].as_i64().unwrap(), inbox(&admin, &[]).await.len())
    };
    at("2030-01-01 00:00:00").await;
    let span = json!({ "titile": "盘点", "startTime": "2030-01-02 00:00:00", "endTime": "2030-01-03 00:00:00" });
    publish(&admin, span.clone()).await;
    assert_eq!(at("2030-01-01 23:59:59").await, (0, 0));
    assert_eq!(at("2030-01-02 00:00:00").await, (1, 1));
    assert_eq!(at("2030-01-03 00:00:00").await, (0, 1));
    let late = admin.add(NOTICES, span).await;
    admin.get(&format!("{NOTICES}/doReleaseData?id={late}")).await.refused(409, "已过");
}

#[tokio::test]
async fn a_bad_announcement_is_refused_with_its_cause_and_leaves_nothing() {
    let admin = Tenant::new().await.admin;
    for (mut fields, cause) in [
        (json!({ "msgType": "USER" }), "至少选择一位"),
        (json!({ "msgType": "USER", "userIds": "999" }), "不存在"),
        (json!({ "startTime": "2030-01-02 00:00:00", "endTime": "2030-01-01 00:00:00" }), "应晚于"),
        (json!({ "openPage": "//example.com" }), "本系统内"),
        (json!({ "openPage": "/\\example.com" }), "本系统内"),
        (json!({ "msgContent": "长".repeat(30_001) }), "不能超过"),
        (json!({ "msgContent": "&".repeat(29_000) }), "不能超过"),
    ] {
        fields["titile"] = "题".into();
        admin.post(&format!("{NOTICES}/add"), fields).await.refused(400, cause);
    }
    assert_eq!(admin.total(NOTICES).await, 0);
}

#[tokio::test]
async fn a_scoped_role_cannot_announce_to_the_whole_tenant() {
    let tenant = Tenant::new().await;
    let grants = ["sys/annountCement:view", "sys/annountCement:add", "sys/annountCement:release"];
    let (_, author) = tenant.user("author", &tenant.role("local", "own", &grants).await, json!({})).await;
    let id = tenant.admin.add(NOTICES, json!({ "titile": "草稿" })).await;
    author.post(&format!("{NOTICES}/add"), json!({ "titile": "题" })).await.refused(400, "数据范围");
    for call in ["doReleaseData", "queryById", "readers"] {
        author.get(&format!("{NOTICES}/{call}?id={id}")).await.refused(404, "不存在");
    }
}

#[tokio::test]
async fn an_export_imports_as_drafts() {
    let (from, to) = (Tenant::new().await.admin, Tenant::new().await.admin);
    publish(&from, json!({ "titile": "搬迁", "msgContent": "<p>新址</p>", "priority": "M" })).await;
    let workbook = from.get(&format!("{NOTICES}/exportXls")).await.bytes;
    assert_eq!(to.upload(&format!("{NOTICES}/importExcel"), "公告.xlsx", workbook, &[]).await.ok()["successCount"], 1);
    let row = &to.get(&format!("{NOTICES}/list")).await.ok()["records"][0];
    assert_eq!([&row["sendStatus"], &row["priority"], &row["msgContent"]], ["0", "M", "<p>新址</p>"]);
}

#[tokio::test]
async fn those_who_receive_a_notice_get_links_to_its_files_and_nobody_else_does() {
    let tenant = Tenant::new().await;
    let (admin, (id, clerk)) = (&tenant.admin, tenant.user("clerk", "", json!({})).await);
    let (_, other) = tenant.user("other", "", json!({})).await;
    let upload = async |field: &str, name: &str, bytes: &[u8]| {
        text(&admin.upload(&format!("{NOTICES}/uploadFile"), name, bytes, &[("field", field)]).await.ok()["path"])
    };
    let picture = upload("pictures", "门店.png", b"\x89PNG\r\n\x1a\n and so on").await;
    let roster = upload("attachments", "值班表.txt", b"Monday").await;
    let content = format!(r#"<img src="{picture}">"#);
    let announcement = json!({
        "titile": "值班", "msgType": "USER", "userIds": id,
        "msgContent": content, "pictures": [picture], "attachments": [roster],
    });
    let notice_id = publish(admin, announcement).await;

    let notice = &bell(&clerk).await["anntMsgList"][0];
    assert_eq!((text(&notice["msgContent"]), text(&notice["pictures"][0]["path"])), (content, picture));
    assert_eq!(clerk.get(text(&notice["attachments"][0]["url"]).trim_start_matches('/')).await.bytes, b"Monday");
    other.get(&format!("{NOTICES}/queryById?id={notice_id}")).await.refused(404, "不存在");
}
