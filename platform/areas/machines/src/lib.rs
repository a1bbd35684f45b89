//! Machines, each followed by its serial number.

mod imei;
mod machines;

use kernel::{Folder, Module, migration};
use resource::Area;

pub use crate::imei::check_imei;

const FOLDER: Folder = Folder { path: "/machine", title: "机器", icon: "coffee", sort: 10 };

pub fn area() -> Area {
    Area {
        resources: vec![machines::resource()],
        module: Module { migrations: vec![migration!("0006_machines")], ..Module::default() },
    }
}
