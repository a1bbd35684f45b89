use crate::support::*;

/// Dealer EAST in one area and WEST in another, a machine named after each, and one in HQ's stock.
struct Network {
    tenant: Tenant,
    east_area: String,
    east: String,
    west: String,
    west_machine: String,
}

async fn network() -> Network {
    let tenant = Tenant::with_models().await;
    let mut ids = Vec::new();
    for name in ["EAST", "WEST"] {
        let area = tenant.admin.add("dealer/sales-area", json!({ "name": name })).await;
        ids.push((tenant.admin.add("dealer", json!({ "code": name, "name": name, "areaIds": [area] })).await, area));
    }
    let west_machine = tenant.add_machines(&["EAST", "HQ", "WEST"]).await.remove(2);
    tenant.sql("UPDATE machine SET dealer_id = d.id, status = 'dealer_stock', warehouse_id = NULL FROM dealer d WHERE d.code = sn").await;
    let [(east, east_area), (west, _)] = ids.try_into().unwrap();
    Network { tenant, east_area, east, west, west_machine }
}

#[tokio::test]
async fn a_dealer_stays_inside_its_company_whatever_its_roles() {
    let Network { tenant, east, west, west_machine, .. } = network().await;
    for (name, roles) in [("plain", "dealer"), ("mighty", "admin,hq")] {
        let (_, dealer) = tenant.user(name, roles, json!({ "dealerId": east })).await;
        assert_eq!(dealer.sns(&[]).await, ["EAST"]);
        let either = r#"[{"field":"sn","rule":"eq","val":"WEST"},{"field":"sn","rule":"eq","val":"HQ"}]"#;
        assert!(dealer.sns(&[("superQueryParams", either), ("superQueryMatchType", "or")]).await.is_empty());
        assert!(dealer.sns(&[("dealerId", &west)]).await.is_empty());
        assert_eq!(rows_of(&dealer.get("machine/exportXls").await.bytes).len(), 3 + 1);
        dealer.get(&format!("machine/exportXls?selections={west_machine}")).await.refused(404, "没有可导出");
        for read in ["queryById", "history"] {
            dealer.get(&format!("machine/{read}?id={west_machine}")).await.refused(404, "不存在");
        }
        assert_eq!(pluck(&dealer.get("machine/options?field=dealerId").await.ok(), "text"), ["EAST"]);
    }
}

#[tokio::test]
async fn writes_reach_no_row_outside_the_scope_and_put_none_there() {
    let Network { tenant, east, west, west_machine, .. } = network().await;
    let (_, dealer) = tenant.user("mighty", "admin", json!({ "dealerId": east })).await;
    dealer.put("machine/edit", json!({ "id": west_machine, "remark": "mine" })).await.refused(404, "不存在");
    dealer.delete(&format!("machine/delete?id={west_machine}")).await.refused(404, "不存在");
    dealer.post("dealer/suspend", json!({ "id": west })).await.refused(404, "不存在");
    dealer.post("machine/add", json!({ "sn": "NEW", "modelCode": "DJ20" })).await.refused(400, "数据范围");
    let sheet = "机器编号,机型,备注\nWEST,DJ20,mine\nEAST,DJ20,mine\nNEW,DJ20,mine";
    for dry_run in ["true", "false"] {
        let report = dealer.import("machine", sheet, &[("mode", "upsert"), ("dryRun", dry_run)]).await.ok();
        assert_eq!(pluck(&report["errors"], "row"), ["2", "4"]);
    }
    assert_eq!(tenant.admin.sns(&[("remark", "mine")]).await, ["EAST"]);

    let user = |dealer: &str| json!({ "username": "staff", "realname": "员工", "password": PASSWORD, "selectedroles": "engineer", "dealerId": dealer });
    dealer.post("sys/user/add", user("")).await.refused(400, "本公司");
    dealer.post("sys/user/add", user(&west)).await.refused(400, "不存在");
    dealer.post("sys/user/add", user(&east)).await.ok();
    assert_eq!(dealer.total("sys/user").await, 2);
    dealer.post("sys/role/add", json!({ "roleName": "x", "roleCode": "x" })).await.refused(403, "整个企业");
}

#[tokio::test]
async fn assigned_areas_bind_staff_and_a_change_holds_at_once() {
    let Network { tenant, east_area, .. } = network().await;
    let (id, staff) = tenant.user("staff", "hq", json!({})).await;
    assert_eq!(staff.sns(&[]).await, ["HQ"]);
    tenant.admin.put("sys/user/edit", json!({ "id": id, "areaIds": [east_area] })).await.ok();
    assert_eq!(staff.sns(&[]).await, ["EAST", "HQ"]);
    assert_eq!(pluck(&staff.get("dealer/list").await.ok()["records"], "code"), ["EAST"]);
}

#[tokio::test]
async fn scopes_are_ored_over_the_roles_that_grant_the_permission_and_anded_with_the_filter() {
    let Network { tenant, east_area, west_machine, .. } = network().await;
    let (reader, unrelated) = (
        tenant.role("reader", "all", &["machine:view"]).await,
        tenant.role("other", "all", &["product/part:view"]).await,
    );
    let (_, narrow) =
        tenant.user("narrow", &format!("hq,engineer,{unrelated}"), json!({ "areaIds": [east_area] })).await;
    assert_eq!(narrow.sns(&[]).await, ["EAST", "HQ"]);
    assert_eq!(narrow.sns(&[("status", "dealer_stock")]).await, ["EAST"]);

    let (_, wide) = tenant.user("wide", &format!("hq,{reader}"), json!({ "areaIds": [east_area] })).await;
    assert_eq!(wide.sns(&[]).await, ["EAST", "HQ", "WEST"]);
    wide.put("machine/edit", json!({ "id": west_machine, "remark": "x" })).await.refused(404, "数据范围");
}

#[tokio::test]
async fn a_company_role_without_a_company_reaches_nothing() {
    let Network { tenant, .. } = network().await;
    for role in ["dealer", "operator", "engineer"] {
        assert_eq!(tenant.user(role, role, json!({})).await.1.total("machine").await, 0, "{role}");
    }
}
