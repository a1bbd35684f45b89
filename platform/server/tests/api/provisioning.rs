use std::process::Stdio;

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn a_new_tenant_is_ready_with_ten_roles_and_its_admin() {
    let tenant = Tenant::new().await;
    let roles = pluck(&tenant.admin.get("sys/role/queryall").await.ok(), "roleCode");
    assert_eq!(roles.join(" "), "admin hq dispatch engineer quality production warehouse finance dealer operator");
    let platform = Server::shared().super_admin().await;
    let log = platform.query("sys/log/list", &[("requestParam", &format!("*{}*", tenant.code))]).await.ok();
    assert_eq!(pluck(&log["records"], "logContent"), ["开通租户"]);
    assert!(!log.to_string().contains(PASSWORD));
}

#[tokio::test]
async fn a_bad_form_is_refused_and_registers_nothing() {
    let platform = Server::shared().super_admin().await;
    let host = format!("{}.example.com", kernel::secret::random_token());
    let taken = Tenant::on(Server::shared(), json!({ "host": host })).await;
    let cases = [
        (json!({ "code": taken.code.to_uppercase() }), 409, "企业代码"),
        (json!({ "code": "platform" }), 409, "企业代码"),
        (json!({ "host": host }), 409, "专属域名"),
        (json!({ "code": "a\"; DROP DATABASE x" }), 400, "企业代码"),
        (json!({ "primaryColor": "red" }), 400, "主题色"),
        (json!({ "adminPassword": "short" }), 400, "管理员密码"),
    ];
    for (mut fields, code, cause) in cases {
        fields["name"] = json!(format!("refused {}", taken.code));
        platform.post("sys/tenant/add", Tenant::form(fields)).await.refused(code, cause);
    }
    assert_eq!(
        platform.query("sys/tenant/list", &[("keyword", &format!("refused {}", taken.code))]).await.ok()["total"],
        0
    );
    taken.admin.get("user/info").await.ok();
}

#[tokio::test]
async fn rival_calls_for_one_code_make_one_tenant_and_a_retry_gets_its_answer() {
    let (platform, form) = (Server::shared().super_admin().await, Tenant::form(json!({})));
    let rivals = join_all((0..3).map(|_| platform.post("sys/tenant/add", form.clone()))).await;
    let mut codes: Vec<_> = rivals.iter().map(|reply| reply.body["code"].as_i64().unwrap()).collect();
    codes.sort();
    assert_eq!(codes, [200, 409, 409]);

    let (retrying, form) = (platform.with("idempotency-key", &form["code"]), Tenant::form(json!({})));
    assert_eq!(
        retrying.post("sys/tenant/add", form.clone()).await.ok(),
        retrying.post("sys/tenant/add", form).await.ok()
    );
}

#[tokio::test]
async fn provisioning_that_is_killed_at_any_step_serves_nothing_and_can_be_run_again() {
    let server = Server::start(&[]);
    let mut control = server.control_database().await;
    // Each lock stops the command at one step. Those on catalogs let reads through.
    let steps = [
        "SELECT pg_advisory_xact_lock(hashtext(prefix || ' provisioning')) FROM registry.installation",
        "LOCK pg_database IN SHARE MODE",
        "LOCK pg_database IN SHARE MODE",
        "LOCK pg_auth_members IN SHARE MODE",
        "LOCK pg_db_role_setting IN SHARE MODE",
        "LOCK audit_log IN SHARE MODE",
    ];
    for (number, step) in steps.into_iter().enumerate() {
        let code = format!("killed{number}");
        let create = ["tenant", "create", "--code", &code, "--admin-password", PASSWORD];
        run_sql(&mut control, &format!("BEGIN; {step}")).await;
        let mut command = server.command().args(create).stdout(Stdio::null()).spawn().unwrap();
        let waiting = "SELECT FROM pg_locks WHERE NOT granted AND locktype IN ('advisory', 'relation')";
        eventually(step, async || sqlx::query(waiting).fetch_optional(&mut control).await.unwrap()).await;
        command.kill().unwrap();
        command.wait().unwrap();
        run_sql(&mut control, "COMMIT").await;

        server.anonymous().get(&format!("public/branding?tenant={code}")).await.refused(404, "尚未开通");
        assert!(
            server.cli(&["tenant", "list"]).lines().any(|line| line.contains(&code) && line.contains("unfinished"))
        );
        let id = server.cli(&create).lines().last().unwrap().to_string();
        let admin = server.anonymous().with("x-tenant-id", id).signed_in("admin", PASSWORD).await;
        assert_eq!(admin.total("sys/role").await, 10, "{step}");
    }
    let databases = sqlx::query("SELECT FROM pg_database WHERE datname LIKE 'doulian\\_%'");
    assert_eq!(databases.fetch_all(&mut control).await.unwrap().len(), steps.len() + 1, "one each, and the template");
}

