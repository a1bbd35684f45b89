//! Two sandbox tenants for `serve --demo`. Their data enters through the same endpoints as a user's.

mod businesses;
mod filling;
mod opening_sheet;

use std::net::SocketAddr;
use std::sync::Arc;

use kernel::secret::readable_password;
use kernel::{Actor, ErrorKind, Result, Tenant};
use serde_json::{Value, json};

use self::businesses::{BUSINESSES, Business};
use self::filling::{Filling, LOGINS};
use crate::node::Node;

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
        let filling = Filling { node, tenant: &tenant, business };
        let unchanged = system::has_password(&tenant, "admin", &password).await?;
        if unchanged && !filling.has_begun().await? {
            filling.fill(&password).await?;
        }
        let (shown, staff) = (if unchanged { &password } else { "(changed)" }, LOGINS.map(|(role, _)| role).join(", "));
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
