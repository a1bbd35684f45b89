use super::{package, platform};
use crate::support::*;

async fn save(platform: &Client, package: &str, permissions: Value) -> Reply {
    platform.post("sys/tenantPackage/saveFeatures", json!({ "id": package, "permissions": permissions })).await
}

async fn menu(client: &Client) -> String {
    client.get("sys/permission/getUserPermissionByToken").await.ok().to_string()
}

#[tokio::test]
async fn a_package_bounds_menus_and_permissions_at_once_on_every_node() {
    let first = Server::start(&[]);
    let (second, platform) = (first.second_node(), first.super_admin().await);
    let package = package(&platform, json!({})).await;
    let tenant = Tenant::on(&first, json!({ "packageId": package })).await;
    let role = tenant.role("keeper", "all", &["machine:view", "product/part:view"]).await;
    let (_, keeper) = tenant.user("keeper", &role, json!({})).await;
    let (admin, keeper) = (tenant.admin.at(&second.url), keeper.at(&second.url));
    for _ in 0..2 {
        keeper.get("product/part/list").await.ok();
    }

    save(&platform, &package, json!(["machine:export"])).await.ok();
    keeper.get("product/part/list").await.refused(403, "套餐不含「配件");
    keeper.get("machine/list").await.ok();
    admin.post("machine/add", json!({})).await.refused(403, "套餐不含");
    for offered in [menu(&admin).await, admin.get("sys/role/queryTreeList").await.ok().to_string()] {
        assert!(offered.contains("machine:export") && offered.contains("sys/user:add"), "{offered}");
        assert!(!offered.contains("machine:add") && !offered.contains("product/part"), "{offered}");
    }
    let beyond = json!({ "roleId": role, "permissionIds": "dealer:view" });
    admin.post("sys/permission/saveRolePermission", beyond).await.refused(400, "dealer:view");
    tenant.grant(&role, &["machine:view", "machine:export"]).await;

    // The grant that the package hid has outlived an edit of its role.
    save(&platform, &package, Value::Null).await.ok();
    keeper.get("product/part/list").await.ok();
    save(&platform, &package, json!([])).await.ok();
    keeper.get("machine/list").await.refused(403, "套餐不含");
    platform.put("sys/tenant/edit", json!({ "id": tenant.id, "packageId": null })).await.ok();
    keeper.get("machine/list").await.ok();
}

#[tokio::test]
async fn a_package_holds_only_business_permissions_and_stays_while_in_use() {
    let platform = platform().await;
    let package = package(&platform, json!({})).await;
    save(&platform, &package, json!(["sys/tenant:add"])).await.refused(400, "sys/tenant:add");
    platform.post("sys/tenantPackage/saveFeatures", json!({ "id": package })).await.refused(400, "permissions");
    assert_eq!(save(&platform, &package, json!(["machine:add"])).await.ok()["pages"], "自选 1 个页面");
    let features = platform.get(&format!("sys/tenantPackage/features?id={package}")).await.ok();
    assert_eq!(features["permissions"], json!(["machine:view", "machine:add"]));
    let stale = json!({ "id": package, "version": 1, "permissions": null });
    platform.post("sys/tenantPackage/saveFeatures", stale).await.refused(409, "已被他人修改");

    platform.post("sys/tenant/add", Tenant::form(json!({ "packageId": "0" }))).await.refused(400, "套餐");
    let tenant = Tenant::on(Server::shared(), json!({ "name": "晨咖", "packageId": package })).await;
    let delete = format!("sys/tenantPackage/delete?id={package}");
    platform.delete(&delete).await.refused(409, "租户「晨咖」");
    platform.put("sys/tenant/edit", json!({ "id": tenant.id, "packageId": null })).await.ok();
    platform.delete(&delete).await.ok();
}

#[tokio::test]
async fn a_change_whose_announcement_was_lost_still_takes_hold() {
    let package = package(&platform().await, json!({})).await;
    let tenant = Tenant::on(Server::shared(), json!({ "packageId": package })).await;
    tenant.admin.get("machine/list").await.ok();
    let unannounced = format!("UPDATE registry.package SET permissions = '{{}}', max_users = 1 WHERE id = {package}");
    run_sql(&mut Server::shared().control_database().await, &unannounced).await;
    eventually("the page to go", async || (tenant.admin.get("machine/list").await.status == 403).then_some(())).await;
    let user = json!({ "username": "second", "realname": "乙", "password": PASSWORD });
    tenant.admin.post("sys/user/add", user).await.refused(409, "上限");
}
