use kernel::{Endpoint, Error, Id, Op, Result};
use resource::{Binds, Resources, within_scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) fn endpoint() -> Endpoint {
    Endpoint::query("production/build/labels", "机器标签", "production/build:print", labels)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LabelsIn {
    /// For every machine of this order.
    order_id: Option<Id>,
    /// Without an order, for these machines, wherever they were made.
    sns: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
struct MachineLabel {
    sn: String,
    model_code: String,
    model_name: String,
    /// For its QR code, after the site's origin.
    path: String,
}

/// A voided machine gets none.
async fn labels(op: &mut Op, input: LabelsIn) -> Result<Vec<MachineLabel>> {
    let (sns, mut binds) = (input.sns.unwrap_or_default(), Binds::default());
    let wanted = match input.order_id {
        Some(order) => format!("t.production_order_id = {}", binds.add(order)),
        None if sns.is_empty() => return Err(Error::field("sns", "请指定生产订单或机器编号")),
        None => format!("lower(t.sn) = ANY({})", binds.add(sns.iter().map(|sn| sn.to_lowercase()).collect::<Vec<_>>())),
    };
    let start = binds.add(format!("/complaint?tenant={}&m=", op.tenant.record.code));
    let statement = format!(
        "SELECT t.sn, m.code AS model_code, m.name AS model_name, {start} || t.public_token AS path FROM machine t \
         JOIN machine_model m ON m.id = t.model_id WHERE {wanted} AND t.status <> 'voided' AND {} ORDER BY t.sn",
        within_scope(op, Resources::of(op).get("machine"), &mut binds)
    );
    let labels: Vec<MachineLabel> = binds.query_as(statement).fetch_all(op.db()).await?;
    let has_label = |sn: &str| labels.iter().any(|label| label.sn.to_lowercase() == sn.to_lowercase());
    let missing: Vec<_> = sns.iter().map(String::as_str).filter(|sn| !has_label(sn)).collect();
    if !missing.is_empty() {
        return Err(Error::not_found(format!("机器「{}」不存在或已作废", missing.join("」「"))).on("sns"));
    }
    Ok(labels)
}
