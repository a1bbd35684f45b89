use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate};
use kernel::clock::parse_date;
use kernel::{Error, NoInput, Op, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The days that depart from working Monday to Friday.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "WorkCalendar")]
pub struct Calendar {
    #[schemars(with = "Vec<String>")]
    pub holidays: BTreeSet<NaiveDate>,
    /// Weekend days that are worked (调休).
    #[schemars(with = "Vec<String>")]
    pub workdays: BTreeSet<NaiveDate>,
}

impl Calendar {
    pub async fn load(op: &mut Op) -> Result<Self> {
        let days: Vec<(NaiveDate, bool)> =
            sqlx::query_as("SELECT day, is_workday FROM work_calendar").fetch_all(op.db()).await?;
        let those = |wanted| days.iter().filter(|(_, is_workday)| *is_workday == wanted).map(|(day, _)| *day).collect();
        Ok(Self { holidays: those(false), workdays: those(true) })
    }

    pub fn is_workday(&self, day: NaiveDate) -> bool {
        self.workdays.contains(&day) || (day.weekday().number_from_monday() <= 5 && !self.holidays.contains(&day))
    }
}

pub(super) async fn read(op: &mut Op, _: NoInput) -> Result<Calendar> {
    Calendar::load(op).await
}

/// Each list that is given replaces the stored one.
#[derive(Deserialize, JsonSchema)]
pub(super) struct CalendarIn {
    holidays: Option<Vec<String>>,
    workdays: Option<Vec<String>>,
}

pub(super) async fn save(op: &mut Op, input: CalendarIn) -> Result<Calendar> {
    sqlx::query("SELECT pg_advisory_xact_lock('work_calendar'::regclass::oid::bigint)").execute(op.db()).await?;
    let stored = Calendar::load(op).await?;
    let calendar = Calendar {
        holidays: input.holidays.map_or(Ok(stored.holidays), |days| parse("holidays", &days))?,
        workdays: input.workdays.map_or(Ok(stored.workdays), |days| parse("workdays", &days))?,
    };
    if let Some(day) = calendar.holidays.intersection(&calendar.workdays).next() {
        return Err(Error::field("workdays", format!("{day} 不能既是节假日又是调休上班日")));
    }
    sqlx::query("DELETE FROM work_calendar").execute(op.db()).await?;
    let insert = sqlx::query("INSERT INTO work_calendar SELECT unnest($1), false UNION ALL SELECT unnest($2), true");
    let [holidays, workdays] = [&calendar.holidays, &calendar.workdays].map(|days| Vec::from_iter(days.clone()));
    insert.bind(holidays).bind(workdays).execute(op.db()).await?;
    Ok(calendar)
}

fn parse(field: &str, days: &[String]) -> Result<BTreeSet<NaiveDate>> {
    let refusal = |text| Error::field(field, format!("「{text}」不是 2026-10-01 这样的日期"));
    days.iter().map(|text| parse_date(text).ok_or_else(|| refusal(text))).collect()
}
