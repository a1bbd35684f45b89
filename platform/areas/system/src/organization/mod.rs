//! Departments with their members and roles, positions, and what spans users, roles and menus.

pub(crate) mod department_roles;
pub(crate) mod departments;
mod duplicates;
mod explainer;
mod lists;
pub(crate) mod members;
pub(crate) mod membership;
pub(crate) mod positions;

use kernel::{Module, migration};
use resource::Area;

pub(crate) fn area() -> Area {
    let endpoints = [
        departments::endpoints(),
        members::endpoints(),
        membership::endpoints(),
        department_roles::endpoints(),
        explainer::endpoints(),
        duplicates::endpoints(),
        lists::endpoints(),
    ];
    Area {
        resources: vec![
            departments::resource(),
            members::resource(),
            department_roles::resource(),
            positions::resource(),
        ],
        module: Module {
            migrations: vec![migration!("0008_organization")],
            pages: vec![crate::menus::page(), explainer::page()],
            endpoints: endpoints.into_iter().flatten().collect(),
            ..Module::default()
        },
    }
}
