use std::time::Duration;

use kernel::Time;

use super::{package, platform};
use crate::support::*;

fn in_days(days: u64) -> String {
    Time(Time::real_now().0 + Duration::from_hours(24 * days)).to_string()
}

#[tokio::test]
async fn the_wire_contract_s_tenant_calls_work_with_its_fields_alone() {
    let server = Server::start(&[]);
    let platform = server.super_admin().await;
    let form = json!({
        "id": "2", "name": "晨咖", "beginDate": "2020-01-01 08:00:00", "endDate": "2099-12-31 23:59:59", "status": "1",
    });
    let mut row = platform.post("sys/tenant/add", form.clone()).await.ok();
    assert_eq!((&row["id"], &row["status"], &row["endDate"]), (&json!(2), &json!(1), &form["endDate"]));
    assert_eq!(platform.row("sys/tenant", "2").await["beginDate"], form["beginDate"]);
    platform.post("sys/tenant/add", Tenant::form(json!({ "id": 2 }))).await.refused(409, "租户编号");
    platform.post("sys/tenant/add", json!({ "id": -1, "name": "负" })).await.refused(400, "正整数");
    let (first, next) = (Tenant::on(&server, json!({})).await, Tenant::on(&server, json!({})).await);
    assert_eq!((first.id, next.id), (1, 3));

    platform.post("sys/tenant/resetAdmin", json!({ "id": 2, "username": "admin", "password": PASSWORD })).await.ok();
    let admin = server.anonymous().with("tenant_id", 2).signed_in("admin", PASSWORD).await;
    assert_eq!(admin.get("sys/tenant/queryList?ids=1,2").await.ok(), json!([{ "id": 2, "name": "晨咖" }]));
    platform.delete("sys/tenant/delete?id=2").await.refused(409, "正常");

    (row["name"], row["status"]) = (json!("晨咖饮品"), json!(0));
    assert_eq!(platform.put("sys/tenant/edit", row).await.ok()["status"], 0);
    admin.get("user/info").await.refused(403, "「晨咖饮品」已停用");
    platform.put("sys/tenant/edit", json!({ "id": 2, "status": 2 })).await.refused(400, "状态");
    let frozen = platform.get("sys/tenant/list?status=0").await.ok();
    assert_eq!(pluck(&frozen["records"], "status_dictText"), ["已停用"]);

    platform.post("sys/tenant/add", json!({ "id": 9, "name": "先冻结", "status": 0 })).await.ok();
    platform.delete("sys/tenant/deleteBatch?ids=2,9,").await.ok();
    assert_eq!(platform.total("sys/tenant").await, 2);
    admin.get("user/info").await.refused(404, "已删除");
    platform.post("sys/tenant/add", form).await.refused(409, "租户编号");
    assert_eq!(Tenant::on(&server, json!({ "code": "t2" })).await.id, 4);
}

#[tokio::test]
async fn a_host_name_finds_its_tenant_s_branding() {
    let host = format!("{}.test", kernel::secret::random_token());
    let footer = json!({ "host": host, "copyright": "© 2026 豆香坊食品", "filingNumber": "浙ICP备2026000001号" });
    let tenant = Tenant::on(Server::shared(), footer.clone()).await;
    let branding = Server::shared().anonymous().with("host", &host).get("public/branding").await.ok();
    assert_eq!((&branding["tenantId"], &branding["closure"]), (&json!(tenant.id), &Value::Null));
    for name in ["host", "copyright", "filingNumber"] {
        assert_eq!(branding[name], footer[name]);
    }
}

