//! This node's copy of the hosts that it may connect to. Asking it takes no connection, so a
//! handler may do so in the middle of its transaction.

use parking_lot::RwLock;
use tokio::sync::Mutex;

use super::TenantRouter;
use crate::RouterError;

/// Raised by a trigger on the table.
pub(super) const HOSTS_CHANNEL: &str = "doulian_hosts";

#[derive(Default)]
pub(super) struct AllowedHosts {
    /// Purpose, host and port.
    entries: RwLock<Vec<(String, String, i32)>>,
    /// Keeps a slow reading from replacing a later one.
    reading: Mutex<()>,
}

impl TenantRouter {
    pub fn allows(&self, purpose: &str, host: &str, port: u16) -> bool {
        let entries = self.hosts.entries.read();
        entries
            .iter()
            .any(|entry| entry.0 == purpose && entry.1.eq_ignore_ascii_case(host) && entry.2 == i32::from(port))
    }

    pub async fn reload_hosts(&self) -> Result<(), RouterError> {
        let _turn = self.hosts.reading.lock().await;
        let all = sqlx::query_as("SELECT purpose, host, port FROM registry.allowed_host");
        let all = all.fetch_all(&mut *self.control().await?).await?;
        *self.hosts.entries.write() = all;
        Ok(())
    }
}
