use std::hash::Hash;
use std::time::Duration;

use crate::TenantId;

const TIME_TO_IDLE: Duration = Duration::from_secs(600);

/// A cache whose keys start with the tenant and a version that writers raise in their own transaction.
///
/// Nothing is ever invalidated, so a slow load cannot put back a stale value: it lands under a
/// version that nobody asks for any more.
pub struct VersionedCache<K, V>(moka::sync::Cache<(TenantId, i64, K), V>);

impl<K, V> VersionedCache<K, V>
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(capacity: u64) -> Self {
        Self(moka::sync::Cache::builder().max_capacity(capacity).time_to_idle(TIME_TO_IDLE).build())
    }

    /// For values of very different sizes: it holds about `bytes` in all.
    pub fn of_size(bytes: u64, size_of: fn(&V) -> usize) -> Self {
        let cache = moka::sync::Cache::builder().max_capacity(bytes).time_to_idle(TIME_TO_IDLE);
        Self(cache.weigher(move |_, value| size_of(value).try_into().unwrap_or(u32::MAX)).build())
    }

    pub fn get(&self, tenant: TenantId, version: i64, key: K) -> Option<V> {
        self.0.get(&(tenant, version, key))
    }

    pub fn insert(&self, tenant: TenantId, version: i64, key: K, value: V) {
        self.0.insert((tenant, version, key), value);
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
