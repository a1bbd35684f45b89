//! A machine's life in a shop: the sale that puts it there with a warranty, and the requests that
//! replace it, cancel it or take it back.

mod cancellation;
mod ending;
mod log;
mod market;
mod net;
mod pull_back;
mod requests;
mod selling;
mod trade_in;
mod vetting;
pub mod warranty;

use chrono::NaiveDate;
use kernel::clock::parse_date;
use kernel::{Audience, Endpoint, Error, Module, Result, migration};
use resource::Area;

pub use self::ending::{end, reverse};
pub use self::log::{BASE, Origin, lock_live};
pub use self::selling::{Deal, sell};

pub(crate) fn area() -> Area {
    let endpoints = [
        (BASE, selling::preview_endpoint()),
        (BASE, net::endpoint()),
        (market::BASE, market::endpoint()),
        (trade_in::BASE, trade_in::quote_endpoint()),
        (trade_in::BASE, trade_in::working_endpoint()),
    ];
    let endpoints = endpoints.map(|(base, mut endpoint): (_, Endpoint)| {
        endpoint.resource = Some(base);
        endpoint.audience(Audience::Businesses)
    });
    Area {
        resources: vec![
            log::resource(),
            vetting::resource(),
            market::resource(),
            trade_in::resource(),
            cancellation::resource(),
            pull_back::resource(),
        ],
        module: Module { migrations: vec![migration!("0018_sales")], endpoints: endpoints.into(), ..Module::default() },
    }
}

fn day(name: &str, text: Option<String>) -> Result<Option<NaiveDate>> {
    let parse = |text: String| {
        parse_date(&text).ok_or_else(|| Error::field(name, format!("「{text}」不是 2026-03-01 这样的日期")))
    };
    text.map(parse).transpose()
}
