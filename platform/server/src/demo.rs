//! Two sandbox tenants for `serve --demo`. Their data enters through the same endpoints as a user's.

use std::fmt::Write;
use std::net::SocketAddr;
use std::sync::Arc;

use kernel::files::scratch_file;
use kernel::secret::readable_password;
use kernel::{Actor, ErrorKind, Request, Result, Tenant, Upload};
use serde_json::{Value, json};

use crate::node::Node;

struct Business {
    code: &'static str,
    name: &'static str,
    color: &'static str,
    /// Code, name, drink categories and price in fen.
    models: &'static [(&'static str, &'static str, &'static str, i64)],
    /// Code, name, price and cost in fen.
    parts: &'static [(&'static str, &'static str, i64, i64)],
    /// Sales area and dealer.
    dealers: &'static [(&'static str, &'static str)],
    machines: usize,
}

const BUSINESSES: [Business; 2] = [
    Business {
        code: "douxiang",
        name: "豆香坊",
        color: "#389E0D",
        models: &[
            ("DJ20", "商用豆浆机 20 升", "soybean,original", 1_280_000),
            ("DJ35", "商用豆浆机 35 升", "soybean,original,flower", 1_880_000),
            ("DH10", "豆花一体机", "soybean,flower", 2_360_000),
        ],
        parts: &[
            ("MT-750", "研磨电机", 68_000, 41_000),
            ("HT-3K", "加热盘", 22_000, 12_500),
            ("SL-80", "密封圈", 1_500, 420),
        ],
        dealers: &[("华东", "杭州晨光餐饮设备"), ("华南", "广州穗丰商贸"), ("华北", "天津津味厨具")],
        machines: 240,
    },
    Business {
        code: "chenka",
        name: "晨咖",
        color: "#AD4E00",
        models: &[("KF1", "全自动咖啡机", "coffee", 2_680_000), ("KF2", "冷热双饮自助机", "coffee,cold", 4_580_000)],
        parts: &[("BR-16", "萃取器", 96_000, 58_000), ("PM-15", "水泵", 31_000, 17_800)],
        dealers: &[("西南", "成都蓉咖商贸"), ("华中", "武汉江城饮品设备")],
        machines: 90,
    },
];

/// Logins besides the admin, each named after its role.
const STAFF: [(&str, &str); 3] = [("warehouse", "仓库管理员"), ("production", "生产主管"), ("finance", "财务")];

/// Sets up whatever is missing, and returns how to sign in to each tenant.
pub(crate) async fn ensure(node: &Node, address: SocketAddr) -> Result<Vec<String>> {
    let mut logins = Vec::new();
    for business in &BUSINESSES {
        let Business { code, name, color, .. } = business;
        let password = readable_password(&node.app.router.key().derive(&format!("demo password {code}")));
        let tenant = json!({
            "code": code, "name": name, "primaryColor": color, "sandbox": true, "adminUsername": "admin", "adminPassword": password,
        });
        add(node, &node.platform().await?, "sys/tenant", tenant).await?;
        let tenant = node.app.router.by_code(code).await?;
        // A real tenant may have taken the code, and must not get sample data.
        if !tenant.record.sandbox || node.app.check_in_service(&tenant).is_err() {
            continue;
        }
        let imports: Vec<Value> = node.call(&tenant, actor(), "machine/importBatches", json!({})).await?.parse()?;
        let unchanged = system::has_password(&tenant, "admin", &password).await?;
        if imports.is_empty() && unchanged {
            fill(node, &tenant, business, &password).await?;
        }
        let (shown, staff) = (if unchanged { &password } else { "(changed)" }, STAFF.map(|(role, _)| role).join(", "));
        logins.push(format!("{name}\n  http://{address}/user/login?tenant={code}\n  admin / {shown}\n  also: {staff}"));
    }
    Ok(logins)
}

fn actor() -> Actor {
    Actor::system("demo", "演示数据")
}

/// A row that is there already is left from an earlier start.
async fn add(node: &Node, tenant: &Arc<Tenant>, base: &str, row: Value) -> Result<()> {
    match node.call(tenant, actor(), &format!("{base}/add"), row).await {
        Err(error) if error.kind != ErrorKind::Conflict => Err(error),
        _ => Ok(()),
    }
}

async fn fill(node: &Node, tenant: &Arc<Tenant>, business: &Business, password: &str) -> Result<()> {
    for (code, name, categories, price) in business.models {
        add(
            node,
            tenant,
            "product/machine",
            json!({ "code": code, "name": name, "categories": categories, "priceFen": price }),
        )
        .await?;
    }
    for (code, name, price, cost) in business.parts {
        let part = json!({ "code": code, "name": name, "priceFen": price, "costFen": cost, "isKey": *price > 20_000 });
        add(node, tenant, "product/part", part).await?;
    }
    for (number, (area, name)) in (1..).zip(business.dealers) {
        add(node, tenant, "dealer/sales-area", json!({ "name": area })).await?;
        add(node, tenant, "dealer", json!({ "code": format!("D{number:03}"), "name": name, "areaIds": [area] }))
            .await?;
    }
    for (role, name) in STAFF {
        add(
            node,
            tenant,
            "sys/user",
            json!({ "username": role, "realname": name, "password": password, "selectedroles": role }),
        )
        .await?;
    }
    let (sheet, path) = (machine_sheet(business), scratch_file()?);
    tokio::fs::write(&path, &sheet).await?;
    let upload = Upload { name: "期初库存.csv".into(), size: sheet.len() as u64, sha256: String::new(), path };
    node.app
        .call(tenant.clone(), actor(), "machine/importExcel", Request { upload: Some(upload), ..Request::default() })
        .await
        .map(drop)
}

fn machine_sheet(business: &Business) -> String {
    let mut sheet = String::from("机器编号,机型,IMEI,出厂日期\n");
    for number in 0..business.machines {
        let (model, ..) = business.models[number % business.models.len()];
        let (month, day) = (1 + number * 12 / business.machines, 1 + number * 7 % 28);
        let mut imeis = (0..10).map(|check| format!("8600{:04}{:06}{check}", business.machines, number * 37));
        let imei = imeis.find(|imei| machines::check_imei(imei).is_ok()).unwrap_or_default();
        let _ = writeln!(sheet, "{model}-25{month:02}-{:05},{model},{imei},2025-{month:02}-{day:02}", number + 1);
    }
    sheet
}
