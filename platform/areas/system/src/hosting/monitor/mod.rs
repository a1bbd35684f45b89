//! This node's own figures, under `/actuator`. They are kept in memory, and start again with the process.

mod machine;
mod queues;
mod traffic;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use kernel::{App, Audience, Context, Endpoint, Error, Method, NoInput, Page, Result, Time};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tenant_router::CacheUsage;

use self::machine::{DiskUsage, Gauges, Load, NodeFacts};
pub use self::traffic::{Served, Traffic};
use self::traffic::{Throughput, TrafficReport};
use super::platform_page;

const VIEW: &str = "actuator:view";
const SAMPLE_EVERY: Duration = Duration::from_secs(5);
/// Half an hour.
const SAMPLES_KEPT: usize = 360;

pub(super) fn page() -> Page {
    platform_page("actuator", "服务器监控", "/platform/monitor").component("platform/Monitor")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoints = [
        Endpoint::flow("actuator/metrics", "进程和主机的指标", VIEW, metrics),
        Endpoint::flow("actuator/pools", "连接池", VIEW, pools),
        Endpoint::flow("actuator/caches", "缓存", VIEW, caches),
        Endpoint::flow("actuator/httptrace", "最近的请求", VIEW, httptrace),
        Endpoint::flow("actuator/jobs", "任务队列", VIEW, queues::report),
    ];
    endpoints.map(|endpoint| endpoint.via(&[Method::Get]).audience(Audience::Platform)).into()
}

#[derive(Default)]
pub struct Monitor {
    pub traffic: Traffic,
    gauges: Mutex<Gauges>,
    samples: Mutex<VecDeque<MonitorSample>>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MonitorSample {
    at: Time,
    #[serde(flatten)]
    load: Load,
    #[serde(flatten)]
    throughput: Throughput,
    /// Over all clusters.
    connections_open: usize,
    connections_busy: usize,
    cache_hits: u64,
    cache_misses: u64,
}

impl Monitor {
    /// Takes a sample every few seconds, until dropped.
    pub async fn run(app: &Arc<App>) {
        let mut looked_up = (0, 0);
        loop {
            let sampled = app.clone();
            let sample = tokio::task::spawn_blocking(move || sampled.service::<Self>().sample(&sampled, looked_up));
            looked_up = sample.await.unwrap_or(looked_up);
            tokio::time::sleep(SAMPLE_EVERY).await;
        }
    }

    /// Takes and returns the cache hits and misses so far.
    fn sample(&self, app: &App, before: (u64, u64)) -> (u64, u64) {
        let caches = CacheUsage::of_all();
        let (hits, misses) = caches.iter().fold((0, 0), |sum, cache| (sum.0 + cache.hits, sum.1 + cache.misses));
        let budgets: Vec<_> = app.router.clusters().iter().map(|cluster| cluster.usage()).collect();
        let Some(load) = self.gauges.lock().read() else { return (hits, misses) };
        let sample = MonitorSample {
            at: Time::real_now(),
            load,
            throughput: self.traffic.take_throughput(),
            connections_open: budgets.iter().map(|budget| budget.open).sum(),
            connections_busy: budgets.iter().map(|budget| budget.busy).sum(),
            cache_hits: hits.saturating_sub(before.0),
            cache_misses: misses.saturating_sub(before.1),
        };
        let mut samples = self.samples.lock();
        if samples.len() == SAMPLES_KEPT {
            samples.pop_front();
        }
        samples.push_back(sample);
        (hits, misses)
    }
}

#[derive(Serialize, JsonSchema)]
struct NodeMetrics {
    node: NodeFacts,
    disks: Vec<DiskUsage>,
    /// Oldest first, five seconds apart.
    samples: Vec<MonitorSample>,
}

async fn metrics(context: &Context, _: NoInput) -> Result<NodeMetrics> {
    let app = context.app.clone();
    let read = move || {
        let monitor: &Monitor = app.service();
        let node =
            monitor.gauges.lock().facts().ok_or_else(|| Error::unavailable("操作系统没有提供进程和主机的指标"))?;
        Ok(NodeMetrics { node, disks: machine::disks(), samples: monitor.samples.lock().iter().cloned().collect() })
    };
    tokio::task::spawn_blocking(read).await?
}

#[derive(Serialize, JsonSchema)]
struct PoolReport {
    clusters: Vec<ClusterBudget>,
    /// The tenants that have a connection open on this node.
    pools: Vec<TenantPool>,
}

#[derive(Serialize, JsonSchema)]
struct ClusterBudget {
    name: String,
    tenants: usize,
    limit: usize,
    open: usize,
    busy: usize,
    evictions: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TenantPool {
    tenant_id: i64,
    name: String,
    cluster: String,
    limit: usize,
    open: usize,
    busy: usize,
}

async fn pools(context: &Context, _: NoInput) -> Result<PoolReport> {
    let (router, tenants) = (&context.app.router, context.app.router.known());
    let clusters = router.clusters().iter().map(|cluster| {
        let tenant_router::Usage { limit, open, busy, evictions } = cluster.usage();
        let tenants = tenants.iter().filter(|tenant| tenant.record.cluster == cluster.name).count();
        ClusterBudget { name: cluster.name.clone(), tenants, limit, open, busy, evictions }
    });
    let pools = tenants.iter().filter_map(|tenant| {
        let tenant_router::PoolUsage { limit, open, busy } = tenant.pool_usage().filter(|usage| usage.open > 0)?;
        let (name, cluster) = (tenant.record.name.clone(), tenant.record.cluster.clone());
        Some(TenantPool { tenant_id: tenant.id().0, name, cluster, limit, open, busy })
    });
    Ok(PoolReport { clusters: clusters.collect(), pools: pools.collect() })
}

#[derive(Serialize, JsonSchema)]
struct CacheReport {
    name: &'static str,
    entries: u64,
    /// From 0 to 1.
    fullness: f64,
    hits: u64,
    misses: u64,
}

async fn caches(_: &Context, _: NoInput) -> Result<Vec<CacheReport>> {
    let report =
        |CacheUsage { name, entries, fullness, hits, misses }| CacheReport { name, entries, fullness, hits, misses };
    Ok(CacheUsage::of_all().into_iter().map(report).collect())
}

async fn httptrace(context: &Context, _: NoInput) -> Result<TrafficReport> {
    Ok(context.app.service::<Monitor>().traffic.report())
}
