//! The resource engine. A list page is one declaration, a [`Resource`]; this crate serves its list,
//! form, commands, history, import and export, and describes it to the web client and to OpenAPI.
//! SQL identifiers come from declarations only.

pub mod attachments;
mod built_in;
mod bulk;
mod commands;
mod count;
pub mod data_log;
mod declare;
mod describe;
pub mod districts;
mod endpoints;
mod export;
mod filter;
mod history;
mod import;
mod input;
mod lines;
mod links;
mod lookup;
mod read;
mod registry;
pub mod report;
mod row;
mod schema;
mod serial;
pub mod settings;
mod sql;
mod store;
pub mod table;
mod tally;
mod titles;
mod value;
mod wording;
mod workbook;
mod workflow;
mod write;

pub use built_in::BuiltIn;
pub use commands::run_command;
pub use count::{KeptCount, count_sql};
pub use declare::{
    Dictionary, Entry, Field, FileRule, ImportCount, Kind, LineTable, LinkTable, Loaded, Loader, Resource, RowCommand,
    RowIn, Rule, Scope, Verb, Writer,
};
pub use describe::{FieldDescription, FileLimits, describe_fields};
pub use export::{NO_DATA, check_export, export_to_upload};
pub use filter::{data_rule, matching};
pub use history::{record_action, record_change, record_note};
pub use input::parse_new;
pub use lines::{Line, line_refusal};
pub use links::resolve as resolve_links;
pub use lookup::{Branch, Lookup};
pub use read::{find, find_many, find_unscoped, list_all, list_where, lock, not_found};
pub use registry::{Area, Resources, assemble};
pub use row::{Row, State};
pub use serial::{document_number, next_serials};
pub use settings::Setting;
pub use sql::{Binds, escape_like, name_of_login, stored, within_scope};
pub use tally::{Tally, count_by};
pub use value::{Value, Values};
pub use wording::{Choice, Wording};
pub use workbook::{Workbook, XLSX};
pub use workflow::{Messenger, News, awaited, holders};
pub use write::{change, create, edit, insert, insert_all, update};
