//! An org code is its parent's and one more segment: `A01` to `Z99`, then `ZA01` to `ZZ99`, `ZZA01`
//! and so on. No segment starts another, so at any width a code's prefixes are exactly its ancestors.

const PER_LETTER: i64 = 99;
const PER_ROUND: i64 = 26 * PER_LETTER;

/// The segment of a parent's `number`th child, from 1.
pub(super) fn segment(number: i64) -> String {
    let (round, place) = ((number - 1) / PER_ROUND, (number - 1) % PER_ROUND);
    let letter = char::from(b'A' + (place / PER_LETTER) as u8);
    format!("{}{letter}{:02}", "Z".repeat(round as usize), place % PER_LETTER + 1)
}

/// The parent's code, and the number of the last segment.
pub(super) fn split(code: &str) -> Option<(&str, i64)> {
    let (rest, digits) = code.split_at_checked(code.len().checked_sub(2)?)?;
    let parent = rest.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
    let (letter, rounds) = rest.as_bytes()[parent.len()..].split_last()?;
    let place = digits.parse::<i64>().ok().filter(|place| *place > 0)?;
    let number = rounds.len() as i64 * PER_ROUND + i64::from(letter - b'A') * PER_LETTER + place;
    (segment(number) == code[parent.len()..]).then_some((parent, number))
}

pub(super) fn depth(code: &str) -> usize {
    code.bytes().filter(u8::is_ascii_digit).count() / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_go_on_past_each_letter_and_past_the_alphabet() {
        assert_eq!([1, 99, 100, 2_574, 2_575, 5_149].map(segment), ["A01", "A99", "B01", "Z99", "ZA01", "ZZA01"]);
    }

    #[test]
    fn no_segment_starts_another_and_each_reads_back() {
        let mut all: Vec<_> = (1..=6_000).map(segment).collect();
        for (number, segment) in (1..).zip(&all) {
            assert_eq!(split(&format!("Z07{segment}")), Some(("Z07", number)));
        }
        all.sort();
        assert!(all.windows(2).all(|pair| !pair[1].starts_with(&pair[0])));
    }

    #[test]
    fn other_codes_are_not_ours() {
        for code in ["", "A", "01", "A00", "A+1", "BA01", "D001", "销售"] {
            assert_eq!(split(code), None, "{code}");
        }
    }
}
