//! Who sells: dealers, and the sales areas that divide them among staff.

mod dealers;
mod sales_areas;
mod terminals;

use kernel::{Folder, Module, migration};
use resource::{Area, Rule, Scope};

pub const FOLDER: Folder = Folder { path: "/dealer", title: "销售网络", icon: "apartment", sort: 20 };

pub const TERMINALS: Folder = Folder { path: "/terminal", title: "终端", icon: "shop", sort: 15 };

/// For a table with `dealer_id`. A row with none is headquarters' own, and is in no area.
pub const BY_DEALER: Scope = Scope {
    areas: Rule::Where("t.dealer_id IS NULL OR t.dealer_id IN (SELECT * FROM dealers_in_areas_of({user}))"),
    dealer: Rule::Where("t.dealer_id = {dealer}"),
    own: Rule::Where("t.create_by = (SELECT username FROM sys_user WHERE id = {user})"),
};

pub fn area() -> Area {
    Area {
        resources: vec![dealers::resource(), sales_areas::resource(), terminals::resource()],
        module: Module { migrations: vec![migration!("0005_network")], ..Module::default() },
    }
}
