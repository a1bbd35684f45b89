use std::collections::HashSet;

use super::*;

/// `name code` of every department, in the tree's order.
async fn outline(tenant: &Tenant) -> Vec<String> {
    let tree = tenant.admin.get("sys/sysDepart/queryTreeList").await.ok();
    nodes(&tree).iter().map(|node| format!("{} {}", text(&node["title"]), text(&node["orgCode"]))).collect()
}

async fn put_under(tenant: &Tenant, id: &str, parent: &str) -> Reply {
    tenant.admin.put("sys/sysDepart/edit", json!({ "id": id, "parentId": parent })).await
}

#[tokio::test]
async fn the_department_trees_follow_the_wire_contract() {
    let tenant = Tenant::new().await;
    let company =
        json!({ "departName": "总公司", "orgCategory": "1", "orgCode": "X99", "mobile": "0571-1234", "parentId": "" });
    let company = tenant.admin.add(DEPARTMENTS, company).await;
    let sales =
        tenant.admin.add(DEPARTMENTS, json!({ "departName": "销售部", "parentId": company, "departOrder": 2 })).await;
    tenant.department("售后部", &company).await;
    assert_eq!(outline(&tenant).await, ["总公司 A01", "售后部 A01A02", "销售部 A01A01"]);

    let tree = tenant.admin.get("sys/sysDepart/queryTreeList").await.ok();
    let (root, leaf) = (&tree[0], &tree[0]["children"][1]);
    assert_eq!((&root["key"], &root["value"], &root["isLeaf"]), (&json!(company), &json!(company), &json!(false)));
    assert_eq!((&root["orgCategory"], &root["mobile"]), (&json!("1"), &json!("0571-1234")));
    assert_eq!((&leaf["id"], &leaf["parentId"], &leaf["children"]), (&json!(sales), &json!(company), &Value::Null));
    // The stock form sends the node back whole.
    let mut renamed = leaf.clone();
    renamed["departName"] = json!("营销部");
    assert_eq!(tenant.admin.put("sys/sysDepart/edit", renamed).await.ok()["orgCode"], "A01A01");
    assert_eq!(pluck(&tenant.admin.get("sys/sysDepart/searchBy?keyWord=营销").await.ok(), "key"), [sales]);
    tenant
        .admin
        .post("sys/sysDepart/add", json!({ "departName": "营销部", "parentId": company }))
        .await
        .refused(409, "部门名称");

    let (_, clerk) = tenant.user("clerk", "", json!({})).await;
    let names = clerk.get("sys/sysDepart/queryIdTree").await.ok();
    assert_eq!((&names[0]["children"][1]["title"], &names[0]["mobile"]), (&json!("营销部"), &Value::Null));
    let dealer = tenant.admin.add("dealer", json!({ "code": "D1", "name": "甲" })).await;
    let (_, outsider) = tenant.user("outsider", "admin", json!({ "dealerId": dealer })).await;
    for call in ["queryIdTree", "queryTreeList"] {
        assert_eq!(outsider.get(&format!("sys/sysDepart/{call}")).await.ok(), json!([]));
    }
}

#[tokio::test]
async fn a_move_recodes_the_subtree_and_never_makes_a_cycle() {
    let tenant = Tenant::new().await;
    let (east, west) = (tenant.department("东", "").await, tenant.department("西", "").await);
    let sales = tenant.department("销售", &east).await;
    let team = tenant.department("一组", &sales).await;
    for parent in [&sales, &team] {
        put_under(&tenant, &sales, parent).await.refused(400, "自己或它的下级");
    }
    put_under(&tenant, &sales, &west).await.ok();
    // The code that it left is not given out again.
    tenant.department("新部门", &east).await;
    assert_eq!(outline(&tenant).await, ["东 A01", "新部门 A01A02", "西 A02", "销售 A02A01", "一组 A02A01A01"]);
    assert_eq!(put_under(&tenant, &team, "").await.ok()["orgCode"], "A03");

    let both = tokio::join!(put_under(&tenant, &east, &west), put_under(&tenant, &west, &east));
    assert_ne!(both.0.body["success"], both.1.body["success"]);
    assert_eq!(outline(&tenant).await.len(), 5);
}

