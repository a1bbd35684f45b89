//! What a tenant sets up for itself: dictionaries, categories, rules, scheduled jobs and its library of files.

mod categories;
pub(crate) mod dictionaries;
mod library;
mod rules;
mod schedules;

use kernel::{Folder, Module, migration};
use resource::Area;

pub use self::schedules::TEMPLATES;

const FOLDER: Folder = Folder { path: "/configuration", title: "系统配置", icon: "control", sort: 910 };

pub(crate) fn area() -> Area {
    let endpoints = [
        dictionaries::endpoints(),
        categories::endpoints(),
        rules::fill::endpoints(),
        rules::check::endpoints(),
        schedules::endpoints(),
        library::endpoints(),
    ];
    Area {
        resources: vec![
            dictionaries::resource(),
            dictionaries::items::resource(),
            categories::resource(),
            rules::fill::resource(),
            rules::check::resource(),
            schedules::resource(),
            library::resource(),
        ],
        module: Module {
            migrations: vec![migration!("0009_configuration")],
            endpoints: endpoints.into_iter().flatten().collect(),
            jobs: schedules::kinds(),
            ..Module::default()
        },
    }
}
