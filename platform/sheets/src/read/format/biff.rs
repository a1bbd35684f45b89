//! A pass over the records of an xls ([MS-XLS]) for two things its parser does not give: the number format of a
//! cell, and how much text there will be once every cell has its own copy of a shared string.

use std::collections::HashMap;
use std::rc::Rc;

use super::value::NumberFormat;
use crate::{MAX_CELLS, MAX_SHEETS, MAX_TEXT_BYTES, ReadError};

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const FILE_PASS: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const XF: u16 = 0x00E0;
const SST: u16 = 0x00FC;
const LABEL_SST: u16 = 0x00FD;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;

/// By zero-based row and column, the cells of a sheet whose format matters.
pub(super) type CellFormats = HashMap<(u32, usize), Rc<NumberFormat>>;

/// The cell formats of each sheet, in the workbook's order.
pub(super) fn scan(stream: &[u8]) -> Result<Vec<CellFormats>, ReadError> {
    let globals = Globals::read(stream)?;
    if globals.sheet_offsets.len() > MAX_SHEETS {
        return Err(ReadError::TooManySheets);
    }
    let (mut text_bytes, mut cells) = (0, 0);
    let mut sheets = Vec::new();
    for &offset in &globals.sheet_offsets {
        let mut formats = CellFormats::new();
        for (kind, data) in substream(stream.get(offset..).ok_or(ReadError::Damaged)?) {
            let styles = match kind {
                NUMBER | RK | FORMULA => data.get(4..6),
                MUL_RK => data.get(4..data.len().saturating_sub(2)),
                LABEL_SST => {
                    text_bytes += u32_at(data, 6).and_then(|index| globals.string_bytes.get(index)).unwrap_or(&0);
                    None
                }
                _ => None,
            };
            let (row, first_column) = (u16_at(data, 0).unwrap_or(0), u16_at(data, 2).unwrap_or(0));
            for (column, entry) in (first_column..).zip(styles.unwrap_or_default().chunks(6)) {
                cells += 1;
                if let Some(format) = u16_at(entry, 0).and_then(|style| globals.format(style)) {
                    formats.insert((row as u32, column), Rc::clone(format));
                }
            }
            if cells > MAX_CELLS {
                return Err(ReadError::TooManyCells);
            }
        }
        sheets.push(formats);
    }
    if text_bytes > MAX_TEXT_BYTES { Err(ReadError::UnpacksTooLarge) } else { Ok(sheets) }
}

#[derive(Default)]
struct Globals {
    sheet_offsets: Vec<usize>,
    /// The format id of each style.
    styles: Vec<usize>,
    formats: HashMap<usize, Rc<NumberFormat>>,
    string_bytes: Vec<u64>,
}

impl Globals {
    fn read(stream: &[u8]) -> Result<Self, ReadError> {
        let percent = Rc::new(NumberFormat::Percent);
        let mut globals = Self { formats: HashMap::from([(9, percent.clone()), (10, percent)]), ..Self::default() };
        let mut records = substream(stream).peekable();
        while let Some((kind, data)) = records.next() {
            match kind {
                FILE_PASS => return Err(ReadError::Encrypted),
                BOUND_SHEET => globals.sheet_offsets.extend(u32_at(data, 0)),
                XF => globals.styles.extend(u16_at(data, 2)),
                FORMAT => globals.formats.extend(format_record(data)),
                SST => {
                    let more = std::iter::from_fn(|| Some(records.next_if(|(kind, _)| *kind == CONTINUE)?.1));
                    let mut table = StringTable { data: data.get(8..).unwrap_or_default(), more };
                    globals.string_bytes = std::iter::from_fn(|| table.skip_string()).collect();
                }
                _ => {}
            }
        }
        Ok(globals)
    }

    fn format(&self, style: usize) -> Option<&Rc<NumberFormat>> {
        self.formats.get(self.styles.get(style)?)
    }
}

fn format_record(data: &[u8]) -> Option<(usize, Rc<NumberFormat>)> {
    let (&flags, text) = data.get(4..)?.split_first()?;
    let encoding = if flags & 1 == 0 { encoding_rs::WINDOWS_1252 } else { encoding_rs::UTF_16LE };
    let format = NumberFormat::parse(&encoding.decode_without_bom_handling(text).0)?;
    Some((u16_at(data, 0)?, Rc::new(format)))
}

/// The shared strings, which run on from one record into the next.
struct StringTable<'a, More> {
    data: &'a [u8],
    more: More,
}

impl<'a, More: Iterator<Item = &'a [u8]>> StringTable<'a, More> {
    /// Passes over one string and gives its stored size.
    fn skip_string(&mut self) -> Option<u64> {
        if self.data.is_empty() {
            self.data = self.more.next()?;
        }
        let mut chars = u16_at(self.data.split_off(..2)?, 0)?;
        let mut flags = *self.data.split_off_first()?;
        let runs = if flags & 8 == 0 { 0 } else { u16_at(self.data.split_off(..2)?, 0)? };
        let phonetics = if flags & 4 == 0 { 0 } else { u32_at(self.data.split_off(..4)?, 0)? };
        let mut bytes = 0;
        loop {
            let width = 1 + usize::from(flags & 1);
            let here = chars.min(self.data.len() / width);
            bytes += self.data.split_off(..here * width)?.len() as u64;
            chars -= here;
            if chars == 0 {
                break;
            }
            // Each record says anew whether its characters take one byte or two.
            self.data = self.more.next()?;
            flags = *self.data.split_off_first()?;
        }
        let mut trailer = runs * 4 + phonetics;
        while trailer > self.data.len() {
            trailer -= self.data.len();
            self.data = self.more.next()?;
        }
        self.data = &self.data[trailer..];
        Some(bytes)
    }
}

/// The records from a BOF to its EOF, less those of embedded charts.
fn substream(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (u16_at(stream, 0)? as u16, u16_at(stream, 2)?);
            let data = &stream.split_off(..4 + length)?[4..];
            match kind {
                BOF => depth += 1,
                EOF if depth <= 1 => return None,
                EOF => depth -= 1,
                _ if depth <= 1 => return Some((kind, data)),
                _ => {}
            }
        }
    })
}

fn u16_at(data: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*data.get(at..)?.first_chunk()?).into())
}

fn u32_at(data: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?) as usize)
}
