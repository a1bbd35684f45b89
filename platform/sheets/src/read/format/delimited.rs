//! Delimited text. CSV libraries skip blank lines and let an unclosed quote swallow the rest of the file; we must
//! count the first and report the second, hence a parser of our own.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::read::grid::{Extent, Grid, Line};
use crate::read::layout::Fit;
use crate::{Cell, ReadError};

/// In order of preference.
const SEPARATORS: [char; 6] = [',', '\t', ';', '|', '，', '；'];

/// Parses with the declared separator, or else the one whose first lines `rate` best as a table.
pub(in crate::read) fn parse(text: &str, rate: impl Fn(&[Line]) -> Option<Fit>) -> Result<Grid, ReadError> {
    if text.chars().all(|c| c.is_whitespace() || SEPARATORS.contains(&c)) {
        return Err(ReadError::Empty);
    }
    let (separator, text) = declared_separator(text).unwrap_or_else(|| {
        let best = SEPARATORS.into_iter().min_by_key(|&separator| {
            let mut preview = Grid::new(Extent::Preview);
            // The lines before a fault still tell the separator; the real pass reports it.
            let _ = fill(&mut preview, text, separator);
            Reverse(rate(&preview.lines).map(|fit| (fit.matches, fit.aligned_lines)))
        });
        (best.unwrap_or(','), text)
    });
    let mut grid = Grid::new(Extent::Whole);
    fill(&mut grid, text, separator)?;
    Ok(grid)
}

/// Excel obeys a first line of `sep=;` and neither shows nor numbers it.
fn declared_separator(text: &str) -> Option<(char, &str)> {
    let mut chars = text.trim_start_matches('"').strip_prefix("sep=")?.chars();
    let separator = chars.next().filter(|c| !matches!(c, '"' | '\r' | '\n'))?;
    Some((separator, strip_line_end(chars.as_str().trim_start_matches(['"', ' ', separator]))?))
}

fn strip_line_end(text: &str) -> Option<&str> {
    // `\r\r\n` is what a script on Windows writes when it translates line ends twice.
    ["\n", "\r\n", "\r\r\n", "\r"].iter().find_map(|end| text.strip_prefix(end))
}

fn fill(grid: &mut Grid, text: &str, separator: char) -> Result<(), ReadError> {
    let (mut rest, mut row) = (text, 0);
    while !rest.is_empty() && !grid.is_full() {
        let start = rest;
        let mut fields = 0;
        loop {
            let (value, after) = field(rest, separator).ok_or(ReadError::UnclosedQuote(row + 1))?;
            grid.put(row, fields, Cell::Text(value.into_owned()))?;
            fields += 1;
            rest = after.strip_prefix(separator).unwrap_or(after);
            if rest.len() == after.len() {
                break;
            }
        }
        row += 1;
        if let Some((line, before)) = grid.lines.split_last_mut().filter(|(line, _)| line.number == row) {
            line.fields = Some(fields);
            line.problem = if swallows_lines(&start[..start.len() - rest.len()], separator, before) {
                Some("这一行的双引号把后面的行也包含了进来，请检查引号是否成对".to_owned())
            } else if rest.is_empty() && is_cut_short(fields, before) {
                Some("最后一行的列数比前面各行少，文件可能不完整，请补全这一行或重新导出".to_owned())
            } else {
                None
            };
        }
        rest = strip_line_end(rest).unwrap_or(rest);
    }
    Ok(())
}

/// The first field and what follows it, or `None` if its quote is not closed.
fn field(text: &str, separator: char) -> Option<(Cow<'_, str>, &str)> {
    let ends_field = |c: char| c == separator || c == '\n' || c == '\r';
    let is_padding = |c: char| c != separator && (c == ' ' || c == '\t');
    let unquoted = || {
        let (value, after) = text.split_at(text.find(ends_field).unwrap_or(text.len()));
        (Cow::Borrowed(value), after)
    };
    let Some(quoted) = text.trim_start_matches(is_padding).strip_prefix('"') else { return Some(unquoted()) };

    let mut end = quoted.find('"')?;
    while quoted[end + 1..].starts_with('"') {
        end += 2 + quoted[end + 2..].find('"')?;
    }
    let (value, after) = (&quoted[..end], quoted[end + 1..].trim_start_matches(is_padding));
    if after.is_empty() || after.starts_with(ends_field) {
        return Some((Cow::Owned(value.replace("\"\"", "\"")), after));
    }
    // In `"特价"机型` the quotes are part of the text. Across fields, the second quote belongs to another value.
    (!value.contains(ends_field)).then(unquoted)
}

/// Two stray quotes pair up into one valid field. It shows when each line of the record is a full row by itself.
fn swallows_lines(record: &str, separator: char, before: &[Line]) -> bool {
    let Some(width) = before.last().and_then(|line| line.fields).filter(|&width| width >= 3) else { return false };
    let mut lines = record.split(['\r', '\n']).filter(|line| !line.is_empty());
    (record.contains('\n') || record.contains('\r')) && lines.all(|line| line.split(separator).count() == width)
}

/// People do leave off trailing blank fields, but hardly on the very last line alone.
fn is_cut_short(fields: usize, before: &[Line]) -> bool {
    before.len() >= 3 && before.iter().rev().take(20).all(|line| line.fields > Some(fields))
}
