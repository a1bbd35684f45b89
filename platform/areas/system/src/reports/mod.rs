//! Online reports, the data sources that they may read, and saved advanced queries.

mod access;
mod api;
mod columns;
mod designer;
mod export;
mod query;
mod saved_queries;
mod session;
mod sources;
mod store;
mod tables;

use kernel::{Folder, Module, migration};
use resource::Area;

const FOLDER: Folder = Folder { path: "/online", title: "报表", icon: "bar-chart", sort: 700 };

pub(crate) fn area() -> Area {
    let endpoints = [api::endpoints(), designer::endpoints(), sources::endpoints(), saved_queries::endpoints()];
    Area {
        resources: vec![store::resource(), sources::resource()],
        module: Module {
            migrations: vec![migration!("0012_reports")],
            pages: vec![access::page()],
            endpoints: endpoints.into_iter().flatten().collect(),
            ..Module::default()
        },
    }
}
