use super::{dealer_login, records};
use crate::support::*;

async fn add_dictionary(admin: &Client, code: &str, items: &[(&str, &str)]) -> String {
    let id = admin.add("sys/dict", json!({ "dictCode": code, "dictName": "杯型" })).await;
    for (value, text) in items {
        add_item(admin, &id, value, text).await.ok();
    }
    id
}

async fn add_item(admin: &Client, dictionary: &str, value: &str, text: &str) -> Reply {
    admin.post("sys/dictItem/add", json!({ "dictId": dictionary, "itemValue": value, "itemText": text })).await
}

async fn dictionary_id(admin: &Client, code: &str) -> String {
    text(&records(admin, &format!("sys/dict/list?dictCode={code}")).await[0]["id"])
}

async fn item_id(admin: &Client, code: &str, value: &str) -> String {
    let path = format!("sys/dictItem/list?dictId={}&itemValue={value}", dictionary_id(admin, code).await);
    text(&records(admin, &path).await[0]["id"])
}

async fn edit_item(admin: &Client, code: &str, value: &str, mut changes: Value) -> Reply {
    changes["id"] = item_id(admin, code, value).await.into();
    admin.put("sys/dictItem/edit", changes).await
}

async fn texts(client: &Client, code: &str) -> Vec<String> {
    pluck(&client.get(&format!("sys/dict/getDictItems/{code}")).await.ok(), "text")
}

#[tokio::test]
async fn enabled_items_reach_every_user_in_order_and_at_login() {
    let tenant = Tenant::new().await;
    let (admin, (_, anyone)) = (&tenant.admin, tenant.user("anyone", "", json!({})).await);
    let id = add_dictionary(admin, "cup", &[("s", "小杯"), ("m", "中杯"), ("l", "大杯")]).await;
    assert_eq!(records(admin, "sys/dict/list").await[0]["id"], id);
    edit_item(admin, "cup", "l", json!({ "sortOrder": "0" })).await.ok();
    assert_eq!(edit_item(admin, "cup", "m", json!({ "status": 0 })).await.ok()["status_dictText"], "停用");

    let expected =
        json!([{ "value": "l", "text": "大杯", "title": "大杯" }, { "value": "s", "text": "小杯", "title": "小杯" }]);
    anyone.get("sys/dict/refleshCache").await.ok();
    assert_eq!(anyone.get("sys/dict/getDictItems/cup").await.ok(), expected);
    let all = anyone.get("sys/dict/queryAllDictItems").await.ok();
    assert_eq!((&all["cup"], &all["machine_status"][2]["text"]), (&expected, &json!("在库")));
    assert_eq!(tenant.visitor.login("anyone", PASSWORD).await.ok()["sysAllDictItems"], all);
    assert_eq!(pluck(&anyone.get("sys/dict/loadDict/cup?keyword=大").await.ok(), "value"), ["l"]);
    assert_eq!(anyone.get("sys/dict/loadDictItem/cup?key=m,x,s,").await.ok(), json!(["中杯", "小杯"]));
    anyone.get("sys/dict/getDictItems/%20").await.refused(400, "字典Code不能为空!");
}

#[tokio::test]
async fn codes_values_and_texts_that_would_clash_are_refused() {
    let admin = Tenant::new().await.admin;
    let id = add_dictionary(&admin, "cup", &[("s", "小杯")]).await;
    for (code, status, cause) in [("CUP", 409, "已存在"), ("Machine_Status", 409, "内置字典"), ("a,b", 400, "只能含有")]
    {
        admin.post("sys/dict/add", json!({ "dictCode": code, "dictName": "甲" })).await.refused(status, cause);
    }
    add_item(&admin, &id, "S", "迷你").await.refused(409, "数据值「S」已存在");
    add_item(&admin, &id, "xs", "小杯").await.refused(409, "名为「小杯」");
    add_item(&admin, &id, "a,b", "两个").await.refused(400, "逗号");
    add_item(&admin, "999999", "x", "无主").await.refused(400, "不存在");
    assert_eq!(texts(&admin, "cup").await, ["小杯"]);
}

