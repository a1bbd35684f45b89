mod documents;
mod invariants;
mod search;

use crate::support::*;

/// Where a machine is: its state, and the name of its warehouse or dealer.
async fn place_of(business: &Business, sn: &str) -> String {
    let machine = business.admin.machine(sn).await;
    let holder = machine["warehouseId_dictText"].as_str().or(machine["dealerId_dictText"].as_str());
    format!("{} {}", text(&machine["status"]), holder.unwrap_or("-"))
}

async fn ship(by: &Client, dealer: &Dealer, sns: &[&str]) -> Reply {
    by.post("machine/stock/ship", json!({ "dealerId": dealer.id, "sns": sns })).await
}

async fn run(by: &Client, command: &str, document: &Value, mut input: Value) -> Reply {
    input["id"] = document["id"].clone();
    by.post(&format!("machine/stock/{command}"), input).await
}

async fn balances(by: &Client, begin: &str, end: &str) -> Value {
    by.query("machine/stock-balance/summary", &[("day_begin", begin), ("day_end", end)]).await.ok()["rows"].take()
}
