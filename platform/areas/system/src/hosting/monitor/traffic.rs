//! The requests that this node has answered. A trace names the route, never the address, whose
//! parameters may be credentials or a tenant's data.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use kernel::{TenantId, Time};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

const TRACES_KEPT: usize = 200;

pub struct Served<'a> {
    pub method: &'a str,
    pub route: &'a str,
    pub tenant: Option<TenantId>,
    /// The envelope's code, which tells a refusal from a success when the HTTP status does not.
    pub code: u16,
    pub took: Duration,
}

#[derive(Default)]
pub struct Traffic(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    traces: VecDeque<RequestTrace>,
    by_route: HashMap<Arc<str>, Tally>,
    since_sample: Tally,
    sampled_at: Option<Instant>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    refusals: u64,
    failures: u64,
    total: Duration,
    longest: Duration,
}

impl Tally {
    fn add(&mut self, served: &Served) {
        self.count += 1;
        self.refusals += u64::from((400..500).contains(&served.code));
        self.failures += u64::from(served.code >= 500);
        self.total += served.took;
        self.longest = self.longest.max(served.took);
    }

    fn mean_millis(self) -> f64 {
        millis(self.total.div_f64(self.count.max(1) as f64))
    }
}

fn millis(span: Duration) -> f64 {
    span.as_micros() as f64 / 1e3
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RequestTrace {
    /// Counts up from the start of the process.
    number: u64,
    at: Time,
    method: String,
    #[schemars(with = "String")]
    route: Arc<str>,
    tenant_id: Option<i64>,
    code: u16,
    millis: f64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RouteTraffic {
    route: String,
    count: u64,
    refusals: u64,
    failures: u64,
    mean_millis: f64,
    longest_millis: f64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct TrafficReport {
    /// Newest first.
    traces: Vec<RequestTrace>,
    /// Since the start of the process, the most called first.
    routes: Vec<RouteTraffic>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Throughput {
    requests_per_second: f64,
    failures_per_second: f64,
    mean_millis: f64,
    longest_millis: f64,
}

impl Traffic {
    pub fn note(&self, served: &Served) {
        // The monitor's own polls would crowd out what it is there to show.
        if served.route.starts_with("actuator/") {
            return;
        }
        let (at, method) = (Time::real_now(), served.method.to_owned());
        let counts = &mut *self.0.lock();
        let known = counts.by_route.get_key_value(served.route);
        let route = known.map_or_else(|| served.route.into(), |(route, _)| route.clone());
        counts.by_route.entry(route.clone()).or_default().add(served);
        counts.since_sample.add(served);
        let (number, tenant_id) =
            (counts.traces.front().map_or(1, |last| last.number + 1), served.tenant.map(|id| id.0));
        counts.traces.truncate(TRACES_KEPT - 1);
        let trace =
            RequestTrace { number, at, method, route, tenant_id, code: served.code, millis: millis(served.took) };
        counts.traces.push_front(trace);
    }

    /// The rates since the last call.
    pub(super) fn take_throughput(&self) -> Throughput {
        let mut counts = self.0.lock();
        let seconds = counts.sampled_at.replace(Instant::now()).map_or(1.0, |last| last.elapsed().as_secs_f64());
        let tally = std::mem::take(&mut counts.since_sample);
        Throughput {
            requests_per_second: tally.count as f64 / seconds,
            failures_per_second: tally.failures as f64 / seconds,
            mean_millis: tally.mean_millis(),
            longest_millis: millis(tally.longest),
        }
    }

    pub(super) fn report(&self) -> TrafficReport {
        let counts = self.0.lock();
        let routes = counts.by_route.iter().map(|(route, tally)| RouteTraffic {
            route: route.to_string(),
            count: tally.count,
            refusals: tally.refusals,
            failures: tally.failures,
            mean_millis: tally.mean_millis(),
            longest_millis: millis(tally.longest),
        });
        let mut routes: Vec<_> = routes.collect();
        routes.sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.route.cmp(&other.route)));
        TrafficReport { traces: counts.traces.iter().cloned().collect(), routes }
    }
}
