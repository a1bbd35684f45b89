use super::*;

const ROLES: &str = "sys/sysDepartRole";
const SAVE_DEPARTMENT: &str = "sys/permission/saveDepartPermission";
const SAVE_ROLE: &str = "sys/sysDepartPermission/saveDeptRolePermission";
const ASSIGN: &str = "sys/sysDepartRole/deptRoleUserAdd";
const JOIN: &str = "sys/user/editSysDepartWithUser";

/// The manager of 销售部, which has 一组 under it. 财务部 is somebody else's.
struct Office {
    tenant: Tenant,
    sales: String,
    team: String,
    finance: String,
    manager: Client,
}

async fn office() -> Office {
    let tenant = Tenant::with_models().await;
    let (sales, finance) = (tenant.department("销售部", "").await, tenant.department("财务部", "").await);
    let team = tenant.department("一组", &sales).await;
    let verbs = ["add", "edit", "delete", "grant", "assign"].map(|verb| format!("{ROLES}:{verb}"));
    let rights: Vec<_> = verbs.iter().map(String::as_str).chain(["sys/myDepart:member", "machine:export"]).collect();
    let role = tenant.role("manager", "all", &rights).await;
    let (_, manager) = tenant.user("manager", &role, json!({ "selecteddeparts": sales, "departIds": sales })).await;
    Office { tenant, sales, team, finance, manager }
}

fn role(department: &str, code: &str) -> Value {
    json!({ "departId": department, "roleName": code, "roleCode": code })
}

#[tokio::test]
async fn a_manager_runs_the_members_of_their_own_subtree_and_no_other() {
    let Office { tenant, sales, team, finance, manager } = office().await;
    let (wang, _) = tenant.user("wang", "", json!({})).await;
    let (li, _) = tenant.user("li", "", json!({ "selecteddeparts": finance })).await;
    let own = manager.get("sys/sysDepart/queryMyDeptTreeList").await;
    assert_eq!(own.body["message"], "2");
    assert_eq!(pluck(&json!(nodes(&own.ok())), "title"), ["销售部", "一组"]);
    assert_eq!(tenant.admin.get("sys/sysDepart/queryMyDeptTreeList").await.body["message"], "1");

    let candidates = manager.get("sys/myDepart/candidates?keyword=WAN").await.ok();
    assert_eq!(
        candidates["records"],
        json!([{ "id": wang, "username": "wang", "realname": "wang", "orgCodeTxt": null }])
    );
    manager.post(JOIN, json!({ "depId": team, "userIdList": [wang] })).await.ok();
    let members = async |department: &str| {
        pluck(&manager.get(&format!("sys/user/departUserList?depId={department}")).await.ok()["records"], "username")
    };
    assert_eq!(members(&team).await, ["wang"]);
    assert_eq!(members("").await, ["wang", "manager"]);

    let others = tenant.admin.add(ROLES, role(&finance, "cashier")).await;
    let attempts = [
        manager.get(&format!("sys/user/departUserList?depId={finance}")).await,
        manager.post(JOIN, json!({ "depId": finance, "userIdList": [wang] })).await,
        manager.delete(&format!("sys/user/deleteUserInDepart?depId={finance}&userId={li}")).await,
        manager.post("sys/sysDepartRole/add", role(&finance, "mine")).await,
        manager.get(&format!("sys/sysDepartPermission/queryTreeListForDeptRole?departId={finance}")).await,
    ];
    for attempt in attempts {
        attempt.refused(403, "不是「财务部」的负责人");
    }
    manager.get(&format!("sys/myDepart/queryById?id={li}")).await.refused(404, "数据范围");
    manager.delete(&format!("sys/sysDepartRole/delete?id={others}")).await.refused(404, "数据范围");
    manager.post(JOIN, json!({ "depId": sales, "userIdList": ["999"] })).await.refused(400, "请选择用户");

    manager.delete(&format!("sys/user/deleteUserInDepartBatch?depId={team}&userIds={wang},")).await.ok();
    assert!(members(&team).await.is_empty());
    assert_eq!(
        pluck(&tenant.admin.get(&format!("sys/sysDepart/history?id={team}")).await.ok(), "action")[..2],
        ["移除成员", "添加成员"]
    );
}

