mod areas;
mod dealers;
mod terminals;
mod transfers;

use crate::support::*;

fn shop(name: &str) -> Value {
    json!({ "name": name, "districtCode": HANGZHOU, "address": format!("{name}路 1 号"), "phone": "0571-88886666" })
}

fn with(mut row: Value, fields: Value) -> Value {
    row.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    row
}

/// The names of the rows that this user reaches, oldest first.
async fn names(client: &Client, base: &str) -> Vec<String> {
    pluck(&client.records(base, &[("column", "id"), ("order", "asc")]).await, "name")
}

/// Sells new machines straight from headquarters' stock, or through the terminal's dealer.
pub async fn install(business: &Business, terminal: &str, sns: &[&str]) {
    business.add_machines(sns).await;
    let sns = sns.join("', '");
    business
        .sql(&format!(
            "UPDATE machine SET status = 'in_service', warehouse_id = NULL, terminal_id = t.id, dealer_id = t.dealer_id,
             warranty_ends_on = '2027-03-01' FROM terminal t WHERE t.id = {terminal} AND sn IN ('{sns}')"
        ))
        .await;
}
