//! The notice poll. Every open page asks every six seconds, so it is answered from cache, and it
//! alone may trust a session that was checked up to a minute ago.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tenant_router::{Tenant, VersionedCache};

use super::authorize;
use crate::auth::{Claims, Identity};
use crate::endpoint::OpFn;
use crate::{App, Call, Endpoint, Id, Json, Output, Reply, Result};

const TRUSTED_FOR: Duration = Duration::from_secs(60);
const CACHED_BYTES: u64 = 32 << 20;
const BYTES_AN_ENTRY: usize = 256;

/// Each session's last answer, with when the session was checked.
pub(crate) struct Polls(VersionedCache<Id, (Instant, Json)>);

impl Default for Polls {
    fn default() -> Self {
        let size = |(_, answer): &(Instant, Json)| BYTES_AN_ENTRY + answer.0.len();
        Self(VersionedCache::of_size(CACHED_BYTES, size).named("通知轮询"))
    }
}

impl App {
    pub(super) async fn poll(
        self: &Arc<Self>,
        endpoint: &Endpoint,
        query: &OpFn<Reply>,
        tenant: Arc<Tenant>,
        claims: Claims,
        call: Arc<Call>,
    ) -> Result<Reply> {
        // Read before the notices, so that a change in between leaves this answer under an old counter.
        // While the control database is down, the tenant's own answers every time.
        let counter = self.router.notice_counter(tenant.id()).await.ok();
        let cached = counter.and_then(|counter| self.polls.0.get(tenant.id(), counter, claims.session));
        if let Some((_, answer)) = cached.filter(|(checked, _)| checked.elapsed() < TRUSTED_FOR) {
            return answer.into_reply();
        }
        let checked = Instant::now();
        let mut op = self.enter(tenant.clone(), &Identity::Session(claims), call).await?;
        authorize(&op, endpoint)?;
        let reply = query(&mut op).await;
        if let (Some(counter), Ok(Reply::Json { result, .. })) = (counter, &reply) {
            self.polls.0.insert(tenant.id(), counter, claims.session, (checked, result.clone()));
        }
        if tenant.was_active_within(TRUSTED_FOR) {
            return op.settle(reply);
        }
        // Used once a minute, it would never be idle for long enough to be closed.
        op.connection.close().await;
        reply
    }
}
