//! Removes the differences in typed text that the typist cannot see or did not mean.

use unicode_normalization::UnicodeNormalization;

/// Folds an identifier: full-width forms become ASCII, invisible characters and outer spaces go, and the wrappers
/// that keep Excel from eating leading zeros (`="007"`, `'007`) come off.
///
/// Spaces between digit groups (`138 0013 8000`) go too. Other inner spaces shrink to one, since `X1 Pro` means it.
pub fn fold(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return unwrap(text).to_owned();
    }
    let plain: String = text.chars().filter(|&c| !is_invisible(c)).map(narrow).nfc().collect();
    let words: Vec<&str> = unwrap(&plain).split_whitespace().collect();
    words.join(if words.iter().all(|word| is_digits(word)) { "" } else { " " })
}

fn unwrap(mut text: &str) -> &str {
    loop {
        text = text.trim();
        let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        let quoted = text.strip_prefix(['\'', '‘', '’']).map(|rest| rest.strip_suffix(['\'', '’']).unwrap_or(rest));
        match formula.or(quoted) {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}

fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '￥' => '¥',
        _ => c,
    }
}

/// Free text as it should be stored: trimmed, with `\n` line ends, and without the control characters that
/// databases refuse.
pub(crate) fn clean(text: &str) -> String {
    let text = trim(text);
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let text = text.replace("\r\n", "\n");
    text.chars()
        // Joiners stay because they hold emoji together.
        .filter(|&c| !is_invisible(c) || matches!(c, '\u{200C}' | '\u{200D}'))
        .map(|c| match c {
            '\r' => '\n',
            '\u{A0}' => ' ',
            _ => c,
        })
        .nfc()
        .collect()
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
        || (c.is_control() && !c.is_whitespace())
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A zero-based column as spreadsheets label it: A, B, … AA.
pub(crate) fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}
