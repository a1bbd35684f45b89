//! Finds the header among the first rows.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Matcher;
use super::name::{is_unit, normalise};
use crate::Cell;
use crate::read::grid::{Line, PREVIEW_LINES};
use crate::text::clean;

const MAX_TITLE_CHARS: usize = 200;

pub(super) struct Header {
    /// The index of its line, or of the lower of its two.
    pub last_line: usize,
    /// By column; empty where there is none.
    pub titles: Vec<String>,
    pub matches: usize,
}

/// The line that names the most wanted columns. Among equals, and so when nothing matches, the first that looks like
/// a header: about as wide as the table, and all words.
pub(super) fn find(lines: &[Line], matcher: &Matcher) -> Option<Header> {
    let lines = &lines[..lines.len().min(PREVIEW_LINES)];
    let widest = lines.iter().map(|line| line.filled().count()).max()?;
    let header = |last_line, titles: Vec<String>| {
        let known: HashSet<&str> = titles.iter().filter_map(|title| matcher.recognise(title)).collect();
        Header { last_line, matches: known.len(), titles }
    };
    let candidates = lines.iter().enumerate().map(|(at, line)| header(at, line.cells.iter().map(title).collect()));
    let best = candidates.min_by_key(|header| {
        let line = &lines[header.last_line];
        let filled = line.filled().count();
        Reverse((header.matches, filled * 2 > widest && is_words(line), filled * 4 >= widest * 3))
    })?;

    // A header may take two rows, with groups above their columns.
    let pairs = [best.last_line, best.last_line + 1].into_iter().filter_map(|at| {
        let (upper, lower) = (lines.get(at.checked_sub(1)?)?, lines.get(at)?);
        let is_pair =
            upper.number + 1 == lower.number && upper.filled().count() > 1 && is_words(upper) && is_words(lower);
        is_pair.then(|| header(at, stack(upper, lower, matcher)))
    });
    let pair = pairs.filter(|pair| pair.matches > best.matches).max_by_key(|pair| pair.matches);
    Some(pair.unwrap_or(best))
}

fn stack(upper: &Line, lower: &Line, matcher: &Matcher) -> Vec<String> {
    let columns = 0..upper.cells.len().max(lower.cells.len());
    columns
        .map(|at| {
            let (upper, lower) = (title(upper.cell(at)), title(lower.cell(at)));
            let both =
                if is_unit(&normalise(&lower)) { format!("{upper}({lower})") } else { format!("{upper}{lower}") };
            let known = [&both, &lower, &upper].into_iter().find(|title| matcher.recognise(title).is_some());
            known.unwrap_or(if lower.is_empty() { &upper } else { &lower }).clone()
        })
        .collect()
}

fn title(cell: &Cell) -> String {
    let text: String = cell.shown().chars().take(MAX_TITLE_CHARS).collect();
    clean(&text).replace('\n', " ")
}

/// Data has numbers, dates and serials; a header has at most the odd digit, as in `电话2`.
fn is_words(line: &Line) -> bool {
    line.filled().all(|cell| match cell {
        Cell::Text(text) => {
            text.bytes().filter(u8::is_ascii_digit).count() < 3 && text.chars().any(char::is_alphabetic)
        }
        _ => false,
    })
}
