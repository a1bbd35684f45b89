//! Who sells: dealers, and the sales areas that divide them among staff.

mod dealers;
mod sales_areas;

use kernel::{Folder, Module, migration};
use resource::Area;

const FOLDER: Folder = Folder { path: "/dealer", title: "销售网络", icon: "shop", sort: 20 };

pub fn area() -> Area {
    Area {
        resources: vec![dealers::resource(), sales_areas::resource()],
        module: Module { migrations: vec![migration!("0005_network")], ..Module::default() },
    }
}
