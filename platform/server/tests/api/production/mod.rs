mod building;
mod electrical;
mod orders;

use crate::support::*;

const FIRST: &str = "DJ20-2603-00001";
const SECOND: &str = "DJ20-2603-00002";
const THIRD: &str = "DJ20-2603-00003";

/// An order for three machines is released, with this many parts in stock. Gives production's login and the order's id.
async fn released(motors: i64, seals: i64) -> (Business, Client, String) {
    let business = Business::at("2026-03-02").await;
    business.stock_parts(motors, seals).await;
    let production = business.staff("production").await;
    let order = production.release(3).await;
    (business, production, order)
}

async fn stock_in(by: &Client, sns: &[&str]) -> Reply {
    by.post("machine/stock/stockIn", json!({ "sns": sns })).await
}

async fn scrap(by: &Client, sn: &str) -> Reply {
    by.post("production/build/scrap", json!({ "id": by.machine(sn).await["id"], "reason": "外壳开裂" })).await
}

async fn cancel(by: &Client, order: &str) -> Reply {
    by.post("production/order/cancel", json!({ "id": order, "reason": "客户退单" })).await
}
