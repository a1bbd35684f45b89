use futures_util::future::join_all;

use super::set_clock;
use crate::support::*;

async fn add_fill_rule(admin: &Client, code: &str, kind: &str, params: &str) -> Reply {
    admin
        .post(
            "sys/fillRule/add",
            json!({ "ruleName": code, "ruleCode": code, "ruleClass": kind, "ruleParams": params }),
        )
        .await
}

async fn take(client: &Client, code: &str) -> String {
    text(&client.put(&format!("sys/fillRule/executeRuleByCode/{code}"), json!({})).await.ok())
}

async fn add_check_rule(admin: &Client, steps: Value) -> Reply {
    admin
        .post("sys/checkRule/add", json!({ "ruleName": "编号", "ruleCode": "sn", "ruleJson": steps.to_string() }))
        .await
}

#[tokio::test]
async fn serial_numbers_never_repeat_and_start_again_each_beijing_day() {
    let tenant = Tenant::sandbox().await;
    let admin = &tenant.admin;
    set_clock(&tenant, "2030-03-01 23:59:59").await;
    add_fill_rule(admin, "order", "serial", r#"{"prefix":"SO","digits":3}"#).await.ok();
    for _ in 0..2 {
        assert_eq!(admin.get("sys/fillRule/testFillRule?ruleCode=order").await.ok(), "SO20300301001");
    }
    let mut taken = join_all((0..8).map(|_| take(admin, "order"))).await;
    taken.sort();
    assert_eq!(taken, (1..=8).map(|number| format!("SO2030030100{number}")).collect::<Vec<_>>());
    add_fill_rule(admin, "twin", "serial", r#"{"prefix":"SO","digits":3}"#).await.ok();
    assert_eq!(take(admin, "twin").await, "SO20300301009");
    set_clock(&tenant, "2030-03-02 00:00:00").await;
    assert_eq!(take(admin, "order").await, "SO20300302001");
}

#[tokio::test]
async fn a_fill_rule_is_one_of_the_registered_kinds_with_that_kind_s_parameters() {
    let admin = Tenant::new().await.admin;
    for (kind, params, cause) in [
        ("org.example.Rule", "", "流水号"),
        ("serial", "[", "JSON 对象"),
        ("serial", r#"{"digits":0}"#, "1 到 12"),
        ("serial", r#"{"date":"%Q"}"#, "date"),
        ("random", r#"{"digits":4}"#, "digits"),
    ] {
        add_fill_rule(&admin, "a", kind, params).await.refused(400, cause);
    }
    let rule = add_fill_rule(&admin, "coupon", "random", r#"{"prefix":"券","length":12}"#).await.ok();
    admin.put("sys/fillRule/edit", json!({ "id": rule["id"], "ruleClass": "serial" })).await.refused(400, "length");
    let (one, other) = (take(&admin, "coupon").await, take(&admin, "coupon").await);
    assert!(one != other && one.starts_with('券') && one.chars().count() == 13, "{one}");
    let unsaved = [("ruleClass", "serial"), ("ruleParams", r#"{"date":"none"}"#)];
    assert_eq!(admin.query("sys/fillRule/preview", &unsaved).await.ok(), "0001");

    add_fill_rule(&admin, "category", "category", "").await.ok();
    let parent = admin.add("sys/category", json!({ "name": "甲" })).await;
    assert_eq!(admin.put("sys/fillRule/executeRuleByCode/category", json!({ "pid": parent })).await.ok(), "A01A01");
    admin.get("sys/fillRule/testFillRule?ruleCode=none").await.refused(404, "none");
}

#[tokio::test]
async fn a_check_rule_matches_each_part_whole_and_gives_the_first_failure() {
    let tenant = Tenant::new().await;
    let (_, anyone) = tenant.user("anyone", "", json!({})).await;
    let steps = json!([
        { "digits": "2", "pattern": "豆浆|咖啡", "message": "品类" },
        { "digits": 3, "pattern": r"\d+", "message": "序号" },
        { "digits": "*", "pattern": ".{5}%?", "message": "长度" },
    ]);
    add_check_rule(&tenant.admin, steps.clone()).await.ok();
    let check =
        async |value: &str| anyone.query("sys/checkRule/checkByCode", &[("ruleCode", "sn"), ("value", value)]).await;
    check("%E8%B1%86%E6%B5%86001%25").await.ok();
    check("咖啡001").await.ok();
    for (value, message) in
        [("奶茶x", "品类"), ("豆浆01", "序号"), ("豆浆１２３", "序号"), ("豆浆1x2", "序号"), ("豆浆0012", "长度")]
    {
        assert_eq!(check(value).await.refused(400, message).body["message"], message);
    }
    anyone.get("sys/checkRule/checkByCode?ruleCode=none&value=1").await.refused(404, "none");

    let tried =
        tenant.admin.post("sys/checkRule/try", json!({ "ruleJson": steps.to_string(), "value": "豆浆0x1" })).await.ok();
    assert_eq!(
        (pluck(&tried, "part")[1].as_str(), pluck(&tried, "message").join(",").as_str()),
        ("0x1", "null,序号,null")
    );
}

#[tokio::test]
async fn a_check_rule_that_cannot_work_is_refused_with_its_step() {
    let admin = Tenant::new().await.admin;
    let fine = json!({ "digits": "*", "pattern": "a" });
    for (steps, cause) in [
        (json!({}), "JSON 数组"),
        (json!([]), "1 到 20"),
        (json!([fine, { "digits": "0", "pattern": "a" }]), "第 2 步的位数"),
        (json!([{ "digits": "*" }]), "不能为空"),
        (json!([{ "digits": "*", "pattern": "a)|(b" }]), "正则表达式有误"),
        (json!([{ "digits": "*", "pattern": "(.{999}){999}" }]), "太复杂"),
    ] {
        add_check_rule(&admin, steps).await.refused(400, cause);
    }
    let rule = add_check_rule(&admin, json!([fine])).await.ok();
    admin.put("sys/checkRule/edit", json!({ "id": rule["id"], "ruleJson": "x" })).await.refused(400, "JSON 数组");
}
