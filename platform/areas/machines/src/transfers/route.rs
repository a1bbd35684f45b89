//! What must hold at both ends of a transfer. Each step asks again, since days may pass between them.

use kernel::{Error, Id, Op, Result};
use network::{dealers, terminals};
use resource::Row;

use crate::custody::{Machine, Place, Site};

pub(super) fn site_of(terminal: &Row) -> Site {
    Site { terminal: terminal.id, dealer: terminal.value("dealerId").as_id() }
}

pub(super) fn refusal(terminal: &Row, reason: &str) -> Error {
    Error::conflict(format!("{}{reason}", terminal.resource().name_of(terminal)))
}

pub(super) fn serving_site(machine: &Machine) -> Result<Site> {
    match machine.place {
        Place::InService(site) => Ok(site),
        _ => Err(machine.refusal(&format!("{}，不能转移", machine.wrong_state()))),
    }
}

pub(super) async fn lock_source(op: &mut Op, id: Id) -> Result<Row> {
    let terminal = terminals::lock(op, id).await?;
    match terminal.value("status").as_text() {
        Some("closed") => Err(refusal(&terminal, "已关闭，不能转移")),
        _ => Ok(terminal),
    }
}

/// The shop that a machine goes to from `source`.
pub(super) async fn lock_destination(op: &mut Op, id: Id, source: Id) -> Result<Row> {
    let terminal = terminals::lock(op, id).await?;
    let reason = match terminal.value("status").as_text() {
        _ if id == source => "就是这台机器现在所在的终端",
        Some("open") => return Ok(terminal),
        _ => "未在营业，不能转入机器",
    };
    Err(refusal(&terminal, reason).on("toTerminalId"))
}

pub(super) async fn check_receiver(op: &mut Op, dealer: Option<Id>) -> Result<()> {
    let Some(dealer) = dealer else { return Ok(()) };
    match dealers::hold(op, dealer).await? {
        dealer if dealer.status == "active" => Ok(()),
        dealer => Err(Error::conflict(format!("经销商「{}」已暂停或终止合作，不能转入", dealer.name))),
    }
}

/// Ids and serial numbers, by serial number.
pub(super) async fn machines_at(op: &mut Op, terminal: Id) -> Result<(Vec<Id>, Vec<String>)> {
    let found = sqlx::query_as("SELECT id, sn FROM machine WHERE terminal_id = $1 ORDER BY sn").bind(terminal);
    let found: Vec<(Id, String)> = found.fetch_all(op.db()).await?;
    Ok(found.into_iter().unzip())
}
