//! The resource engine. A list page is one declaration, a [`Resource`]; this crate serves its list,
//! form, commands, history, import and export, and describes it to the web client and to OpenAPI.
//! SQL identifiers come from declarations only.

mod bulk;
mod commands;
mod declare;
mod describe;
mod endpoints;
mod export;
mod filter;
mod history;
mod import;
mod input;
mod links;
mod read;
mod registry;
mod row;
mod schema;
mod sql;
mod store;
pub mod table;
mod value;
mod write;

pub use commands::run_command;
pub use declare::{Dictionary, Entry, Field, Kind, LinkTable, Resource, RowCommand, RowIn, Rule, Scope, Verb, Writer};
pub use history::{record_change, record_note};
pub use input::parse_new;
pub use read::{find, find_many, list_all, list_where, lock, not_found};
pub use registry::{Area, Resources, assemble};
pub use row::Row;
pub use value::{Value, Values};
pub use write::update;
