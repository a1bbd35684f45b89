use kernel::{Id, Op, Result};

/// Plans an order's machines as `MODEL-YYMM-00001`, counting by model and month. A number is never given out again.
pub(super) async fn mint(op: &mut Op, order: Id, model: Id, count: usize) -> Result<()> {
    let code: String =
        sqlx::query_scalar("SELECT code FROM machine_model WHERE id = $1").bind(model).fetch_one(op.db()).await?;
    let stem = format!("{code}-{}-", op.clock.today().format("%y%m"));
    let counter = format!("sn:{}", stem.to_lowercase());
    let next = *resource::next_serials(op, &counter, 0).await?.start();
    // Imported machines may carry numbers of the same form, and the count goes on after those.
    let highest = sqlx::query_scalar(
        "SELECT coalesce(max(substr(sn, length($1) + 1)::bigint), 0) FROM machine \
         WHERE starts_with(lower(sn), lower($1)) AND substr(sn, length($1) + 1) ~ '^[0-9]{5,6}$'",
    );
    let highest: i64 = highest.bind(&stem).fetch_one(op.db()).await?;
    let passed_over = usize::try_from(highest + 1 - next).unwrap_or(0);
    let serials = resource::next_serials(op, &counter, passed_over + count).await?.skip(passed_over);
    let sns: Vec<_> = serials.map(|serial| format!("{stem}{serial:05}")).collect();
    let plan = sqlx::query(
        "INSERT INTO machine (sn, model_id, production_order_id, status, create_by, create_time) \
         SELECT sn, $2, $3, 'planned', $4, $5 FROM unnest($1) sn",
    );
    plan.bind(sns).bind(model).bind(order).bind(op.actor.username.clone()).bind(op.now()).execute(op.db()).await?;
    Ok(())
}
