use super::stand_ins::{Aliyun, MailServer};
use super::*;

const PHONE: &str = "13800138000";

async fn add_template(admin: &Client, provider_code: &str) {
    let template = json!({
        "templateCode": "shipped", "templateType": 1, "templateName": "发货", "templateContent": "${goods}已发货",
        "providerCode": provider_code,
    });
    admin.add(TEMPLATES, template).await;
}

/// Sends the template, and returns the message after its first attempt.
async fn ship(admin: &Client, goods: &str) -> Value {
    let queued = send_template(admin, "shipped", PHONE, json!({ "goods": goods })).await.ok();
    after_attempts(admin, &text(&queued["id"]), 1).await
}

#[tokio::test]
async fn aliyun_accepts_our_signature_whatever_the_values_hold() {
    let admin = Tenant::new().await.admin;
    let aliyun = Aliyun::of(&admin).await;
    add_template(&admin, "SMS_200").await;
    let goods = "豆浆机 *2 + ~1 &a=b \"'%/";
    assert_outcome(&ship(&admin, goods).await, 1, "9006^0");
    assert_eq!(aliyun.sent(), [(PHONE.into(), "SMS_200".into(), json!({ "goods": goods }))]);

    let mut settings = aliyun.settings();
    settings["accessKeySecret"] = "wrong".into();
    admin.post("message/settings/saveSms", settings).await.ok();
    assert_outcome(&ship(&admin, goods).await, 2, "SignatureDoesNotMatch");
}

#[tokio::test]
async fn an_sms_outage_is_retried_but_a_refusal_is_not() {
    let admin = Tenant::new().await.admin;
    let aliyun = Aliyun::of(&admin).await;
    add_template(&admin, "SMS_200").await;
    aliyun.set_down(true);
    let waiting = ship(&admin, "滤网").await;
    assert_outcome(&waiting, 0, "ServiceUnavailable");
    aliyun.set_down(false);
    admin.post(&format!("{MESSAGES}/retry"), json!({ "id": waiting["id"] })).await.ok();
    eventually("the SMS to go", async || aliyun.sent().pop()).await;

    let unapproved =
        json!({ "esType": 1, "esReceiver": PHONE, "esTitle": "题", "esContent": "文", "providerCode": "SMS_9" });
    let refused = after_attempts(&admin, &admin.add(MESSAGES, unapproved).await, 1).await;
    assert_outcome(&refused, 2, "isv.SMS_TEMPLATE_ILLEGAL");
    assert_eq!((&refused["nextTryAt"], aliyun.sent().len()), (&Value::Null, 1));
}

#[tokio::test]
async fn providers_are_the_platform_s_unless_a_tenant_sets_its_own_and_a_sandbox_only_simulates() {
    let server = Server::start(&[("DOULIAN_PRIVATE_HOSTS", "127.0.0.1")]);
    let (platform, admin) = (server.super_admin().await, Tenant::on(&server, json!({})).await.admin);
    let sources = async |admin: &Client| {
        let shown = admin.get("message/settings").await.ok();
        [text(&shown["mailSource"]), text(&shown["smsSource"])]
    };
    let test_mail = async || admin.post("message/settings/testMail", json!({ "receiver": "a@example.com" })).await.ok();
    assert_eq!(sources(&admin).await, ["none", "none"]);
    let (shared_mail, shared_sms) = (MailServer::of(&platform).await, Aliyun::of(&platform).await);
    let shown = admin.get("message/settings").await.ok();
    assert_eq!(shown, json!({ "mailSource": "platform", "mail": null, "smsSource": "platform", "sms": null }));
    test_mail().await;

    // On the platform's account, a tenant cannot pick which of the platform's templates is sent.
    add_template(&admin, "SMS_100").await;
    assert_outcome(&ship(&admin, "甲").await, 2, "平台的短信账号没有这个模板");
    add_template(&platform, "SMS_200").await;
    ship(&admin, "乙").await;

    let (own_mail, own_sms) = (MailServer::of(&admin).await, Aliyun::of(&admin).await);
    assert_eq!(sources(&admin).await, ["own", "own"]);
    test_mail().await;
    ship(&admin, "丙").await;
    admin.post("message/settings/removeMail", json!({})).await.ok();
    test_mail().await;

    let sandbox = Tenant::on(&server, json!({ "sandbox": true })).await.admin;
    add_template(&sandbox, "").await;
    assert_eq!(sources(&sandbox).await, ["platform", "simulator"]);
    assert_outcome(&ship(&sandbox, "丁").await, 1, "模拟器");
    sandbox.post("message/settings/saveSms", own_sms.settings()).await.refused(409, "模拟器");

    assert_eq!((shared_mail.received().len(), own_mail.received().len()), (2, 1));
    assert_eq!(shared_sms.sent(), [(PHONE.into(), "SMS_200".into(), json!({ "goods": "乙" }))]);
    assert_eq!(own_sms.sent(), [(PHONE.into(), "SMS_100".into(), json!({ "goods": "丙" }))]);
}

#[tokio::test]
async fn a_tenant_cannot_name_an_inside_host_that_the_operator_has_not_listed() {
    let admin = Tenant::new().await.admin;
    let (mut mail, mut sms) = (MailServer::start().await.settings(), Aliyun::start().await.settings());
    mail["host"] = "localhost".into();
    sms["endpoint"] = text(&sms["endpoint"]).replace("127.0.0.1", "localhost").into();
    admin.post("message/settings/saveMail", mail).await.refused(400, "公网地址");
    admin.post("message/settings/saveSms", sms).await.refused(400, "公网地址");
}
