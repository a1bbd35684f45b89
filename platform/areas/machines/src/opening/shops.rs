//! The shops that a sheet names. Phone and address tell one from another, as on the terminals' own page;
//! a row with neither may name one that is known already.

use std::collections::HashMap;

use kernel::{Error, Id, Op, Result};
use network::opening::{self, NewShop};
use resource::{Binds, Resources, districts, within_scope};

use super::dealers::Dealers;
use super::entry::{Entry, ShopEntry};
use super::{OUT_OF_SCOPE, key};

#[derive(Default, sqlx::FromRow)]
pub(super) struct Shop {
    /// `None` until it is stored.
    pub(super) id: Option<Id>,
    name: String,
    district_code: String,
    address: String,
    phone: String,
    contact: Option<String>,
    status: String,
    identity: String,
    is_reached: bool,
    dealer_id: Option<Id>,
    /// Its dealer's place among the [`Dealers`].
    #[sqlx(skip)]
    pub(super) dealer: Option<usize>,
    #[sqlx(skip)]
    name_key: String,
}

impl Shop {
    /// A paused shop may well have machines from before.
    pub(super) fn check_takes_machines(&self) -> Result<()> {
        let reason = match self.status.as_str() {
            "pending" => "还未开业，请先在「终端管理」中开业",
            "closed" => "已关闭",
            _ => return Ok(()),
        };
        Err(Error::conflict(format!("终端「{}」{reason}", self.name)).on("terminalName"))
    }
}

/// The stored shops that the rows may mean, and then the new ones. Rows refer to them by their place.
pub(super) struct Shops<'a> {
    pub(super) all: Vec<Shop>,
    by_identity: HashMap<String, usize>,
    /// What the database makes of each phone and spelling of an address.
    identities: HashMap<(&'a str, String), String>,
}

/// The address as it would be stored, and as someone may have stored it: with its district in front.
fn spellings<'a>(entry: &ShopEntry<'a>) -> Vec<(&'a str, String)> {
    let (Some(phone), Some(address), Some(full)) = (entry.phone, entry.address, entry.full_address) else {
        return Vec::new();
    };
    let district = entry.district.and_then(districts::full_name).unwrap_or_default();
    [address.into(), full.into(), district + address].map(|address| (phone, address)).into()
}

