use kernel::Time;

use super::*;

const BASE: &str = "sys/apiKey";

fn in_days(days: u64) -> String {
    Time(Time::real_now().0 + std::time::Duration::from_secs(days * 86_400)).to_string()
}

fn form(name: &str, role: &str) -> Value {
    json!({ "name": name, "roleId": role, "expiresAt": in_days(30) })
}

/// A caller who sends the key and nothing else, not even the tenant.
fn bearer_of(issued: &Value) -> Client {
    Server::shared().anonymous().with("authorization", format!("Bearer {}", text(&issued["secret"])))
}

#[tokio::test]
async fn a_key_acts_with_its_role_under_its_own_name_and_is_shown_once() {
    let tenant = Tenant::with_models().await;
    let role = tenant.role("erp", "all", &["machine:view", "machine:add"]).await;
    let issued = tenant.admin.with("idempotency-key", "1").post("sys/apiKey/add", form("ERP", &role)).await.ok();
    let (id, secret, key) = (text(&issued["id"]), text(&issued["secret"]), bearer_of(&issued));
    assert!(issued["lastUsedAt"].is_null() && secret.ends_with(&text(&issued["hint"])), "{issued}");

    let machine = key.post("machine/add", json!({ "sn": "A1", "modelCode": "DJ20" })).await.ok();
    assert_eq!(machine["createBy"], "key:ERP");
    key.get("dealer/list").await.refused(403, "经销商");
    key.with("x-tenant-id", Tenant::new().await.id).get("machine/list").await.refused(403, "不属于该企业");
    tenant.grant(&role, &["machine:view"]).await;
    key.post("machine/add", json!({ "sn": "A2", "modelCode": "DJ20" })).await.refused(403, "新增");
    assert!(tenant.admin.row(BASE, &id).await["lastUsedAt"].is_string());

    for path in ["sys/apiKey/list", "sys/log/list?pageSize=100", &format!("sys/apiKey/history?id={id}")] {
        assert!(!tenant.admin.get(path).await.ok().to_string().contains(&secret), "{path}");
    }
    assert_eq!(tenant.admin.total("sys/user").await, 1);
    tenant
        .admin
        .put("sys/user/changePassword", json!({ "username": "key:ERP", "password": PASSWORD }))
        .await
        .refused(404, "用户");
    tenant.admin.delete(&format!("sys/role/delete?id={role}")).await.refused(409, "密钥");
}

#[tokio::test]
async fn a_key_stops_at_once_when_it_is_rotated_expires_or_is_revoked() {
    let tenant = Tenant::new().await;
    let admin = &tenant.admin;
    let first = admin.post("sys/apiKey/add", form("ERP", "warehouse")).await.ok();
    let id = json!({ "id": first["id"] });
    assert_eq!(bearer_of(&first).total("machine").await, 0);
    let key = bearer_of(&admin.post("sys/apiKey/rotate", id.clone()).await.ok());
    bearer_of(&first).get("machine/list").await.refused(401, "Token失效");
    key.get("machine/list").await.ok();

    tenant
        .sql("UPDATE sys_api_key SET expires_at = now(); UPDATE sys_session SET expires_at = now() WHERE way IS NULL")
        .await;
    key.get("machine/list").await.refused(401, "Token失效");
    assert_eq!(admin.row(BASE, &text(&first["id"])).await["status"], "expired");
    let extend = |until: String| admin.put("sys/apiKey/edit", json!({ "id": first["id"], "expiresAt": until }));
    extend("2020-01-01 00:00:00".into()).await.refused(400, "晚于现在");
    extend(in_days(2_000)).await.refused(400, "三年");
    extend(in_days(7)).await.ok();
    key.get("machine/list").await.ok();

    let delete = format!("sys/apiKey/delete?id={}", text(&first["id"]));
    admin.delete(&delete).await.refused(409, "有效");
    admin.post("sys/apiKey/revoke", id.clone()).await.ok();
    key.get("machine/list").await.refused(401, "Token失效");
    extend(in_days(8)).await.refused(409, "已吊销");
    admin.post("sys/apiKey/rotate", id).await.refused(409, "已经失效");
    admin.delete(&delete).await.ok();
    admin.add(BASE, form("ERP", "warehouse")).await;
}

#[tokio::test]
async fn nobody_gets_a_key_beyond_their_own_rights_and_a_key_makes_no_keys() {
    let tenant = Tenant::new().await;
    let role = tenant.role("it", "all", &["sys/apiKey:view", "sys/apiKey:add", "sys/apiKey:rotate"]).await;
    let (_, helper) = tenant.user("helper", &role, json!({})).await;
    helper.post("sys/apiKey/add", form("mine", "admin")).await.refused(403, "超出您自己权限");
    let issued = tenant.admin.post("sys/apiKey/add", form("root", "admin")).await.ok();
    helper.post("sys/apiKey/rotate", json!({ "id": issued["id"] })).await.refused(403, "超出您自己权限");

    let key = bearer_of(&issued);
    key.post("sys/apiKey/add", form("child", "warehouse")).await.refused(403, "API 密钥");
    key.post("sys/apiKey/rotate", json!({ "id": issued["id"] })).await.refused(403, "API 密钥");
    key.post("account/twoStep/begin", json!({ "password": PASSWORD })).await.refused(403, "API 密钥");
    key.post("sys/logout", json!({})).await.refused(403, "API 密钥");
    assert_eq!(tenant.admin.total(BASE).await, 1);
}

#[tokio::test]
async fn a_dealer_s_key_stays_inside_that_company() {
    let tenant = Tenant::new().await;
    let mut form = form("门店系统", "admin");
    form["dealerId"] = tenant.admin.add("dealer", json!({ "code": "D1", "name": "甲" })).await.into();
    tenant.admin.add("dealer", json!({ "code": "D2", "name": "乙" })).await;
    let key = bearer_of(&tenant.admin.post("sys/apiKey/add", form).await.ok());
    assert_eq!(pluck(&key.get("dealer/list").await.ok()["records"], "code"), ["D1"]);
}
