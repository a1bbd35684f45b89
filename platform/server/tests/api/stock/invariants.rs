use std::collections::BTreeMap;

use super::*;

const MACHINES: usize = 30;
const DAYS: usize = 12;
const DOCUMENTS_A_DAY: usize = 14;

/// How many machines each holder of stock has, by the machines' own rows.
fn stock_of(machines: &[Value]) -> BTreeMap<String, i64> {
    let mut stock = BTreeMap::new();
    for machine in machines {
        let (status, [warehouse, dealer, terminal]) =
            (text(&machine["status"]), ["warehouseId", "dealerId", "terminalId"].map(|name| machine[name].as_str()));
        let holder = match (status.as_str(), warehouse, dealer, terminal) {
            ("in_stock", Some(id), None, None) => format!("warehouse {id}"),
            ("in_transit" | "dealer_stock", None, Some(id), None) => format!("{status} {id}"),
            ("in_service", None, _, Some(_)) | ("voided", None, None, None) => continue,
            _ => panic!("{machine} has not exactly one holder"),
        };
        *stock.entry(holder).or_default() += 1;
    }
    stock
}

fn column(rows: &Value, name: &str) -> BTreeMap<String, i64> {
    let rows = rows.as_array().unwrap().iter().filter(|row| row[name] != 0);
    rows.map(|row| (format!("{} {}", text(&row["place"]), text(&row["holderId"])), row[name].as_i64().unwrap()))
        .collect()
}

#[tokio::test]
async fn random_documents_leave_each_machine_one_holder_and_every_past_balance_right() {
    let business = Business::at("2026-03-01").await;
    let (admin, mut dice) = (&business.admin, Dice(7));
    let sns: Vec<_> = (0..MACHINES).map(|number| format!("M{number}")).collect();
    business.add_machines(&sns.iter().map(String::as_str).collect::<Vec<_>>()).await;
    admin.post("settings/business/save", json!({ "selfApproval": true })).await.ok();
    admin.add("machine/warehouse", json!({ "name": "二号仓" })).await;
    let warehouses = pluck(&admin.records("machine/warehouse", &[]).await, "id");
    let dealers = [business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await];
    let shops = [
        business.terminal("甲店", Some(&dealers[0]), HANGZHOU).await,
        business.terminal("直营店", None, HANGZHOU).await,
    ];
    let day = |number: usize| format!("2026-03-{:02}", number + 1);
    let (mut stocks, mut accepted) = (Vec::new(), BTreeMap::<String, usize>::new());

    for number in 0..DAYS {
        business.set_clock(&day(number)).await;
        for _ in 0..DOCUMENTS_A_DAY {
            let verbs = [
                "stock/ship",
                "stock/ship",
                "stock/move",
                "stock/giveBack",
                "stock/count",
                "sales-log/sell",
                "",
                "",
                "",
            ];
            let mut verb = dice.pick(&verbs).to_string();
            // Mostly machines that the document could take, or nearly every one would be refused.
            let fitting =
                admin.sns(&[("status", if verb == "stock/giveBack" { "dealer_stock" } else { "in_stock" })]).await;
            let pool = if fitting.is_empty() { &sns } else { *dice.pick(&[&fitting, &fitting, &fitting, &sns]) };
            let some = [dice.pick(pool), dice.pick(pool)];
            let mut input = json!({
                "sns": some[..*dice.pick(&[1, 1, 2])], "toWarehouseId": dice.pick(&warehouses), "reason": "因故", "note": "因故",
                "sn": some[0], "terminalId": dice.pick(&shops), "soldOn": day(number), "priceFen": 100,
            });
            if verb.is_empty() {
                let waiting = admin.records("machine/stock", &[("status", "shipped,short,pending")]).await;
                let Some(waiting) = waiting.as_array().filter(|rows| !rows.is_empty()) else { continue };
                let document = dice.pick(waiting);
                verb = format!("stock/{}", text(dice.pick(document["actions"].as_array().unwrap())));
                let lines = admin.records("machine/stock-line", &[("documentId", &text(&document["id"]))]).await;
                (input["id"], input["sns"]) = (document["id"].clone(), json!([lines[0]["sn"]]));
            } else if !["stock/giveBack", "stock/move"].contains(&verb.as_str()) {
                input["dealerId"] = dice.pick(&dealers).id.as_str().into();
            }
            let reply = admin.post(&format!("machine/{verb}"), input).await;
            assert_eq!(reply.status, 200, "{verb}: {}", reply.body);
            *accepted.entry(verb).or_default() += usize::from(reply.body["success"] == true);
        }
        stocks.push(stock_of(admin.records("machine", &[("pageSize", "100")]).await.as_array().unwrap()));
    }
    accepted.retain(|_, count| *count > 0);
    assert!(accepted.len() >= 7 && accepted.values().sum::<usize>() >= 55, "too few were accepted: {accepted:?}");

    for (first, last) in (0..DAYS).flat_map(|last| [(last, last), (last / 2, last)]) {
        let rows = balances(admin, &day(first), &day(last)).await;
        for row in rows.as_array().unwrap() {
            let [opening, incoming, outgoing, closing] =
                ["opening", "incoming", "outgoing", "closing"].map(|name| row[name].as_i64().unwrap());
            assert!(opening + incoming - outgoing == closing && closing >= 0, "{row}");
        }
        assert_eq!(column(&rows, "closing"), stocks[last], "on {}", day(last));
        assert_eq!(
            column(&rows, "opening"),
            first.checked_sub(1).map(|before| stocks[before].clone()).unwrap_or_default()
        );
    }
}
