//! What online reports take from the engine: the shape that clients draw a report from, each
//! resource as a built-in report and as a reporting view, and the list grammar over any query.

pub mod built_in;
mod layout;
pub(crate) mod views;

pub use self::layout::{CellKind, Choice, LayoutColumn, QueryField, QueryMode, ReportLayout};
pub use crate::filter::tabular::{Conditions, Operand};
