mod categories;
mod dictionaries;
mod files;
mod logs;
mod rules;
mod schedules;

use crate::support::*;

async fn set_clock(tenant: &Tenant, now: &str) {
    tenant.admin.post("sandbox/clock", json!({ "now": now })).await.ok();
}

async fn records(client: &Client, path: &str) -> Value {
    client.get(path).await.ok()["records"].clone()
}

/// A dealer's id, and a login of its own.
async fn dealer_login(tenant: &Tenant, code: &str, role: &str) -> (String, Client) {
    let dealer = tenant.admin.add("dealer", json!({ "code": code, "name": code })).await;
    let (_, login) = tenant.user(&format!("user-{code}"), role, json!({ "dealerId": dealer })).await;
    (dealer, login)
}
