//! Tells what a file is by its content, since other systems save anything as `.xls`, and opens it.

mod biff;
pub(super) mod delimited;
mod encoding;
mod mended;
mod package;
mod value;
mod xls;
mod xlsx;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use calamine::{SheetType, SheetVisible};

use super::ReadError;
use super::grid::{Extent, Grid};
use crate::limits::MAX_BYTES;

const OTHER_FORMATS: [(&[u8], &str); 8] = [
    (b"%PDF-", " PDF 文档"),
    (b"\x89PNG", "图片"),
    (b"\xFF\xD8\xFF", "图片"),
    (b"GIF8", "图片"),
    (b"Rar!", "压缩包"),
    (b"7z\xBC\xAF", "压缩包"),
    (b"\x1F\x8B", "压缩包"),
    (b"{\\rtf", " Word 文档"),
];

pub(super) enum Source {
    Text(String),
    Workbook(Box<dyn Workbook>),
}

pub(super) trait Workbook {
    fn sheets(&self) -> Vec<Sheet>;
    fn load(&mut self, sheet: &str, extent: Extent) -> Result<Grid, ReadError>;
}

pub(super) struct Sheet {
    pub name: String,
    pub hidden: bool,
}

pub(super) fn open(path: &Path) -> Result<Source, ReadError> {
    let mut file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(ReadError::TooManyBytes);
    }
    let mut bytes = Vec::new();
    file.by_ref().take(8).read_to_end(&mut bytes)?;
    if let Some((_, what)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(ReadError::NotASpreadsheet(what));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        file.rewind()?;
        return Ok(Source::Workbook(Box::new(xlsx::Xlsx::open(file)?)));
    }
    if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        file.rewind()?;
        return Ok(Source::Workbook(Box::new(xls::Xls::open(file)?)));
    }
    file.read_to_end(&mut bytes)?;
    let text = encoding::decode(bytes)?;
    refuse_markup(&text)?;
    Ok(Source::Text(text))
}

fn refuse_markup(text: &str) -> Result<(), ReadError> {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(500).collect::<String>().to_lowercase();
    let has_tag = |tags: &[&str]| start.starts_with('<') && tags.iter().any(|tag| start.contains(tag));
    if has_tag(&["<html", "<!doctypehtml", "<table", "<meta", "<style"]) || start.starts_with("mime-version:") {
        Err(ReadError::NeedsSavingAsXlsx("网页（HTML）"))
    } else if has_tag(&["<?xml", "<workbook"]) {
        Err(ReadError::NeedsSavingAsXlsx(" XML 文档"))
    } else if start.starts_with("{\"") || start.starts_with("[{") {
        Err(ReadError::NotASpreadsheet(" JSON 数据"))
    } else {
        Ok(())
    }
}

/// Leaves out chart and macro sheets.
fn worksheets(all: &[calamine::Sheet]) -> Vec<Sheet> {
    let worksheets = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets.map(|sheet| Sheet { name: sheet.name.clone(), hidden: sheet.visible != SheetVisible::Visible }).collect()
}