#[tokio::test]
async fn codes_stay_right_at_any_width_and_depth_is_bounded() {
    let tenant = Tenant::new().await;
    let top = tenant.department("总部", "").await;
    let sheet: String = (1..=101).map(|number| format!("门店{number},总部\n")).collect();
    assert_eq!(
        tenant.admin.import(DEPARTMENTS, format!("部门名称,上级部门\n{sheet}"), &[]).await.ok()["successCount"],
        101
    );
    tenant.sql("UPDATE sys_depart_counter SET last = 2573 WHERE parent_id <> 0").await;
    tokio::join!(tenant.department("甲", &top), tenant.department("乙", &top), tenant.department("丙", &top));
    let codes: HashSet<_> =
        pluck(&tenant.admin.get("sys/sysDepart/queryTreeList").await.ok()[0]["children"], "orgCode")
            .into_iter()
            .collect();
    assert_eq!(codes.len(), 104);
    for code in ["A01A99", "A01B01", "A01B02", "A01Z99", "A01ZA01", "A01ZA02"] {
        assert!(codes.contains(code), "{code}");
    }

    let mut deepest = String::new();
    for level in 1..=12 {
        deepest = tenant.department(&format!("第{level}层"), &deepest).await;
    }
    tenant
        .admin
        .post("sys/sysDepart/add", json!({ "departName": "太深", "parentId": deepest }))
        .await
        .refused(400, "12 层");
    put_under(&tenant, &top, &deepest).await.refused(400, "12 层");
}

#[tokio::test]
async fn a_department_in_use_stays_and_the_refusal_says_what_uses_it() {
    let tenant = Tenant::with_models().await;
    let top = tenant.department("总部", "").await;
    let store = tenant.department("仓储部", &top).await;
    let delete = async |id: &str| tenant.admin.delete(&format!("sys/sysDepart/delete?id={id}")).await;
    delete(&top).await.refused(409, "部门「A01」还有下级部门「仓储部」");
    let (keeper, client) = tenant.user("keeper", "warehouse", json!({ "selecteddeparts": store })).await;
    delete(&store).await.refused(409, "成员「keeper」");
    let machine = client.add("machine", json!({ "sn": "A", "modelCode": "DJ20" })).await;
    tenant.admin.delete(&format!("sys/user/delete?id={keeper}")).await.ok();
    delete(&store).await.refused(409, "机器管理");
    tenant.admin.delete(&format!("machine/delete?id={machine}")).await.ok();
    let role = tenant
        .admin
        .add("sys/sysDepartRole", json!({ "departId": store, "roleName": "夜班", "roleCode": "night" }))
        .await;
    delete(&store).await.refused(409, "部门角色「夜班」");
    tenant.admin.delete(&format!("sys/sysDepartRole/delete?id={role}")).await.ok();
    delete(&store).await.ok();
    tenant.admin.delete(&format!("sys/sysDepart/deleteBatch?ids={top},")).await.ok();
    assert!(outline(&tenant).await.is_empty());
}

#[tokio::test]
async fn a_sheet_names_parents_by_name_or_path_and_an_export_rebuilds_the_tree_elsewhere() {
    let (tenant, other) = (Tenant::new().await, Tenant::new().await);
    let sheet = "部门名称,上级部门,机构类型,机构编码\n华东,,公司,\n华南,,公司,\n销售部,华东,,\n销售部,华南,,\n\
                 一组,华南/销售部,,\n二组,销售部,,\n三组,没有的部门,,\n四组,华东,,D001\n";
    let report = tenant.admin.import(DEPARTMENTS, sheet, &[]).await.ok();
    let errors = pluck(&report["errors"], "message");
    assert_eq!(pluck(&report["errors"], "row"), ["7", "8", "9"]);
    assert!(
        errors[0].contains("有重名") && errors[1].contains("不存在") && errors[2].contains("留空则自动生成"),
        "{errors:?}"
    );
    let expected = ["华东 A01", "销售部 A01A01", "华南 A02", "销售部 A02A01", "一组 A02A01A01"];
    assert_eq!(outline(&tenant).await, expected);

    // An export lists the newest first, and so children before their parents.
    let exported = tenant.admin.get("sys/sysDepart/exportXls").await.bytes;
    let imported = other.admin.upload("sys/sysDepart/importExcel", "部门.xlsx", exported.clone(), &[]).await.ok();
    assert_eq!(outline(&other).await.into_iter().collect::<HashSet<_>>(), expected.map(String::from).into());
    let again =
        other.admin.upload("sys/sysDepart/importExcel", "部门.xlsx", exported, &[("mode", "upsert")]).await.ok();
    assert_eq!(again["unchangedCount"], 5, "{again}");
    other.admin.post("sys/sysDepart/importUndo", json!({ "id": imported["batchId"] })).await.ok();
    assert!(outline(&other).await.is_empty());
    assert_eq!(other.admin.row(DEPARTMENTS, &other.department("新", "").await).await["orgCode"], "A03");
}
