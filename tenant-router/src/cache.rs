use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;

use crate::TenantId;

const TIME_TO_IDLE: Duration = Duration::from_secs(600);

static NAMED: Mutex<Vec<(&'static str, Weak<dyn Measured>)>> = Mutex::new(Vec::new());

/// A cache whose keys start with the tenant and a version that writers raise in their own transaction.
///
/// Nothing is ever invalidated, so a slow load cannot put back a stale value: it lands under a
/// version that nobody asks for any more.
pub struct VersionedCache<K, V>(Arc<Counted<K, V>>);

struct Counted<K, V> {
    entries: moka::sync::Cache<(TenantId, i64, K), V>,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl<K, V> VersionedCache<K, V>
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(capacity: u64) -> Self {
        Self::around(moka::sync::Cache::builder().max_capacity(capacity).time_to_idle(TIME_TO_IDLE).build())
    }

    /// For values of very different sizes: it holds about `bytes` in all.
    pub fn of_size(bytes: u64, size_of: fn(&V) -> usize) -> Self {
        let cache = moka::sync::Cache::builder().max_capacity(bytes).time_to_idle(TIME_TO_IDLE);
        Self::around(cache.weigher(move |_, value| size_of(value).try_into().unwrap_or(u32::MAX)).build())
    }

    fn around(entries: moka::sync::Cache<(TenantId, i64, K), V>) -> Self {
        Self(Arc::new(Counted { entries, hits: AtomicU64::new(0), misses: AtomicU64::new(0) }))
    }

    /// Lists it in the server monitor.
    pub fn named(self, name: &'static str) -> Self {
        let measured: Weak<Counted<K, V>> = Arc::downgrade(&self.0);
        NAMED.lock().push((name, measured));
        self
    }

    pub fn get(&self, tenant: TenantId, version: i64, key: K) -> Option<V> {
        let found = self.0.entries.get(&(tenant, version, key));
        let counter = if found.is_some() { &self.0.hits } else { &self.0.misses };
        counter.fetch_add(1, Relaxed);
        found
    }

    pub fn insert(&self, tenant: TenantId, version: i64, key: K, value: V) {
        self.0.entries.insert((tenant, version, key), value);
    }
}

pub struct CacheUsage {
    pub name: &'static str,
    pub entries: u64,
    /// The share of its capacity that is taken, from 0 to 1.
    pub fullness: f64,
    pub hits: u64,
    pub misses: u64,
}

impl CacheUsage {
    /// Of every named cache in this process.
    pub fn of_all() -> Vec<Self> {
        NAMED.lock().iter().filter_map(|(name, cache)| Some(cache.upgrade()?.usage(name))).collect()
    }
}

trait Measured: Send + Sync {
    fn usage(&self, name: &'static str) -> CacheUsage;
}

impl<K, V> Measured for Counted<K, V>
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    fn usage(&self, name: &'static str) -> CacheUsage {
        // The counts lag until this has run.
        self.entries.run_pending_tasks();
        let capacity = self.entries.policy().max_capacity().unwrap_or(u64::MAX);
        CacheUsage {
            name,
            entries: self.entries.entry_count(),
            fullness: self.entries.weighted_size() as f64 / capacity as f64,
            hits: self.hits.load(Relaxed),
            misses: self.misses.load(Relaxed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_found_only_by_its_tenant_at_its_version() {
        let cache = VersionedCache::new(10);
        cache.insert(TenantId(1), 5, "sex", "one");
        assert_eq!(cache.get(TenantId(1), 5, "sex"), Some("one"));
        assert_eq!(cache.get(TenantId(2), 5, "sex"), None);
        assert_eq!(cache.get(TenantId(1), 6, "sex"), None);
    }
}
