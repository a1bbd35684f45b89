//! What the building and the test stations share: each begins by scanning one machine.

use kernel::{Error, Op, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::custody::{self, Machine};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ScannedIn {
    pub(super) sn: String,
}

pub(super) async fn scanned(op: &mut Op, sn: &str, judge: impl Fn(&Machine) -> Result<(), String>) -> Result<Machine> {
    let sn = sheets::fold(sn);
    let verdict = custody::preview(op, std::slice::from_ref(&sn), judge).await?.swap_remove(0);
    verdict.map_err(|reason| Error::field("sn", format!("机器「{sn}」{reason}")))
}
