//! Dealers and shops that were in business before the tenant began. The opening import judges them, and
//! hands them over by the thousand.

use kernel::{Id, Op, Result};
use resource::{Field, Resources, Values, table};

use crate::contacts;

pub const ACTION: &str = "期初导入";

pub struct NewDealer<'a> {
    pub code: &'a str,
    pub name: &'a str,
}

pub struct NewShop<'a> {
    pub name: &'a str,
    pub district: &'a str,
    pub address: &'a str,
    pub phone: &'a str,
    pub contact: Option<&'a str>,
    pub dealer: Option<Id>,
}

/// A shop's phone and contact, with the rules of its own form.
pub fn contact_fields() -> [Field; 2] {
    [contacts::phone(), contacts::person()]
}

pub async fn add_dealers(op: &mut Op, dealers: &[NewDealer<'_>]) -> Result<Vec<Id>> {
    let resource = Resources::of(op).get("dealer");
    let values = |new: &NewDealer| Values::of(resource, [("code", new.code.into()), ("name", new.name.into())]);
    resource::insert_all(op, resource, ACTION, &dealers.iter().map(values).collect::<Vec<_>>()).await
}

/// They are open from the start.
pub async fn add_shops(op: &mut Op, shops: &[NewShop<'_>]) -> Result<Vec<Id>> {
    let resource = Resources::of(op).get("terminal");
    let values = |new: &NewShop| {
        let values = [
            ("name", new.name.into()),
            ("districtCode", new.district.into()),
            ("address", new.address.into()),
            ("phone", new.phone.into()),
            ("contact", new.contact.into()),
            ("dealerId", new.dealer.into()),
            ("status", "open".into()),
        ];
        Values::of(resource, values)
    };
    resource::insert_all(op, resource, ACTION, &shops.iter().map(values).collect::<Vec<_>>()).await
}

/// Takes back what was added, unless another record uses it by now.
pub async fn remove(op: &mut Op, dealers: &[Id], shops: &[Id]) -> Result<()> {
    let resources = Resources::of(op);
    table::delete(op, resources.get("terminal"), shops).await?;
    table::delete(op, resources.get("dealer"), dealers).await
}
