//! What one file may cost. A table is held in memory whole, so these bound the memory of an import.

pub(crate) const MIB: u64 = 1024 * 1024;

/// Size of the file as uploaded.
pub const MAX_BYTES: u64 = 64 * MIB;
/// Data rows, not counting titles, headers and blank rows.
pub const MAX_ROWS: usize = 200_000;
/// Position of the last column that holds a value.
pub const MAX_COLUMNS: usize = 256;
/// Rows times columns. Blank cells inside the table count, since they take memory too.
pub const MAX_CELLS: usize = 8_000_000;
/// Sheets in a workbook.
pub const MAX_SHEETS: usize = 200;
/// All text together. A workbook stores a repeated string once, so its size says little about this.
pub const MAX_TEXT_BYTES: u64 = 128 * MIB;
/// Size of an xlsx once unzipped.
pub const MAX_UNPACKED_BYTES: u64 = 512 * MIB;
