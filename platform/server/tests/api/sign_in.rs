use futures_util::future::join_all;

use crate::support::*;

async fn captcha_answer(tenant: &Tenant, key: &str) -> String {
    let image = tenant.visitor.get(&format!("sys/randomImage/{key}")).await.ok();
    assert!(text(&image).starts_with("data:image/png;base64,iVBOR"));
    sqlx::query_scalar("SELECT answer FROM captcha WHERE key = $1")
        .bind(key)
        .fetch_one(&mut tenant.database().await)
        .await
        .unwrap()
}

#[tokio::test]
async fn a_login_gives_what_the_wire_contract_lists() {
    let tenant = Tenant::new().await;
    let login = tenant.visitor.login(" BOSS ", PASSWORD).await;
    assert_eq!(login.body["code"], 200);
    let login = login.ok();
    assert_eq!((&login["userInfo"]["username"], &login["multi_depart"]), (&json!("boss"), &json!(0)));
    assert_eq!(login["sysAllDictItems"]["sex"][0], json!({ "value": "1", "text": "男", "title": "男" }));
    let hash: String =
        sqlx::query_scalar("SELECT password FROM sys_user").fetch_one(&mut tenant.database().await).await.unwrap();
    assert!(hash.starts_with("$argon2id$"));
    assert!(!tenant.admin.get("sys/user/list").await.ok().to_string().contains("argon2"));
}

#[tokio::test]
async fn an_unknown_user_and_a_wrong_password_are_told_the_same() {
    let tenant = Tenant::new().await;
    for username in ["boss", "nobody"] {
        tenant.visitor.login(username, "wrong").await.refused(400, "用户名或密码错误");
    }
    let log = tenant.admin.get("sys/log/list?logType=1").await.ok();
    assert_eq!(pluck(&log["records"], "userid"), ["nobody", "boss", "boss"]);
}

#[tokio::test]
async fn after_three_failures_a_captcha_is_needed_and_works_once() {
    let tenant = Tenant::new().await;
    for field in ["password", "password", "captcha"] {
        assert_eq!(tenant.visitor.login("boss", "wrong").await.body["result"]["field"], field);
    }
    tenant.visitor.login("boss", PASSWORD).await.refused(400, "验证码");
    let login = |password, answer: &str, key| json!({ "username": "boss", "password": password, "captcha": answer.to_lowercase(), "checkKey": key });

    let answer = captcha_answer(&tenant, "1").await;
    tenant.visitor.post("sys/login", login("wrong", &answer, 1)).await.refused(400, "密码错误");
    tenant.visitor.post("sys/login", login(PASSWORD, &answer, 1)).await.refused(400, "验证码错误");
    let answer = captcha_answer(&tenant, "2").await;
    tenant.visitor.post("sys/login", login(PASSWORD, &answer, 2)).await.ok();
    tenant.visitor.login("boss", PASSWORD).await.ok();
}

#[tokio::test]
async fn a_burst_of_guesses_shuts_out_the_guesser_but_not_the_user() {
    let tenant = Tenant::new().await;
    // The proxy's entry is the last; what the client put before it counts for nothing.
    let from = |forged: usize| tenant.visitor.with("x-forwarded-for", format!("198.51.100.{forged}, 203.0.113.9"));
    let guesses = join_all((0..14).map(async |guess| from(guess).login("boss", "wrong").await.status)).await;
    assert_eq!(guesses.iter().filter(|status| **status == 429).count(), 4);
    from(99).login("boss", PASSWORD).await.refused(429, "15 分钟");

    let answer = captcha_answer(&tenant, "key").await;
    tenant
        .visitor
        .post("sys/login", json!({ "username": "boss", "password": PASSWORD, "captcha": answer, "checkKey": "key" }))
        .await
        .ok();
}

#[tokio::test]
async fn logout_ends_that_session_alone() {
    let tenant = Tenant::new().await;
    let other = tenant.visitor.signed_in("boss", PASSWORD).await;
    other.get("machine/list").await.ok();
    other.post("sys/logout", json!({})).await.ok();
    other.get("machine/list").await.refused(401, "Token失效，请重新登录");
    other.get("user/info").await.refused(401, "Token失效");
    tenant.admin.get("machine/list").await.ok();
    tenant.visitor.with("x-access-token", "not.a.token").get("user/info").await.refused(401, "Token失效");
}

#[tokio::test]
async fn a_new_password_ends_the_user_s_other_sessions() {
    let tenant = Tenant::new().await;
    let other = tenant.visitor.signed_in("boss", PASSWORD).await;
    let change = |old, new, again| {
        tenant
            .admin
            .put("sys/user/updatePassword", json!({ "oldpassword": old, "password": new, "confirmpassword": again }))
    };
    change("wrong", "a new password", "a new password").await.refused(400, "旧密码");
    change(PASSWORD, "short", "short").await.refused(400, "8 到 128");
    change(PASSWORD, "a new password", "another").await.refused(400, "不一致");
    let changed = change(PASSWORD, "a new password", "a new password").await.ok();
    assert!(text(&changed).starts_with("密码修改成功"), "{changed}");

    other.get("user/info").await.refused(401, "Token失效");
    tenant.admin.get("user/info").await.ok();
    tenant.visitor.login("boss", "a new password").await.ok();
}

#[tokio::test]
async fn a_frozen_or_deleted_user_is_out_on_the_next_request() {
    let tenant = Tenant::new().await;
    let (id, clerk) = tenant.user("clerk", "warehouse", json!({})).await;
    clerk.get("machine/list").await.ok();
    tenant.admin.put("sys/user/frozenBatch", json!({ "ids": format!("{id},"), "status": 2 })).await.ok();
    clerk.get("machine/list").await.refused(401, "Token失效");
    tenant.visitor.login("clerk", PASSWORD).await.refused(400, "冻结");
    assert_eq!(tenant.admin.row("sys/user", &id).await["status"], 2);

    tenant.admin.put("sys/user/frozenBatch", json!({ "ids": id, "status": "1" })).await.ok();
    clerk.get("machine/list").await.refused(401, "Token失效");
    tenant
        .admin
        .put("sys/user/changePassword", json!({ "username": "clerk", "password": "set by the admin" }))
        .await
        .ok();
    let clerk = tenant.visitor.signed_in("clerk", "set by the admin").await;
    clerk.get("machine/list").await.ok();
    tenant.admin.delete(&format!("sys/user/delete?id={id}")).await.ok();
    clerk.get("machine/list").await.refused(401, "Token失效");
}