#[tokio::test]
async fn two_tenants_share_a_code_and_each_sees_its_own() {
    let tenants = [(Tenant::with_models().await, "甲"), (Tenant::with_models().await, "乙")];
    for (tenant, word) in &tenants {
        tenant.add_machines(&["A"]).await;
        add_dictionary(&tenant.admin, "cup", &[("s", word)]).await;
        edit_item(&tenant.admin, "machine_status", "in_stock", json!({ "itemText": word })).await.ok();
    }
    // Again and again, so that answers come from the caches.
    for (tenant, word) in tenants.iter().cycle().take(6) {
        assert_eq!(texts(&tenant.admin, "cup").await, [*word]);
        assert_eq!(tenant.admin.machine("A").await["status_dictText"], *word);
    }
}

#[tokio::test]
async fn two_nodes_agree_at_once_on_a_dictionary_edit() {
    let server = Server::start(&[]);
    let (second, tenant) = (server.second_node(), Tenant::on(&server, json!({})).await);
    tenant.add_models().await;
    tenant.add_machines(&["A"]).await;
    let (here, there) = (&tenant.admin, tenant.admin.at(&second.url));
    add_dictionary(here, "cup", &[("s", "小杯")]).await;
    for word in ["总仓", "现货", "待发"] {
        for _ in 0..2 {
            assert_ne!(there.machine("A").await["status_dictText"], word);
        }
        edit_item(here, "machine_status", "in_stock", json!({ "itemText": word })).await.ok();
        assert_eq!(there.machine("A").await["status_dictText"], word);
        edit_item(here, "cup", "s", json!({ "itemText": word })).await.ok();
        assert_eq!(texts(&there, "cup").await, [word]);
    }
}

#[tokio::test]
async fn a_built_in_dictionary_can_be_reworded_and_restored_but_keeps_its_values() {
    let tenant = Tenant::with_models().await;
    let admin = &tenant.admin;
    tenant.add_machines(&["A"]).await;
    let (dictionary, item) =
        (dictionary_id(admin, "machine_status").await, item_id(admin, "machine_status", "in_stock").await);
    admin.delete(&format!("sys/dict/delete?id={dictionary}")).await.refused(409, "是内置的");
    admin.delete(&format!("sys/dictItem/delete?id={item}")).await.refused(409, "是内置的");
    add_item(admin, &dictionary, "lost", "丢失").await.refused(409, "不能增加");
    edit_item(admin, "machine_status", "in_stock", json!({ "itemValue": "x" })).await.refused(400, "不能修改");
    edit_item(admin, "machine_status", "in_stock", json!({ "status": 0 })).await.refused(409, "不能停用");

    edit_item(admin, "machine_status", "in_stock", json!({ "itemText": "总仓", "color": "red", "sortOrder": 0 }))
        .await
        .ok();
    let described = admin.get("machine/describe").await.ok();
    let status = described["fields"].as_array().unwrap().iter().find(|field| field["name"] == "status").unwrap();
    assert_eq!(status["options"][0], json!({ "value": "in_stock", "text": "总仓", "color": "red", "disabled": false }));
    assert_eq!(rows_of(&admin.get("machine/exportXls?columns=status").await.bytes)[3][0], "总仓");

    admin.post("sys/dictItem/restore", json!({ "id": item })).await.ok();
    assert_eq!(texts(admin, "machine_status").await[2], "在库");
    admin.post("sys/dictItem/restore", json!({ "id": item })).await.refused(409, "不是改动过的");
}

#[tokio::test]
async fn an_added_choice_can_be_picked_and_imported_and_is_then_only_disabled() {
    let admin = Tenant::new().await.admin;
    let model = |code: &str| json!({ "code": code, "name": code, "priceFen": 1, "categories": ["tea"] });
    admin.post("product/machine/add", model("A")).await.refused(400, "应为");
    let item = text(&add_item(&admin, &dictionary_id(&admin, "drink_category").await, "tea", "茶饮").await.ok()["id"]);
    let first = admin.post("product/machine/add", model("A")).await.ok();
    assert_eq!(first["categories_dictText"], "茶饮");
    assert_eq!(
        admin.import("product/machine", "机型编码,名称,售价,饮品类别\nB,乙,1,茶饮", &[]).await.ok()["successCount"],
        1
    );

    admin.delete(&format!("sys/dictItem/delete?id={item}")).await.refused(409, "「机器产品」");
    edit_item(&admin, "drink_category", "tea", json!({ "itemValue": "cha" })).await.refused(409, "「机器产品」");
    edit_item(&admin, "drink_category", "tea", json!({ "status": 0 })).await.ok();
    admin.post("product/machine/add", model("C")).await.refused(400, "已停用");
    let kept =
        admin.put("product/machine/edit", json!({ "id": first["id"], "categories": ["tea", "cold"] })).await.ok();
    assert!(text(&kept["categories_dictText"]).contains("茶饮"));
}

