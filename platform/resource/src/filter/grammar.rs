//! The list grammar of the wire contract, from text to tests. It knows no SQL.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Comparison {
    Eq,
    Ne,
    Gt,
    Ge,
    Lt,
    Le,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Position {
    Anywhere,
    Start,
    End,
}

#[derive(Debug, PartialEq)]
pub(super) enum Test<'a> {
    Compare(Comparison, &'a str),
    In(Vec<&'a str>),
    /// Holds any of the texts.
    Has(Position, Vec<&'a str>),
}

use Comparison::*;

const WORDS: [(&str, Comparison); 6] = [("eq", Eq), ("ne", Ne), ("gt", Gt), ("ge", Ge), ("lt", Lt), ("le", Le)];
const SIGNS: [(&str, Comparison); 6] = [("=", Eq), ("!=", Ne), (">", Gt), (">=", Ge), ("<", Lt), ("<=", Le)];

/// Reads a filter value; the first form that fits wins. `None` when it asks for nothing.
pub(super) fn parse(value: &str) -> Option<Test<'_>> {
    let value = value.trim();
    let test = if value.len() > 1 && value.starts_with(',') && value.ends_with(',') {
        Test::Has(Position::Anywhere, pieces(value))
    } else if let Some((comparison, operand)) = comparison(value) {
        Test::Compare(comparison, operand.trim())
    } else if let Some(rest) = value.strip_prefix('*') {
        rest.strip_suffix('*')
            .map_or(Test::Has(Position::End, vec![rest]), |text| Test::Has(Position::Anywhere, vec![text]))
    } else if let Some(text) = value.strip_suffix('*') {
        Test::Has(Position::Start, vec![text])
    } else if value.contains(',') {
        Test::In(pieces(value))
    } else {
        value.strip_prefix('!').map_or(Test::Compare(Eq, value), |operand| Test::Compare(Ne, operand))
    };
    test.unless_empty()
}

fn comparison(value: &str) -> Option<(Comparison, &str)> {
    let spaced = value.split_once(' ').and_then(|(sign, operand)| {
        SIGNS.iter().chain(&WORDS).find(|(known, _)| *known == sign).map(|(_, comparison)| (*comparison, operand))
    });
    let tight = || {
        [(">=", Ge), ("<=", Le)]
            .into_iter()
            .find_map(|(sign, comparison)| Some((comparison, value.strip_prefix(sign)?)))
    };
    spaced.or_else(tight)
}

/// Reads one item of `superQueryParams`. `None` when the rule is unknown.
pub(super) fn rule<'a>(name: &str, value: &'a str) -> Option<Test<'a>> {
    Some(match name {
        "in" => Test::In(pieces(value)),
        "like" => Test::Has(Position::Anywhere, vec![value]),
        "left_like" => Test::Has(Position::End, vec![value]),
        "right_like" => Test::Has(Position::Start, vec![value]),
        _ => Test::Compare(WORDS.iter().find(|(word, _)| *word == name)?.1, value),
    })
}

pub(super) fn pieces(csv: &str) -> Vec<&str> {
    csv.split(',').map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

impl Test<'_> {
    pub(super) fn unless_empty(self) -> Option<Self> {
        let empty = match &self {
            Self::Compare(_, operand) => operand.is_empty(),
            Self::In(operands) | Self::Has(_, operands) => operands.iter().all(|operand| operand.is_empty()),
        };
        (!empty).then_some(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_form_of_the_grammar_is_told_apart() {
        let cases = [
            (",a,b,", Test::Has(Position::Anywhere, vec!["a", "b"])),
            ("> 5", Test::Compare(Gt, "5")),
            (">=5", Test::Compare(Ge, "5")),
            ("<=5", Test::Compare(Le, "5")),
            ("le 2026-03-01 08:00:00", Test::Compare(Le, "2026-03-01 08:00:00")),
            ("!= a", Test::Compare(Ne, "a")),
            ("= *a,b", Test::Compare(Eq, "*a,b")),
            ("*a,b*", Test::Has(Position::Anywhere, vec!["a,b"])),
            ("a*", Test::Has(Position::Start, vec!["a"])),
            ("*a", Test::Has(Position::End, vec!["a"])),
            ("a,b,", Test::In(vec!["a", "b"])),
            ("!a", Test::Compare(Ne, "a")),
            (">5", Test::Compare(Eq, ">5")),
            ("gte 5", Test::Compare(Eq, "gte 5")),
        ];
        for (text, expected) in cases {
            assert_eq!(parse(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_filter_with_no_operand_is_skipped() {
        for text in ["", "  ", "*", "**", ",", ",,", "!", ">="] {
            assert_eq!(parse(text), None, "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_can_be_asked_for_literally(text in "[a豆*,!=<>%]([ a豆*,!=<>%]{0,8}[a豆*,!=<>%])?") {
            let (equal, contains) = (format!("= {text}"), format!("*{text}*"));
            prop_assert_eq!(parse(&equal), Some(Test::Compare(Eq, &text)));
            prop_assert_eq!(parse(&contains), Some(Test::Has(Position::Anywhere, vec![&text])));
        }
    }
}
