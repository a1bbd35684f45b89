//! Asking for a transfer.

use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use resource::{Resource, Value, Values, Writer, table};

use super::{MACHINE, UNDECIDED, route};
use crate::custody;

pub(super) struct RequestWriter;

#[async_trait]
impl Writer for RequestWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, given: &Values) -> Result<Id> {
        let (source, machine) = subject(op, given).await?;
        let shop = route::lock_source(op, source).await?;
        let from = route::site_of(&shop).dealer;
        check_none_is_open(op, source, machine).await?;

        let destination = match machine.and(given.value("toTerminalId").as_id()) {
            Some(id) => Some(route::site_of(&route::lock_destination(op, id, source).await?)),
            None => None,
        };
        let to = match destination {
            Some(site) => site.dealer,
            None => named_receiver(op, given).await?,
        };
        if to == from && destination.is_none() {
            return Err(match machine {
                Some(_) => Error::field("toTerminalId", "转入方不变时，请选择转入终端"),
                None => route::refusal(&shop, "已经属于这个转入方").on("toDealerCode"),
            });
        }
        route::check_receiver(op, to).await?;

        // A receiver who asks has agreed, unless it has yet to say where the machine goes.
        let is_agreed = to == op.actor.dealer_id && (machine.is_none() || destination.is_some());
        let sns = if machine.is_some() { Vec::new() } else { route::machines_at(op, source).await?.1 };
        let address: String = ["districtCode", "address"].into_iter().filter_map(|name| shop.text(name)).collect();
        let worked_out = [
            ("terminalId", source.into()),
            ("sn", machine.into()),
            ("fromDealerId", from.into()),
            ("toDealer", to.into()),
            ("toTerminalId", destination.map(|site| site.terminal).into()),
            ("address", address.into()),
            ("sns", Value::Texts(sns)),
            ("status", if is_agreed { "accepted" } else { "requested" }.into()),
        ];
        table::insert_one(op, resource, &given.clone().with(resource, worked_out)).await
    }
}

/// The shop, and the machine if only that moves.
async fn subject(op: &mut Op, given: &Values) -> Result<(Id, Option<Id>)> {
    if given.text("kind") != Some(MACHINE) {
        let shop = given.value("terminalId").as_id().ok_or_else(|| Error::field("terminalId", "终端不能为空"))?;
        return Ok((shop, None));
    }
    let machine = given.value("sn").as_id().ok_or_else(|| Error::field("sn", "机器编号不能为空"))?;
    let site = route::serving_site(&custody::lock_id(op, machine).await?)?;
    Ok((site.terminal, Some(machine)))
}

/// A shop's own transfer also stands in the way of its machines', and theirs in the way of it.
async fn check_none_is_open(op: &mut Op, shop: Id, machine: Option<Id>) -> Result<()> {
    let open = sqlx::query_scalar(
        "SELECT no FROM terminal_transfer
         WHERE terminal_id = $1 AND status = ANY($3) AND coalesce(machine_id = $2, true) LIMIT 1",
    );
    match open.bind(shop).bind(machine).bind(UNDECIDED).fetch_optional(op.db()).await? {
        Some::<String>(number) => Err(Error::conflict(format!("已有未办完的转移单「{number}」，请先办完或撤销它"))),
        None => Ok(()),
    }
}

/// `None` is headquarters.
async fn named_receiver(op: &mut Op, given: &Values) -> Result<Option<Id>> {
    let refusal = match (given.text("toDealerCode"), given.value("toHeadquarters").as_bool() == Some(true)) {
        (None, true) => return Ok(None),
        (Some(code), false) => {
            let found = sqlx::query_scalar("SELECT id FROM dealer WHERE lower(code) = lower($1)").bind(code);
            match found.fetch_optional(op.db()).await? {
                Some(dealer) => return Ok(Some(dealer)),
                None => format!("没有编码为「{code}」的经销商，请向对方核对"),
            }
        }
        (Some(_), true) => "转入经销商和总部直供只能选一个".into(),
        (None, false) => "请填写转入经销商的编码".into(),
    };
    Err(Error::field("toDealerCode", refusal))
}
