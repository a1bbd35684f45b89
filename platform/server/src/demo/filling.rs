//! A demo tenant's first day: its catalogue, its opening sheet, its people and two shipments.

use std::sync::Arc;

use kernel::files::scratch_file;
use kernel::{Request, Result, Tenant, Time, Upload};
use serde_json::{Value, json};

use super::businesses::Business;
use super::{actor, add, opening_sheet};
use crate::node::Node;

/// Logins besides the admin, each named after its role.
pub(super) const LOGINS: [(&str, &str); 5] = [
    ("hq", "销售经理"),
    ("warehouse", "仓库管理员"),
    ("production", "生产主管"),
    ("finance", "财务"),
    ("dealer", "经销商老板"),
];

const MACHINES_A_SHIPMENT: usize = 6;

pub(super) struct Filling<'a> {
    pub(super) node: &'a Node,
    pub(super) tenant: &'a Arc<Tenant>,
    pub(super) business: &'a Business,
}

impl Filling<'_> {
    pub(super) async fn has_begun(&self) -> Result<bool> {
        Ok(self.call("machine/opening/importBatches", json!({})).await? != json!([]))
    }

    pub(super) async fn fill(&self, password: &str) -> Result<()> {
        self.add_catalogue().await?;
        let sheet = opening_sheet::write(self.business, Time::real_now().beijing().date());
        self.import(&sheet.csv).await?;
        let dealers = self.settle_dealers().await?;
        let areas: Vec<_> = dealers.iter().map(|dealer| &dealer["areaIds"][0]).collect();
        for (role, name) in LOGINS {
            let user = json!({
                "username": role, "realname": name, "password": password, "selectedroles": role,
                "areaIds": (role == "hq").then_some(&areas), "dealerId": (role == "dealer").then_some(&dealers[0]["id"]),
            });
            add(self.node, self.tenant, "sys/user", user).await?;
        }
        let (first, rest) = sheet.in_warehouse.split_at(MACHINES_A_SHIPMENT);
        let arrived = self.call("machine/stock/ship", json!({ "dealerId": dealers[1]["id"], "sns": first })).await?;
        self.call("machine/stock/receive", json!({ "id": arrived["id"] })).await?;
        // This one is left for the login `dealer` to receive.
        let on_its_way = json!({ "dealerId": dealers[0]["id"], "sns": rest[..MACHINES_A_SHIPMENT] });
        self.call("machine/stock/ship", on_its_way).await.map(drop)
    }

    async fn call(&self, path: &str, params: Value) -> Result<Value> {
        self.node.call(self.tenant, actor(), path, params).await?.parse()
    }

    async fn add_catalogue(&self) -> Result<()> {
        for (code, name, categories, price) in self.business.models {
            let model = json!({ "code": code, "name": name, "categories": categories, "priceFen": price });
            add(self.node, self.tenant, "product/machine", model).await?;
        }
        for (code, name, price, cost) in self.business.parts {
            let part =
                json!({ "code": code, "name": name, "priceFen": price, "costFen": cost, "isKey": *price > 20_000 });
            add(self.node, self.tenant, "product/part", part).await?;
        }
        Ok(())
    }

    async fn import(&self, csv: &str) -> Result<()> {
        let path = scratch_file()?;
        tokio::fs::write(&path, csv).await?;
        let upload = Upload { name: "期初表.csv".into(), size: csv.len() as u64, sha256: String::new(), path };
        let request = Request { upload: Some(upload), ..Request::default() };
        self.node.app.call(self.tenant.clone(), actor(), "machine/opening/importExcel", request).await.map(drop)
    }

    /// Gives each of the sheet's dealers its sales area, and returns their rows.
    async fn settle_dealers(&self) -> Result<Vec<Value>> {
        let mut rows = Vec::new();
        for dealer in self.business.dealers {
            let area = json!({ "name": dealer.area, "districtCodes": dealer.provinces });
            add(self.node, self.tenant, "dealer/sales-area", area).await?;
            let found = self.call("dealer/list", json!({ "code": dealer.code })).await?;
            let changes = json!({ "id": found["records"][0]["id"], "areaIds": [dealer.area] });
            rows.push(self.call("dealer/edit", changes).await?);
        }
        Ok(rows)
    }
}
