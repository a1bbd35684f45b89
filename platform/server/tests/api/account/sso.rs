use super::stand_ins::{CasServer, OpenIdProvider, Parameters, SITE, sign_in_at};
use super::*;

/// A browser that has been to a provider, and is back.
pub(super) struct Trip {
    token: String,
    carried: Parameters,
}

impl Trip {
    async fn after(departure: Reply, user: &str) -> Self {
        let departure = departure.ok();
        Self { token: text(&departure["visitToken"]), carried: sign_in_at(&text(&departure["url"]), user).await }
    }

    pub(super) async fn to(tenant: &Tenant, provider: &str, user: &str) -> Self {
        Self::after(tenant.visitor.post("thirdLogin/start", json!({ "provider": provider })).await, user).await
    }

    pub(super) async fn finish(&self, tenant: &Tenant) -> Reply {
        let query: Vec<_> = self.carried.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        tenant.visitor.query(&format!("thirdLogin/getLoginUser/{}", self.token), &query).await
    }

    async fn link_for(&self, user: &Client) -> Reply {
        let mut body = json!(self.carried);
        body["visitToken"] = json!(self.token);
        user.post("account/link", body).await
    }
}

pub(super) async fn link(user: &Client, provider: &str, outside_name: &str) -> Reply {
    let departure = user.post("account/startLink", json!({ "provider": provider, "password": PASSWORD })).await;
    Trip::after(departure, outside_name).await.link_for(user).await
}

/// As a client that goes to the CAS server by itself.
pub(super) async fn cas_login(tenant: &Tenant, cas: &CasServer, service: &str, user: &str) -> Reply {
    let ticket = &sign_in_at(&format!("{}/login?service={service}", cas.url), user).await["ticket"];
    tenant.visitor.query("cas/client/validateLogin", &[("ticket", ticket), ("service", service)]).await
}

#[tokio::test]
async fn openid_connect_signs_in_the_user_who_linked_the_account_and_nobody_by_name() {
    let tenant = Tenant::new().await;
    let provider = OpenIdProvider::of(&tenant).await;
    let offered = tenant.visitor.get("public/signInOptions").await.ok();
    assert_eq!(offered["providers"], json!([{ "code": "corp", "name": "企业门户", "siteUrl": SITE }]));
    Trip::to(&tenant, "corp", "boss").await.finish(&tenant).await.refused(404, "还没有关联");

    let (id, clerk) = tenant.user("clerk", "warehouse", json!({})).await;
    clerk
        .post("account/startLink", json!({ "provider": "corp", "password": "wrong" }))
        .await
        .refused(400, "密码不正确");
    link(&clerk, "corp", "li").await.ok();
    link(&tenant.admin, "corp", "li").await.refused(409, "已关联其他用户");
    provider.rotate_key();
    let trip = Trip::to(&tenant, "corp", "li").await;
    let login = trip.finish(&tenant).await.ok();
    assert!(login["userInfo"]["username"] == "clerk" && login["sysAllDictItems"].is_object(), "{login}");
    holder_of(&tenant, &login).get("machine/list").await.ok();
    trip.finish(&tenant).await.refused(400, "已失效");

    tenant.admin.post("sys/user/freeze", json!({ "id": id })).await.ok();
    Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.refused(400, "冻结");
    tenant.admin.post("sys/user/unfreeze", json!({ "id": id })).await.ok();
    let clerk = tenant.visitor.signed_in("clerk", PASSWORD).await;
    assert_eq!(clerk.get("account/overview").await.ok()["links"][0]["label"], "li");
    clerk.post("account/unlink", json!({ "provider": "corp" })).await.ok();
    Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.refused(404, "还没有关联");
}

#[tokio::test]
async fn an_unknown_outside_account_is_linked_only_by_a_sign_in_that_follows_it() {
    let tenant = Tenant::new().await;
    OpenIdProvider::of(&tenant).await;
    let trip = Trip::to(&tenant, "corp", "li").await;
    assert_eq!(trip.finish(&tenant).await.body["result"]["field"], "link");
    trip.link_for(&tenant.admin).await.refused(400, "已失效");
    let fresh = tenant.visitor.signed_in("boss", PASSWORD).await;
    trip.link_for(&fresh).await.ok();
    trip.link_for(&fresh).await.refused(400, "已失效");
    assert_eq!(Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.ok()["userInfo"]["username"], "boss");
}

