//! The non-blank rows of one sheet. Every format fills a grid, so the limits are enforced here, before allocating.

use calamine::Dimensions;

use super::ReadError;
use crate::Cell;
use crate::limits::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES};
use crate::text::column_letters;

/// How many non-blank rows are searched for the header.
pub(super) const PREVIEW_LINES: usize = 100;
/// Leaves room for titles, repeated headers and totals; the exact limit applies once those are gone.
const MAX_LINES: usize = MAX_ROWS + MAX_ROWS / 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// Enough to judge a sheet or a separator. What lies beyond the limits is dropped, not refused.
    Preview,
    Whole,
}

#[derive(Default)]
pub(super) struct Line {
    pub number: u32,
    /// Up to the last one that is not blank. A blank cell is always `Cell::Empty`.
    pub cells: Vec<Cell>,
    /// In delimited text, how many fields the line had, blank ones included.
    pub fields: Option<usize>,
    pub problem: Option<String>,
}

impl Line {
    pub fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&Cell::Empty)
    }

    pub fn filled(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !matches!(cell, Cell::Empty))
    }
}

pub(super) struct Grid {
    /// In the order of their numbers.
    pub lines: Vec<Line>,
    /// The rows that took a value from a merged cell above them.
    pub filled_down: Vec<u32>,
    extent: Extent,
    cells: usize,
    text_bytes: u64,
}

impl Grid {
    pub fn new(extent: Extent) -> Self {
        Self { lines: Vec::new(), filled_down: Vec::new(), extent, cells: 0, text_bytes: 0 }
    }

    /// Whether a preview has seen enough.
    pub fn is_full(&self) -> bool {
        self.extent == Extent::Preview && self.lines.len() > PREVIEW_LINES
    }

    /// Stores a cell at a zero-based position.
    pub fn put(&mut self, row: u32, column: usize, cell: Cell) -> Result<(), ReadError> {
        if cell.is_blank() {
            return Ok(());
        }
        let number = row.saturating_add(1);
        if column >= MAX_COLUMNS {
            return match self.extent {
                Extent::Preview => Ok(()),
                Extent::Whole => Err(ReadError::TooManyColumns(format!("{}{number}", column_letters(column)))),
            };
        }
        let at = match self.lines.last() {
            Some(last) if last.number == number => self.lines.len() - 1,
            // Excel, too, refuses a sheet whose rows are out of order.
            Some(last) if last.number > number => return Err(ReadError::Damaged),
            _ => self.start_line(number)?,
        };
        self.store(at, column, cell)
    }

    /// Repeats each merged cell down the rows it spans, which is how a person reads it.
    pub fn fill_down(&mut self, merges: &[Dimensions]) -> Result<(), ReadError> {
        for merge in merges {
            let column = merge.start.1 as usize;
            let Ok(top) = self.lines.binary_search_by_key(&merge.start.0, |line| line.number - 1) else { continue };
            let end = self.lines.partition_point(|line| line.number - 1 <= merge.end.0);
            for at in top + 1..end {
                let cell = self.lines[top].cell(column).clone();
                if cell == Cell::Empty || *self.lines[at].cell(column) != Cell::Empty {
                    break;
                }
                self.store(at, column, cell)?;
                self.filled_down.push(self.lines[at].number);
            }
        }
        Ok(())
    }

    fn start_line(&mut self, number: u32) -> Result<usize, ReadError> {
        if self.lines.len() == MAX_LINES {
            return Err(ReadError::TooManyRows);
        }
        // Rows are mostly as wide as the one before, and growing by doubling would waste up to half the memory.
        let width = self.lines.last().map_or(0, |line| line.cells.len());
        self.lines.push(Line { number, cells: Vec::with_capacity(width), ..Line::default() });
        Ok(self.lines.len() - 1)
    }

    fn store(&mut self, at: usize, column: usize, cell: Cell) -> Result<(), ReadError> {
        let cells = &mut self.lines[at].cells;
        self.cells += (column + 1).saturating_sub(cells.len());
        if let Cell::Text(text) = &cell {
            self.text_bytes += text.len() as u64;
        }
        if self.cells > MAX_CELLS {
            return Err(ReadError::TooManyCells);
        }
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(ReadError::UnpacksTooLarge);
        }
        if cells.len() <= column {
            cells.resize(column + 1, Cell::Empty);
        }
        cells[column] = cell;
        Ok(())
    }
}
