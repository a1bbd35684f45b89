use super::TenantRouter;
use crate::RouterError;

impl TenantRouter {
    /// Notes in the registry when each tenant last made a request of this node.
    pub async fn save_activity(&self) -> Result<(), RouterError> {
        let known = self.known();
        let idle = known.iter().filter_map(|tenant| Some((tenant.id(), tenant.idle_for()?.as_secs_f64())));
        let (ids, seconds): (Vec<_>, Vec<_>) = idle.unzip();
        let save = sqlx::query(
            "INSERT INTO registry.tenant_usage AS u (tenant_id, last_active_at)
             SELECT id, now() - make_interval(secs => seconds) FROM unnest($1, $2) idle(id, seconds) ORDER BY id
             ON CONFLICT (tenant_id) DO UPDATE SET last_active_at = excluded.last_active_at
             WHERE coalesce(u.last_active_at + interval '1 second' < excluded.last_active_at, true)",
        );
        save.bind(ids).bind(seconds).execute(&mut *self.control().await?).await?;
        Ok(())
    }
}
