//! When a tenant is served. A term is real time, whatever a sandbox's clock says.

use chrono::Months;
use kernel::clock::parse_date;
use kernel::{Error, Id, Op, Params, Result, Time};
use resource::{Dictionary, Entry, Field, RowCommand, RowIn, Value, Values, table};

use super::{ACTIVE, SUSPENDED, announce};

/// The last days of a term, in which every user is told that it ends. [`STAGE_SQL`] has the same number.
pub(crate) const WARN_DAYS: i64 = 14;

static STAGES: Dictionary = Dictionary {
    code: "tenant_term",
    entries: &[
        Entry::state("running", "服务中", "green"),
        Entry::state("ending", "即将到期", "orange"),
        Entry::state("expired", "已到期", "red"),
        Entry::state("early", "未开始", "blue"),
    ],
};

const STAGE_SQL: &str = "CASE WHEN t.end_date < now() THEN 'expired' WHEN t.begin_date > now() THEN 'early' \
                         WHEN t.end_date < now() + interval '14 days' THEN 'ending' ELSE 'running' END";

pub(super) fn stage_field() -> Field {
    Field::choice("term", "服务期", &STAGES).computed(STAGE_SQL).filter()
}

/// A bare date stands for its whole day, as it does in a filter.
pub(super) fn widen_dates(params: &mut Params) {
    for (name, time) in [("beginDate", "00:00:00"), ("endDate", "23:59:59")] {
        if let Some(day) = params.0.get(name).and_then(|given| parse_date(given.as_str()?)) {
            params.0.insert(name.into(), format!("{day} {time}").into());
        }
    }
}

/// Checks the row as written, since an edit may give only one of the two.
pub(super) async fn check(op: &mut Op, id: Id) -> Result<()> {
    let reversed = sqlx::query("SELECT FROM registry.tenant WHERE id = $1 AND end_date <= begin_date").bind(id);
    match reversed.fetch_optional(op.db()).await? {
        Some(_) => Err(Error::field("endDate", "到期时间必须晚于开始时间")),
        None => Ok(()),
    }
}

pub(super) fn renew_command() -> RowCommand {
    RowCommand::new("renew", "续期", renew)
        .from(&[ACTIVE, SUSPENDED])
        .when(|row| matches!(row.value("endDate"), Value::Time(_)), "没有到期时间")
        .fields([Field::integer("months", "续期月数").required().range(1, 120)])
        .confirm("从原到期时间顺延；已经到期的，从现在算起。")
}

async fn renew(op: &mut Op, RowIn { row, input }: RowIn) -> Result<Id> {
    let (Value::Time(end), Some(&Value::Int(months))) = (row.value("endDate"), input.get("months")) else {
        unreachable!("the command demands both");
    };
    let extended = Time::real_now().max(*end).beijing() + Months::new(months as u32);
    let extended = Time::parse(&Time::from_beijing(extended).to_string());
    let extended = extended.ok_or_else(|| Error::field("months", "续期后的时间过于遥远"))?;
    let mut changes = Values::default();
    changes.set(row.resource().field("endDate").expect("a tenant has a term"), Value::Time(extended));
    announce(op, row.id);
    table::update(op, row.resource(), &[(row.id, &changes)]).await.map(|()| row.id)
}
