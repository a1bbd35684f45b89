//! What one row of the sheet says, and whether that makes sense by itself.

use chrono::NaiveDate;
use kernel::{Error, Id, Result};
use resource::{Resource, Values, districts};
use sheets::Cell;

/// What people write in the dealer's column for a shop that has none.
const DIRECT: [&str; 4] = ["总部", "总部直供", "直供", "直营"];

pub(super) struct Entry<'a> {
    pub(super) dealer: DealerEntry<'a>,
    pub(super) shop: Option<ShopEntry<'a>>,
    pub(super) machine: Option<MachineEntry<'a>>,
    pub(super) remark: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) struct DealerEntry<'a> {
    pub(super) code: Option<&'a str>,
    pub(super) name: Option<&'a str>,
    /// The row says that there is none, which is more than leaving it blank.
    pub(super) is_direct: bool,
}

pub(super) struct ShopEntry<'a> {
    pub(super) name: &'a str,
    pub(super) phone: Option<&'a str>,
    pub(super) contact: Option<&'a str>,
    pub(super) full_address: Option<&'a str>,
    /// Without the district that it may start with.
    pub(super) address: Option<&'a str>,
    pub(super) district: Option<&'a str>,
    /// Why the address does not tell its district, which only a new shop needs.
    pub(super) doubt: Option<String>,
}

pub(super) struct MachineEntry<'a> {
    pub(super) sn: &'a str,
    pub(super) model: Option<Id>,
    pub(super) imei: Option<&'a str>,
    pub(super) iccid: Option<&'a str>,
    pub(super) built_on: Option<NaiveDate>,
    pub(super) sale: SaleFacts,
}

#[derive(Clone, Copy, sqlx::FromRow)]
pub(super) struct SaleFacts {
    pub(super) sold_on: Option<NaiveDate>,
    pub(super) price_fen: Option<i64>,
    pub(super) warranty_ends_on: Option<NaiveDate>,
}

/// Each field that names something, with those that mean nothing without it.
const DETAILS: [(&str, &[&str]); 2] = [
    ("terminalName", &["phone", "address", "districtCode", "contact", "soldOn", "priceFen", "warrantyEndsOn"]),
    ("sn", &["modelCode", "imei", "iccid", "builtOn", "soldOn", "priceFen", "warrantyEndsOn"]),
];

/// A shop called 无 or - is no shop.
fn text<'a>(row: &'a Values, name: &str) -> Option<&'a str> {
    row.text(name).filter(|text| !Cell::Text((*text).into()).is_placeholder())
}

impl<'a> Entry<'a> {
    pub(super) fn read(resource: &Resource, row: &'a Values, today: NaiveDate) -> Result<Self> {
        let is_given = |name: &str| row.get(name).is_some_and(|value| value.as_text() == text(row, name));
        let label = |name| resource.field(name).map_or("", |field| field.label);
        for (subject, details) in DETAILS.into_iter().filter(|(subject, _)| !is_given(subject)) {
            if let Some(detail) = details.iter().find(|detail| is_given(detail)) {
                return Err(Error::field(subject, format!("填了{}，就要填写{}", label(detail), label(subject))));
            }
        }
        let (code, name) = (text(row, "dealerCode"), text(row, "dealerName"));
        let is_direct = code.is_none() && name.is_some_and(|name| DIRECT.contains(&name));
        let entry = Self {
            dealer: DealerEntry { code, name: name.filter(|_| !is_direct), is_direct },
            shop: text(row, "terminalName").map(|name| ShopEntry::read(name, row)).transpose()?,
            machine: text(row, "sn").map(|sn| MachineEntry::read(sn, row, today)).transpose()?,
            remark: row.text("remark"),
        };
        match (code.or(entry.dealer.name), &entry.shop, &entry.machine) {
            (None, None, None) => Err(Error::invalid("这一行没有经销商、终端或机器编号")),
            _ => Ok(entry),
        }
    }
}

impl<'a> ShopEntry<'a> {
    fn read(name: &'a str, row: &'a Values) -> Result<Self> {
        let (full_address, stated) = (text(row, "address"), row.text("districtCode"));
        let (phone, contact) = (row.text("phone"), text(row, "contact"));
        let mut shop =
            Self { name, phone, contact, full_address, address: full_address, district: stated, doubt: None };
        match (full_address.map_or(Ok(None), |address| districts::split_address(address, stated)), stated) {
            (Ok(Some((found, _))), Some(stated)) if !districts::overlap(found, stated) => {
                let [found, stated] = [found, stated].map(|code| districts::full_name(code).unwrap_or_default());
                return Err(Error::field("address", format!("地址在{found}，所在地区却是{stated}")));
            }
            (Ok(Some((found, rest))), _) => {
                shop.district = stated.filter(|stated| districts::covers(found, stated)).or(Some(found));
                shop.address = Some(rest).filter(|rest| !rest.is_empty()).or(full_address);
            }
            (Ok(None), _) => {}
            (Err(doubt), _) => shop.doubt = Some(doubt),
        }
        Ok(shop)
    }
}

impl<'a> MachineEntry<'a> {
    fn read(sn: &'a str, row: &'a Values, today: NaiveDate) -> Result<Self> {
        let [built_on, sold_on, warranty_ends_on] =
            ["builtOn", "soldOn", "warrantyEndsOn"].map(|name| row.value(name).as_date());
        if sold_on.is_some_and(|sold_on| sold_on > today) {
            return Err(Error::field("soldOn", "销售日期不能晚于今天"));
        }
        if let Some((sold_on, _)) = sold_on.zip(warranty_ends_on).filter(|(sold_on, end)| end < sold_on) {
            return Err(Error::field("warrantyEndsOn", format!("保修截止不能早于销售日期 {sold_on}")));
        }
        Ok(Self {
            sn,
            model: row.value("modelCode").as_id(),
            imei: row.text("imei"),
            iccid: row.text("iccid"),
            built_on,
            sale: SaleFacts { sold_on, price_fen: row.value("priceFen").as_int(), warranty_ends_on },
        })
    }
}
