//! `/metrics`, in Prometheus's text format. No label names a tenant: the route needs no token.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use tenant_router::Usage;

use super::Front;

const BUCKET_SECONDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, f64::INFINITY];

#[derive(Default)]
pub(super) struct Metrics {
    /// By the first digit of the status.
    responses: [AtomicU64; 6],
    durations: [AtomicU64; BUCKET_SECONDS.len()],
    total_micros: AtomicU64,
}

impl Metrics {
    pub(super) fn count(&self, status: StatusCode, took: Duration) {
        self.responses[usize::from(status.as_u16() / 100).min(5)].fetch_add(1, Relaxed);
        self.durations[BUCKET_SECONDS.partition_point(|bound| *bound < took.as_secs_f64())].fetch_add(1, Relaxed);
        self.total_micros.fetch_add(took.as_micros() as u64, Relaxed);
    }
}

pub(super) async fn expose(State(front): State<Arc<Front>>) -> String {
    let (metrics, mut text) = (&front.metrics, String::new());
    let mut family = |name: &str, kind: &str, help: &str, samples: Vec<(String, f64)>| {
        let _ = writeln!(text, "# HELP doulian_{name} {help}\n# TYPE doulian_{name} {kind}");
        samples.iter().for_each(|(labels, value)| text.extend([format!("doulian_{name}{labels} {value}\n")]));
    };

    let responses =
        [2, 4, 5].map(|class| (format!("{{status=\"{class}xx\"}}"), metrics.responses[class].load(Relaxed) as f64));
    family("http_responses_total", "counter", "API responses by HTTP status.", responses.into());
    let mut count = 0.0;
    let buckets = BUCKET_SECONDS.iter().zip(&metrics.durations).map(|(bound, within)| {
        count += within.load(Relaxed) as f64;
        (format!("_bucket{{le=\"{}\"}}", bound.to_string().replace("inf", "+Inf")), count)
    });
    let mut samples: Vec<_> = buckets.collect();
    samples.extend([("_sum".into(), metrics.total_micros.load(Relaxed) as f64 / 1e6), ("_count".into(), count)]);
    family("http_duration_seconds", "histogram", "Time to answer an API request.", samples);

    let by_cluster = |figure: fn(Usage) -> f64| {
        let clusters = front.app.router.clusters().iter();
        clusters.map(|cluster| (format!("{{cluster={:?}}}", cluster.name), figure(cluster.usage()))).collect()
    };
    family("db_connections_limit", "gauge", "This node's connection budget.", by_cluster(|usage| usage.limit as f64));
    family("db_connections_open", "gauge", "Open connections.", by_cluster(|usage| usage.open as f64));
    family("db_connections_busy", "gauge", "Connections in use.", by_cluster(|usage| usage.busy as f64));
    family(
        "db_evictions_total",
        "counter",
        "Idle connections closed to make room.",
        by_cluster(|usage| usage.evictions as f64),
    );
    text
}
