//! Taking a sheet back, as long as nothing has been done with what it brought.

use kernel::{Error, Id, Op, Result};
use resource::{Resource, Resources, Value, Values, table};

use crate::{custody, sales};

const MACHINES_NAMED: usize = 5;

#[derive(sqlx::FromRow)]
struct Record {
    dealer_id: Option<Id>,
    terminal_id: Option<Id>,
    machine_id: Option<Id>,
    sale_id: Option<Id>,
    move_id: Option<Id>,
    effects: Vec<String>,
    filled: Option<Vec<String>>,
}

/// Beside a move, any record that refers to something of the sheet's refuses its deletion.
pub(super) async fn undo(op: &mut Op, resource: &'static Resource, ids: &[Id]) -> Result<()> {
    let records = sqlx::query_as("SELECT * FROM opening_row WHERE id = ANY($1)");
    let records: Vec<Record> = records.bind(ids).fetch_all(op.db()).await?;
    let all = |id: fn(&Record) -> Option<Id>| records.iter().filter_map(id).collect::<Vec<_>>();
    let having = |effect: &str, id: fn(&Record) -> Option<Id>| {
        records
            .iter()
            .filter(|record| record.effects.iter().any(|own| own == effect))
            .filter_map(id)
            .collect::<Vec<_>>()
    };
    custody::lock_ids(op, &all(|record| record.machine_id)).await?;
    check_unmoved(op, ids).await?;

    let resources = Resources::of(op);
    let machines = resources.get("machine");
    table::delete(op, resource, ids).await?;
    table::delete(op, resources.get(sales::BASE), &all(|record| record.sale_id)).await?;
    custody::erase_moves(op, &all(|record| record.move_id)).await?;
    let blanks = records.iter().filter_map(|record| {
        let blanks = record.filled.as_ref()?.iter().map(|name| (name.as_str(), Value::Null));
        Some((record.machine_id?, Values::of(machines, blanks)))
    });
    let blanks: Vec<_> = blanks.collect();
    let blanks: Vec<_> = blanks.iter().map(|(id, values)| (*id, values)).collect();
    table::update(op, machines, &blanks).await?;
    resource::record_action(op, machines, "撤销期初导入", &having("adopted", |record| record.machine_id)).await?;
    table::delete(op, machines, &having("machine", |record| record.machine_id)).await?;
    let (dealers, shops) =
        (having("dealer", |record| record.dealer_id), having("terminal", |record| record.terminal_id));
    network::opening::remove(op, &dealers, &shops).await
}

async fn check_unmoved(op: &mut Op, ids: &[Id]) -> Result<()> {
    let moved = sqlx::query_scalar(
        "SELECT m.sn FROM opening_row t JOIN machine m ON m.id = t.machine_id WHERE t.id = ANY($1)
         AND EXISTS (SELECT FROM machine_move WHERE machine_id = m.id AND id > coalesce(t.move_id, 0)) ORDER BY t.id",
    );
    let moved: Vec<String> = moved.bind(ids).fetch_all(op.db()).await?;
    if moved.is_empty() {
        return Ok(());
    }
    let (count, named) = (moved.len(), moved[..moved.len().min(MACHINES_NAMED)].join("、"));
    let more = if count > MACHINES_NAMED { " 等" } else { "" };
    Err(Error::conflict(format!("有 {count} 台机器在导入后已有流转（{named}{more}）")))
}
