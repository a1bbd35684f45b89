use calamine::{Data, DataType};

use crate::support::*;

#[tokio::test]
async fn an_export_has_a_title_its_author_and_headers_and_keeps_text_as_text() {
    let tenant = Tenant::with_models().await;
    let machine =
        json!({ "sn": "000731", "modelCode": "DJ20", "imei": imei(1), "builtOn": "2026-03-01", "remark": "=1+1" });
    tenant.admin.add("machine", machine).await;
    let export = tenant.admin.get("machine/exportXls").await;
    let disposition = export.headers["content-disposition"].to_str().unwrap();
    assert!(
        disposition.starts_with("attachment; filename=\"") && disposition.contains("filename*=UTF-8''%E6%9C%BA"),
        "{disposition}"
    );

    let rows = rows_of(&export.bytes);
    assert_eq!([&rows[0][0], &rows[1][0]], ["机器管理", "导出人:管理员"]);
    let cell = |header: &str| &rows[3][rows[2].iter().position(|cell| cell == header).unwrap()];
    for (header, expected) in
        [("机器编号", "000731"), ("机型", "DJ20"), ("状态", "在库"), ("IMEI", &imei(1)), ("备注", "=1+1")]
    {
        assert_eq!(cell(header), &Data::String(expected.into()));
    }
    assert_eq!(cell("出厂日期").as_date().unwrap().to_string(), "2026-03-01");
    assert_eq!(
        rows_of(&tenant.admin.get("product/machine/exportXls?code=DJ20&columns=priceFen").await.bytes)[3],
        [Data::Float(12000.0)]
    );
    assert_eq!(tenant.admin.get("sys/log/list?operateType=6").await.ok()["total"], 2);
}

#[tokio::test]
async fn an_export_honours_filter_order_and_selection() {
    let tenant = Tenant::with_models().await;
    let ids = tenant.add_machines(&["A1", "A2", "A3", "B1"]).await;
    let exported = async |query: &str| {
        let rows = rows_of(&tenant.admin.get(&format!("machine/exportXls?{query}")).await.bytes);
        rows[3..].iter().map(|row| row[0].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(exported("sn=A*&column=sn&order=asc&pageSize=1").await, ["A1", "A2", "A3"]);
    assert_eq!(exported(&format!("selections={},{},", ids[0], ids[3])).await, ["B1", "A1"]);
}

#[tokio::test]
async fn an_empty_export_is_a_refusal_of_exactly_106_bytes() {
    let refusal = Tenant::new().await.admin.get("machine/exportXls").await.refused(404, "没有可导出的数据");
    assert_eq!((refusal.bytes.len(), refusal.headers["content-type"].to_str().unwrap()), (106, "application/json"));
}

#[tokio::test]
async fn an_export_job_reports_progress_and_gives_a_link_that_cannot_be_altered() {
    let tenant = Tenant::with_models().await;
    let machines: String = (1..=1300).map(|number| format!("S{number},DJ20\n")).collect();
    tenant.admin.import("machine", format!("机器编号,机型\n{machines}"), &[]).await.ok();
    tenant.admin.post("machine/exportStart", json!({ "filter": { "builtOn": "soon" } })).await.refused(400, "出厂日期");
    let job =
        tenant.admin.post("machine/exportStart", json!({ "filter": { "sn": "!S1", "columns": "sn" } })).await.ok();
    let job = tenant.admin.finished(&job).await;
    assert_eq!([&job["done"], &job["total"], &job["result"]["rowCount"]], [1299; 3]);

    let (anyone, link) = (Server::shared().anonymous(), text(&job["result"]["fileUrl"]));
    assert_eq!(rows_of(&anyone.get(&link).await.bytes).len(), 3 + 1299);
    for altered in
        [link.replace("expires=", "expires=1"), link.replace("static/", "static/1"), link.replace("signature=", "x=")]
    {
        anyone.get(&altered).await.refused(403, "链接");
    }
}

#[tokio::test]
async fn an_export_imports_into_another_tenant_unchanged() {
    let (from, to) = (Tenant::new().await, Tenant::new().await);
    let model = json!({ "code": "007", "name": "豆浆机（大）", "priceFen": 1999, "categories": ["coffee", "soybean"], "warrantyMonths": 6 });
    from.admin.add("product/machine", model).await;
    from.admin
        .add(
            "machine",
            json!({ "sn": "000731", "modelCode": "007", "builtOn": "2026-03-01", "remark": "第一行\n=第二行，１" }),
        )
        .await;
    for base in ["product/machine", "machine"] {
        to.admin.import(base, from.admin.get(&format!("{base}/exportXls")).await.bytes, &[]).await.ok();
        let [mut sent, mut received] = [from.admin.row(base, "1").await, to.admin.row(base, "1").await];
        (sent["createTime"], received["createTime"]) = (Value::Null, Value::Null);
        assert_eq!(sent, received);
    }
}
