pub(crate) mod dictionaries;

use kernel::{Module, migration};
use resource::Area;

pub(crate) fn area() -> Area {
    Area {
        module: Module { migrations: vec![migration!("0009_configuration")], ..Module::default() },
        ..Area::default()
    }
}
