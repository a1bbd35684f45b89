//! 期初导入: a running business's dealers, shops and machines, from one flat sheet. [`entry`] reads a
//! row; [`dealers`], [`shops`] and [`machines`] set it against what is stored; [`load`] writes the rows
//! that hold, and [`undo`] takes them back.

mod dealers;
mod entry;
mod fields;
mod load;
mod machines;
mod placing;
mod shops;
mod undo;

use async_trait::async_trait;
use kernel::{Id, Module, Op, Page, Result, migration};
use resource::{Area, ImportCount, Loaded, Loader, Resource, Values, Verb};

use crate::FOLDER;

const OUT_OF_SCOPE: &str = "已存在，但不在您的数据范围内";

pub(crate) fn area() -> Area {
    let page = Page::new("machine/opening", "期初导入", FOLDER, "/machine/opening").component("machine/Opening");
    let resource = Resource::new(page, "期初记录", "opening_row", network::BY_SITE)
        .numbered("QC")
        .fields(fields::all())
        .verbs([Verb::Import, Verb::Export])
        .loader(Opening)
        .empty_hint("期初表里新建了经销商、终端或机器的每一行，都会记在这里。");
    Area {
        resources: vec![resource],
        module: Module { migrations: vec![migration!("0020_opening")], ..Module::default() },
    }
}

struct Opening;

#[async_trait]
impl Loader for Opening {
    async fn load(&self, op: &mut Op, resource: &'static Resource, rows: &[&Values]) -> Result<Vec<Loaded>> {
        load::load(op, resource, rows).await
    }

    async fn summarise(&self, op: &mut Op, ids: &[Id]) -> Result<Vec<ImportCount>> {
        let counts = sqlx::query_scalar(
            "SELECT ARRAY[count(*) FILTER (WHERE 'dealer' = ANY(effects)), count(*) FILTER (WHERE 'terminal' = ANY(effects)),
                 count(*) FILTER (WHERE 'machine' = ANY(effects)), count(*) FILTER (WHERE 'adopted' = ANY(effects)),
                 count(s.id) FILTER (WHERE s.warranty_ends_on >= $2),
                 count(s.id) FILTER (WHERE (s.warranty_ends_on >= $2) IS NOT TRUE)]
             FROM opening_row t LEFT JOIN sale s ON s.id = t.sale_id WHERE t.id = ANY($1)",
        );
        let counts: Vec<i64> = counts.bind(ids).bind(op.clock.today()).fetch_one(op.db()).await?;
        let labels = fields::EFFECT.entries.iter().map(|effect| effect.text).chain(["装机在保", "装机已过保"]);
        Ok(labels.zip(counts).map(|(label, count)| ImportCount { label: label.into(), count }).collect())
    }

    async fn unload(&self, op: &mut Op, resource: &'static Resource, ids: &[Id]) -> Result<()> {
        undo::undo(op, resource, ids).await
    }
}

/// Names match whatever their case, width and spacing.
fn key(name: &str) -> String {
    sheets::fold(name).to_lowercase().replace(' ', "")
}
