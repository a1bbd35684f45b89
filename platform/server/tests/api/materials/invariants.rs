use std::collections::BTreeMap;

use super::*;

const DAYS: usize = 8;
const DOCUMENTS_A_DAY: usize = 14;

/// A column's sums by holder and material, without the zeros.
fn sums(rows: &Value, column: &str) -> BTreeMap<String, i64> {
    let mut sums = BTreeMap::new();
    for row in rows.as_array().unwrap().iter().filter(|row| row[column] != 0) {
        let quantity = row[column].as_i64().unwrap();
        assert!(quantity > 0, "{row}");
        *sums.entry(format!("{} {}", row["holderId"], row["materialCode"])).or_default() += quantity;
    }
    sums
}

#[tokio::test]
async fn random_documents_leave_no_stock_negative_and_every_past_balance_right() {
    let (business, _) = stocked().await;
    let (admin, mut dice) = (&business.admin, Dice(11));
    admin.post("settings/business/save", json!({ "selfApproval": true })).await.ok();
    admin.add("product/supplier", json!({ "name": "甲厂" })).await;
    business.dealer("A", HANGZHOU).await;
    business.staff("engineer").await;
    let (holders, bases) = (["总仓", "总仓", "A", "engineer"], ["move", "move", "request", "count", "receipt"]);
    let day = |number: usize| format!("2026-03-{:02}", number + 2);
    let (mut stocks, mut accepted, mut refused) = (Vec::new(), BTreeMap::<String, usize>::new(), 0);

    for number in 0..DAYS {
        business.set_clock(&day(number)).await;
        for _ in 0..DOCUMENTS_A_DAY {
            let base = format!("material/{}", dice.pick(&bases));
            let (code, quantity) = (dice.pick(&["MOTOR", "SEAL"]), dice.pick(&[1, 1, 2, 3, 9]));
            let line = match base.as_str() {
                "material/count" => json!({ "lotNo": oldest_lot(&business, code).await["no"], "counted": quantity }),
                _ => json!({ "materialCode": code, "partCode": code, "quantity": quantity }),
            };
            let mut input = json!({
                "fromId": dice.pick(&holders), "toId": dice.pick(&holders[1..]), "holderId": dice.pick(&holders[1..]),
                "supplierId": "甲厂", "reason": "因故", "lines": [line],
            });
            let mut open = admin.records(&base, &[]).await.as_array().unwrap().clone();
            open.retain(|document| document["actions"] != json!([]));
            let mut path = format!("{base}/add");
            if !open.is_empty() && *dice.pick(&[true, false]) {
                let document = dice.pick(&open);
                let commands: Vec<_> =
                    document["actions"].as_array().unwrap().iter().filter(|name| *name != "edit").cloned().collect();
                (path, input["id"]) = (format!("{base}/{}", text(dice.pick(&commands))), document["id"].clone());
            }
            let reply = admin.post(&path, input).await;
            assert_eq!(reply.status, 200, "{path}: {}", reply.body);
            match reply.body["success"] == true {
                true => *accepted.entry(path).or_default() += 1,
                false => refused += usize::from(text(&reply.body["message"]).contains("库存不足")),
            }
        }
        stocks.push(sums(&admin.records("material/stock", &[("pageSize", "1000")]).await, "quantity"));
    }
    assert!(
        accepted.len() >= 8 && accepted.values().sum::<usize>() >= 40 && refused >= 3,
        "{accepted:?}, {refused} short"
    );

    for (first, last) in (0..DAYS).flat_map(|last| [(last, last), (last / 2, last)]) {
        let period = [("day_begin", day(first)), ("day_end", day(last))];
        let period = period.each_ref().map(|(name, day)| (*name, day.as_str()));
        let rows = admin.query("material/stock/balances?pageSize=100", &period).await.ok()["page"]["records"].take();
        for row in rows.as_array().unwrap() {
            let [opening, received, issued, closing] =
                ["opening", "received", "issued", "closing"].map(|name| row[name].as_i64().unwrap());
            assert_eq!(opening + received - issued, closing, "{row}");
        }
        assert_eq!(sums(&rows, "closing"), stocks[last], "on {}", day(last));
        assert_eq!(
            sums(&rows, "opening"),
            first.checked_sub(1).map(|before| stocks[before].clone()).unwrap_or_default()
        );
    }
}
