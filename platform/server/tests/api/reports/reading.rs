use calamine::Data;

use super::*;

const SALES: &str = "SELECT * FROM (VALUES \
    (1912345678901234567, '000731', 'in_stock', 1999, 1.5, '2026-02-28 15:59:59+00'::timestamptz, true), \
    (2, '=1+1', 'voided', 500, 2, '2026-02-28 16:00:00+00', false), \
    (3, '100%', NULL, NULL, 30, '2026-03-01 15:59:59.9+00', false), \
    (4, 'it''s', 'voided', 70000, 4, '2026-03-01 16:00:00+00', NULL) \
    ) sale(id, sn, status, price_fen, litres, sold_at, paid) -- with a last word";

async fn with_sales() -> Client {
    let admin = Tenant::new().await.admin;
    let mut draft = draft(&admin, "sales", SALES).await;
    let columns = &mut draft["columns"];
    columns[0]["hidden"] = json!(true);
    columns[1]["query"] = json!("single");
    (columns[2]["query"], columns[2]["dictionary"]) = (json!("single"), json!("machine_status"));
    columns[5]["query"] = json!("group");
    save(&admin, &draft).await.ok();
    admin
}

#[tokio::test]
async fn a_sql_report_has_the_shape_of_the_wire_contract() {
    let admin = with_sales().await;
    let layout = layout(&admin, "sales").await.ok();
    assert_eq!(
        pluck(&layout["columns"], "dataIndex"),
        ["sn", "status", "price_fen_dictText", "litres", "sold_at", "paid"]
    );
    assert_eq!((&layout["cgRpConfigName"], &layout["columns"][1]["customRender"]), (&json!("月报"), &json!("status")));
    assert!(pluck(&layout["dictOptions"]["status"], "text").contains(&"已作废".to_string()));

    let id = text(&layout["cgRpConfigId"]);
    let fields = admin.get(&format!("{API}/getQueryInfo/{id}")).await.ok();
    assert_eq!(pluck(&fields, "view"), ["text", "list", "datetime"]);
    assert_eq!(pluck(&fields, "mode"), ["single", "single", "group"]);

    let page = data(&admin, &id, &[("column", "createTime"), ("order", "desc"), ("_t", "1"), ("sn", "")]).await.ok();
    assert_eq!(page["total"], 4);
    assert_eq!(
        page["records"][0],
        json!({ "id": "1912345678901234567", "sn": "000731", "status": "in_stock", "price_fen": 1999,
                "price_fen_dictText": "19.99", "litres": 1.5, "sold_at": "2026-02-28 23:59:59", "paid": true })
    );
}

#[tokio::test]
async fn a_sql_report_takes_the_list_grammar_and_a_date_is_its_whole_beijing_day() {
    let admin = with_sales().await;
    let either = r#"[{"field":"litres","rule":"gt","val":"10"},{"field":"sn","rule":"right_like","val":"it"}]"#;
    let cases: [(&[(&str, &str)], &str); 11] = [
        (&[("sold_at_begin", "2026-03-01"), ("sold_at_end", "2026-03-01")], "=1+1 100%"),
        (&[("sold_at_end", "2026-03-01 23:59:59"), ("paid", "false")], "=1+1 100%"),
        (&[("sn", "*%*")], "100%"),
        (&[("sn", "it's")], "it's"),
        (&[("status", "!voided")], "000731 100%"),
        (&[("id", "1912345678901234567,4")], "000731 it's"),
        (&[("price_fen", ">= 1999")], "000731 it's"),
        (&[("superQueryParams", either), ("superQueryMatchType", "or")], "100% it's"),
        (&[("superQueryParams", either)], ""),
        (&[("column", "litres"), ("order", "desc"), ("pageSize", "2"), ("pageNo", "2")], "=1+1 000731"),
        (&[("column", "price_fen_dictText"), ("order", "asc")], "=1+1 000731 it's 100%"),
    ];
    for (query, expected) in cases {
        assert_eq!(pluck(&data(&admin, "sales", query).await.ok()["records"], "sn").join(" "), expected, "{query:?}");
    }
    let past_the_end = data(&admin, "sales", &[("pageNo", "9")]).await.ok();
    assert_eq!((&past_the_end["records"], &past_the_end["total"]), (&json!([]), &json!(4)));

    data(&admin, "sales", &[("litres", "much")]).await.refused(400, "应为数字");
    data(&admin, "sales", &[("sold_at_begin", "2026-02-30")]).await.refused(400, "日期");
    data(&admin, "sales", &[("column", "1; SELECT")]).await.refused(400, "没有字段");
    data(&admin, "sales", &[("column", "sn"), ("order", "up")]).await.refused(400, "asc 或 desc");
}

#[tokio::test]
async fn an_export_has_the_filtered_rows_as_people_read_them_and_is_logged() {
    let admin = with_sales().await;
    let rows = rows_of(&export(&admin, "sales", &[("litres", "<= 2")]).await.bytes);
    let words = |text: &str| Data::String(text.into());
    assert_eq!((rows.len(), &rows[0][0], &rows[2][0]), (5, &words("月报"), &words("sn")));
    assert_eq!(rows[3][..4], [words("000731"), words("在库"), Data::Float(19.99), Data::Float(1.5)]);
    assert!(matches!(rows[3][4], Data::DateTime(_)), "{:?}", rows[3]);
    assert_eq!((&rows[4][0], &rows[4][5]), (&words("=1+1"), &words("否")));
    assert_eq!(pluck(&admin.get("sys/log/list?operateType=6").await.ok()["records"], "logContent"), ["导出报表数据"]);

    let nothing = export(&admin, "sales", &[("sn", "none")]).await.refused(404, "没有可导出的数据");
    assert_eq!(nothing.bytes.len(), 106);
}
