use futures_util::future::{join, join_all};

use super::{package, platform};
use crate::support::*;

async fn tenant_with(quotas: Value) -> (Tenant, String) {
    let package = package(&platform().await, quotas).await;
    (Tenant::on(Server::shared(), json!({ "packageId": package })).await, package)
}

fn sheet(prefix: &str, rows: usize) -> String {
    (0..rows).fold("机器编号,机型\n".into(), |sheet, number| format!("{sheet}{prefix}{number},DJ20\n"))
}

/// Counts the calls that succeeded. The rest must have met the quota.
fn accepted(replies: Vec<Reply>, cause: &str) -> usize {
    let (accepted, refused): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.body["success"] == true);
    refused.into_iter().for_each(|reply| drop(reply.refused(409, cause)));
    accepted.len()
}

#[tokio::test]
async fn rival_adds_stop_exactly_at_the_user_quota_and_a_lost_admin_can_still_be_replaced() {
    let (tenant, package) = tenant_with(json!({ "maxUsers": 3 })).await;
    let add = async |number: i32| {
        let user = json!({ "username": format!("clerk{number}"), "realname": "店员", "password": PASSWORD });
        tenant.admin.post("sys/user/add", user).await
    };
    assert_eq!(accepted(join_all((0..6).map(&add)).await, "上限（3 个）"), 2);

    let platform = platform().await;
    platform.put("sys/tenantPackage/edit", json!({ "id": package, "maxUsers": 4 })).await.ok();
    add(6).await.ok();
    add(7).await.refused(409, "上限（4 个）");
    let reset = json!({ "id": tenant.id, "username": "rescuer", "password": PASSWORD });
    platform.post("sys/tenant/resetAdmin", reset).await.ok();
    assert_eq!(tenant.admin.total("sys/user").await, 5);
}

#[tokio::test]
async fn a_recycled_user_frees_a_place_and_needs_one_to_come_back() {
    let (tenant, _) = tenant_with(json!({ "maxUsers": 2 })).await;
    let (leaver, _) = tenant.user("leaver", "", json!({})).await;
    tenant.admin.delete(&format!("sys/user/delete?id={leaver}")).await.ok();
    tenant.user("successor", "", json!({})).await;
    tenant.admin.put("sys/user/putRecycleBin", json!({ "userIds": leaver })).await.refused(409, "上限（2 个）");
}

#[tokio::test]
async fn rival_imports_and_adds_fill_the_machine_quota_and_no_more() {
    let (tenant, _) = tenant_with(json!({ "maxMachines": 150 })).await;
    tenant.add_models().await;
    let preview = tenant.admin.import("machine", sheet("P", 4_500), &[("dryRun", "true")]).await.ok();
    assert_eq!((&preview["successCount"], &preview["errorCount"]), (&json!(150), &json!(4_350)));
    assert!(text(&preview["errors"][0]["message"]).contains("上限（150 台）"), "{}", preview["errors"][0]);

    let imports = ["A", "B", "C"].map(|prefix| tenant.admin.import("machine", sheet(prefix, 70), &[]));
    let add = |number| tenant.admin.post("machine/add", json!({ "sn": format!("D{number}"), "modelCode": "DJ20" }));
    let (imports, adds) = join(join_all(imports), join_all((0..5).map(add))).await;
    let imported: u64 = imports.iter().map(|reply| reply.body["result"]["successCount"].as_u64().unwrap()).sum();
    assert_eq!(imported as usize + accepted(adds, "上限"), 150);
    assert_eq!(tenant.admin.total("machine").await, 150);
}

#[tokio::test]
async fn the_machine_quota_binds_any_statement_and_a_lower_one_takes_nothing_away() {
    let (tenant, package) = tenant_with(json!({ "maxMachines": 2 })).await;
    tenant.add_models().await;
    let ids = tenant.add_machines(&["A", "B"]).await;
    tenant.sql("UPDATE machine SET status = 'voided', warehouse_id = NULL WHERE sn = 'B'").await;
    tenant.add_machines(&["C"]).await;
    for statement in [
        "UPDATE machine SET status = 'built' WHERE sn = 'B'",
        "INSERT INTO machine (sn, model_id, status, create_by, create_time) \
         SELECT 'D', min(id), 'planned', '', now() FROM machine_model",
    ] {
        let error = sqlx::query(statement).execute(&mut tenant.database().await).await.unwrap_err();
        assert!(kernel::Error::from(error).is_over_quota(), "{statement}");
    }
    platform().await.put("sys/tenantPackage/edit", json!({ "id": package, "maxMachines": 1 })).await.ok();
    tenant.admin.put("machine/edit", json!({ "id": ids[0], "remark": "照常编辑" })).await.ok();
    assert_eq!(tenant.admin.total("machine").await, 3);
}

#[tokio::test]
async fn rival_uploads_stop_at_the_storage_quota() {
    let (tenant, _) = tenant_with(json!({ "maxStorageMb": 1 })).await;
    let image = [&b"\x89PNG\r\n\x1a\n"[..], &vec![0; 400_000]].concat();
    let upload =
        |_| tenant.admin.upload("product/machine/uploadFile", "机型.png", image.clone(), &[("field", "photo")]);
    assert_eq!(accepted(join_all((0..4).map(upload)).await, "存储上限（1 MB）"), 2);
    assert_eq!(tenant.admin.get("sys/plan/mine").await.ok()["usage"]["storageBytes"], 2 * image.len());
}
