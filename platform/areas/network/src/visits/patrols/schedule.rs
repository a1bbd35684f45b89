//! The patrols that come round by themselves.

use chrono::NaiveDate;
use kernel::{Id, Op, Result};
use resource::{Field, Resources, Setting, Value, Values};
use system::messaging::ASSIGNED;

use super::{BASE, due_at, engineers};
use crate::terminals;
use crate::visits::daily::BATCH;
use crate::visits::tell;

pub(super) static INTERVAL: Setting<i64> = Setting::new(|| {
    let field = Field::integer("patrol_interval_days", "巡检周期（天）").range(14, 730).default(90_i64);
    field.help("从上一次巡检算起，到期前 7 天生成巡检单")
});

/// How long before its day a patrol appears, so that it can be planned for.
const NOTICE_DAYS: i32 = 7;

/// A shop's period runs from its last patrol, done or skipped, or else from the arrival of its oldest machine.
const COMING_DUE: &str = "
    SELECT shop.id, due.day, last.engineer_id FROM terminal shop
    JOIN (SELECT terminal_id, min(coalesce(moved_on, (create_time AT TIME ZONE INTERVAL '08:00')::date)) AS since
          FROM machine WHERE status = 'in_service' GROUP BY terminal_id) served ON served.terminal_id = shop.id
    LEFT JOIN LATERAL (SELECT status, engineer_id, coalesce(done_on, due_on) AS day FROM patrol
                       WHERE terminal_id = shop.id ORDER BY id DESC LIMIT 1) last ON true,
    LATERAL (SELECT coalesce(last.day, served.since) + $2::integer AS day) due
    WHERE shop.status = 'open' AND last.status IS DISTINCT FROM 'due' AND due.day <= $1::date + $3::integer
    ORDER BY shop.id LIMIT $4";

/// Adds some of the patrols that are coming due, each for the shop's last engineer, and says how many.
pub(in crate::visits) async fn add_due(op: &mut Op) -> Result<usize> {
    let (patrols, interval) = (Resources::of(op).get(BASE), INTERVAL.get(op).await?);
    let coming = sqlx::query_as(COMING_DUE).bind(op.clock.today()).bind(interval).bind(NOTICE_DAYS).bind(BATCH);
    let coming: Vec<(Id, NaiveDate, Option<Id>)> = coming.fetch_all(op.db()).await?;
    for &(terminal, day, last_engineer) in &coming {
        let dealer = terminals::lock(op, terminal).await?.value("dealerId").as_id();
        if due_at(op, terminal).await?.is_some() {
            continue;
        }
        let engineer = match last_engineer {
            Some(user) => engineers::objection_to(op, user, dealer).await?.is_none().then_some(user),
            None => None,
        };
        let values: [(&str, Value); 5] = [
            ("terminalId", terminal.into()),
            ("dealerId", dealer.into()),
            ("engineerId", engineer.into()),
            ("dueOn", day.into()),
            ("reason", "定期巡检".into()),
        ];
        let patrol = resource::insert(op, patrols, "到期生成", &Values::of(patrols, values)).await?;
        if let Some(engineer) = engineer {
            tell(op, engineer, &ASSIGNED, &patrol, &[]).await?;
        }
    }
    Ok(coming.len())
}
