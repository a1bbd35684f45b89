use super::*;

const MACHINES: &str = "machine:view";
const SAVE: &str = "sys/permission/saveRolePermission";

async fn with_machines() -> Tenant {
    let tenant = Tenant::with_models().await;
    let sheet = "机器编号,机型,出厂日期,备注\nA1,DJ20,2020-01-01,\nA2,KF1,2021-01-01,样机\nB1,DJ20,2022-01-01,样机\nC1,KF1,2099-01-01,\n";
    tenant.admin.import("machine", sheet, &[]).await.ok();
    tenant
}

#[tokio::test]
async fn the_rules_of_two_roles_are_ored_then_anded_with_the_filter_in_list_total_get_write_and_export() {
    let tenant = with_machines().await;
    let rights = [MACHINES, "machine:add", "machine:edit", "machine:delete", "machine:export", "machine:import"];
    let first = tenant.ruled_role("a", &rights, &tenant.rule(MACHINES, "sn", "RIGHT_LIKE", "A").await).await;
    let second = tenant
        .ruled_role("b", &[MACHINES, "machine:export"], &tenant.rule(MACHINES, "remark", "=", "样机").await)
        .await;
    let (_, clerk) = tenant.user("clerk", &format!("{first},{second}"), json!({})).await;
    assert_eq!(clerk.sns(&[]).await, ["A1", "A2", "B1"]);
    assert_eq!(clerk.sns(&[("modelCode", "KF1")]).await, ["A2"]);
    let exported = rows_of(&clerk.get("machine/exportXls?modelCode=DJ20&columns=sn&column=sn").await.bytes);
    assert_eq!(exported[3..].iter().map(|row| row[0].to_string()).collect::<Vec<_>>(), ["A1", "B1"]);

    let (seen, hidden) = (text(&clerk.machine("B1").await["id"]), text(&tenant.admin.machine("C1").await["id"]));
    for call in ["queryById", "history"] {
        clerk.get(&format!("machine/{call}?id={hidden}")).await.refused(404, "数据范围");
    }
    // The role that sees B1 does not edit, and the role that edits does not see it.
    clerk.put("machine/edit", json!({ "id": seen, "remark": "x" })).await.refused(404, "数据范围");
    clerk.delete(&format!("machine/delete?id={hidden}")).await.refused(404, "数据范围");
    clerk.post("machine/add", json!({ "sn": "Z9", "modelCode": "DJ20" })).await.refused(400, "不在您的数据范围内");
    let report = clerk.import("machine", "机器编号,机型\nA3,DJ20\nZ9,DJ20", &[]).await.ok();
    assert_eq!((&report["successCount"], &report["errors"][0]["row"]), (&json!(1), &json!(3)));
}

#[tokio::test]
async fn each_condition_narrows_as_it_reads_and_a_change_holds_on_the_next_request() {
    let tenant = with_machines().await;
    let id = tenant.rule(MACHINES, "sn", "=", "A1").await;
    let role = tenant.ruled_role("ruled", &[MACHINES], &id).await;
    let (_, clerk) = tenant.user("clerk", &role, json!({})).await;
    let cases = [
        ("sn", "!=", "A1", "A2 B1 C1"),
        ("sn", "IN", "a1, B1,", "A1 B1"),
        ("sn", "LEFT_LIKE", "2", "A2"),
        ("sn", "LIKE", "%", ""),
        ("sn", "=", "x' OR '1'='1", ""),
        ("remark", "!=", "样机", "A1 C1"),
        ("modelCode", "=", "KF1", "A2 C1"),
        ("built_on", ">", "2021-01-01", "B1 C1"),
        ("builtOn", ">=", "2021-01-01", "A2 B1 C1"),
        ("builtOn", "<", "2021-01-01", "A1"),
        ("builtOn", "<=", "#{sys_date}", "A1 A2 B1"),
        ("createTime", ">", "#{sysTime}", ""),
        ("createBy", "!=", "#{sysUserCode}", "A1 A2 B1 C1"),
        ("createBy", "=", "#{sys_user_name}", ""),
    ];
    for (column, condition, value, expected) in cases {
        let change = json!({ "id": id, "ruleColumn": column, "ruleConditions": condition, "ruleValue": value });
        tenant.admin.put("sys/permission/editPermissionRule", change).await.ok();
        assert_eq!(clerk.sns(&[]).await.join(" "), expected, "{column} {condition} {value}");
    }
    tenant.admin.put("sys/permission/editPermissionRule", json!({ "id": id, "status": "0" })).await.ok();
    assert_eq!(clerk.total("machine").await, 4);

    // Within one role the rules are ANDed.
    let both = [tenant.rule(MACHINES, "sn", "LIKE", "A").await, tenant.rule(MACHINES, "remark", "=", "样机").await];
    tenant.tick(&role, MACHINES, &both.join(",")).await;
    assert_eq!(clerk.sns(&[]).await, ["A2"]);
    // A rule on a field that a later release dropped lets nothing through.
    tenant.sql("UPDATE sys_data_rule SET rule_column = 'gone'; UPDATE tenant_state SET version = version + 1, policy_version = policy_version + 1").await;
    assert_eq!(clerk.total("machine").await, 0);
}

