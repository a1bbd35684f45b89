use super::*;

#[tokio::test]
async fn a_resource_is_a_report_in_the_shape_of_the_wire_contract() {
    let tenant = Tenant::with_models().await;
    tenant.add_machines(&["A-1", "A-2", "B-1"]).await;
    let layout = layout(&tenant.admin, "machine").await.ok();
    assert_eq!((&layout["cgRpConfigId"], &layout["cgRpConfigName"]), (&json!("machine"), &json!("机器管理")));
    assert_eq!(pluck(&layout["columns"], "dataIndex")[..3], ["sn", "modelCode_dictText", "status"]);
    assert_eq!(
        (&layout["columns"][2]["title"], &layout["columns"][2]["customRender"]),
        (&json!("状态"), &json!("status"))
    );
    assert!(
        layout["dictOptions"]["status"].as_array().unwrap().contains(&json!({ "value": "in_stock", "text": "在库" }))
    );

    let fields = tenant.admin.get(&format!("{API}/getQueryInfo/machine")).await.ok();
    for expected in [
        json!({ "field": "sn", "label": "机器编号", "view": "text", "mode": "single" }),
        json!({ "field": "status", "label": "状态", "view": "list", "mode": "single" }),
        json!({ "field": "builtOn", "label": "出厂日期", "view": "date", "mode": "group" }),
    ] {
        assert!(fields.as_array().unwrap().contains(&expected), "{fields} lacks {expected}");
    }
    let query = [("sn", "A*"), ("column", "sn"), ("order", "desc"), ("pageSize", "1"), ("builtOn_begin", "")];
    let page = data(&tenant.admin, "machine", &query).await.ok();
    assert_eq!((pluck(&page["records"], "sn"), &page["total"]), (vec!["A-2".to_string()], &json!(2)));
    data(&tenant.admin, "nothing", &[]).await.refused(404, "报表「nothing」不存在");
}

#[tokio::test]
async fn every_resource_on_offer_opens_as_a_report() {
    for client in [Tenant::sandbox().await.admin, Server::shared().super_admin().await] {
        let codes = pluck(&client.get(&format!("{API}/builtIn")).await.ok(), "code");
        assert!(codes.contains(&"sys_user".to_string()), "{codes:?}");
        for code in codes {
            assert_ne!(layout(&client, &code).await.ok()["columns"], json!([]), "{code}");
            data(&client, &code, &[]).await.ok();
        }
    }
}

#[tokio::test]
async fn a_built_in_report_keeps_its_page_s_permission_and_scope() {
    let tenant = Tenant::with_models().await;
    tenant.add_machines(&["OURS", "THEIRS"]).await;
    let dealer = tenant.admin.add("dealer", json!({ "code": "D1", "name": "城东" })).await;
    tenant
        .sql(&format!(
            "UPDATE machine SET dealer_id = {dealer}, status = 'dealer_stock', warehouse_id = NULL WHERE sn = 'OURS'"
        ))
        .await;
    let (_, login) = tenant.user("shop", "dealer", json!({ "dealerId": dealer })).await;

    let page = data(&login, "machine", &[]).await.ok();
    assert_eq!((pluck(&page["records"], "sn"), &page["total"]), (vec!["OURS".to_string()], &json!(1)));
    data(&login, "product_part", &[]).await.refused(403, "配件");
    layout(&login, "product_part").await.refused(403, "配件");
    assert!(!pluck(&login.get(&format!("{API}/builtIn")).await.ok(), "code").contains(&"product_part".to_string()));
    data(&tenant.admin, "sys_tenant", &[]).await.refused(403, "不对本企业开放");
}

#[tokio::test]
async fn a_built_in_report_masks_guarded_fields_and_gives_money_in_yuan_too() {
    let tenant = Tenant::new().await;
    tenant.admin.add("product/part", json!({ "code": "P1", "name": "滤网", "priceFen": 1999, "costFen": 700 })).await;
    let (_, engineer) = tenant.user("fixer", "engineer", json!({})).await;

    let layout = layout(&engineer, "product_part").await.ok();
    assert!(!layout.to_string().contains("costFen"), "{layout}");
    assert_eq!(layout["exportPath"], Value::Null);
    let row = &data(&engineer, "product_part", &[]).await.ok()["records"][0];
    assert_eq!((&row["priceFen"], &row["priceFen_dictText"]), (&json!(1999), &json!("19.99")));
    assert_eq!((&row["costFen"], &row["costFen_dictText"]), (&Value::Null, &Value::Null));
    data(&engineer, "product_part", &[("costFen", "> 1")]).await.refused(403, "采购成本");
}

#[tokio::test]
async fn a_built_in_report_keeps_its_page_s_data_rules() {
    let tenant = Tenant::with_models().await;
    tenant.add_machines(&["A-1", "B-1"]).await;
    let role = tenant.role("clerk", "all", &["machine:view"]).await;
    let rule = json!({ "permissionId": "machine:view", "ruleName": "甲", "ruleColumn": "sn", "ruleConditions": "=",
                       "ruleValue": "A-1", "status": "1" });
    let rule = tenant.admin.post("sys/permission/addPermissionRule", rule).await.ok();
    let grant = json!({ "permissionId": "machine:view", "roleId": role, "dataRuleIds": rule["id"] });
    tenant.admin.post("sys/role/datarule", grant).await.ok();
    let (_, clerk) = tenant.user("clerk", "clerk", json!({})).await;
    assert_eq!(pluck(&data(&clerk, "machine", &[]).await.ok()["records"], "sn"), ["A-1"]);
}
