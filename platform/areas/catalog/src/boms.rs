//! Bills of materials. A version never changes, so an order freezes one by pointing at it.

use async_trait::async_trait;
use kernel::{Id, Op, Page, Result};
use resource::{Dictionary, Entry, Field, Resource, RowCommand, RowIn, Scope, Values, Verb, Writer, table};

use crate::FOLDER;

static BOM_STATUS: Dictionary = Dictionary {
    code: "bom_status",
    entries: &[Entry::state("current", "现行", "green"), Entry::state("superseded", "历史版本", "default")],
};

pub(crate) fn resource() -> Resource {
    let page = Page::new("product/bom", "物料清单", FOLDER, "/product/bom").component("production/Boms");
    let lines = [
        Field::link_by_code("part_id", "配件", "product/part").named("partCode").required().unique(),
        Field::integer("quantity", "单台用量").default(1).range(1, 10_000),
        Field::text("unit", "单位").computed("SELECT unit FROM part WHERE id = t.part_id"),
    ];
    Resource::new(page, "物料清单", "bom", Scope::SHARED)
        .fields([
            Field::code("name", "版本").read_only().searchable(),
            Field::link_by_code("model_id", "机型", "product/machine")
                .named("modelCode")
                .required()
                .filter()
                .tab_in_target("物料清单"),
            Field::status(&BOM_STATUS),
            Field::integer("part_count", "配件种数").computed("SELECT count(*) FROM bom_line WHERE bom_id = t.id"),
            Field::lines("lines", "用料", ("bom_line", "bom_id"), lines).required(),
            Field::long_text("remark", "修订说明").searchable(),
        ])
        .verbs([Verb::Add, Verb::Delete, Verb::Export])
        .add_title("发布新版本")
        .writer(Versions)
        .command(
            RowCommand::new("restore", "恢复为现行", restore)
                .from(&["superseded"])
                .confirm("此后下达的生产订单将使用这个版本，已下达的不受影响。")
                .one_at_a_time(),
        )
        .empty_hint("为机型发布物料清单（BOM）后，才能下达生产订单。")
}

struct Versions;

#[async_trait]
impl Writer for Versions {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let code = supersede(op, resource, values.value("modelCode").as_id()).await?;
        let revision = *resource::next_serials(op, &format!("bom:{code}"), 1).await?.end();
        table::insert_one(
            op,
            resource,
            &values.clone().with(resource, [("name", format!("{code} V{revision}").into())]),
        )
        .await
    }
}

async fn restore(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    supersede(op, row.resource(), row.value("modelCode").as_id()).await?;
    table::set_status(op, row.resource(), row.id, "current").await.map(|()| row.id)
}

/// Retires the model's current version, and returns the model's code.
async fn supersede(op: &mut Op, resource: &'static Resource, model: Option<Id>) -> Result<String> {
    // The lock makes two new versions of one model take turns.
    let code = sqlx::query_scalar("SELECT code FROM machine_model WHERE id = $1 FOR NO KEY UPDATE");
    let code = code.bind(model).fetch_one(op.db()).await?;
    let current = sqlx::query_scalar("SELECT id FROM bom WHERE model_id = $1 AND status = 'current'");
    if let Some(id) = current.bind(model).fetch_optional(op.db()).await? {
        let row = resource::lock(op, resource, id).await?;
        resource::change(op, &row, "被其他版本取代", [("status", "superseded".into())]).await?;
    }
    Ok(code)
}
