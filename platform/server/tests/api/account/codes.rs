use futures_util::future::join_all;

use super::*;
use crate::messaging::stand_ins::MailServer;

const NEW_PASSWORD: &str = "one I will remember";

async fn with_clerk() -> (Tenant, Aliyun, String, Client) {
    let tenant = Tenant::new().await;
    let aliyun = Aliyun::of(&tenant.admin).await;
    let (id, clerk) = tenant.user("clerk", "warehouse", json!({ "phone": PHONE, "email": "Clerk@example.com" })).await;
    (tenant, aliyun, id, clerk)
}

#[tokio::test]
async fn a_phone_code_signs_in_once_and_is_stored_nowhere() {
    let (tenant, aliyun, ..) = with_clerk().await;
    let replaced = sms_code(&tenant, &aliyun, "0").await;
    let code = code_from(&tenant, &aliyun, tenant.visitor.post("account/sms", json!({ "mobile": PHONE }))).await;
    assert!(code.len() == 6 && code.bytes().all(|digit| digit.is_ascii_digit()), "{code}");
    if replaced != code {
        phone_login(&tenant, &replaced).await.refused(400, "验证码错误");
    }
    let attempts = join_all((0..3).map(|_| phone_login(&tenant, &code))).await;
    let logins: Vec<_> = attempts.into_iter().filter(|reply| reply.body["code"] == 200).map(Reply::ok).collect();
    let [login] = &logins[..] else { panic!("{logins:?}") };
    assert!(login["userInfo"]["username"] == "clerk" && login["sysAllDictItems"].is_object(), "{login}");
    holder_of(&tenant, login).get("machine/list").await.ok();
    let sent = tenant.admin.get("message/sysMessage/list").await.ok();
    assert!(pluck(&sent["records"], "esContent").iter().all(|content| !content.contains(&code)), "{sent}");
}

#[tokio::test]
async fn a_code_dies_after_five_guesses_ten_minutes_or_a_freeze_and_serves_one_purpose() {
    let (tenant, aliyun, id, _) = with_clerk().await;
    let code = sms_code(&tenant, &aliyun, "0").await;
    for _ in 0..5 {
        phone_login(&tenant, "guess").await.refused(400, "验证码错误");
    }
    phone_login(&tenant, &code).await.refused(400, "验证码错误");

    let code = sms_code(&tenant, &aliyun, "0").await;
    tenant.sql("UPDATE verification_code SET created_at = now() - interval '10 minutes'").await;
    phone_login(&tenant, &code).await.refused(400, "已过期");
    phone_login(&tenant, &sms_code(&tenant, &aliyun, "2").await).await.refused(400, "验证码错误");

    let code = sms_code(&tenant, &aliyun, "0").await;
    tenant.admin.post("sys/user/freeze", json!({ "id": id })).await.ok();
    phone_login(&tenant, &code).await.refused(400, "验证码错误");
}

#[tokio::test]
async fn asking_for_a_code_is_throttled_and_does_not_tell_who_has_an_account() {
    let (tenant, ..) = with_clerk().await;
    let ask = |mobile: &str| tenant.visitor.post("sys/sms", json!({ "mobile": mobile, "smsmode": 0 }));
    ask("138").await.refused(400, "11 位");
    for mobile in [PHONE, "13900139000"] {
        let burst = join_all((0..3).map(async |_| ask(mobile).await.status)).await;
        assert_eq!(burst.iter().filter(|status| **status == 429).count(), 2, "{burst:?}");
    }
    assert_eq!(pluck(&tenant.admin.get("message/sysMessage/list").await.ok()["records"], "esReceiver"), [PHONE]);
    tenant
        .sql(
            "UPDATE verification_code SET created_at = now() - interval '1 hour';
             INSERT INTO verification_code (purpose, address, ip, created_at)
             SELECT purpose, address, ip, created_at FROM verification_code, generate_series(1, 9)",
        )
        .await;
    ask(PHONE).await.refused(429, "24 小时");
}

#[tokio::test]
async fn a_way_in_is_offered_only_while_it_is_on_and_its_codes_can_be_sent() {
    let tenant = Tenant::new().await;
    let offered = async || {
        let options = tenant.visitor.get("public/signInOptions").await.ok();
        ["phoneLogin", "passwordRecovery", "registration"].map(|way| options[way] == true)
    };
    let ask = |mode: &str| tenant.visitor.post("sys/sms", json!({ "mobile": PHONE, "smsmode": mode }));
    assert_eq!(offered().await, [false, false, false]);
    ask("0").await.refused(409, "短信服务");
    Aliyun::of(&tenant.admin).await;
    assert_eq!(offered().await, [true, true, false]);
    configure(&tenant, json!({ "phoneLogin": false, "passwordRecovery": false })).await;
    assert_eq!(offered().await, [false, false, false]);
    for mode in ["0", "1", "2"] {
        ask(mode).await.refused(409, "没有开放");
    }
    phone_login(&tenant, "123456").await.refused(409, "没有开放");

    let role = tenant.role("regional", "areas", &["sys/signIn:view", "sys/signIn:configure"]).await;
    let (_, regional) = tenant.user("regional", &role, json!({})).await;
    regional.post("sys/signIn/saveSettings", json!({ "registration": true })).await.refused(403, "数据范围");
    let platform = Server::shared().super_admin().await;
    platform.post("sys/signIn/saveSettings", json!({ "registration": true })).await.refused(400, "不能自助注册");
}

#[tokio::test]
async fn a_forgotten_password_is_reset_by_mail_and_ends_every_session() {
    let (tenant, _, _, clerk) = with_clerk().await;
    let mail = MailServer::of(&tenant.admin).await;
    tenant.visitor.post("auth/recoveryCode", json!({ "address": "clerk@EXAMPLE.com" })).await.ok();
    let body = eventually("the mail", async || mail.received().pop()).await.body();
    let code: String = body.chars().filter(char::is_ascii_digit).take(6).collect();
    let reset = |code: &str, password: &str| {
        let input = json!({ "email": "clerk@example.com", "smscode": code, "password": password });
        tenant.visitor.post("auth/forge-password", input)
    };
    reset(&code, "short").await.refused(400, "8 到 128");
    reset("guess", NEW_PASSWORD).await.refused(400, "验证码错误");
    assert_eq!(reset(&code, NEW_PASSWORD).await.ok(), json!({ "username": "clerk" }));
    reset(&code, "a second change").await.refused(400, "验证码错误");

    clerk.get("user/info").await.refused(401, "Token失效");
    tenant.visitor.login("clerk", PASSWORD).await.refused(400, "密码错误");
    tenant.visitor.login("clerk", NEW_PASSWORD).await.ok();
}

#[tokio::test]
async fn the_stock_client_s_three_steps_reset_the_password_of_the_phone_s_owner_only() {
    let (tenant, aliyun, ..) = with_clerk().await;
    let visitor = &tenant.visitor;
    assert_eq!(visitor.get("sys/user/querySysUser?username=boss").await.ok()["phone"], Value::Null);
    let code = sms_code(&tenant, &aliyun, "2").await;
    let code = text(&visitor.post("sys/user/phoneVerification", json!({ "phone": PHONE, "smscode": code })).await.ok());
    let change = [("username", "boss"), ("phone", PHONE), ("smscode", &code), ("password", NEW_PASSWORD)];
    visitor.query("sys/user/passwordChange", &change).await.ok();
    visitor.login("clerk", NEW_PASSWORD).await.ok();
    visitor.login("boss", PASSWORD).await.ok();
}
