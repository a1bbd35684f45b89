use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use resource::{Resource, Values, Writer, table};

use crate::dealers;
use crate::draft::Draft;

pub(super) struct TerminalWriter;

#[async_trait]
impl Writer for TerminalWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        if let Some(dealer) = values.value("dealerId").as_id() {
            let dealer = dealers::hold(op, dealer).await?;
            if dealer.status == "ended" {
                return Err(Error::conflict(format!("经销商「{}」已终止合作", dealer.name)).on("dealerId"));
            }
        }
        let values = settle(op, resource, &Draft::new(values), values).await?;
        table::insert_one(op, resource, &values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        let draft = Draft::of_edit(op, resource, id, changes).await?;
        let changes = settle(op, resource, &draft, changes).await?;
        table::update(op, resource, &[(id, &changes)]).await
    }
}

/// Checks a shop, and gives what to write: one that joins a chain with no channel takes the chain's.
async fn settle(op: &mut Op, resource: &'static Resource, shop: &Draft<'_>, given: &Values) -> Result<Values> {
    check_coordinates(shop)?;
    check_is_new(op, shop).await?;
    let (Some(chain), None) = (given.value("chainId").as_id(), shop.value("channelId").as_id()) else {
        return Ok(given.clone());
    };
    let channel = sqlx::query_scalar("SELECT (SELECT channel_id FROM chain WHERE id = $1)").bind(chain);
    let channel: Option<Id> = channel.fetch_one(op.db()).await?;
    Ok(given.clone().with(resource, [("channelId", channel.into())]))
}

fn check_coordinates(shop: &Draft) -> Result<()> {
    match (shop.value("latitude").as_decimal(), shop.value("longitude").as_decimal()) {
        (Some(_), None) => Err(Error::field("longitude", "经度和纬度要一起填写")),
        (None, Some(_)) => Err(Error::field("latitude", "经度和纬度要一起填写")),
        _ => Ok(()),
    }
}

/// The refusal does not name the other shop, which may be another dealer's.
async fn check_is_new(op: &mut Op, shop: &Draft<'_>) -> Result<()> {
    let twin = sqlx::query(
        "SELECT FROM terminal
         WHERE shop_identity(phone, address) = shop_identity($1, $2) AND status <> 'closed' AND id IS DISTINCT FROM $3",
    );
    let twin = twin.bind(shop.value("phone").as_text()).bind(shop.value("address").as_text()).bind(shop.id());
    match twin.fetch_optional(op.db()).await? {
        Some(_) => Err(Error::conflict("电话和地址都相同的终端已存在").on("address")),
        None => Ok(()),
    }
}
