mod catalog;
mod documents;
mod invariants;
mod purchases;
mod requests;

use crate::support::*;

/// With 10 motors and 20 seals in the default warehouse, and the warehouse's login.
async fn stocked() -> (Business, Client) {
    let business = Business::at("2026-03-02").await;
    business.stock_parts(10, 20).await;
    let warehouse = business.staff("warehouse").await;
    (business, warehouse)
}

async fn run(by: &Client, path: &str, id: &str, mut input: Value) -> Reply {
    input["id"] = id.into();
    by.post(path, input).await
}

async fn reverse(by: &Client, base: &str, id: &str) -> Reply {
    run(by, &format!("{base}/reverse"), id, json!({ "reason": "录错了" })).await
}

/// `to` is a warehouse's name, a dealer's code or an engineer's login.
async fn transfer(by: &Client, to: &str, material: &str, quantity: i64) -> Reply {
    by.post("material/move/add", json!({ "toId": to, "lines": [{ "materialCode": material, "quantity": quantity }] }))
        .await
}

async fn consume(by: &Client, kind: &str, line: Value) -> Reply {
    by.post("material/move/add", json!({ "kind": kind, "remark": "试机", "lines": [line] })).await
}

async fn oldest_lot(business: &Business, material: &str) -> Value {
    business.admin.records("product/lot", &[("materialCode", material), ("column", "no"), ("order", "asc")]).await[0]
        .take()
}
