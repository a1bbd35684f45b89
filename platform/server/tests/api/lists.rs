use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::support::*;

async fn stocked() -> Client {
    let tenant = Tenant::sandbox().await;
    tenant.add_models().await;
    let machines = [
        ("A-1", "DJ20", Some("2026-01-10"), "100%豆浆", "2026-02-28 23:59:59"),
        ("A-2", "DJ20", Some("2026-02-10"), "a_b", "2026-03-01 00:00:00"),
        ("B,1", "KF1", Some("2026-03-10"), "axb", "2026-03-01 23:59:59"),
        ("B-2", "KF1", None, "'; DROP TABLE machine; --", "2026-03-02 00:00:00"),
    ];
    for (sn, model, built_on, remark, now) in machines {
        tenant.admin.post("sandbox/clock", json!({ "now": now })).await.ok();
        tenant
            .admin
            .add("machine", json!({ "sn": sn, "modelCode": model, "builtOn": built_on, "remark": remark }))
            .await;
    }
    tenant.admin
}

#[tokio::test]
async fn every_form_of_the_grammar_finds_its_rows() {
    let admin = stocked().await;
    let cases = [
        ("sn", "a-1", "A-1"),
        ("sn", "Ａ－１", "A-1"),
        ("sn", "A", ""),
        ("sn", "A*", "A-1 A-2"),
        ("sn", "*2", "A-2 B-2"),
        ("sn", "*,*", "B,1"),
        ("sn", "= B,1", "B,1"),
        ("sn", "A-1,B-2,", "A-1 B-2"),
        ("sn", ",-1,B-,", "A-1 B-2"),
        ("sn", "!A-1", "A-2 B,1 B-2"),
        ("sn_MultiString", "A-2,B-2", "A-2 B-2"),
        ("modelCode", "kf1", "B,1 B-2"),
        ("modelCode", "*豆浆*", "A-1 A-2"),
        ("status", "in_stock,voided", "A-1 A-2 B,1 B-2"),
        ("builtOn", "> 2026-02-10", "B,1"),
        ("builtOn", ">=2026-02-10", "A-2 B,1"),
        ("builtOn", "lt 2026-02-10", "A-1"),
        ("builtOn", "ne 2026-02-10", "A-1 B,1 B-2"),
        ("builtOn_end", "2026-02-10 23:59:59", "A-1 A-2"),
        ("remark", "*%*", "A-1"),
        ("remark", "*a_b*", "A-2"),
        ("remark", "'; DROP TABLE machine; --", "B-2"),
        ("keyword", " 豆浆 ", "A-1"),
        ("keyword", "b-", "B-2"),
        ("createTime", "2026-03-01", "A-2 B,1"),
        ("createTime", "> 2026-03-01", "B-2"),
        ("createTime_end", "2026-03-01 00:00:00", "A-1 A-2"),
        ("online", "true", ""),
    ];
    for (name, value, expected) in cases {
        assert_eq!(admin.sns(&[(name, value)]).await.join(" "), expected, "{name}={value}");
    }
    let one_beijing_day = [("createTime_begin", "2026-03-01"), ("createTime_end", "2026-03-01")];
    assert_eq!(admin.sns(&one_beijing_day).await, ["A-2", "B,1"]);
    assert_eq!(admin.sns(&[("sn", "A-1"), ("sn", "B-2")]).await, ["A-1", "B-2"]);
}

#[tokio::test]
async fn advanced_rules_are_one_bracket_anded_with_the_rest() {
    let admin = stocked().await;
    let rules = json!([
        { "field": "sn", "rule": "left_like", "val": "1" },
        { "field": "builtOn", "rule": "eq", "val": "2026-02-10", "type": "date" },
        { "field": "remark", "rule": "like", "val": "" },
    ]);
    let twice = utf8_percent_encode(&rules.to_string(), NON_ALPHANUMERIC).to_string();
    assert!(admin.sns(&[("superQueryParams", &twice)]).await.is_empty());
    assert_eq!(
        admin.sns(&[("superQueryParams", &twice), ("superQueryMatchType", "or"), ("modelCode", "DJ20")]).await,
        ["A-1", "A-2"]
    );
}

#[tokio::test]
async fn pages_are_newest_first_and_keep_their_total_past_the_end() {
    let admin = stocked().await;
    let page = async |query: &str| admin.get(&format!("machine/list?{query}")).await.ok();
    let second = page("pageSize=3&pageNo=2").await;
    assert_eq!(pluck(&second["records"], "sn"), ["A-1"]);
    assert_eq!([&second["total"], &second["size"], &second["current"], &second["pages"]], [4, 3, 2, 2]);
    assert_eq!(page("pageNo=9").await, json!({ "records": [], "total": 4, "size": 10, "current": 9, "pages": 1 }));
    let by_model = page("column=modelCode_dictText&order=desc").await;
    assert_eq!(pluck(&by_model["records"], "modelCode_dictText"), ["咖啡机", "咖啡机", "豆浆机", "豆浆机"]);
    let row = &by_model["records"][1];
    assert_eq!(
        [&row["sn"], &row["status_dictText"], &row["createBy"], &row["createTime"]],
        ["B,1", "在库", "boss", "2026-03-01 23:59:59"]
    );
    assert!(row["id"].is_string());
}

#[tokio::test]
async fn a_bad_list_request_names_its_fault() {
    let admin = Tenant::new().await.admin;
    let cases = [
        ("builtOn=soon", "出厂日期「soon」"),
        ("status=lost", "在库"),
        ("dealerId=x", "经销商"),
        ("column=sn;DROP TABLE machine", "没有字段"),
        ("order=up", "asc"),
        ("pageNo=0", "pageNo"),
        ("pageSize=1001", "1000"),
        ("pageSize=ten", "pageSize"),
        ("superQueryParams={", "JSON"),
        (r#"superQueryParams=[{"field":"password","rule":"eq","val":"x"}]"#, "没有字段"),
        (r#"superQueryParams=[{"field":"sn","rule":"sql","val":"x"}]"#, "规则"),
    ];
    for (query, cause) in cases {
        admin.get(&format!("machine/list?{query}")).await.refused(400, cause);
    }
    let many = "x,".repeat(1_500);
    admin.query("machine/list", &[("sn", &many), ("remark", &many)]).await.refused(400, "2000");
    admin.get("sys/user/list?column=password").await.refused(400, "没有字段");
    assert_eq!(admin.get("sys/user/list?password=nothing like it").await.ok()["total"], 1);
}
