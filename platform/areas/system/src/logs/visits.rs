//! Successful sign-ins, counted from the log: those that the user could read there, or else their own.

use chrono::{Days, NaiveDate};
use kernel::{Access, Endpoint, NoInput, Op, Result, Time};
use resource::{Binds, Resources, within_scope};
use schemars::JsonSchema;
use serde::Serialize;

const DAYS_SHOWN: u64 = 7;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/loginfo", "登录次数", Access::SignedIn, totals),
        Endpoint::query("sys/visitInfo", "近七天的登录次数", Access::SignedIn, by_day),
    ]
}

fn visits(op: &Op, binds: &mut Binds) -> String {
    let log = Resources::of(op).get(super::BASE);
    let seen = match log.viewer(op) {
        Ok(viewer) => within_scope(&viewer, log, binds),
        Err(_) => format!("t.user_id = {}", binds.add(op.actor.user_id)),
    };
    format!("FROM audit_log t WHERE t.log_type = 1 AND t.log_content LIKE '登录成功%' AND {seen}")
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VisitTotals {
    total_visit_count: i64,
    today_visit_count: i64,
    today_ip: i64,
}

async fn totals(op: &mut Op, _: NoInput) -> Result<VisitTotals> {
    let mut binds = Binds::default();
    let count = format!("SELECT count(*) {}", visits(op, &mut binds));
    let (total_visit_count,) = binds.query_as(count).fetch_one(op.db()).await?;
    let today = on_day(op, op.clock.today()).await?;
    Ok(VisitTotals { total_visit_count, today_visit_count: today.visit, today_ip: today.ip })
}

#[derive(Serialize, JsonSchema)]
struct DayVisits {
    /// `2026-03-01`
    tian: String,
    /// `03-01`
    #[serde(rename = "type")]
    label: String,
    visit: i64,
    ip: i64,
}

async fn on_day(op: &mut Op, day: NaiveDate) -> Result<DayVisits> {
    let mut binds = Binds::default();
    let count = format!(
        "SELECT count(*), count(DISTINCT t.ip) {} AND t.create_time >= {} AND t.create_time < {}",
        visits(op, &mut binds),
        binds.add(Time::start_of(day)),
        binds.add(Time::start_of(day + Days::new(1)))
    );
    let (visit, ip) = binds.query_as(count).fetch_one(op.db()).await?;
    Ok(DayVisits { tian: day.to_string(), label: day.format("%m-%d").to_string(), visit, ip })
}

async fn by_day(op: &mut Op, _: NoInput) -> Result<Vec<DayVisits>> {
    let (today, mut days) = (op.clock.today(), Vec::new());
    for ago in (0..DAYS_SHOWN).rev() {
        days.push(on_day(op, today - Days::new(ago)).await?);
    }
    Ok(days)
}
