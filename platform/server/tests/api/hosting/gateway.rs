//! The routes are one list for a whole installation, so each test has a server of its own.

use reqwest::Method;

use super::upstream::Upstream;
use crate::support::*;

async fn save(platform: &Client, routes: Value) -> Reply {
    platform.post("sys/gatewayRoute/updateAll", json!({ "routes": routes.to_string() })).await
}

fn route(id: &str, upstream: &Upstream) -> Value {
    json!({
        "id": id, "name": id, "uri": upstream.url(), "status": 1,
        "predicates": [{ "name": "Path", "args": { "_genkey_0": format!("/{id}/**") } }],
        "filters": ["StripPrefix=1"],
    })
}

fn with(mut route: Value, name: &str, value: Value) -> Value {
    route[name] = value;
    route
}

#[tokio::test]
async fn a_route_passes_requests_on_with_the_caller_s_identity_and_without_their_token() {
    let (server, upstream) = (Server::start(&[]), Upstream::start().await);
    let (platform, tenant) = (server.super_admin().await, Tenant::on(&server, json!({})).await);
    upstream.allow(&platform, "gateway").await;
    let staff = with(route("staff", &upstream), "predicates", json!(["Path=/open/staff/**"]));
    let open = with(with(route("open", &upstream), "public", json!(true)), "timeoutSeconds", json!(1));
    save(&platform, json!([route("erp", &upstream), staff, open])).await.ok();

    let caller = tenant.admin.with("x-doulian-tenant", 77).with("x_doulian_user", 77).with("cookie", "own=1");
    let reply = Client::send(caller.request(Method::PATCH, "gateway/erp/a//b/?q=%20x").body(vec![7; 3 << 20])).await;
    let (echo, sent) = (&reply.body, &reply.body["headers"]);
    assert_eq!((reply.status, &echo["method"], &echo["uri"]), (201, &json!("PATCH"), &json!("/a//b/?q=%20x")));
    assert_eq!((&echo["size"], &sent["x-doulian-tenant"]), (&json!(3 << 20), &json!(tenant.id.to_string())));
    assert_eq!(sent["x-doulian-user"], tenant.admin.get("user/info").await.ok()["id"]);
    assert!(["x-access-token", "cookie", "x_doulian_user"].iter().all(|name| sent[name].is_null()), "{sent}");
    assert!(reply.headers.contains_key("x-upstream") && !reply.headers.contains_key("set-cookie"));
    assert_eq!(reply.headers["content-security-policy"], "sandbox");

    let visitor = server.anonymous();
    assert_eq!(visitor.page("/gateway/open/ping").await.body["uri"], "/ping");
    for path in ["erp/ping", "open/staff/ping", "open//%73taff/ping"] {
        visitor.page(&format!("/gateway/{path}")).await.refused(401, "登录");
    }
    for (path, status) in [("nowhere", 404), ("open/..%2Fup", 400), ("open/silent", 504), ("open/odd", 799)] {
        assert_eq!(visitor.page(&format!("/gateway/{path}")).await.status, status, "{path}");
    }
    tenant.admin.get("gateway/erp/away").await.refused(502, "跳转");
    let mut endless = tenant.admin.request(Method::GET, "gateway/erp/endless").send().await.unwrap();
    assert_eq!(endless.chunk().await.unwrap().unwrap(), "first");
    drop(endless);

    platform.post("sys/tenant/suspend", json!({ "id": tenant.id })).await.ok();
    tenant.admin.get("gateway/erp/ping").await.refused(403, "已停用");
}

