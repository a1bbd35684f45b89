//! The machine page with its load spread over many tenants, and beside many idle ones.

use std::fs;
use std::time::Duration;

use nix::sys::signal::Signal;

use crate::finding::{Finding, Goal};
use crate::load::{Caller, RATE_ROUNDS, SECONDS, Wrk};
use crate::machine_list::CLIENTS;
use crate::process::{self, Held};
use crate::seed;
use crate::support::*;

const SPREAD: usize = 200;
const ALL: usize = 1_000;
const ACTIVE: usize = 50;
const DEALERS: usize = 4;
const DELETING_THREADS: usize = 32;

pub async fn run() -> Vec<Finding> {
    let mut few = start().await;
    let alone = seed::hurried(&few, active_tenants(&few, ACTIVE)).await;
    check_free_disk(&few).await;
    let mut many = start().await;
    let mut callers = seed::hurried(&many, active_tenants(&many, SPREAD)).await;
    let mut findings = vec![spread(&mut many, &callers, &few).await];

    let idle_tenants = async {
        while callers.len() < ALL {
            callers.push(Caller::of(&Tenant::on(&many, json!({})).await.admin));
        }
    };
    seed::hurried(&many, idle_tenants).await;
    for (server, callers) in [(&mut few, &alone), (&mut many, &callers)] {
        serve_on(server, 100, callers).await;
    }
    findings.extend(crowded((&few, &alone), (&many, &callers[..ACTIVE])).await);
    discard(many);
    findings
}

/// Deleting a million files is mostly waiting for the disk, so many threads do it.
fn discard(mut server: Server) {
    server.stop(Signal::SIGTERM);
    let databases = fs::read_dir(server.data_dir().join("postgres/base")).unwrap();
    let folders = Vec::from_iter(databases.map(|entry| entry.unwrap().path()));
    std::thread::scope(|threads| {
        for share in folders.chunks(folders.len().div_ceil(DELETING_THREADS)) {
            threads.spawn(move || share.iter().for_each(|folder| fs::remove_dir_all(folder).unwrap()));
        }
    });
}

async fn start() -> Server {
    let server = Server::start(&[]);
    // As docs/operations.md advises for a cluster of many tenants.
    seed::configure(&server, "autovacuum_naptime", "10min").await;
    server
}

async fn active_tenants(server: &Server, count: usize) -> Vec<Caller> {
    let mut dealers = Vec::new();
    for _ in 0..count {
        let tenant = Tenant::on(server, json!({})).await;
        dealers.push(Caller::of(&seed::stocked_dealers(&tenant, DEALERS).await.1));
        run_sql(&mut tenant.database_on(server).await, "VACUUM ANALYZE machine, kept_count, dealer, machine_model")
            .await;
    }
    dealers
}

async fn check_free_disk(server: &Server) {
    let size = sqlx::query_scalar("SELECT max(pg_database_size(oid)) FROM pg_database");
    let tenant_bytes: i64 = size.fetch_one(&mut server.control_database().await).await.unwrap();
    let disk = nix::sys::statvfs::statvfs(&server.data_dir()).unwrap();
    let (needed, free) =
        (((tenant_bytes as u64 * ALL as u64) >> 30) + 5, (disk.blocks_available() * disk.fragment_size()) >> 30);
    println!("\nA tenant takes {} MB of disk", tenant_bytes >> 20);
    assert!(free > needed, "{ALL} tenants need {needed} GB, and {free} are free: set TMPDIR to a larger disk");
}

/// Starts afresh with this budget. Each tenant is then used once, so that an idle one has all that is cached for it.
async fn serve_on(server: &mut Server, connections: usize, callers: &[Caller]) {
    server.set("DOULIAN_MAX_CONNECTIONS", &connections.to_string());
    process::restart(server);
    for caller in callers {
        caller.at(server).get("machine/list").await.ok();
    }
}

async fn spread(server: &mut Server, callers: &[Caller], other: &Server) -> Finding {
    let _held = Held::new(other).await;
    serve_on(server, 4 * SPREAD, callers).await;
    let [one, all] = [&callers[..1], callers].map(|callers| Wrk::machine_page(&server.url, CLIENTS, callers, 0));
    // Until each has opened its connections.
    all.run_without_errors(3 * SECONDS).await;
    let work = "The page spread over 200 tenants: its rate to one tenant's";
    Finding::of_rounds(work, Goal::AtLeast(0.7), RATE_ROUNDS, async || one.rate().await, async || all.rate().await)
        .await
}

async fn crowded(few: (&Server, &[Caller]), many: (&Server, &[Caller])) -> [Finding; 3] {
    let round = async |(server, callers): (&Server, &[Caller]), other: &Server| {
        let _held = Held::new(other).await;
        // What fell due while it was held is no part of its steady work.
        tokio::time::sleep(Duration::from_secs(1)).await;
        Wrk::machine_page(&server.url, CLIENTS, callers, 0).run(SECONDS).await
    };
    let mut errors = round(few, many.0).await.errors + round(many, few.0).await.errors;
    let among_idle = async || {
        let served = round(many, few.0).await;
        errors += served.errors;
        served.rate
    };
    let work = "50 active tenants of 1,000, on 100 connections: their rate to 50 alone";
    let rate =
        Finding::of_rounds(work, Goal::AtLeast(0.9), RATE_ROUNDS, async || round(few, many.0).await.rate, among_idle)
            .await;
    let (less, more) = (process::data_memory(few.0.pid()), process::data_memory(many.0.pid()));
    println!("  {more:.0} MB against {less:.0} MB");
    let each = (more - less) * 1024.0 / (ALL - ACTIVE) as f64;
    [
        rate,
        Finding::new("The same: failed requests", errors, "", Goal::AtMost(0.0)),
        Finding::new("The same: server memory for each idle tenant", each, " KB", Goal::AtMost(100.0)),
    ]
}