#[tokio::test]
async fn a_deleted_dictionary_waits_in_the_recycle_bin() {
    let admin = Tenant::new().await.admin;
    let id = add_dictionary(&admin, "cup", &[("s", "小杯")]).await;
    admin.delete(&format!("sys/dict/deletePhysic/{id}")).await.refused(404, "回收站");
    admin.delete(&format!("sys/dict/delete?id={id}")).await.ok();
    assert!(texts(&admin, "cup").await.is_empty());
    assert_eq!(pluck(&admin.get("sys/dict/deleteList").await.ok(), "dictCode"), ["cup"]);
    admin.post("sys/dict/add", json!({ "dictCode": "cup", "dictName": "甲" })).await.refused(409, "回收站");

    admin.put(&format!("sys/dict/back/{id}"), json!({})).await.ok();
    assert_eq!(texts(&admin, "cup").await, ["小杯"]);
    admin.delete(&format!("sys/dict/deleteBatch?ids={id},")).await.ok();
    admin.delete(&format!("sys/dict/deletePhysic/{id}")).await.ok();
    add_dictionary(&admin, "cup", &[]).await;
    assert!(texts(&admin, "cup").await.is_empty());
}

#[tokio::test]
async fn a_dictionary_that_a_report_uses_cannot_be_deleted() {
    let tenant = Tenant::new().await;
    let id = add_dictionary(&tenant.admin, "cup", &[]).await;
    tenant
        .sql(
            r#"INSERT INTO report (code, name, statement, columns, create_by, create_time)
               VALUES ('r', '销量', 'SELECT 1 AS a', '[{"name": "a", "dictionary": "cup"}]', 'boss', now())"#,
        )
        .await;
    tenant.admin.delete(&format!("sys/dict/delete?id={id}")).await.refused(409, "报表「销量」");
}

#[tokio::test]
async fn dictionaries_and_their_items_travel_between_tenants_in_sheets() {
    let (from, to) = (Tenant::new().await.admin, Tenant::new().await.admin);
    let id = add_dictionary(&from, "cup", &[("s", "小杯"), ("l", "大杯")]).await;
    for (base, filter) in [("sys/dict", format!("selections={id}")), ("sys/dictItem", format!("dictId={id}"))] {
        let sheet = from.get(&format!("{base}/exportXls?{filter}")).await.bytes;
        let report = to.upload(&format!("{base}/importExcel"), "字典.xlsx", sheet, &[]).await.ok();
        assert_eq!(report["errorCount"], 0, "{report}");
    }
    assert_eq!(texts(&to, "cup").await, ["小杯", "大杯"]);
}

#[tokio::test]
async fn a_table_is_a_dictionary_only_through_its_page_s_permission_and_scope() {
    let tenant = Tenant::with_models().await;
    let ((_, dealer), admin) = (dealer_login(&tenant, "A", "dealer").await, &tenant.admin);
    admin.add("dealer", json!({ "code": "B", "name": "乙" })).await;
    assert_eq!(texts(admin, "dealer,name,code").await, ["A", "乙"]);
    assert_eq!(texts(&dealer, "dealer,name,code").await, ["A"]);
    assert_eq!(texts(admin, "machine_model,name,id,status = 'active' AND price_fen>2000000").await, ["咖啡机"]);
    assert_eq!(pluck(&admin.get("sys/dict/loadDict/machine_model,name,code?keyword=豆").await.ok(), "value"), ["DJ20"]);
    let named = admin.get("sys/dict/loadDictItem/machine_model,name,code?key=KF1,DJ20").await.ok();
    assert_eq!(named, json!(["咖啡机", "豆浆机"]));

    dealer.get("sys/dict/getDictItems/sys_user,realname,id").await.refused(403, "权限");
    for (code, cause) in [
        ("sys_session,ip,id", "sys_session"),
        ("sys_user,password,id", "password"),
        ("dealer,name", "表名"),
        ("dealer,name,code,code = 'A' or code = 'B'", "条件"),
    ] {
        admin.get(&format!("sys/dict/getDictItems/{code}")).await.refused(400, cause);
    }
}
