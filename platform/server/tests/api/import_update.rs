//! Updating by key, and undoing a batch.

use crate::support::*;

const UPSERT: (&str, &str) = ("mode", "upsert");

async fn undo(client: &Client, report: &Value) -> Reply {
    client.post("machine/importUndo", json!({ "id": report["batchId"] })).await
}

#[tokio::test]
async fn a_corrected_file_updates_by_key_with_the_changes_previewed() {
    let tenant = Tenant::with_models().await;
    tenant
        .admin
        .import("machine", "机器编号,机型,出厂日期,备注\nA,DJ20,2026-03-01,旧\nB,DJ20,,不变\nC,DJ20,,", &[])
        .await
        .ok();
    let corrected = "机器编号,机型,出厂日期,备注\na,DJ20,,新\nB,dj20,,不变\nC,KF1,,\nD,KF1,,\nE,,,";

    let preview = tenant.admin.import("machine", corrected, &[UPSERT, ("dryRun", "1")]).await.ok();
    let change = json!({ "field": "remark", "label": "备注", "from": "旧", "to": "新" });
    assert_eq!(preview["changes"], json!([{ "row": 2, "key": "A", "fields": [change] }]));
    assert_eq!(tenant.admin.machine("A").await["remark"], "旧");

    let report = tenant.admin.import("machine", corrected, &[UPSERT]).await.ok();
    for report in [&preview, &report] {
        assert_eq!(
            ["createCount", "updateCount", "unchangedCount", "errorCount"].map(|name| &report[name]),
            [1, 1, 1, 2]
        );
        assert_eq!(pluck(&report["errors"], "message"), ["机型不能修改，现在是「DJ20」", "机型不能为空"]);
    }
    let updated = tenant.admin.machine("A").await;
    assert_eq!([&updated["remark"], &updated["builtOn"]], ["新", "2026-03-01"]);
    assert_eq!(tenant.admin.machine("B").await["version"], 1);
}

#[tokio::test]
async fn updating_needs_the_permission_to_edit() {
    let tenant = Tenant::with_models().await;
    let (_, importer) =
        tenant.user("importer", &tenant.role("importer", "all", &["machine:import"]).await, json!({})).await;
    importer.import("machine", "机器编号,机型\nA,DJ20", &[UPSERT]).await.refused(403, "编辑");
    let (_, regional) = tenant.user("regional", "importer,hq", json!({})).await;
    regional.import("machine", "机器编号,机型\nA,DJ20", &[UPSERT]).await.refused(403, "少于可导入的范围");
}

#[tokio::test]
async fn batches_are_undone_newest_first_back_to_nothing() {
    let tenant = Tenant::with_models().await;
    let first = tenant.admin.import("machine", "机器编号,机型,备注\nA,DJ20,旧", &[]).await.ok();
    let second =
        tenant.admin.import("machine", "机器编号,机型,出厂日期,备注\nA,,2026-03-01,新\nB,KF1,,", &[UPSERT]).await.ok();
    undo(&tenant.admin, &first).await.refused(409, "（A）");

    assert!(undo(&tenant.admin, &second).await.ok()["undoneAt"].is_string());
    let restored = tenant.admin.machine("A").await;
    assert_eq!(json!([restored["remark"], restored["builtOn"]]), json!(["旧", null]));
    assert_eq!(tenant.admin.sns(&[]).await, ["A"]);
    undo(&tenant.admin, &second).await.refused(409, "已经撤销");
    undo(&tenant.admin, &first).await.ok();
    assert_eq!(tenant.admin.total("machine").await, 0);
}

#[tokio::test]
async fn a_batch_stays_once_a_row_of_it_is_used_or_changed() {
    let tenant = Tenant::new().await;
    let models = tenant.admin.import("product/machine", "编码,名称,售价\nDJ20,豆浆机,1\nKF1,咖啡机,1", &[]).await.ok();
    let machines = tenant.admin.import("machine", "机器编号,机型\nA,DJ20\nB,DJ20", &[]).await.ok();
    tenant
        .admin
        .post("product/machine/importUndo", json!({ "id": models["batchId"] }))
        .await
        .refused(409, "「机器管理」");
    undo(&tenant.admin, &models).await.refused(404, "导入记录");
    let (_, regional) = tenant.user("regional", "hq", json!({})).await;
    undo(&regional, &machines).await.refused(404, "导入记录");

    tenant
        .admin
        .put("machine/edit", json!({ "id": tenant.admin.machine("B").await["id"], "remark": "有人改过" }))
        .await
        .ok();
    undo(&tenant.admin, &machines).await.refused(409, "1 条机器在导入后已被使用或修改（B）");
    assert_eq!((tenant.admin.total("product/machine").await, tenant.admin.total("machine").await), (2, 2));
}