#[tokio::test]
async fn department_rules_follow_the_current_department_and_survive_a_move() {
    let tenant = Tenant::with_models().await;
    let (east, west) = (tenant.department("东", "").await, tenant.department("西", "").await);
    let team = tenant.department("一组", &east).await;
    for (name, department) in [("E", &east), ("T", &team), ("W", &west)] {
        let (_, keeper) = tenant.user(name, "warehouse", json!({ "selecteddeparts": department })).await;
        keeper.add("machine", json!({ "sn": name, "modelCode": "DJ20" })).await;
    }
    assert_eq!(tenant.admin.machine("T").await["sysOrgCode"], "A01A01");
    let viewer = async |name: &str, condition: &str, value: &str, departments: String| {
        let role =
            tenant.ruled_role(name, &[MACHINES], &tenant.rule(MACHINES, "sys_org_code", condition, value).await).await;
        tenant.user(name, &role, json!({ "selecteddeparts": departments })).await.1
    };
    let subtree = viewer("subtree", "RIGHT_LIKE", "#{sys_org_code}", format!("{east},{west}")).await;
    let all_own = viewer("own", "IN", "#{sys_multi_org_code}", format!("{east},{west}")).await;
    let spelled = viewer("spelled", "=", "A01A01", String::new()).await;
    let nowhere = viewer("nowhere", "!=", "#{sys_org_code}", String::new()).await;
    assert_eq!(subtree.sns(&[]).await, ["E", "T"]);
    assert_eq!(all_own.sns(&[]).await, ["E", "W"]);
    assert_eq!(nowhere.total("machine").await, 0);
    subtree.put("sys/selectDepart", json!({ "orgCode": "A02" })).await.ok();
    assert_eq!(subtree.sns(&[]).await, ["W"]);

    tenant.admin.put("sys/sysDepart/edit", json!({ "id": team, "parentId": west })).await.ok();
    assert_eq!(subtree.sns(&[]).await, ["T", "W"]);
    assert_eq!(spelled.sns(&[]).await, ["T"]);
}

