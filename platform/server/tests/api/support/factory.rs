use super::{Business, Client, Reply, Value, json, text};

impl Business {
    /// The parts MOTOR and SEAL with this much in the default warehouse, and a BOM of one and two for DJ20.
    pub async fn stock_parts(&self, motors: i64, seals: i64) {
        for (code, name, cost, quantity) in [("MOTOR", "电机", 8_000, motors), ("SEAL", "密封圈", 150, seals)] {
            let part = json!({ "code": code, "name": name, "priceFen": 2 * cost, "costFen": cost });
            self.admin.add("product/part", part).await;
            if quantity > 0 {
                self.admin.add("material/opening", json!({ "materialCode": code, "quantity": quantity })).await;
            }
        }
        let lines = json!([{ "partCode": "MOTOR", "quantity": 1 }, { "partCode": "SEAL", "quantity": 2 }]);
        self.admin.add("product/bom", json!({ "modelCode": "DJ20", "lines": lines })).await;
    }
}

impl Client {
    /// Adds and releases an order for DJ20, and returns its id.
    pub async fn release(&self, quantity: i64) -> String {
        let order = json!({ "modelCode": "DJ20", "quantity": quantity, "dueOn": "2026-03-31" });
        let id = self.add("production/order", order).await;
        self.post("production/order/release", json!({ "id": id })).await.ok();
        id
    }

    pub async fn build(&self, sn: &str, mut input: Value) -> Reply {
        input["id"] = self.machine(sn).await["id"].take();
        self.post("production/build/build", input).await
    }

    /// An electrical test that is in order but perhaps for its earth resistance.
    pub async fn test_earth(&self, sn: &str, earth: f64) -> Reply {
        let report = json!({ "sn": sn, "earth": earth, "insulation": 100, "leakage": 0.2, "withstand": "pass" });
        self.post("quality/electrical-report/add", report).await
    }

    /// Every lot that this user sees in stock, as `holder material quantity`, sorted.
    pub async fn materials(&self) -> Vec<String> {
        let rows = self.records("material/stock", &[("pageSize", "1000")]).await;
        let told =
            |row: &Value| ["holderId_dictText", "materialCode", "quantity"].map(|name| text(&row[name])).join(" ");
        let mut stock: Vec<_> = rows.as_array().unwrap().iter().map(told).collect();
        stock.sort();
        stock
    }
}
