//! Keeps one tenant's flood of requests from filling the queues for the cores, where every other tenant's would wait
//! behind it. A request that lasts is waiting for something else, and so gives up its place.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::TenantId;

const PLACES_A_CORE: usize = 4;
const HELD_AT_MOST: Duration = Duration::from_millis(10);
/// How long after another tenant's request a flood still holds back.
const COMPANY_LASTS: Duration = Duration::from_secs(1);

static PLACES: LazyLock<usize> =
    LazyLock::new(|| PLACES_A_CORE * std::thread::available_parallelism().map_or(1, NonZero::get));
/// The tenant that made the node's latest request.
static LATEST: AtomicI64 = AtomicI64::new(0);

pub(crate) struct Pace {
    tenant: TenantId,
    places: Semaphore,
    company_until: Mutex<Instant>,
}

impl Pace {
    pub(crate) fn new(tenant: TenantId) -> Self {
        Self { tenant, places: Semaphore::new(*PLACES), company_until: Mutex::new(Instant::now()) }
    }

    pub(crate) async fn run<T>(&self, mut work: impl Future<Output = T> + Unpin) -> T {
        // Even a few requests at a time use up the cores, if each is followed at once by the next.
        let holds_back = self.has_company() && self.places.available_permits() == 0;
        let place = self.places.acquire().await;
        let held_until = Instant::now() + HELD_AT_MOST;
        if let Ok(outcome) = timeout_at(held_until, &mut work).await {
            if holds_back {
                sleep_until(held_until).await;
            }
            return outcome;
        }
        drop(place);
        work.await
    }

    /// Notes a request, and says whether another tenant has lately made one.
    fn has_company(&self) -> bool {
        let (now, mut until) = (Instant::now(), self.company_until.lock());
        if LATEST.swap(self.tenant.0, Ordering::Relaxed) != self.tenant.0 {
            *until = now + COMPANY_LASTS;
        }
        now < *until
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::sync::Barrier;
    use tokio::task::JoinSet;

    use super::*;

    #[tokio::test]
    async fn more_requests_than_places_can_wait_for_each_other() {
        let (pace, all) = (Arc::new(Pace::new(TenantId(1))), Arc::new(Barrier::new(3 * *PLACES)));
        let request = |_| {
            let (pace, all) = (pace.clone(), all.clone());
            async move { pace.run(Box::pin(all.wait())).await }
        };
        let outcomes = JoinSet::from_iter((0..3 * *PLACES).map(request)).join_all().await;
        assert_eq!((outcomes.len(), pace.places.available_permits()), (3 * *PLACES, *PLACES));
    }

    #[tokio::test]
    async fn beside_another_tenant_a_request_that_queued_keeps_its_place_to_the_end() {
        let (flooding, quiet) = (Pace::new(TenantId(2)), Pace::new(TenantId(3)));
        quiet.run(std::future::ready(())).await;
        let every_place = flooding.places.acquire_many(*PLACES as u32).await;
        let began = Instant::now();
        tokio::join!(biased; flooding.run(std::future::ready(())), async { drop(every_place) });
        assert!(began.elapsed() >= HELD_AT_MOST);
    }
}
