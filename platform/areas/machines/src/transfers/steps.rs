//! Accepting a transfer, and carrying it out.

use kernel::{Error, Id, Op, Result};
use network::terminals;
use resource::{Row, RowIn, Value, Values, table};

use super::route;
use crate::custody::{self, Cause, Place, Site};

const ACTION: &str = "终端转移";

pub(super) async fn accept(op: &mut Op, RowIn { row, input }: RowIn) -> Result<Id> {
    route::check_receiver(op, receiver(&row)).await?;
    let mut destination = None;
    if row.value("sn").as_id().is_some() {
        let chosen = input.value("toTerminalId").as_id().or(row.value("toTerminalId").as_id());
        destination = Some(lock_destination(op, &row, chosen).await?.terminal);
    }
    advance(op, &row, "accepted", ("toTerminalId", destination.into())).await
}

pub(super) async fn approve(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    route::check_receiver(op, receiver(&row)).await?;
    let sns = match row.value("sn").as_id() {
        Some(machine) => move_machine(op, &row, machine).await.map(|()| Vec::new())?,
        None => move_shop(op, &row).await?,
    };
    advance(op, &row, "done", ("sns", sns.into())).await
}

async fn move_machine(op: &mut Op, transfer: &Row, machine: Id) -> Result<()> {
    let machine = custody::lock_id(op, machine).await?;
    if route::serving_site(&machine)? != source(transfer) {
        return Err(machine.refusal("已不在申请时的终端，请驳回此单"));
    }
    let to = lock_destination(op, transfer, transfer.value("toTerminalId").as_id()).await?;
    custody::move_to(op, &[machine], Place::InService(to), Cause::new(ACTION, transfer)).await
}

/// Gives the serial numbers that went with it, which need not be those of the day it was asked for.
async fn move_shop(op: &mut Op, transfer: &Row) -> Result<Vec<String>> {
    let from = source(transfer);
    let to = Site { dealer: receiver(transfer), ..from };
    let shop = route::lock_source(op, from.terminal).await?;
    if route::site_of(&shop) != from {
        return Err(route::refusal(&shop, "已不属于转出方，请驳回此单"));
    }
    let action = format!("{ACTION} {}", transfer.text("no").unwrap_or_default());
    terminals::hand_over(op, &shop, to.dealer, &action).await?;

    let (ids, _) = route::machines_at(op, from.terminal).await?;
    let mut moved = Vec::new();
    for machine in custody::lock_ids(op, &ids).await? {
        let place = match machine.place {
            Place::InService(site) if site == from => Place::InService(to),
            Place::Cancelled(site) if site == from => Place::Cancelled(to),
            // It left while this waited for its lock.
            _ => continue,
        };
        custody::move_to(op, std::slice::from_ref(&machine), place, Cause::new(ACTION, transfer)).await?;
        moved.push(machine.sn);
    }
    moved.sort();
    Ok(moved)
}

async fn lock_destination(op: &mut Op, transfer: &Row, chosen: Option<Id>) -> Result<Site> {
    let chosen = chosen.ok_or_else(|| Error::field("toTerminalId", "请选择机器要转入的终端"))?;
    let shop = route::lock_destination(op, chosen, source(transfer).terminal).await?;
    match route::site_of(&shop) {
        site if site.dealer == receiver(transfer) => Ok(site),
        _ => Err(route::refusal(&shop, "不属于转入方").on("toTerminalId")),
    }
}

fn source(transfer: &Row) -> Site {
    let terminal = transfer.value("terminalId").as_id().expect("the column is not null");
    Site { terminal, dealer: transfer.value("fromDealerId").as_id() }
}

fn receiver(transfer: &Row) -> Option<Id> {
    transfer.value("toDealer").as_id()
}

async fn advance(op: &mut Op, transfer: &Row, status: &str, also: (&str, Value)) -> Result<Id> {
    let changes = Values::of(transfer.resource(), [("status", status.into()), also]);
    table::update(op, transfer.resource(), &[(transfer.id, &changes)]).await.map(|()| transfer.id)
}