#[tokio::test]
async fn a_department_s_role_stays_within_the_department_s_grants_and_goes_when_its_holder_leaves() {
    let Office { tenant, sales, team, manager, .. } = office().await;
    let granted = "machine:export,dealer:view";
    tenant
        .admin
        .post(SAVE_DEPARTMENT, json!({ "departId": team, "permissionIds": granted, "lastpermissionIds": "" }))
        .await
        .ok();
    let of_team = tenant.admin.get(&format!("sys/permission/queryDepartPermission?departId={team}")).await.ok();
    assert_eq!(of_team, json!(["/machine", "machine:view", "machine:export", "/dealer", "dealer:view"]));
    assert_eq!(
        manager.get(&format!("sys/sysDepartPermission/queryTreeListForDeptRole?departId={team}")).await.ok()["ids"],
        of_team
    );
    let (wang_id, wang) = tenant.user("wang", "", json!({ "selecteddeparts": team })).await;
    wang.get("machine/list").await.refused(403, "机器管理");

    let id = manager.add(ROLES, role(&team, "viewer")).await;
    let save = async |codes: &str| manager.post(SAVE_ROLE, json!({ "roleId": id, "permissionIds": codes })).await;
    save("machine:edit").await.refused(400, "该部门没有「机器管理 / 编辑」");
    save("dealer:view").await.refused(403, "超出您自己权限");
    save("machine:export").await.ok();
    let assign = json!({ "userId": wang_id, "newRoleId": id, "oldRoleId": "" });
    manager.post(ASSIGN, assign.clone()).await.ok();
    wang.get("machine/list").await.ok();
    let held =
        manager.get(&format!("sys/sysDepartRole/getDeptRoleByUserId?userId={wang_id}&departId={team}")).await.ok();
    assert_eq!(pluck(&held, "droleId"), [id.as_str()]);
    assert_eq!(
        pluck(
            &manager.get(&format!("sys/sysDepartRole/getDeptRoleList?departId={team}")).await.ok(),
            "departId_dictText"
        ),
        ["一组"]
    );
    assert_eq!(manager.get(&format!("sys/sysDepartRole/list?deptId={sales}")).await.ok()["total"], 0);
    manager.delete(&format!("sys/sysDepartRole/delete?id={id}")).await.refused(409, "我的部门");
    // It is no role of the tenant's, to be given to just anyone.
    assert_eq!(tenant.admin.get("sys/role/list?roleCode=viewer").await.ok()["total"], 0);
    tenant.admin.put("sys/user/edit", json!({ "id": wang_id, "selectedroles": id })).await.refused(400, "不存在");

    tenant.admin.post(SAVE_DEPARTMENT, json!({ "departId": team, "permissionIds": "machine:view" })).await.ok();
    wang.get("machine/exportXls").await.refused(403, "导出");
    let left = manager.get(&format!("sys/sysDepartPermission/queryDeptRolePermission?roleId={id}")).await.ok();
    assert_eq!(left, json!(["/machine", "machine:view"]));
    tenant.admin.put("sys/user/edit", json!({ "id": wang_id, "selecteddeparts": sales })).await.ok();
    wang.get("machine/list").await.refused(403, "机器管理");
    manager.post(ASSIGN, assign).await.refused(400, "所属部门的成员");
}

#[tokio::test]
async fn a_department_s_rules_bind_its_roles_on_top_of_their_own() {
    let Office { tenant, team, manager, .. } = office().await;
    tenant.add_machines(&["A1", "A2", "B1"]).await;
    let page = "machine:view";
    let (starts, ends) =
        (tenant.rule(page, "sn", "RIGHT_LIKE", "A").await, tenant.rule(page, "sn", "LEFT_LIKE", "1").await);
    tenant.admin.post(SAVE_DEPARTMENT, json!({ "departId": team, "permissionIds": page })).await.ok();
    let tick = json!({ "departId": team, "permissionId": page, "dataRuleIds": starts });
    tenant.admin.post("sys/sysDepartPermission/datarule", tick).await.ok();
    let id = manager.add(ROLES, role(&team, "viewer")).await;
    manager.post(SAVE_ROLE, json!({ "roleId": id, "permissionIds": page })).await.ok();
    let (user, wang) = tenant.user("wang", "", json!({ "selecteddeparts": team })).await;
    manager.post(ASSIGN, json!({ "userId": user, "newRoleId": id })).await.ok();
    assert_eq!(wang.sns(&[]).await, ["A1", "A2"]);

    manager.post("sys/sysDepartRole/datarule", ticks(&id, page, &ends)).await.ok();
    assert_eq!(wang.sns(&[]).await, ["A1"]);
    assert_eq!(
        tenant.admin.get(&format!("sys/sysDepartPermission/datarule/{page}/{team}")).await.ok()["drChecked"],
        starts
    );
    assert_eq!(manager.get(&format!("sys/sysDepartRole/datarule/{page}/{team}/{id}")).await.ok()["drChecked"], ends);
    manager.post(ASSIGN, json!({ "userId": user, "newRoleId": "", "oldRoleId": id })).await.ok();
    wang.get("machine/list").await.refused(403, "机器管理");
}

#[tokio::test]
async fn a_department_s_role_brings_the_documents_that_wait_for_it_to_the_bell() {
    let Office { tenant, team, .. } = office().await;
    let admin = &tenant.admin;
    admin.post(SAVE_DEPARTMENT, json!({ "departId": team, "permissionIds": "terminal:open" })).await.ok();
    let opener = admin.add(ROLES, role(&team, "opener")).await;
    admin.post(SAVE_ROLE, json!({ "roleId": opener, "permissionIds": "terminal:open" })).await.ok();
    let (wang_id, wang) = tenant.user("wang", "", json!({ "selecteddeparts": team })).await;
    admin.post(ASSIGN, json!({ "userId": wang_id, "newRoleId": opener, "oldRoleId": "" })).await.ok();

    let shop = json!({ "name": "河坊", "districtCode": HANGZHOU, "address": "河坊街 1 号", "phone": "13800138000" });
    admin.add("terminal", shop).await;
    assert_eq!(wang.bell().await, ["终端「河坊」等待您开业"]);
}
