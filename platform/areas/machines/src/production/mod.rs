//! From an order to a tested machine: serial numbers, labels, building and electrical reports.

mod building;
mod electrical;
mod first_pass;
mod labels;
mod orders;
mod serials;
mod station;

use kernel::{Audience, Folder, Module, migration};
use resource::Area;

pub(crate) use self::building::BASE as BUILDS;
pub(crate) use self::orders::complete_orders_of;

const FOLDER: Folder = Folder { path: "/production", title: "生产", icon: "build", sort: 28 };

pub(crate) fn area() -> Area {
    let endpoints = [building::endpoint(), labels::endpoint(), electrical::endpoint(), first_pass::endpoint()];
    Area {
        resources: vec![orders::resource(), building::resource(), electrical::resource()],
        module: Module {
            migrations: vec![migration!("0016_production")],
            endpoints: endpoints.map(|endpoint| endpoint.audience(Audience::Businesses)).into(),
            ..Module::default()
        },
    }
}
