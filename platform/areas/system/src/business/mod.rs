//! 业务设置: the figures that the other areas declare, and the work calendar.

mod calendar;

use kernel::{Endpoint, Module, NoInput, Op, Page, Params, Result, migration};
use resource::Area;
use resource::settings::{self, Settings};

pub use self::calendar::Calendar;
use crate::FOLDER;

const VIEW: &str = "settings/business:view";

pub(crate) fn area() -> Area {
    let page = Page::new("settings/business", "业务设置", FOLDER, "/settings/business").component("settings/Business");
    let endpoints = [
        Endpoint::query("settings/business/values", "业务设置", VIEW, read),
        Endpoint::command("settings/business/save", "修改业务设置", "settings/business:edit", save),
        Endpoint::query("settings/business/calendar", "工作日历", VIEW, calendar::read),
        Endpoint::command("settings/business/calendar", "修改工作日历", "settings/business:calendar", calendar::save),
    ];
    let module = Module {
        migrations: vec![migration!("0013_calendar")],
        endpoints: endpoints.map(|endpoint| endpoint.audience(page.audience)).into(),
        pages: vec![page.action("edit", "修改设置").action("calendar", "修改工作日历")],
        ..Module::default()
    };
    Area { module, ..Area::default() }
}

async fn read(op: &mut Op, _: NoInput) -> Result<Settings> {
    settings::all(op).await
}

async fn save(op: &mut Op, changes: Params) -> Result<Settings> {
    settings::save(op, &changes).await?;
    settings::all(op).await
}
