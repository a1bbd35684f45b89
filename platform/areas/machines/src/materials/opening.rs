//! Stock that a business already has when it starts keeping these books.

use async_trait::async_trait;
use catalog::lots::{self, NewLot};
use kernel::{Error, Id, Op, Page, Result};
use resource::{Field, Resource, Scope, Values, Verb, Writer, table};

use super::{FOLDER, Holder, holders, ledger, lot_field, material_field, quantity_field, unit_field};

pub(super) fn resource() -> Resource {
    let page = Page::new("material/opening", "期初物料", FOLDER, "/material/opening");
    Resource::new(page, "期初物料", "material_opening", Scope::UNSCOPED_ONLY)
        .numbered("QW")
        .fields([
            material_field().required().filter().aliases(&["物料编码", "配件编码", "食品编码", "编码"]),
            quantity_field().aliases(&["库存", "库存数量", "期初数量", "结存"]),
            unit_field(),
            holders::field("holder_id", "存放处")
                .filter()
                .help("仓库、经销商或工程师。不填则为默认仓库")
                .aliases(&["仓库"]),
            Field::link("supplier_id", "供应商", "product/supplier").unlisted(),
            Field::code("supplier_lot", "厂家批号").searchable().max_length(64).aliases(&["批号"]),
            Field::date("made_on", "生产日期").help("食品必填"),
            lot_field().read_only(),
        ])
        .verbs([Verb::Add, Verb::Delete, Verb::Import, Verb::Export])
        .writer(Openings)
        .empty_hint("把现有的配件和食品库存从 Excel 导入。期初批次视为合格，可以直接领用。")
}

struct Openings;

#[async_trait]
impl Writer for Openings {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let holder = Holder::or_default(op, values.value("holderId").as_id()).await?;
        let lot = NewLot {
            material: values.value("materialCode").linked(),
            supplier: values.value("supplierId").as_id(),
            supplier_lot: values.text("supplierLot"),
            made_on: values.value("madeOn").as_date(),
        };
        refuse_repeat(op, holder, &lot).await?;
        let lot = lots::adopt(op, lot).await?;
        let stored = values.clone().with(resource, [("holderId", holder.0.into()), ("lotNo", lot.into())]);
        let id = table::insert_one(op, resource, &stored).await?;
        let row = resource::find_unscoped(op, resource, id).await?;
        let quantity = values.value("quantity").as_int().unwrap_or_default();
        ledger::post(op, holder, vec![(lot, quantity)], "期初", &row).await.map(|()| id)
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let row = resource::find_unscoped(op, resource, id).await?;
        let lot = row.value("lotNo").linked();
        if !ledger::erase(op, lot).await? {
            return Err(Error::conflict(format!(
                "批次「{}」已有出入库记录，请通过盘点更正",
                row.text("lotNo").unwrap_or_default()
            )));
        }
        table::delete(op, resource, &[id]).await?;
        lots::delete(op, lot).await
    }
}

/// A sheet that is sent twice must not double the stock.
async fn refuse_repeat(op: &mut Op, holder: Holder, lot: &NewLot<'_>) -> Result<()> {
    holder.take_turn(op).await?;
    let same = sqlx::query_scalar::<_, String>(
        "SELECT no FROM material_opening WHERE holder_id = $1 AND material_id = $2 \
         AND (supplier_id, lower(supplier_lot), made_on) IS NOT DISTINCT FROM ($3, lower($4), $5)",
    );
    let same = same.bind(holder.0).bind(lot.material).bind(lot.supplier).bind(lot.supplier_lot).bind(lot.made_on);
    match same.fetch_optional(op.db()).await? {
        Some(no) => Err(Error::conflict(format!("这个存放处已有这种物料的期初（{no}）。如是另一批，请填写厂家批号"))
            .on("materialCode")),
        None => Ok(()),
    }
}
