use super::*;

const EVERYTHING: [&str; 6] = [
    "online/cgreport/head:view",
    "online/cgreport/head:design",
    "online/cgreport/api:view",
    "online/cgreport/api:export",
    "sys/dataSource:view",
    "sys/dataSource:test",
];

#[tokio::test]
async fn sql_reports_are_for_unscoped_roles_whatever_a_scoped_one_is_granted() {
    let tenant = Tenant::new().await;
    design(&tenant.admin, "one", "SELECT 1 AS one").await;
    let dealer = tenant.admin.add("dealer", json!({ "code": "D1", "name": "城东" })).await;
    tenant.role("wide", "all", &EVERYTHING).await;
    tenant.role("regional", "areas", &EVERYTHING).await;

    let (_, analyst) = tenant.user("analyst", "wide", json!({})).await;
    assert_eq!(data(&analyst, "one", &[]).await.ok()["total"], 1);
    // Another role's wide scope lends nothing to these permissions.
    let (_, regional) = tenant.user("regional", "regional,finance", json!({})).await;
    let (_, shop) = tenant.user("shop", "wide", json!({ "dealerId": dealer })).await;
    for client in [regional, shop] {
        data(&client, "one", &[]).await.refused(403, "数据范围");
        export(&client, "one", &[]).await.refused(403, "数据范围");
        parse(&client, "SELECT 1 AS one").await.refused(403, "数据范围");
        assert_eq!(client.total(HEADS).await, 0);
    }
}

#[tokio::test]
async fn opening_exporting_and_using_a_data_source_are_granted_apart() {
    let tenant = Tenant::new().await;
    design(&tenant.admin, "one", "SELECT 1 AS one").await;
    let role = tenant.role("reader", "all", &EVERYTHING[..2]).await;
    let (_, reader) = tenant.user("reader", "reader", json!({})).await;
    layout(&reader, "one").await.refused(403, "权限");
    reader.get(&format!("{HEADS}/tables?dataSourceId=1")).await.refused(403, "数据源");

    tenant.grant(&role, &EVERYTHING[..3]).await;
    assert_eq!(layout(&reader, "one").await.ok()["exportPath"], Value::Null);
    export(&reader, "one", &[]).await.refused(403, "导出");
}

async fn add_menu(admin: &Client, code: &str) -> String {
    let (url, component) = (format!("/online/cgreport/{code}"), "modules/online/cgreport/auto/OnlCgreportAutoList");
    let menu = json!({ "menuType": 1, "parentId": "/online", "name": "销量", "url": url, "component": component });
    admin.add("sys/permission", menu).await
}

#[tokio::test]
async fn a_report_s_menu_entry_grants_that_report_alone() {
    let tenant = Tenant::new().await;
    let admin = &tenant.admin;
    let report = text(&design(admin, "one", "SELECT 1 AS one").await["id"]);
    design(admin, "two", "SELECT 2 AS two").await;
    let menu = add_menu(admin, "one").await;
    let button = json!({ "menuType": 2, "parentId": menu, "name": "导出", "perms": "report/one:export" });
    let button = admin.add("sys/permission", button).await;
    let role = tenant.role("reader", "all", &[&menu]).await;
    tenant.role("regional", "areas", &[&menu]).await;
    let (_, reader) = tenant.user("reader", "reader", json!({})).await;
    let (_, regional) = tenant.user("regional", "regional", json!({})).await;

    assert_eq!(data(&reader, "one", &[]).await.ok()["records"], json!([{ "one": 1 }]));
    data(&reader, "two", &[]).await.refused(403, "查看这张报表");
    data(&regional, "one", &[]).await.refused(403, "数据范围");
    export(&reader, "one", &[]).await.refused(403, "导出这张报表");
    tenant.grant(&role, &[&menu, &button]).await;
    assert_eq!(rows_of(&export(&reader, "one", &[]).await.bytes).len(), 4);
    admin.delete(&format!("{HEADS}/delete?id={report}")).await.refused(409, "菜单「销量」");

    tenant.grant(&role, &[]).await;
    data(&reader, "one", &[]).await.refused(403, "查看这张报表");
}

#[tokio::test]
async fn pointing_a_menu_entry_at_another_report_grants_nothing() {
    let tenant = Tenant::new().await;
    design(&tenant.admin, "two", "SELECT 2 AS two").await;
    let menu = add_menu(&tenant.admin, "one").await;
    tenant.role("editor", "all", &[&menu, "sys/permission:view", "sys/permission:edit"]).await;
    let (_, editor) = tenant.user("editor", "editor", json!({})).await;
    editor.put("sys/permission/edit", json!({ "id": menu, "url": "/online/cgreport/two" })).await.ok();
    data(&editor, "two", &[]).await.refused(403, "查看这张报表");
}
