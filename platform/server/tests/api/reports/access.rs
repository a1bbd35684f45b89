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
