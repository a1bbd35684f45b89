//! Decides which field each column holds.

use std::collections::{BTreeMap, HashSet};

use super::name::{Likeness, Name};
use crate::text::column_letters;
use crate::{Column, ReadOptions, Wanted};

/// The strength of a column's claim to a field, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Mapped,
    Verbatim,
    Label,
    Alias,
    Decorated,
    Qualified,
    /// Marks the header row, but never wins the field.
    OtherUnit,
}

pub(in crate::read) struct Matcher<'a> {
    fields: Vec<(&'a Wanted, Vec<Name>)>,
    mapping: Vec<(&'a str, Name, &'a str)>,
}

impl<'a> Matcher<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let names = |field: &Wanted| field.names.iter().chain([&field.key]).map(|name| Name::new(name)).collect();
        Self {
            fields: options.wanted.iter().map(|field| (field, names(field))).collect(),
            mapping: options.mapping.iter().map(|(header, key)| (&**header, Name::new(header), &**key)).collect(),
        }
    }

    /// What `title` is known as, if it is a known header: a key, or the header of an ignored column.
    pub(super) fn recognise(&self, title: &str) -> Option<&'a str> {
        let name = Name::new(title);
        let mapped = self.mapping.iter().find(|(_, header, _)| header.is_same(&name));
        mapped
            .map(|&(header, _, key)| if key.is_empty() { header } else { key })
            .or_else(|| Some(self.best_fields(title, &name)?.1[0]))
    }

    /// The `used` columns, named and matched.
    pub(super) fn columns(&self, titles: &[String], used: &[bool], notes: &mut Vec<String>) -> Vec<Column> {
        let titles: Vec<(usize, &str)> =
            titles.iter().map(String::as_str).enumerate().filter(|&(at, _)| used[at]).collect();
        let headers = unique_headers(&titles);
        let mut claims: BTreeMap<&str, Vec<(Rank, usize)>> = BTreeMap::new();
        for (at, (header, &(_, title))) in headers.iter().zip(&titles).enumerate() {
            if let Some((rank, key)) = self.claim(header, title, &headers, notes) {
                claims.entry(key).or_default().push((rank, at));
            }
        }

        let mut columns: Vec<Column> = headers.into_iter().map(|header| Column { header, key: None }).collect();
        for (key, mut rivals) in claims {
            rivals.sort();
            let (rank, first) = rivals[0];
            let (label, header) = (self.label(key), &columns[first].header);
            let all = rivals.iter().map(|&(_, at)| format!("“{}”", columns[at].header)).collect::<Vec<_>>().join("、");
            if rivals.get(1).is_some_and(|&(next, _)| next == rank) {
                notes.push(format!("{all}都可能是“{label}”，均未使用，请指定其中一列"));
                continue;
            }
            if rivals.len() > 1 && rank != Rank::Mapped {
                notes.push(format!("{all}都可能是“{label}”，已使用“{header}”"));
            } else if rank == Rank::Qualified {
                notes.push(format!("已把“{header}”列当作“{label}”，请确认含义相同"));
            }
            columns[first].key = Some(key.to_owned());
        }
        columns
    }

    fn claim(&self, header: &str, title: &str, headers: &[String], notes: &mut Vec<String>) -> Option<(Rank, &'a str)> {
        if let Some(key) = self.mapped(header, headers) {
            return (!key.is_empty()).then_some((Rank::Mapped, key));
        }
        let (rank, keys) = self.best_fields(title, &Name::new(title))?;
        let labels = keys.iter().map(|key| format!("“{}”", self.label(key))).collect::<Vec<_>>().join("或");
        if rank == Rank::OtherUnit {
            notes.push(format!(
                "“{header}”列的单位可能与{labels}不同，未使用；请换算后去掉表头中的单位，或确认单位相同后指定这一列"
            ));
            return None;
        }
        if keys.len() > 1 {
            notes.push(format!("“{header}”列可能是{labels}，未使用，请指定它对应的字段"));
            return None;
        }
        Some((rank, keys[0]))
    }

    /// An entry that names one column to the letter does not also apply to a column that resembles it.
    fn mapped(&self, header: &str, headers: &[String]) -> Option<&'a str> {
        let name = Name::new(header);
        let entries = || self.mapping.iter();
        let verbatim = entries().find(|(text, ..)| *text == header);
        let alike =
            || entries().find(|(text, entry, _)| entry.is_same(&name) && !headers.iter().any(|other| other == text));
        verbatim.or_else(alike).map(|&(.., key)| key)
    }

    /// The keys that `title` resembles most; at least one.
    fn best_fields(&self, title: &str, name: &Name) -> Option<(Rank, Vec<&'a str>)> {
        let ranked = self.fields.iter().filter_map(|&(field, ref names)| {
            let ranks = names.iter().enumerate().filter_map(|(at, candidate)| {
                Some(match name.likeness(candidate)? {
                    Likeness::Same if field.names.first().is_some_and(|label| label == title) => Rank::Verbatim,
                    Likeness::Same if at == 0 => Rank::Label,
                    Likeness::Same => Rank::Alias,
                    Likeness::Decorated => Rank::Decorated,
                    Likeness::Qualified => Rank::Qualified,
                    Likeness::OtherUnit => Rank::OtherUnit,
                })
            });
            Some((ranks.min()?, field.key.as_str()))
        });
        let ranked: Vec<_> = ranked.collect();
        let best = ranked.iter().map(|&(rank, _)| rank).min()?;
        Some((best, ranked.into_iter().filter(|&(rank, _)| rank == best).map(|(_, key)| key).collect()))
    }

    fn label(&self, key: &'a str) -> &'a str {
        let field = self.fields.iter().find(|(field, _)| field.key == key);
        field.and_then(|(field, _)| field.names.first()).map_or(key, String::as_str)
    }
}

/// A column without a title is called by its letter, and a repeated title gets a number.
fn unique_headers(titles: &[(usize, &str)]) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |&(at, title): &(usize, &str)| {
        let base = if title.is_empty() { format!("{}列", column_letters(at)) } else { title.to_owned() };
        let (mut header, mut count) = (base.clone(), 1);
        while !taken.insert(header.clone()) {
            count += 1;
            header = format!("{base} ({count})");
        }
        header
    };
    titles.iter().map(unique).collect()
}