impl<'a> Shops<'a> {
    pub(super) async fn read(op: &mut Op, entries: &[&Entry<'a>], dealers: &Dealers<'_>) -> Result<Self> {
        let entries: Vec<_> = entries.iter().filter_map(|entry| entry.shop.as_ref()).collect();
        let mut spelled: Vec<_> = entries.iter().flat_map(|entry| spellings(entry)).collect();
        spelled.sort_unstable();
        spelled.dedup();
        let (phones, addresses): (Vec<_>, Vec<_>) = spelled.iter().cloned().unzip();
        let identities = sqlx::query_scalar(
            "SELECT shop_identity(phone, address) FROM unnest($1::text[], $2::text[]) WITH ORDINALITY given(phone, address, place)
             ORDER BY place",
        );
        let identities: Vec<String> = identities.bind(phones).bind(addresses).fetch_all(op.db()).await?;
        let by_name = entries.iter().filter(|entry| entry.phone.and(entry.address).is_none());

        let mut binds = Binds::default();
        let (wanted, names) =
            (binds.add(&identities), binds.add(by_name.map(|entry| key(entry.name)).collect::<Vec<_>>()));
        let scope = within_scope(op, Resources::of(op).get("terminal"), &mut binds);
        // Closed shops count, or a sheet sent again would reopen them. They come first, so an open twin wins.
        let statement = format!(
            "SELECT id, name, district_code, address, phone, contact, status, dealer_id,
                    shop_identity(phone, address) AS identity, ({scope}) IS TRUE AS is_reached
             FROM terminal t WHERE shop_identity(phone, address) IN (SELECT unnest({wanted}))
                OR replace(lower(normalize(name, NFKC)), ' ', '') IN (SELECT unnest({names}))
             ORDER BY status <> 'closed', id FOR SHARE"
        );
        let stored: Vec<Shop> = binds.query_as(statement).fetch_all(op.db()).await?;
        let identities = spelled.into_iter().zip(identities).collect();
        let mut shops = Self { all: Vec::new(), by_identity: HashMap::new(), identities };
        for shop in stored {
            shops.add(Shop { dealer: shop.dealer_id.and_then(|id| dealers.place_of(id)), ..shop });
        }
        Ok(shops)
    }

    fn add(&mut self, shop: Shop) -> usize {
        self.by_identity.insert(shop.identity.clone(), self.all.len());
        self.all.push(Shop { name_key: key(&shop.name), ..shop });
        self.all.len() - 1
    }

    /// Forgets those added since there were `count`.
    pub(super) fn truncate(&mut self, count: usize) {
        for shop in self.all.drain(count..) {
            self.by_identity.remove(&shop.identity);
        }
    }

    pub(super) fn id(&self, place: Option<usize>) -> Option<Id> {
        self.all[place?].id
    }

    /// `dealer` is what the row says of that, if anything: a dealer's place, or that there is none.
    pub(super) fn find_or_add(
        &mut self,
        entry: &ShopEntry<'a>,
        dealer: Option<Option<usize>>,
        dealers: &Dealers,
    ) -> Result<usize> {
        let identities: Vec<_> = spellings(entry).iter().map(|spelling| self.identities[spelling].clone()).collect();
        let found = match identities.is_empty() {
            true => Some(self.find_by_name(entry, dealer)?),
            false => identities.iter().find_map(|identity| self.by_identity.get(identity).copied()),
        };
        if let Some(place) = found {
            return check_agrees(&self.all[place], entry, dealer, dealers).map(|()| place);
        }
        let district = entry.district.ok_or_else(|| match &entry.doubt {
            Some(doubt) => Error::field("address", format!("地址中的{doubt}")),
            None => Error::field(
                "address",
                "从地址看不出所在地区。请以 浙江省杭州市西湖区 这样的省市区开头，或填写所在地区",
            ),
        })?;
        Ok(self.add(Shop {
            name: entry.name.into(),
            district_code: district.into(),
            address: entry.address.unwrap_or_default().into(),
            phone: entry.phone.unwrap_or_default().into(),
            contact: entry.contact.map(String::from),
            identity: identities[0].clone(),
            is_reached: true,
            dealer: dealer.flatten(),
            ..Shop::default()
        }))
    }

    /// A phone or an address that is given alone must fit too.
    fn find_by_name(&self, entry: &ShopEntry, dealer: Option<Option<usize>>) -> Result<usize> {
        let digits = |phone: &str| phone.chars().filter(char::is_ascii_digit).collect::<String>();
        let name = key(entry.name);
        let mut fitting = self.all.iter().enumerate().filter(|(_, shop)| {
            shop.name_key == name
                && shop.is_reached
                && dealer.is_none_or(|dealer| dealer == shop.dealer)
                && entry.phone.is_none_or(|phone| digits(phone) == digits(&shop.phone))
                && entry.address.is_none_or(|address| key(&shop.address).ends_with(&key(address)))
        });
        let (field, missing) = match (entry.phone, entry.address) {
            (None, None) => ("phone", "电话和地址"),
            (None, _) => ("phone", "电话"),
            _ => ("address", "地址"),
        };
        match (fitting.next(), fitting.next()) {
            (Some((place, _)), None) => Ok(place),
            (None, _) => Err(Error::field(field, format!("没有找到终端「{}」；要新建，请填写{missing}", entry.name))),
            _ => Err(Error::field(field, format!("有多家终端叫「{}」，请填写{missing}", entry.name))),
        }
    }

    pub(super) async fn store(&mut self, op: &mut Op, dealers: &Dealers<'_>) -> Result<()> {
        let mut new: Vec<_> = self.all.iter_mut().filter(|shop| shop.id.is_none()).collect();
        let rows = new.iter().map(|shop| NewShop {
            name: &shop.name,
            district: &shop.district_code,
            address: &shop.address,
            phone: &shop.phone,
            contact: shop.contact.as_deref(),
            dealer: dealers.id(shop.dealer),
        });
        let rows: Vec<_> = rows.collect();
        let ids = opening::add_shops(op, &rows).await?;
        new.iter_mut().zip(ids).for_each(|(shop, id)| shop.id = Some(id));
        Ok(())
    }
}

fn check_agrees(shop: &Shop, entry: &ShopEntry, dealer: Option<Option<usize>>, dealers: &Dealers) -> Result<()> {
    let conflict = |field, message: String| Err(Error::conflict(message).on(field));
    let name = &shop.name;
    if !shop.is_reached {
        return conflict("address", format!("电话和地址都相同的终端{OUT_OF_SCOPE}"));
    }
    if shop.name_key != key(entry.name) {
        return conflict("terminalName", format!("这个电话和地址的终端叫「{name}」，不是「{}」", entry.name));
    }
    if dealer.is_some_and(|dealer| dealer != shop.dealer) {
        let own =
            shop.dealer.map_or("由总部直供".into(), |place| format!("属于经销商「{}」", dealers.all[place].name));
        return conflict("dealerName", format!("终端「{name}」{own}，与这一行不符"));
    }
    if entry.district.is_some_and(|district| !districts::overlap(district, &shop.district_code)) {
        let own = districts::full_name(&shop.district_code).unwrap_or_default();
        return conflict("districtCode", format!("终端「{name}」在{own}，与这一行不符"));
    }
    Ok(())
}