#[tokio::test]
async fn a_flawed_id_token_or_another_browser_s_answer_signs_nobody_in() {
    let tenant = Tenant::new().await;
    let provider = OpenIdProvider::of(&tenant).await;
    link(&tenant.admin, "corp", "li").await.ok();
    for (flaws, cause) in [
        (json!({ "stranger": true }), "签名无效"),
        (json!({ "alg": "none" }), "签名算法"),
        (json!({ "alg": "HS256" }), "签名算法"),
        (json!({ "iss": "https://other.example.com" }), "iss"),
        (json!({ "aud": "another-client" }), "不是发给本系统的"),
        (json!({ "aud": ["doulian", "another-client"] }), "不是发给本系统的"),
        (json!({ "exp": 1_000 }), "有效期"),
        (json!({ "nonce": "an earlier one" }), "nonce"),
        (json!({ "iat": null }), "缺少"),
        (json!({ "sub": "" }), "用户标识"),
    ] {
        provider.set_flaws(flaws);
        Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.refused(400, cause);
    }
    provider.set_flaws(json!({}));
    let theirs = Trip::to(&tenant, "corp", "li").await.carried;
    for (name, value, cause) in [
        ("state", theirs["state"].as_str(), "state"),
        ("code", &theirs["code"], "invalid_grant"),
        ("iss", "https://other.example.com", "iss"),
        ("error", "access_denied", "access_denied"),
    ] {
        let mut trip = Trip::to(&tenant, "corp", "li").await;
        trip.carried.insert(name.into(), value.into());
        trip.finish(&tenant).await.refused(400, cause);
    }
    let late = Trip::to(&tenant, "corp", "li").await;
    tenant.sql("UPDATE provider_visit SET created_at = now() - interval '16 minutes'").await;
    late.finish(&tenant).await.refused(400, "已失效");
    Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.ok();
}

#[tokio::test]
async fn a_cas_ticket_is_good_once_and_only_for_this_site() {
    let tenant = Tenant::new().await;
    let cas = CasServer::of(&tenant.admin).await;
    cas_login(&tenant, &cas, SITE, "boss").await.refused(404, "还没有关联");
    link(&tenant.admin, "campus", "li").await.ok();
    let login = cas_login(&tenant, &cas, &format!("{SITE}/"), "li").await.ok();
    assert_eq!(holder_of(&tenant, &login).get("user/info").await.ok()["id"], login["userInfo"]["id"]);
    cas_login(&tenant, &cas, &format!("{SITE}/forum"), "li").await.refused(400, "service");

    let (used, other) = (Trip::to(&tenant, "campus", "li").await, Trip::to(&tenant, "campus", "li").await);
    used.finish(&tenant).await.ok();
    for (taken, cause) in [(used, "INVALID_TICKET"), (other, "INVALID_SERVICE")] {
        let mut trip = Trip::to(&tenant, "campus", "wu").await;
        trip.carried.insert("ticket".into(), taken.carried["ticket"].clone());
        trip.finish(&tenant).await.refused(400, cause);
    }
}

#[tokio::test]
async fn a_provider_is_checked_keeps_its_secret_and_stays_while_it_is_linked() {
    let tenant = Tenant::new().await;
    let (admin, provider) = (&tenant.admin, OpenIdProvider::of(&tenant).await);
    let form = |name: &str, value: Value| {
        let mut form =
            json!({ "name": "乙", "code": "b", "serverUrl": provider.url, "siteUrl": SITE, "clientId": "x" });
        form[name] = value;
        form
    };
    let unlisted = provider.url.replace("127.0.0.1", "localhost");
    admin.post("sys/signIn/add", form("serverUrl", json!(unlisted))).await.refused(400, "公网地址");
    admin.post("sys/signIn/add", form("siteUrl", json!(format!("{SITE}/app")))).await.refused(400, "不带路径");
    admin.post("sys/signIn/add", form("clientId", Value::Null)).await.refused(400, "Client ID");
    let role = tenant.role("it", "all", &["sys/signIn:view", "sys/signIn:add"]).await;
    let (_, helper) = tenant.user("helper", &role, json!({})).await;
    helper.post("sys/signIn/add", form("code", json!("c"))).await.refused(403, "全部权限");

    let probe = async |id: &str| admin.post("sys/signIn/probe", json!({ "id": id })).await.ok();
    let return_url = format!("{SITE}/user/callback/{}/corp", tenant.code);
    assert_eq!(probe(&provider.id).await, json!({ "returnUrl": return_url, "problem": null }));
    let mistaken = admin.add("sys/signIn", form("protocol", json!("cas"))).await;
    assert!(text(&probe(&mistaken).await["problem"]).contains("不符合 CAS 协议"));

    link(admin, "corp", "li").await.ok();
    let command = async |name: &str| {
        admin
            .post(&format!("sys/signIn/{name}"), json!({ "id": provider.id, "clientSecret": "s3cret, mistyped" }))
            .await
            .ok()
    };
    command("setSecret").await;
    Trip::to(&tenant, "corp", "li").await.finish(&tenant).await.refused(400, "invalid_client");
    for path in ["sys/signIn/list", "sys/log/list?pageSize=100", &format!("sys/signIn/history?id={}", provider.id)] {
        assert!(!admin.get(path).await.ok().to_string().contains("s3cret"), "{path}");
    }

    let under_way = Trip::to(&tenant, "corp", "li").await;
    command("disable").await;
    under_way.finish(&tenant).await.refused(404, "已停用");
    let delete = format!("sys/signIn/delete?id={}", provider.id);
    admin.delete(&delete).await.refused(409, "1 位用户关联");
    command("unlinkAll").await;
    admin.delete(&delete).await.ok();
}
