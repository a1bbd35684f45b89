use crate::support::*;

const RULES: &str = r#"[{"field":"sn","rule":"like","val":"A"}]"#;

async fn keep(client: &Client, code: &str, name: &str, rules: &str) -> Reply {
    let query = json!({ "code": code, "name": name, "superQueryParams": rules, "superQueryMatchType": "or" });
    client.post("sys/savedQuery/save", query).await
}

async fn names(client: &Client, code: &str) -> Vec<String> {
    pluck(&client.query("sys/savedQuery/list", &[("code", code)]).await.ok(), "name")
}

#[tokio::test]
async fn the_last_16_queries_are_kept_for_each_user_and_code() {
    let tenant = Tenant::new().await;
    let (admin, (_, other)) = (&tenant.admin, tenant.user("keeper", "warehouse", json!({})).await);
    keep(admin, "dealer", "另一页", RULES).await.ok();
    keep(&other, "machine", "别人的", RULES).await.ok();
    for number in (1..=16).chain([1, 17]) {
        keep(admin, "machine", &number.to_string(), RULES).await.ok();
    }
    assert_eq!(names(admin, "machine").await.join(" "), "17 1 16 15 14 13 12 11 10 9 8 7 6 5 4 3");
    assert_eq!(names(admin, "dealer").await, ["另一页"]);

    other.delete("sys/savedQuery/delete?code=machine&name=17").await.ok();
    admin.delete("sys/savedQuery/delete?code=machine&name=1").await.ok();
    assert_eq!(names(admin, "machine").await[..2], ["17", "16"]);
    assert_eq!(
        other.get("sys/savedQuery/list?code=machine").await.ok(),
        json!([{ "name": "别人的", "superQueryParams": RULES, "superQueryMatchType": "or" }])
    );
}

#[tokio::test]
async fn a_saved_query_needs_a_name_rules_and_a_list_that_its_user_may_open() {
    let tenant = Tenant::new().await;
    let (_, user) = tenant.user("keeper", "warehouse", json!({})).await;
    keep(&user, "machine", " ", RULES).await.refused(400, "查询名称");
    for rules in ["[]", "[{", r#"[{"field":"sn"}]"#] {
        keep(&user, "machine", "甲", rules).await.refused(400, "查询条件");
    }
    keep(&user, "nothing", "甲", RULES).await.refused(400, "nothing");
    keep(&user, "sys/role", "甲", RULES).await.refused(403, "角色");
    assert!(names(&user, "machine").await.is_empty());
}
