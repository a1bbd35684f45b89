use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use reqwest::Method;
use sqlx::PgConnection;

use crate::support::*;

async fn waiting_on_locks(db: &mut PgConnection) -> i64 {
    let waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
    sqlx::query_scalar(waiting).fetch_one(db).await.unwrap()
}

/// The local addresses of the established connections to a port.
fn sockets_to(port: u16) -> HashSet<String> {
    let (table, peer) = (std::fs::read_to_string("/proc/net/tcp").unwrap(), format!(":{port:04X} 01 "));
    table
        .lines()
        .filter(|line| line.contains(&peer))
        .map(|line| line.split_whitespace().nth(1).unwrap().into())
        .collect()
}

#[tokio::test]
async fn thirty_tenants_work_at_once_on_ten_connections() {
    let server = Server::start(&[("DOULIAN_MAX_CONNECTIONS", "10")]);
    let mut tenants = Vec::new();
    for _ in 0..30 {
        tenants.push(Tenant::on(&server, json!({})).await);
    }
    let done = AtomicBool::new(false);
    let work = async {
        join_all(tenants.iter().map(async |tenant| {
            tenant.add_models().await;
            let sns = [0, 1, 2].map(|number| format!("{}-{number}", tenant.code));
            join_all(sns.iter().map(async |sn| tenant.add_machines(&[sn]).await)).await;
            let export = tenant.admin.finished(&tenant.admin.post("machine/exportStart", json!({})).await.ok()).await;
            assert_eq!(export["result"]["rowCount"], 3, "{export}");
            assert_eq!(tenant.admin.sns(&[]).await, sns);
        }))
        .await;
        done.store(true, Ordering::Relaxed);
    };
    // PostgreSQL still lists a backend for a moment after its client has gone, so the sockets are counted.
    let watch = async {
        let (port, mut most) = (server.database_options().get_port(), 0);
        eventually("the budget to fill", async || {
            // The table is not read atomically; a socket in both readings was open at the moment between them.
            let open = tokio::task::spawn_blocking(move || sockets_to(port).intersection(&sockets_to(port)).count());
            most = most.max(open.await.unwrap());
            (done.load(Ordering::Relaxed) && most >= 10).then_some(most)
        })
        .await
    };
    assert_eq!(tokio::join!(work, watch).1, 10);
}

#[tokio::test]
async fn a_tenant_that_is_stuck_does_not_hold_up_another() {
    let server = Server::start(&[("DOULIAN_MAX_CONNECTIONS", "10")]);
    let (stuck, other) = (Tenant::on(&server, json!({})).await, Tenant::on(&server, json!({})).await);
    let mut db = stuck.database_on(&server).await;
    run_sql(&mut db, "BEGIN; LOCK TABLE machine").await;

    let flood = join_all((0..20).map(|_| stuck.admin.total("machine")));
    let meanwhile = async {
        eventually("the tenant to reach its cap", async || (waiting_on_locks(&mut db).await == 5).then_some(())).await;
        assert_eq!(other.admin.total("machine").await, 0);
        assert_eq!(waiting_on_locks(&mut db).await, 5);
        run_sql(&mut db, "COMMIT").await;
    };
    assert_eq!(tokio::join!(flood, meanwhile).0, [0; 20]);
}

#[tokio::test]
async fn in_a_full_budget_a_tenant_whose_connections_do_not_come_back_gets_further_ones() {
    let server = Server::start(&[("DOULIAN_MAX_CONNECTIONS", "10")]);
    let stuck = Tenant::on(&server, json!({})).await;
    for _ in 0..10 {
        assert_eq!(Tenant::on(&server, json!({})).await.admin.total("machine").await, 0);
    }
    let mut db = stuck.database_on(&server).await;
    run_sql(&mut db, "BEGIN; LOCK TABLE machine").await;

    let requests = join_all((0..4).map(|_| stuck.admin.total("machine")));
    let meanwhile = async {
        eventually("each to have a connection", async || (waiting_on_locks(&mut db).await == 4).then_some(())).await;
        run_sql(&mut db, "COMMIT").await;
    };
    assert_eq!(tokio::join!(requests, meanwhile).0, [0; 4]);
}

#[tokio::test]
async fn a_client_that_hangs_up_mid_transaction_leaves_nothing_behind() {
    let tenant = Tenant::with_models().await;
    let mut db = tenant.database().await;
    run_sql(&mut db, "BEGIN; LOCK TABLE audit_log").await;
    let request =
        tenant.admin.request(Method::POST, "machine/add").json(&json!({ "sn": "ABANDONED", "modelCode": "DJ20" }));
    let request = tokio::spawn(request.send());
    eventually("the command to reach its last write", async || (waiting_on_locks(&mut db).await == 1).then_some(()))
        .await;
    request.abort();
    assert!(request.await.is_err());

    assert_eq!(tenant.admin.total("machine").await, 0);
    run_sql(&mut db, "COMMIT").await;
    let open = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND xact_start IS NOT NULL AND pid <> pg_backend_pid()";
    eventually("its transaction to end", async || {
        sqlx::query(open).fetch_all(&mut db).await.unwrap().is_empty().then_some(())
    })
    .await;
    tenant.add_machines(&["NEXT"]).await;
    // The hang-up races the commit. Either way the machine and its log entry go together.
    let logged = tenant.admin.query("sys/log/list", &[("method", "machine/add")]).await.ok();
    assert_eq!(logged["total"], tenant.admin.total("machine").await);
}

#[tokio::test]
async fn connections_that_postgresql_closed_are_replaced() {
    let tenant = Tenant::new().await;
    join_all((0..4).map(|_| tenant.admin.total("machine"))).await;
    tenant.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()").await;
    eventually("a working connection", async || {
        let status = tenant.admin.get("machine/list").await.status;
        assert!([200, 503].contains(&status), "{status}");
        (status == 200).then_some(())
    })
    .await;
}
