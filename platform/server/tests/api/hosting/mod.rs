mod allowed_hosts;
mod gateway;
mod monitor;
mod packages;
mod quotas;
mod tenants;
mod upstream;

use crate::support::*;

async fn platform() -> Client {
    Server::shared().super_admin().await
}

/// Adds a package with a name of its own, and returns its id.
async fn package(platform: &Client, mut quotas: Value) -> String {
    quotas["name"] = json!(format!("套餐 {}", &kernel::secret::random_token()[..8]));
    platform.add("sys/tenantPackage", quotas).await
}
