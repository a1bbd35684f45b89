//! The sheet with which a demo tenant opens: three fifths of its machines are in shops, a tenth with
//! dealers, and the rest in the warehouse.

use std::fmt::Write;

use chrono::{Days, NaiveDate};
use kernel::money::yuan;

use super::businesses::Business;

const STREETS: [&str; 13] =
    ["人民", "解放", "建设", "和平", "新华", "文化", "青年", "学府", "迎宾", "滨河", "育才", "花园", "光明"];
/// Three years, so that some warranties run, some are ending and some have ended.
const DAYS_OF_SALES: usize = 1_095;

pub(super) struct OpeningSheet {
    pub(super) csv: String,
    pub(super) in_warehouse: Vec<String>,
}

pub(super) fn write(business: &Business, today: NaiveDate) -> OpeningSheet {
    let mut csv = String::from("机器编号,机型,IMEI,出厂日期,经销商编码,经销商,终端,电话,地址,销售日期,成交价\n");
    let mut in_warehouse = Vec::new();
    let (installed, with_dealers) = (business.machines * 3 / 5, business.machines / 10);
    for number in 0..business.machines {
        let (model, .., price) = business.models[number % business.models.len()];
        // Later sales are closer together, as in a business that grows.
        let age = installed.saturating_sub(number).pow(2) * DAYS_OF_SALES / installed.pow(2);
        let sold_on = today - Days::new(age as u64);
        let built_on = sold_on - Days::new(20 + number as u64 * 7 % 40);
        let sn = format!("{model}-{}-{:05}", built_on.format("%y%m"), number + 1);
        let place = if number < installed {
            let paid = price - price / 100 * (number as i64 % 4 * 2);
            format!("{},{sold_on},{}", shop(business, number % (installed * 3 / 4)), yuan(paid))
        } else if number < installed + with_dealers {
            let dealer = &business.dealers[number / business.models.len() % business.dealers.len()];
            format!("{},{},,,,,", dealer.code, dealer.name)
        } else {
            in_warehouse.push(sn.clone());
            ",,,,,,".into()
        };
        let _ = writeln!(csv, "{sn},{model},{},{built_on},{place}", imei(business, number));
    }
    OpeningSheet { csv, in_warehouse }
}

/// A shop's dealer, name, phone and address. Headquarters serves every eleventh itself.
fn shop(business: &Business, number: usize) -> String {
    let districts = business.dealers.iter().flat_map(|dealer| dealer.districts.iter().map(move |name| (dealer, name)));
    let (dealer, district) = districts.cycle().nth(number + number / 7).expect("a dealer has districts");
    let (code, name) = if number % 11 == 10 { ("", "") } else { (dealer.code, dealer.name) };
    let (brand, street) = (business.brands[number % business.brands.len()], STREETS[number % STREETS.len()]);
    let branch = ["店", "二店"][number / (business.brands.len() * STREETS.len()) % 2];
    format!(
        "{code},{name},{brand}{street}路{branch},1380000{:04},{district}{street}路 {} 号",
        number + 1,
        8 + number * 3
    )
}

fn imei(business: &Business, number: usize) -> String {
    let mut imeis = (0..10).map(|check| format!("8600{:04}{:06}{check}", business.machines, number * 37));
    imeis.find(|imei| machines::check_imei(imei).is_ok()).unwrap_or_default()
}
