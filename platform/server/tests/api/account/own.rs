use super::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and the rest of a picture";

#[tokio::test]
async fn a_user_sees_and_ends_their_own_sessions_and_nobody_else_s() {
    let tenant = Tenant::new().await;
    let (_, desk) = tenant.user("clerk", "", json!({})).await;
    let agent = "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/126.0 Mobile Safari/537.36";
    let phone = tenant.visitor.with("user-agent", agent).with("x-forwarded-for", "203.0.113.9");
    let phone = phone.signed_in("clerk", PASSWORD).await;
    let sessions = desk.get("account/sessions").await.ok();
    assert_eq!(pluck(&sessions, "current"), ["true", "false"]);
    assert_eq!(
        ["device", "ip", "way"].map(|name| text(&sessions[1][name])),
        ["Chrome · Android", "203.0.113.9", "密码"]
    );

    tenant.sql("UPDATE sys_session SET last_seen_at = '2020-01-01'").await;
    phone.get("user/info").await.ok();
    assert!(!text(&desk.get("account/sessions").await.ok()[1]["lastSeenAt"]).starts_with("2020"));

    let end = json!({ "id": sessions[1]["id"] });
    tenant.admin.post("account/endSession", end.clone()).await.refused(404, "已经退出");
    desk.post("account/endSession", end).await.ok();
    phone.get("user/info").await.refused(401, "Token失效");
    let laptop = tenant.visitor.signed_in("clerk", PASSWORD).await;
    desk.post("account/endOtherSessions", json!({})).await.ok();
    laptop.get("user/info").await.refused(401, "Token失效");
    assert_eq!(pluck(&desk.get("account/sessions").await.ok(), "current"), ["true"]);
    tenant.admin.get("user/info").await.ok();
}

#[tokio::test]
async fn two_nodes_agree_at_once_on_a_freeze_an_ended_session_and_a_revoked_key() {
    let first = Server::start(&[]);
    let second = first.second_node();
    let tenant = Tenant::on(&first, json!({})).await;
    let (id, clerk) = tenant.user("clerk", "warehouse", json!({})).await;
    let expires_at = kernel::Time(kernel::Time::real_now().0 + std::time::Duration::from_secs(86_400));
    let key = json!({ "name": "ERP", "roleId": "warehouse", "expiresAt": expires_at });
    let key = tenant.admin.post("sys/apiKey/add", key).await.ok();
    for (caller, path, input) in [
        (clerk, "sys/user/freeze", json!({ "id": id })),
        (tenant.visitor.signed_in("boss", PASSWORD).await, "account/endOtherSessions", json!({})),
        (tenant.visitor.with("x-access-token", text(&key["secret"])), "sys/apiKey/revoke", json!({ "id": key["id"] })),
    ] {
        let elsewhere = caller.at(&second.url);
        // The second list is served from the node's cache of the caller.
        elsewhere.get("machine/list").await.ok();
        elsewhere.get("machine/list").await.ok();
        tenant.admin.post(path, input).await.ok();
        elsewhere.get("machine/list").await.refused(401, "Token失效");
    }
}

#[tokio::test]
async fn a_user_edits_their_own_details_but_not_their_name_roles_or_phone() {
    let tenant = Tenant::new().await;
    let (id, clerk) = tenant.user("clerk", "", json!({})).await;
    let save = |changes| clerk.post("account/saveProfile", changes);
    save(json!({ "sex": 9 })).await.refused(400, "性别");
    save(json!({ "birthday": "2999-01-01" })).await.refused(400, "生日");
    let wanted = json!({
        "nickname": "小李", "sex": "2", "birthday": "1990-05-01", "realname": "老板", "phone": PHONE, "selectedroles": "admin",
    });
    save(wanted).await.ok();
    assert_eq!(clerk.get("user/info").await.ok()["nickname"], "小李");
    save(json!({ "nickname": "" })).await.ok();
    let row = tenant.admin.row("sys/user", &id).await;
    let stored = ["nickname", "sex", "birthday", "realname", "phone"].map(|name| text(&row[name]));
    assert_eq!(stored, ["null", "2", "1990-05-01", "clerk", "null"]);
    clerk.get("sys/user/list").await.refused(403, "用户管理");

    clerk.upload("account/uploadAvatar", "me.png", "<script>", &[]).await.refused(400, "不是图片");
    clerk.upload("account/uploadAvatar", "me.png", PNG, &[]).await.ok();
    let link = text(&clerk.get("account/overview").await.ok()["avatarUrl"]);
    assert_eq!(Server::shared().anonymous().get(&link).await.bytes, PNG);
    clerk.post("account/removeAvatar", json!({})).await.ok();
    assert!(clerk.get("user/info").await.ok()["avatar"].is_null());
}

#[tokio::test]
async fn a_new_phone_number_takes_the_password_and_a_code_sent_to_it() {
    let tenant = Tenant::new().await;
    let aliyun = Aliyun::of(&tenant.admin).await;
    let (_, clerk) = tenant.user("clerk", "", json!({})).await;
    let ask = async |user: &Client, password: &str| {
        user.post("account/contactCode", json!({ "address": PHONE, "password": password })).await
    };
    let change = async |user: &Client, code: &str| {
        user.post("account/changeContact", json!({ "address": PHONE, "smscode": code })).await
    };
    ask(&clerk, "wrong").await.refused(400, "密码不正确");
    let code = code_from(&tenant, &aliyun, ask(&clerk, PASSWORD)).await;
    change(&tenant.admin, &code).await.refused(400, "验证码错误");
    change(&clerk, &code).await.ok();
    assert_eq!(clerk.get("account/overview").await.ok()["phone"], PHONE);
    let code = code_from(&tenant, &aliyun, ask(&tenant.admin, PASSWORD)).await;
    change(&tenant.admin, &code).await.refused(409, "手机号");
}

#[tokio::test]
async fn a_user_s_activity_is_their_own_with_the_failed_attempts_on_their_name() {
    let tenant = Tenant::new().await;
    let (_, clerk) = tenant.user("clerk", "", json!({})).await;
    tenant.visitor.login("CLERK", "a guess").await.refused(400, "密码错误");
    tenant.visitor.login("boss", "a guess").await.refused(400, "密码错误");
    clerk.post("account/saveProfile", json!({ "nickname": "小李" })).await.ok();
    let activity = async |kind: u8| {
        pluck(&clerk.get(&format!("account/activity?logType={kind}")).await.ok()["records"], "content")
    };
    assert_eq!(activity(1).await, ["登录失败：用户名或密码错误", "登录成功：密码"]);
    assert_eq!(activity(2).await, ["修改本人资料"]);
}
