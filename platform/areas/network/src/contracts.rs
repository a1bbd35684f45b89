//! The term of a dealer's or a chain's contract.

use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use resource::{Field, Resource, Values, Writer, table};

use crate::draft::Draft;
use crate::validity::{VALIDITY, validity};

pub(crate) fn fields() -> [Field; 3] {
    [
        Field::date("contract_starts_on", "合同开始").unlisted().aliases(&["合同开始日期", "签约日期"]),
        Field::date("contract_ends_on", "合同截止").aliases(&["合同截止日期", "合同到期日"]),
        Field::choice("contract_validity", "合同状态", &VALIDITY).computed(validity!("t.contract_ends_on")).filter(),
    ]
}

pub(crate) struct ContractWriter;

#[async_trait]
impl Writer for ContractWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        check_term(&Draft::new(values))?;
        table::insert_one(op, resource, values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        check_term(&Draft::of_edit(op, resource, id, changes).await?)?;
        table::update(op, resource, &[(id, changes)]).await
    }
}

fn check_term(draft: &Draft) -> Result<()> {
    match draft.value("contractStartsOn").as_date().zip(draft.value("contractEndsOn").as_date()) {
        Some((start, end)) if end < start => {
            Err(Error::field("contractEndsOn", format!("合同截止不能早于合同开始（{start}）")))
        }
        _ => Ok(()),
    }
}
