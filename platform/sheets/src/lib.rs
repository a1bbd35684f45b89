//! Reads spreadsheets as people really save them, and writes workbooks.
//!
//! [`read`] finds the table in a file and leaves its cells untyped, because only the caller knows what a column
//! means; [`Cell`]'s methods then give the value. Whatever could mean two things is an error, never a guess. Every
//! message is Chinese and meant for the person who sent the file. All calls block.

mod cell;
mod limits;
mod read;
mod text;
mod write;

pub use cell::{Cell, ValueError};
pub use limits::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_SHEETS, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES};
pub use read::{Column, ReadError, ReadOptions, Row, Table, Wanted, read};
pub use text::fold;
pub use write::{ColumnKind, OutCell, OutColumn, WriteError, Writer};
