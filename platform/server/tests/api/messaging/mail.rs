use nix::sys::signal::Signal;

use super::stand_ins::MailServer;
use super::*;

async fn write(admin: &Client, receiver: &str) -> String {
    admin
        .add(MESSAGES, json!({ "esType": 2, "esReceiver": receiver, "esTitle": "对账单", "esContent": "请查收" }))
        .await
}

async fn retry(admin: &Client, id: &str) {
    admin.post(&format!("{MESSAGES}/retry"), json!({ "id": id })).await.ok();
}

#[tokio::test]
async fn a_template_goes_out_by_smtp_with_its_values_as_text() {
    let admin = Tenant::new().await.admin;
    let server = MailServer::of(&admin).await;
    let template = json!({ "templateCode": "hi", "templateType": 2, "templateName": "您好${name}", "templateContent": "欢迎加入我们：${count}" });
    admin.add(TEMPLATES, template).await;
    let values = json!({ "name": "张三\r\nBcc: spy@example.com", "count": 3 });
    let id = text(&send_template(&admin, "hi", "zhang@example.com", values).await.ok()["id"]);

    assert_outcome(&after_attempts(&admin, &id, 1).await, 1, "已接收");
    let [mail] = &server.received()[..] else { panic!("{:?}", server.received()) };
    assert_eq!((&mail.recipients[..], mail.header("Bcc")), (&["zhang@example.com".to_string()][..], None));
    assert!(mail.header("Subject").unwrap().starts_with("您好张三"), "{mail:?}");
    assert_eq!(mail.header("From").unwrap(), "豆香坊 <noreply@example.com>");
    assert_eq!(mail.body(), "欢迎加入我们：3");
}

#[tokio::test]
async fn an_outage_is_shown_and_retried_and_a_crash_in_it_loses_nothing() {
    let mut node = Server::start(&[("DOULIAN_PRIVATE_HOSTS", "127.0.0.1")]);
    let admin = Tenant::on(&node, json!({})).await.admin;
    let server = MailServer::of(&admin).await;
    server.set_down(true);
    let id = write(&admin, "zhang@example.com").await;
    let waiting = after_attempts(&admin, &id, 1).await;
    assert_outcome(&waiting, 0, "将自动重试");
    assert!(waiting["nextTryAt"].is_string(), "{waiting}");

    node.stop(Signal::SIGKILL);
    server.set_down(false);
    node.restart(&[]);
    let admin = admin.at(&node.url);
    eventually("the mail to go", async || (admin.row(MESSAGES, &id).await["esSendStatus"] == 1).then_some(())).await;
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn a_refused_mail_can_be_corrected_and_sent_again() {
    let admin = Tenant::new().await.admin;
    let id = write(&admin, "nobody@example.com").await;
    assert_outcome(&after_attempts(&admin, &id, 1).await, 2, "还没有配置邮件服务器");
    let server = MailServer::of(&admin).await;
    retry(&admin, &id).await;
    assert_outcome(&after_attempts(&admin, &id, 2).await, 2, "no such mailbox");

    let correction = json!({ "id": id, "esReceiver": "li@example.com" });
    admin.put(&format!("{MESSAGES}/edit"), correction.clone()).await.ok();
    retry(&admin, &id).await;
    assert_outcome(&after_attempts(&admin, &id, 3).await, 1, "已接收");
    assert_eq!(server.received()[0].recipients, ["li@example.com"]);
    admin.put(&format!("{MESSAGES}/edit"), correction).await.refused(409, "已发送");
}

#[tokio::test]
async fn a_day_of_outage_ends_in_a_failure_that_can_still_be_sent() {
    let tenant = Tenant::new().await;
    let (admin, server) = (&tenant.admin, MailServer::of(&tenant.admin).await);
    server.set_down(true);
    let id = write(admin, "zhang@example.com").await;
    after_attempts(admin, &id, 1).await;
    tenant.sql("UPDATE sys_message SET setbacks = 29").await;
    retry(admin, &id).await;
    let failed = async || Some(admin.row(MESSAGES, &id).await).filter(|row| row["esSendStatus"] == 2);
    assert_outcome(&eventually("it to give up", failed).await, 2, "请手动重发");
    server.set_down(false);
    retry(admin, &id).await;
    eventually("the mail to go", async || server.received().pop()).await;
}

#[tokio::test]
async fn a_password_is_sealed_never_shown_and_never_sent_to_another_server() {
    let tenant = Tenant::new().await;
    let (admin, server) = (&tenant.admin, MailServer::of(&tenant.admin).await);
    let test = async || admin.post("message/settings/testMail", json!({ "receiver": "a@example.com" })).await.ok();
    let save = async |server: &MailServer, password: &str| {
        let mut settings = server.settings();
        settings["password"] = password.into();
        admin.post("message/settings/saveMail", settings).await
    };
    let shown = admin.get("message/settings").await.ok();
    assert_eq!((&shown["mailSource"], &shown["mail"]["username"]), (&json!("own"), &json!("postman")));
    let stored = sqlx::query_scalar(
        "SELECT concat(settings, encode(secret, 'escape'), (SELECT string_agg(request_param, '') FROM audit_log))
         FROM sys_message_account",
    );
    let stored: String = stored.fetch_one(&mut tenant.database().await).await.unwrap();
    assert!(!format!("{shown}{stored}").contains(MailServer::PASSWORD));

    save(&server, "").await.ok();
    assert_eq!(test().await["sent"], true);
    save(&MailServer::start().await, "").await.refused(400, "重新填写");
    save(&server, "wrong").await.ok();
    assert!(text(&test().await["result"]).contains("不接受账号或密码"));
}

#[tokio::test]
async fn starttls_is_never_given_up_for_plain_text() {
    let (admin, server) = (Tenant::new().await.admin, MailServer::start().await);
    let mut settings = server.settings();
    settings["security"] = "starttls".into();
    admin.post("message/settings/saveMail", settings).await.ok();
    let outcome = admin.post("message/settings/testMail", json!({ "receiver": "a@example.com" })).await.ok();
    assert_eq!((&outcome["sent"], server.received().len()), (&json!(false), 0), "{outcome}");
}

#[tokio::test]
async fn a_scoped_role_cannot_see_or_change_where_messages_go() {
    let tenant = Tenant::new().await;
    let grants = ["message/settings:view", "message/settings:edit", "message/sysMessageTemplate:view"];
    let (_, local) = tenant.user("local", &tenant.role("local", "own", &grants).await, json!({})).await;
    local.get("message/settings").await.refused(403, "数据范围");
    local.get(&format!("{TEMPLATES}/builtIn")).await.refused(403, "数据范围");
    local.post("message/settings/saveMail", MailServer::start().await.settings()).await.refused(403, "数据范围");
}
