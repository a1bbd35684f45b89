//! The vocabulary that areas declare their pages in.

mod command;
mod dictionary;
mod field;
mod file_rule;
mod loader;
mod resource;
mod scope;

pub(crate) use command::{Effect, Precondition};
pub use command::{RowCommand, RowIn};
pub use dictionary::{Dictionary, Entry};
pub use field::{Field, Kind, LineTable, LinkTable};
pub use file_rule::FileRule;
pub use loader::{ImportCount, Loaded, Loader};
pub use resource::{Resource, Verb, Writer};
pub use scope::{Rule, Scope};