#[tokio::test]
async fn a_rule_is_structured_checked_and_kept_while_ticked() {
    let tenant = Tenant::new().await;
    let refused = [
        (rule(MACHINES, "", "USE_SQL_RULES", "1 = 1"), "自定义 SQL"),
        (rule(MACHINES, "sn; DROP TABLE machine", "=", "1"), "没有字段"),
        (rule("sys/user:view", "password", "LIKE", "a"), "没有字段"),
        (rule(MACHINES, "sn", "BETWEEN", "1"), "没有条件"),
        (rule(MACHINES, "builtOn", ">", "昨天"), "日期"),
        (rule(MACHINES, "builtOn", "=", "#{sys_user_code}"), "日期"),
        (rule(MACHINES, "sn", "=", "#{token}"), "不是变量"),
        (rule(MACHINES, "sn", "IN", ","), "不能为空"),
        (rule("sys/access:view", "sn", "=", "1"), "列表页面"),
    ];
    for (rule, cause) in refused {
        tenant.admin.post(ADD_RULE, rule).await.refused(400, cause);
    }

    let page = "product/part:view";
    let (id, role) = (tenant.rule(page, "priceFen", "<", "1000").await, tenant.role_id("engineer").await);
    tenant.admin.post("sys/role/datarule", ticks(&role, MACHINES, &id)).await.refused(400, "没有数据规则");
    tenant.tick(&role, page, &format!("{id},")).await;
    for address in [page, "product%2Fpart%3Aview"] {
        let ticked = tenant.admin.get(&format!("sys/role/datarule/{address}/{role}")).await.ok();
        assert_eq!((&ticked["drChecked"], &ticked["datarule"][0]["ruleColumn"]), (&json!(id), &json!("priceFen")));
    }
    for call in ["getPermRuleListByPermId", "queryPermissionRule"] {
        let rules = tenant.admin.get(&format!("sys/permission/{call}?permissionId={page}")).await.ok();
        assert_eq!((&rules[0]["status"], &rules[0]["text"]), (&json!("1"), &json!("售价 小于 「10.00」")));
    }
    assert_eq!(node(&tenant.admin.get("sys/role/queryTreeList").await.ok()["treeList"], "key", page)["ruleFlag"], 1);
    let delete = format!("sys/permission/deletePermissionRule?id={id}");
    tenant.admin.delete(&delete).await.refused(409, "角色「售后工程师」");
    tenant.tick(&role, page, "").await;
    tenant.admin.delete(&delete).await.ok();
}

#[tokio::test]
async fn nobody_escapes_their_own_rule_and_the_last_admin_takes_none() {
    let tenant = with_machines().await;
    let (east, west) = (tenant.department("东", "").await, tenant.department("西", "").await);
    let id = tenant.rule(MACHINES, "sysOrgCode", "RIGHT_LIKE", "#{sys_org_code}").await;
    let rights = [
        MACHINES,
        "sys/role:grant",
        "sys/role:copy",
        "sys/user:edit",
        "sys/permission:rule",
        "sys/sysDepart:edit",
        "sys/myDepart:member",
    ];
    let (own_role, blank) = (tenant.ruled_role("ruled", &rights, &id).await, tenant.role("blank", "all", &[]).await);
    let wide = tenant.role("wide", "all", &[MACHINES]).await;
    let (user, ruled) = tenant.user("ruled", &own_role, json!({ "selecteddeparts": east })).await;
    let attempts = [
        (ruled.post("sys/role/datarule", ticks(&own_role, MACHINES, "")).await, "超出您自己权限"),
        (ruled.post(SAVE, json!({ "roleId": blank, "permissionIds": MACHINES })).await, "超出您自己权限"),
        (
            ruled.post("sys/user/addSysUserRole", json!({ "roleId": wide, "userIdList": [user] })).await,
            "超出您自己权限",
        ),
        (ruled.put("sys/user/edit", json!({ "id": user, "selecteddeparts": west })).await, "超出您自己权限"),
        (
            ruled.put("sys/permission/editPermissionRule", json!({ "id": id, "status": "0" })).await,
            "全部权限和全部数据",
        ),
        (ruled.put("sys/sysDepart/edit", json!({ "id": west, "parentId": east })).await, "取决于部门"),
        (
            ruled.post("sys/user/editSysDepartWithUser", json!({ "depId": west, "userIdList": [user] })).await,
            "取决于部门",
        ),
    ];
    for (attempt, cause) in attempts {
        attempt.refused(403, cause);
    }
    ruled.post(SAVE, json!({ "roleId": blank, "permissionIds": MACHINES, "tickedRuleIds": [id] })).await.ok();
    let copy =
        ruled.post("sys/role/copy", json!({ "id": own_role, "roleCode": "copy", "roleName": "副本" })).await.ok();
    assert_eq!(
        tenant.admin.get(&format!("sys/role/datarules?roleId={}", text(&copy["id"]))).await.ok()["ticked"],
        json!([id])
    );

    let admin = tenant.role_id("admin").await;
    tenant.admin.post("sys/role/datarule", ticks(&admin, MACHINES, &id)).await.refused(409, "至少保留一名");
}
