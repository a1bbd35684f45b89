//! Checks the zip around an xlsx before the workbook parser, which trusts it, allocates anything.

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::ReadError;
use crate::limits::{MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MIB};

pub(super) const MAX_PARTS: usize = 20_000;
/// The parser buffers everything between two tags. A full cell is a fraction of this.
const MAX_BYTES_BETWEEN_TAGS: u64 = 4 * MIB;

pub(super) fn check(file: impl Read + Seek) -> Result<(), ReadError> {
    let mut zip = ZipArchive::new(file).map_err(|_| ReadError::Damaged)?;
    let names: Vec<String> = zip.file_names_raw().map(|name| String::from_utf8_lossy(name).to_lowercase()).collect();
    check_is_workbook(&names)?;
    if names.len() > MAX_PARTS || zip.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(ReadError::UnpacksTooLarge);
    }
    // Declared sizes can lie, so unpack everything once and count. This verifies the checksums too.
    let mut left = MAX_UNPACKED_BYTES;
    for (index, name) in names.iter().enumerate() {
        let part = zip.by_index(index).map_err(|_| ReadError::Damaged)?;
        left -= measure(part, name, left)?;
    }
    Ok(())
}

fn check_is_workbook(names: &[String]) -> Result<(), ReadError> {
    let has = |end: &str| names.iter().any(|name| name.ends_with(end));
    if has("workbook.bin") {
        Err(ReadError::NeedsSavingAsXlsx("二进制工作簿（.xlsb）"))
    } else if has("content.xml") && has("mimetype") {
        Err(ReadError::NeedsSavingAsXlsx(" OpenDocument 文档"))
    } else if has("word/document.xml") || has("ppt/presentation.xml") {
        Err(ReadError::NotASpreadsheet(" Word 或 PowerPoint 文档"))
    } else if !has(".rels") {
        Err(ReadError::NotASpreadsheet("压缩包"))
    } else {
        Ok(())
    }
}

/// The real size of a part.
fn measure(mut part: impl Read, name: &str, left: u64) -> Result<u64, ReadError> {
    // Sheets are streamed, but these are held whole, and each tiny element becomes a far larger value.
    let (max_bytes, max_tags) = match name {
        _ if name.ends_with("sharedstrings.xml") => (left.min(MAX_TEXT_BYTES), Some(16_000_000)),
        _ if ["styles.xml", "workbook.xml", ".rels"].iter().any(|end| name.ends_with(end)) => (left, Some(600_000)),
        _ => (left, None),
    };
    let is_xml = name.ends_with(".xml") || name.ends_with(".rels");
    let (mut bytes, mut tags, mut since_tag) = (0, 0, 0);
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let read = part.read(&mut buffer).map_err(|_| ReadError::Damaged)?;
        if read == 0 {
            return Ok(bytes);
        }
        let chunk = &buffer[..read];
        bytes += read as u64;
        since_tag = if is_xml && !chunk.contains(&b'<') { since_tag + read as u64 } else { 0 };
        if max_tags.is_some() {
            tags += chunk.iter().filter(|&&byte| byte == b'<').count();
        }
        if bytes > max_bytes || since_tag > MAX_BYTES_BETWEEN_TAGS || max_tags.is_some_and(|max| tags > max) {
            return Err(ReadError::UnpacksTooLarge);
        }
    }
}
