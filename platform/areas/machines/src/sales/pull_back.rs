//! 撤机回库: taking a machine from its shop back into stock. Nothing is refunded, so its sale stands.

use kernel::{Endpoint, Id, Op, Page, Params, Result};
use resource::{Field, Resource, Resources, Row, RowCommand, RowIn, Values, table};

use super::{ending, requests};
use crate::custody::{self, Cause, Machine, Place};
use crate::{FOLDER, warehouses};

const BASE: &str = "machine/pull-back";
const TITLE: &str = "申请撤机";
const ACTION: &str = "撤机回库";

pub(super) fn resource() -> Resource {
    let subject = [
        requests::machine("机器编号").selectable_where("t.terminal_id IS NOT NULL", "不在终端"),
        Field::status(&requests::STATUS),
    ];
    let rest = [
        Field::link("warehouse_id", "退回仓库", "machine/warehouse")
            .help("不选则回到经销商的库存；总部直供的回到默认仓库"),
        requests::reason().required(),
    ];
    let page = Page::new(BASE, ACTION, FOLDER, "/machine/pull-back").component("sales/Requests");
    let resource = Resource::new(page, "撤机单", "pull_back", network::BY_SITE)
        .numbered("CJ")
        .fields(subject.into_iter().chain(requests::site_fields()).chain(rest))
        .add_title(TITLE)
        .add_served_by(|| Endpoint::command(format!("{BASE}/add"), TITLE, "machine/pull-back:add", ask))
        .steps(&["requested", "approved"])
        .empty_hint("闭店或不再使用时，把机器从终端撤回库存。不退款，原来的销售仍然有效。");
    let approval =
        RowCommand::new("approve", "批准", approve).confirm("机器立即回到库存，保修终止。不退款，原来的销量不变。");
    requests::decided(resource, approval, &["requested"])
}

async fn ask(op: &mut Op, params: Params) -> Result<Row> {
    let resource = Resources::current(op);
    let mut given = resource::parse_new(op, &resource.fields, &params)?;
    let sn = given.remove("sn").unwrap_or_default();
    let in_a_shop = |machine: &Machine| match machine.place.site() {
        Some(_) => Ok(()),
        None => Err(format!("{}，不在终端，不能撤机", machine.wrong_state())),
    };
    let machine = custody::lock(op, "sn", sn.as_text().unwrap_or_default(), in_a_shop).await?;
    resource::resolve_links(op, &mut given, None).await?;
    if machine.place.dealer().is_none() {
        let warehouse = warehouses::or_default(op, given.value("warehouseId").as_id()).await?;
        given = given.with(resource, [("warehouseId", warehouse.into())]);
    }
    requests::file(op, &machine, given).await
}

async fn approve(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    let (mut machine, site) = requests::lock_machine(op, &row).await?;
    if let Place::Cancelled(_) = machine.place {
        let id = machine.id;
        custody::move_to(op, &[machine], Place::InService(site), Cause::new("恢复，以便撤机", &row)).await?;
        machine = custody::lock_id(op, id).await?;
    }
    let stock = match (row.value("warehouseId").as_id(), site.dealer) {
        (None, Some(dealer)) => Place::DealerStock { dealer },
        (named, _) => Place::InStock { warehouse: ending::usable_warehouse(op, named).await? },
    };
    ending::end(op, machine.id, ACTION).await?;
    custody::move_to(op, &[machine], stock, Cause::new(ACTION, &row)).await?;
    let changes =
        Values::of(row.resource(), [("status", "approved".into()), ("warehouseId", stock.warehouse().into())]);
    table::update(op, row.resource(), &[(row.id, &changes)]).await.map(|()| row.id)
}