#[tokio::test]
async fn a_term_warns_then_shuts_users_out_until_it_is_renewed() {
    let (tenant, platform) = (Tenant::sandbox().await, platform().await);
    let set = async |mut dates: Value| {
        dates["id"] = json!(tenant.id);
        platform.put("sys/tenant/edit", dates).await
    };
    let renew = async || platform.post("sys/tenant/renew", json!({ "id": tenant.id, "months": 12 })).await;
    renew().await.refused(409, "没有到期时间");
    assert_eq!(set(json!({ "endDate": in_days(3) })).await.ok()["term"], "ending");
    assert_eq!(tenant.admin.get("sys/plan/term").await.ok()["endsSoon"], true);
    set(json!({ "beginDate": in_days(4) })).await.refused(400, "晚于开始时间");
    // A sandbox's clock does not move its term.
    tenant.admin.post("sandbox/clock", json!({ "now": "2001-01-01 00:00:00" })).await.ok();

    let leaver = tenant.visitor.signed_in("boss", PASSWORD).await;
    assert_eq!(set(json!({ "endDate": "2020-05-01" })).await.ok()["term"], "expired");
    let refusal = tenant.admin.get("machine/list").await.refused(403, "已于 2020-05-01 23:59:59 到期");
    assert_eq!(refusal.body["result"]["field"], "tenant");
    tenant.visitor.login("boss", PASSWORD).await.refused(403, "到期");
    let closure = json!({ "reason": "expired", "at": "2020-05-01 23:59:59" });
    assert_eq!(tenant.visitor.get("public/branding").await.ok()["closure"], closure);
    leaver.post("sys/logout", json!({})).await.ok();

    assert!(text(&renew().await.ok()["endDate"]) > in_days(360));
    assert_eq!(tenant.admin.get("sys/plan/term").await.ok()["endsSoon"], false);
    leaver.get("user/info").await.refused(401, "重新登录");
    set(json!({ "endDate": "2096-02-29" })).await.ok();
    assert_eq!(renew().await.ok()["endDate"], "2097-02-28 23:59:59");

    set(json!({ "beginDate": "2090-01-01" })).await.ok();
    tenant.admin.get("user/info").await.refused(403, "从 2090-01-01 00:00:00 开始");
}

#[tokio::test]
async fn editing_does_not_freeze_a_tenant_for_one_who_may_not_suspend() {
    let (tenant, platform) = (Tenant::new().await, platform().await);
    let role = platform.add("sys/role", json!({ "roleCode": tenant.code, "roleName": "客服" })).await;
    let grants = json!({ "roleId": role, "permissionIds": "sys/tenant:view,sys/tenant:edit" });
    platform.post("sys/permission/saveRolePermission", grants).await.ok();
    let login = json!({ "username": tenant.code, "realname": "客服", "password": PASSWORD, "selectedroles": role });
    platform.add("sys/user", login).await;
    let clerk = Server::shared().anonymous().signed_in(&tenant.code, PASSWORD).await;
    clerk.put("sys/tenant/edit", json!({ "id": tenant.id, "name": "改名", "status": 0 })).await.refused(403, "停用");
    assert_eq!(tenant.admin.get("public/branding").await.ok()["name"], "豆香坊");
}

#[tokio::test]
async fn usage_is_measured_for_each_tenant_and_shown_beside_its_quotas() {
    let server = Server::start(&[]);
    let platform = server.super_admin().await;
    let tenant = Tenant::on(&server, json!({ "packageId": package(&platform, json!({ "maxUsers": 5 })).await })).await;
    Tenant::on(&server, json!({})).await;
    tenant.add_models().await;
    tenant.add_machines(&["A", "B", "C"]).await;
    let job = platform.post("sys/tenantUsage/measure", json!({})).await.ok();
    assert_eq!(platform.finished(&job).await["result"], json!({ "unreachable": [] }));

    let rows = &platform.get("sys/tenantUsage/list?column=machines&order=desc").await.ok()["records"];
    assert_eq!(pluck(rows, "machines"), ["3", "0"]);
    assert_eq!(pluck(rows, "maxUsers"), ["5", "null"]);
    assert!(rows[0]["databaseMb"].as_i64() > Some(0) && rows[0]["lastActiveAt"].is_string(), "{rows}");

    tenant.user("clerk", "", json!({})).await;
    let own = tenant.admin.get("sys/plan/mine").await.ok();
    assert_eq!((&own["usage"]["users"], &own["maxUsers"]), (&json!(2), &json!(5)));
    assert_eq!(platform.get(&format!("sys/tenant/plan?id={}", tenant.id)).await.ok()["pages"], own["pages"]);
    tenant.admin.get("sys/tenantUsage/list").await.refused(403, "不对");
}