#[tokio::test]
async fn the_command_line_works_without_a_server_and_beside_one() {
    let mut server = Server::stopped(&[]);
    let created = server.cli(&["tenant", "create", "--code", "chenka", "--name", "晨咖", "--sandbox"]);
    let (login, id) = created.trim().split_once('\n').unwrap();
    assert!(!server.data_dir().join("postgres/postmaster.pid").exists());
    server.restart(&[]);
    let visitor = server.anonymous().with("x-tenant-id", id);
    let admin = visitor.signed_in("admin", login.strip_prefix("Admin: admin / ").unwrap()).await;
    admin.get("machine/list").await.ok();

    server.cli(&["tenant", "suspend", "chenka"]);
    admin.get("machine/list").await.refused(403, "已停用");
    visitor.login("admin", PASSWORD).await.refused(403, "已停用");
    assert_eq!(visitor.get("public/branding").await.ok()["suspended"], true);
    assert!(server.cli(&["tenant", "list"]).lines().any(|line| line.contains("suspended") && line.ends_with("晨咖")));
    server.cli(&["tenant", "resume", id]);
    admin.get("machine/list").await.ok();

    assert!(!server.try_cli(&["tenant", "suspend", "0"]).status.success());
    assert!(String::from_utf8(server.try_cli(&["tenant", "resume", "nobody"]).stderr).unwrap().contains("nobody"));
    server.cli(&["tenant", "reset-admin", "0", "--admin-password", "another password"]);
    let log = server.anonymous().signed_in("admin", "another password").await.get("sys/log/list?userid=cli").await.ok();
    assert_eq!(pluck(&log["records"], "logContent"), ["恢复租户", "停用租户", "开通租户"]);
}

#[tokio::test]
async fn resetting_an_admin_ends_their_sessions_and_is_logged_on_both_sides() {
    let (tenant, platform) = (Tenant::new().await, Server::shared().super_admin().await);
    let reset = json!({ "id": tenant.id, "username": "boss", "password": "a new password" });
    platform.post("sys/tenant/resetAdmin", reset).await.ok();

    tenant.admin.get("machine/list").await.refused(401, "Token失效");
    tenant.visitor.login("boss", PASSWORD).await.refused(400, "密码错误");
    let log = tenant.visitor.signed_in("boss", "a new password").await.get("sys/log/list?logType=2").await.ok();
    assert_eq!(pluck(&log["records"], "userid"), ["platform:admin"]);
    assert!(!log.to_string().contains("a new password"));
    assert_eq!(platform.get(&format!("sys/tenant/history?id={}", tenant.id)).await.ok()[0]["action"], "重置管理员");
    let own = json!({ "id": 0, "username": "intruder", "password": PASSWORD });
    platform.post("sys/tenant/resetAdmin", own).await.refused(404, "租户");
}

#[tokio::test]
async fn a_new_colour_and_logo_show_at_once_and_sandbox_never_changes() {
    let (tenant, platform) = (Tenant::new().await, Server::shared().super_admin().await);
    platform.put("sys/tenant/edit", json!({ "id": tenant.id, "primaryColor": "#722ED1", "sandbox": true })).await.ok();
    let (id, png) = (tenant.id.to_string(), b"\x89PNG\r\n\x1a\n and so on");
    platform.upload("sys/tenant/uploadLogo", "logo.png", "<svg onload='x'/>", &[("id", &id)]).await.refused(400, "PNG");
    platform
        .upload("sys/tenant/uploadLogo", "logo.png", vec![0; (1 << 20) + 1], &[("id", &id)])
        .await
        .refused(413, "1 MB");
    let row = platform.upload("sys/tenant/uploadLogo", "logo.png", png, &[("id", &id)]).await.ok();

    let branding = tenant.visitor.get("public/branding").await.ok();
    assert_eq!(
        (&branding["primaryColor"], &branding["sandbox"], &branding["logo"]),
        (&json!("#722ED1"), &json!(false), &row["logo"])
    );
    let logo = Server::shared().anonymous().get(&text(&branding["logo"])).await;
    assert_eq!((logo.headers["content-type"].to_str().unwrap(), &logo.bytes[..]), ("image/png", &png[..]));
}
