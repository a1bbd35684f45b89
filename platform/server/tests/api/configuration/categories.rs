use super::records;
use crate::support::*;

const BASE: &str = "sys/category";

async fn add(admin: &Client, name: &str, parent: &str) -> String {
    admin.add(BASE, json!({ "name": name, "pid": parent })).await
}

async fn move_under(admin: &Client, id: &str, parent: &str) -> Reply {
    admin.put("sys/category/edit", json!({ "id": id, "pid": parent })).await
}

#[tokio::test]
async fn the_tree_is_read_a_level_at_a_time() {
    let tenant = Tenant::new().await;
    let (admin, (_, anyone)) = (&tenant.admin, tenant.user("anyone", "", json!({})).await);
    let (faults, _) = (add(admin, "故障", "0").await, add(admin, "物料", "").await);
    let motor = add(admin, "电机", &faults).await;
    let roots = records(admin, "sys/category/rootList?column=code").await;
    assert_eq!(["code", "pid", "hasChild"].map(|name| pluck(&roots, name)), [["A01", "A02"], ["0", "0"], ["1", "0"]]);
    assert_eq!(roots[0]["hasChild"], "1");
    assert_eq!(pluck(&admin.get(&format!("{BASE}/childList?pid={faults}")).await.ok(), "code"), ["A01A01"]);
    admin.get(&format!("{BASE}/checkCode?pid={faults}&code=A01B07")).await.ok();
    admin.get(&format!("{BASE}/checkCode?pid={faults}&code=B07")).await.refused(400, "A01");

    let level = json!([{ "key": motor, "title": "电机", "code": "A01A01", "parentId": faults, "leaf": true }]);
    for parent in [format!("pid={faults}"), "pid=&pcode=a01".into()] {
        assert_eq!(anyone.get(&format!("{BASE}/loadTreeData?{parent}")).await.ok(), level);
    }
    anyone.get(&format!("{BASE}/loadTreeData?pcode=Z")).await.refused(404, "Z");
    assert_eq!(anyone.get(&format!("{BASE}/loadDictItem?ids={motor},{faults}")).await.ok(), json!(["电机", "故障"]));

    let as_table =
        "sys/dict/loadTreeData?tableName=sys_category&text=name&code=id&pidField=pid&hasChildField=has_child";
    let found = admin.query(as_table, &[("pid", ""), ("condition", r#"{"code":"A01*"}"#)]).await.ok();
    assert_eq!(found, json!([{ "key": faults, "title": "故障", "parentId": "0", "leaf": false }]));
}

#[tokio::test]
async fn the_tree_refuses_cycles_twins_and_the_deletion_of_a_parent() {
    let admin = Tenant::new().await.admin;
    let top = add(&admin, "甲", "0").await;
    let middle = add(&admin, "乙", &top).await;
    let bottom = add(&admin, "丙", &middle).await;
    for parent in [&top, &bottom] {
        move_under(&admin, &top, parent).await.refused(400, "它自己或它的下级");
    }
    admin.post("sys/category/add", json!({ "name": "乙", "pid": top })).await.refused(409, "「乙」已存在");
    admin.delete(&format!("{BASE}/delete?id={middle}")).await.refused(409, "还有下级");
    assert_eq!(move_under(&admin, &bottom, "").await.ok()["pid"], "0");
    admin.delete(&format!("{BASE}/delete?id={middle}")).await.ok();

    let (one, other) = tokio::join!(move_under(&admin, &top, &bottom), move_under(&admin, &bottom, &top));
    assert_ne!(one.body["success"], other.body["success"]);
}

#[tokio::test]
async fn a_wide_tree_imports_children_first_and_travels_in_a_sheet() {
    let (from, to) = (Tenant::new().await.admin, Tenant::new().await.admin);
    let children: String = (1..=120).map(|number| format!("第{number}种,,R\n")).collect();
    let sheet = format!("分类名称,分类编码,上级编码\n{children}根,R,\n无主,,X\n");
    let report = from.import(BASE, sheet, &[]).await.ok();
    assert_eq!((&report["successCount"], &report["errors"][0]["row"]), (&json!(121), &json!(123)), "{report}");

    let sheet = from.get("sys/category/exportXls").await.bytes;
    let report = to.upload("sys/category/importExcel", "分类.xlsx", sheet, &[]).await.ok();
    assert_eq!(report["errorCount"], 0, "{report}");
    let mut codes = pluck(&to.get("sys/category/loadTreeData?pcode=R").await.ok(), "code");
    codes.sort();
    assert_eq!((codes.len(), codes[98].as_str(), codes[99].as_str()), (120, "RA99", "RB01"));
    to.post("sys/category/importUndo", json!({ "id": report["batchId"] })).await.ok();
    assert_eq!(to.total(BASE).await, 0);
}
