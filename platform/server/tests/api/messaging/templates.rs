use super::*;

#[tokio::test]
async fn a_built_in_message_reaches_the_bell_linked_to_its_document() {
    let tenant = Tenant::new().await;
    let (_, engineer) = tenant.user("engineer", "", json!({})).await;
    let input = json!({
        "templateCode": "assigned", "msgType": 4, "receiver": "engineer", "busId": "7", "openPage": "/machine/list?sn=A1",
        "testData": r#"{"document":"工单 <7>","actor":"${document}"}"#,
    });
    let id = text(&tenant.admin.post(&format!("{TEMPLATES}/sendMsg"), input).await.ok()["id"]);

    let notice = &bell(&engineer).await["sysMsgList"][0];
    assert_eq!(notice["titile"], "工单 <7>已分派给您");
    assert_eq!(notice["msgContent"], "<p>${document}把工单 &lt;7&gt;分派给了您，请及时处理。</p>");
    assert_eq!([&notice["openType"], &notice["openPage"], &notice["busId"]], ["url", "/machine/list?sn=A1", "7"]);
    assert_outcome(&tenant.admin.row(MESSAGES, &id).await, 1, "已送达");
    assert_eq!((tenant.admin.total(NOTICES).await, &bell(&tenant.admin).await["sysMsgTotal"]), (0, &json!(0)));
}

#[tokio::test]
async fn a_tenant_s_rewording_is_its_own_and_deleting_it_restores_the_built_in() {
    let (ours, theirs) = (Tenant::new().await.admin, Tenant::new().await.admin);
    let title = async |admin: &Client| {
        send_template(admin, "warning", "boss", json!({ "document": "A1", "reason": "离线" })).await.ok();
        text(&bell(admin).await["sysMsgList"][0]["titile"])
    };
    let rewording = json!({ "templateCode": "WARNING", "templateType": 4, "templateName": "${reason}！", "templateContent": "快看" });
    let id = ours.add(TEMPLATES, rewording).await;
    assert_eq!([title(&ours).await, title(&theirs).await], ["离线！", "预警：A1"]);
    let listed = ours.get(&format!("{TEMPLATES}/builtIn")).await.ok();
    let warning = listed.as_array().unwrap().iter().find(|template| template["templateCode"] == "warning").unwrap();
    assert_eq!((&warning["overrideId"], &warning["templateContent"]), (&json!(id), &json!("快看")));

    ours.delete(&format!("{TEMPLATES}/delete?id={id}")).await.ok();
    assert_eq!(title(&ours).await, "预警：A1");
}

#[tokio::test]
async fn a_template_that_could_not_be_sent_is_refused() {
    let admin = Tenant::new().await.admin;
    for (code, channel, content, cause) in [
        ("own", 2, "您好 ${name", "应写成"),
        ("own", 3, "微信", "短信、邮件、站内信"),
        ("assigned", 2, "${document}", "发送方式"),
        ("assigned", 4, "${salary}", "可用的有 ${actor}、${document}"),
        ("code_sms", 1, "没有验证码", "必须含有 ${code}"),
    ] {
        let template =
            json!({ "templateCode": code, "templateType": channel, "templateName": "题", "templateContent": content });
        admin.post(&format!("{TEMPLATES}/add"), template).await.refused(400, cause);
    }
    assert_eq!(admin.total(TEMPLATES).await, 0);
}

#[tokio::test]
async fn a_test_send_names_what_is_wrong_and_sends_nothing() {
    let admin = Tenant::sandbox().await.admin;
    let values = json!({ "document": "A", "actor": "B" });
    send_template(&admin, "absent", "boss", json!({})).await.refused(404, "absent");
    send_template(&admin, "assigned", "boss", json!({ "document": "A" })).await.refused(400, "${actor}");
    send_template(&admin, "assigned", "boss", json!("{oops")).await.refused(400, "JSON");
    send_template(&admin, "assigned", "ghost", values).await.refused(400, "ghost");
    let code = json!({ "purpose": "登录", "code": "1", "minutes": 1 });
    send_template(&admin, "code_sms", "13800000000,13900000000", code.clone()).await.refused(400, "手机号");
    send_template(&admin, "code_mail", "a@example.com\r\nBcc: b@example.com", code).await.refused(400, "格式");
    assert_eq!(admin.total(MESSAGES).await, 0);
}

#[tokio::test]
async fn imported_messages_wait_until_somebody_sends_them() {
    let admin = Tenant::new().await.admin;
    let sheet = "标题,发送方式,接收人,内容\n开会,站内信,boss,九点\n开会,站内信,ghost,九点\n";
    let report = admin.import(MESSAGES, sheet, &[]).await.ok();
    assert_eq!((&report["successCount"], &report["errorCount"]), (&json!(1), &json!(1)));
    let waiting = &admin.get(&format!("{MESSAGES}/list")).await.ok()["records"][0];
    assert_outcome(waiting, 0, "不会自动发送");
    assert_eq!(bell(&admin).await["sysMsgTotal"], 0);

    admin.post(&format!("{MESSAGES}/retry"), json!({ "id": waiting["id"] })).await.ok();
    admin.post(&format!("{MESSAGES}/retry"), json!({ "id": waiting["id"] })).await.refused(409, "已发送");
    assert_eq!(bell(&admin).await["sysMsgTotal"], 1);
}

#[tokio::test]
async fn a_wording_is_previewed_before_it_is_saved() {
    let admin = Tenant::new().await.admin;
    let draft =
        json!({ "templateName": "${姓名}，您好", "templateContent": "欠款 ${amount}", "testData": { "姓名": "张三" } });
    assert_eq!(
        admin.post(&format!("{TEMPLATES}/preview"), draft).await.ok(),
        json!({ "title": "张三，您好", "content": "欠款 ${amount}", "names": ["姓名", "amount"], "missing": ["amount"] })
    );
}
