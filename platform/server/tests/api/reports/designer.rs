use super::*;

const BY_MODEL: &str = "SELECT model_name, count(*) AS total FROM machine GROUP BY 1 ORDER BY 1; ";

#[tokio::test]
async fn a_draft_is_parsed_previewed_and_saved() {
    let tenant = Tenant::with_models().await;
    tenant.add_machines(&["A", "B"]).await;
    let tables = tenant.admin.get(&format!("{HEADS}/tables")).await.ok();
    let machine = tables.as_array().unwrap().iter().find(|table| table["name"] == "machine").unwrap();
    let status = json!({ "name": "status", "title": "状态", "dictionary": "machine_status" });
    assert!(machine["columns"].as_array().unwrap().contains(&status), "{machine}");

    let mut draft = draft(&tenant.admin, "by_model", BY_MODEL).await;
    assert_eq!(pluck(&draft["columns"], "kind"), ["text", "number"]);
    let preview = tenant.admin.post(&format!("{HEADS}/preview"), draft.clone()).await.ok();
    assert_eq!(preview["page"]["records"], json!([{ "model_name": "豆浆机", "total": 2 }]));
    assert_eq!(tenant.admin.total(HEADS).await, 0);

    let row = save(&tenant.admin, &draft).await.ok();
    (draft["id"], draft["version"]) = (row["id"].clone(), row["version"].clone());
    draft["columns"][1]["title"] = json!("台数");
    save(&tenant.admin, &draft).await.ok();
    assert_eq!(pluck(&layout(&tenant.admin, "BY_MODEL").await.ok()["columns"], "title"), ["model_name", "台数"]);
    save(&tenant.admin, &draft).await.refused(409, "已被他人修改");
    let id = text(&row["id"]);
    assert_eq!(tenant.admin.get(&format!("{HEADS}/history?id={id}")).await.ok()[0]["action"], "修改字段设置");

    tenant.admin.delete(&format!("{HEADS}/delete?id={id}")).await.ok();
    data(&tenant.admin, "by_model", &[]).await.refused(404, "不存在");
}

#[tokio::test]
async fn a_statement_that_is_not_one_plain_query_is_refused_with_its_cause() {
    let tenant = Tenant::with_models().await;
    tenant.add_machines(&["A"]).await;
    let cases = [
        (" ", "1 到 20000 个字符"),
        ("SELECT sn\nFROM machine WHERE WHERE", "第 2 行"),
        ("SELECT * FROM machines", "没有这张表"),
        ("SELECT colour FROM machine", "没有这个字段"),
        ("SELECT 1 AS a; SELECT 2 AS b", "一条 SELECT"),
        ("SELECT 1 AS a) x, (SELECT 2", "语法"),
        ("DELETE FROM machine RETURNING id", "一条 SELECT"),
        ("WITH gone AS (DELETE FROM machine RETURNING id) SELECT id FROM gone", "一条 SELECT"),
        ("SHOW port", "一条 SELECT"),
        ("SELECT sn FROM machine WHERE sn = $1", "参数"),
        ("SELECT 1 + 1", "第 1 列"),
        ("SELECT sn, imei AS sn FROM machine", "两列都叫「sn」"),
        ("SELECT 1 AS built, 2 AS built_end", "混淆"),
    ];
    for (statement, cause) in cases {
        let refusal = parse(&tenant.admin, statement).await.refused(400, cause);
        assert_eq!(refusal.body["result"]["field"], "statement", "{statement}");
    }
    assert_eq!(tenant.admin.total("machine").await, 1);
}

#[tokio::test]
async fn bad_settings_are_refused_and_save_nothing() {
    let admin = Tenant::new().await.admin;
    design(&admin, "taken", BY_MODEL).await;
    let good = draft(&admin, "fresh", BY_MODEL).await;
    let cases = [
        ("/code", json!("TAKEN"), 409, "已存在"),
        ("/code", json!("product_part"), 409, "内置报表"),
        ("/code", json!("a/b"), 400, "报表编码"),
        ("/name", json!(" "), 400, "报表名称"),
        ("/columns", json!([]), 400, "至少要显示一列"),
        ("/columns/0/title", json!(""), 400, "标题"),
        ("/columns/0/name", json!("a\" FROM x"), 400, "不在查询结果中"),
        ("/columns/0/kind", json!("money"), 400, "类型"),
        (
            "/columns/0",
            json!({ "name": "model_name", "title": "机型", "kind": "text", "dictionary": "none" }),
            400,
            "字典",
        ),
    ];
    for (pointer, value, code, cause) in cases {
        let mut draft = good.clone();
        *draft.pointer_mut(pointer).unwrap() = value;
        save(&admin, &draft).await.refused(code, cause);
    }
    assert_eq!(admin.total(HEADS).await, 1);
}
