//! What super-admins do, besides provisioning tenants.

pub mod allowed_hosts;

use kernel::{Audience, Folder, Page};
use resource::Area;

const FOLDER: Folder = Folder { path: "/platform", title: "平台管理", icon: "cluster", sort: 800 };

pub(crate) fn area() -> Area {
    Area { resources: vec![allowed_hosts::resource()], ..Area::default() }
}

/// A page that only tenant 0 has, so that no tenant's admin can hold or grant its permissions.
pub(crate) fn platform_page(base: &'static str, title: &'static str, path: &'static str) -> Page {
    Page::new(base, title, FOLDER, path).audience(Audience::Platform)
}