#[tokio::test]
async fn routes_lead_only_to_allowed_hosts_and_are_replaced_whole_on_every_node() {
    let (server, upstream, unlisted) = (Server::start(&[]), Upstream::start().await, Upstream::start().await);
    let (platform, second) = (server.super_admin().await, server.second_node());
    let (host, elsewhere, erp) =
        (upstream.allow(&platform, "gateway").await, platform.at(&second.url), route("erp", &upstream));
    unlisted.allow(&platform, "data_source").await;
    let revision = save(&platform, json!([erp])).await.ok()["revision"].clone();
    assert_eq!(elsewhere.get("gateway/erp/ping").await.status, 201);

    for (bad, cause) in [
        (route("other", &unlisted), "允许的主机"),
        (with(route("other", &upstream), "uri", json!("lb://orders")), "http://"),
        (with(route("other", &upstream), "predicates", json!([])), "至少需要一个条件"),
        (with(route("other", &upstream), "predicates", json!(["Header=X-Kind,("])), "正则表达式"),
        (with(route("other", &upstream), "filters", json!(["Retry=3"])), "不受支持"),
        (with(route("other", &upstream), "filters", json!(["AddRequestHeader=X-Doulian-User,1"])), "不能改动"),
        (erp.clone(), "重复"),
    ] {
        let refusal = save(&platform, json!([erp, bad])).await.refused(400, cause);
        assert!(text(&refusal.body["message"]).starts_with("第 2 条路由"));
    }
    let listed = platform.get("sys/gatewayRoute/list").await.ok();
    assert_eq!(pluck(&listed, "id"), ["erp"]);
    for name in ["name", "uri", "predicates", "filters", "status"] {
        assert_eq!(listed[0][name], erp[name]);
    }
    let delete_host = format!("sys/allowedHost/delete?id={host}");
    platform.delete(&delete_host).await.refused(409, "网关路由「erp」");

    save(&platform, json!([with(erp.clone(), "status", json!(0))])).await.ok();
    assert_eq!(elsewhere.get("gateway/erp/ping").await.status, 404);
    let stale = json!({ "routes": [], "revision": revision });
    platform.post("sys/gatewayRoute/updateAll", stale).await.refused(409, "已被他人修改");
    platform.get("sys/gatewayRoute/clearRedis").await.ok();
    save(&platform, json!([])).await.ok();
    platform.delete(&delete_host).await.ok();
    save(&platform, json!([erp])).await.refused(400, "允许的主机");
}

#[tokio::test]
async fn an_upstream_s_credential_is_sent_to_it_alone_and_never_shown_again() {
    const SECRET: &str = "k-7f3a9c";
    let (server, upstream, other) = (Server::start(&[]), Upstream::start().await, Upstream::start().await);
    let platform = server.super_admin().await;
    upstream.allow(&platform, "gateway").await;
    other.allow(&platform, "gateway").await;
    let filters = json!([format!("AddRequestHeader=X-Erp-Key,{SECRET}"), r"RewritePath=/erp/(?<rest>.*),/v2/$\{rest}"]);
    save(&platform, json!([with(route("erp", &upstream), "filters", filters)])).await.ok();
    let listed = platform.get("sys/gatewayRoute/list").await.ok();
    save(&platform, listed.clone()).await.ok();
    let echo = platform.get("gateway/erp/orders").await.body;
    assert_eq!((&echo["headers"]["x-erp-key"], &echo["uri"]), (&json!(SECRET), &json!("/v2/orders")));

    let test = async |path: &str| {
        platform.post("sys/gatewayRoute/test", json!({ "method": "get", "path": path, "send": true })).await.ok()
    };
    let trial = test("/gateway/erp/orders").await;
    assert_eq!((&trial["url"], &trial["answer"]["status"]), (&json!(upstream.url() + "/v2/orders"), &json!(201)));
    assert_eq!(test("/crm").await["verdicts"][0]["objection"], "不满足 Path=/erp/**");
    for shown in [&listed, &trial, &platform.get("sys/log/list").await.ok()] {
        assert!(!shown.to_string().contains(SECRET), "{shown}");
    }
    save(&platform, json!([with(listed[0].clone(), "uri", json!(other.url()))])).await.refused(400, "请重新填写");

    save(&platform, json!([route("down", &other)])).await.ok();
    other.stop().await;
    platform.get("gateway/down/ping").await.refused(502, "无法连接");
}
