//! The second database role, and its views.

use super::*;

#[tokio::test]
async fn a_report_reads_the_reporting_views_and_no_table() {
    let tenant = Tenant::new().await;
    let admin = &tenant.admin;
    for view in pluck(&admin.get(&format!("{HEADS}/tables")).await.ok(), "name") {
        design(admin, &format!("all_{view}"), &format!("SELECT * FROM {view}")).await;
        data(admin, &format!("all_{view}"), &[]).await.ok();
    }
    parse(admin, "SELECT username FROM sys_user").await.refused(400, "没有这张表");
    parse(admin, "SELECT username FROM public.sys_user").await.refused(400, "没有权限");
    parse(admin, "SELECT cost_fen FROM part").await.refused(400, "没有这个字段");

    let rights = "SELECT current_user::text AS who, current_setting('transaction_read_only') AS read_only, \
                  (SELECT count(*) FROM pg_auth_members WHERE member = current_user::regrole) AS memberships, \
                  (SELECT count(*) FROM pg_database WHERE datallowconn AND has_database_privilege(oid, 'CONNECT')) AS databases";
    design(admin, "rights", rights).await;
    let who = format!("{}_reader", tenant.database_name(Server::shared()).await);
    assert_eq!(
        data(admin, "rights", &[]).await.ok()["records"],
        json!([{ "who": who, "read_only": "on", "memberships": 0, "databases": 1 }])
    );
}

#[tokio::test]
async fn two_tenants_share_a_report_code_and_each_sees_its_own() {
    let (first, second) = (Tenant::with_models().await, Tenant::with_models().await);
    for (tenant, sn) in [(&first, "FIRST"), (&second, "SECOND")] {
        tenant.add_machines(&[sn]).await;
        design(&tenant.admin, "sns", "SELECT sn FROM machine").await;
        assert_eq!(pluck(&data(&tenant.admin, "sns", &[]).await.ok()["records"], "sn"), [sn]);
    }
    let platform = Server::shared().super_admin().await;
    parse(&platform, "SELECT master_key FROM registry.installation").await.refused(400, "没有权限");
}

#[tokio::test]
async fn a_slow_report_is_stopped_and_the_next_one_runs() {
    let admin = Tenant::new().await.admin;
    design(&admin, "slow", "SELECT pg_sleep(3600)::text AS nap").await;
    design(&admin, "quick", "SELECT 1 AS one").await;
    data(&admin, "slow", &[]).await.refused(400, "超过 10 秒");
    assert_eq!(data(&admin, "quick", &[]).await.ok()["total"], 1);
}

#[tokio::test]
async fn rows_cells_and_pages_are_bounded() {
    let admin = Tenant::new().await.admin;
    design(&admin, "many", "SELECT n FROM generate_series(1, 100001) n").await;
    export(&admin, "many", &[]).await.refused(400, "最多导出 100000 行");
    data(&admin, "many", &[("pageSize", "1001")]).await.refused(400, "pageSize");

    design(&admin, "long", "SELECT repeat('豆', 5000) AS words").await;
    let cell = text(&data(&admin, "long", &[]).await.ok()["records"][0]["words"]);
    assert_eq!(cell, "豆".repeat(2000) + "…");
}

#[tokio::test]
async fn migrate_rebuilds_the_views_of_another_release() {
    let server = Server::start(&[]);
    let tenant = Tenant::on(&server, json!({})).await;
    design(&tenant.admin, "sns", "SELECT sn FROM machine").await;
    assert!(!server.cli(&["migrate"]).contains("\tmigrated"));

    let reader = format!("{}_reader", tenant.database_name(&server).await);
    let older = format!("DROP VIEW reporting.machine; COMMENT ON ROLE {reader} IS 'reporting views of old'");
    run_sql(&mut tenant.database_on(&server).await, &older).await;
    data(&tenant.admin, "sns", &[]).await.refused(400, "没有这张表");
    assert!(server.cli(&["migrate"]).contains(&format!("{}\tmigrated", tenant.code)));
    data(&tenant.admin, "sns", &[]).await.ok();
}
