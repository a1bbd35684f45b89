//! The one exception to moves being kept: an opening import that is undone never happened.

use kernel::{Id, Op, Result};

/// Puts locked machines back in the stock that they left by these moves, each its machine's last.
pub async fn erase_moves(op: &mut Op, moves: &[Id]) -> Result<()> {
    let erase = sqlx::query(
        "WITH erased AS (DELETE FROM machine_move WHERE id = ANY($1) RETURNING *)
         UPDATE machine m SET status = e.from_status, warehouse_id = e.from_warehouse_id, dealer_id = e.from_dealer_id,
             terminal_id = e.from_terminal_id, warranty_ends_on = NULL, key_parts_end_on = NULL,
             moved_on = (SELECT moved_on FROM machine_move WHERE machine_id = m.id AND id < e.id ORDER BY id DESC LIMIT 1),
             version = m.version + 1, update_by = $2, update_time = $3
         FROM erased e WHERE m.id = e.machine_id",
    );
    erase.bind(moves).bind(op.actor.username.clone()).bind(op.now()).execute(op.db()).await?;
    Ok(())
}
