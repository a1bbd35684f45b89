//! The conditions under which a route takes a request.

use kernel::Time;
use percent_encoding::percent_decode_str;
use regex::Regex;
use reqwest::Method;
use reqwest::header::{HOST, HeaderName};

use super::Incoming;
use super::rule::{Flaw, Rule, header_name, regex};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

pub(super) enum Predicate {
    Path(Regex),
    Host(Regex),
    Method(Vec<Method>),
    Header(HeaderName, Regex),
    Query(String, Regex),
    After(Time),
    Before(Time),
}

impl Predicate {
    pub(super) fn compile(rule: &Rule) -> Result<Self, Flaw> {
        let whole = |pattern: &[&str]| match pattern {
            [pattern] => regex(pattern).and_then(|_| regex(&format!("^(?:{pattern})$"))),
            _ => regex(""),
        };
        let time = |text: &str| Time::parse(text).ok_or("需要 2026-03-01 08:30:00 这样的时间");
        Ok(match (rule.name.as_str(), rule.args().as_slice()) {
            ("Path", patterns @ [_, ..]) if patterns.iter().all(|pattern| pattern.starts_with('/')) => {
                Self::Path(globs(patterns, '/')?)
            }
            ("Path", _) => return Err("需要以 / 开头的路径，如 /orders/**".into()),
            ("Host", patterns @ [_, ..]) => Self::Host(globs(patterns, '.')?),
            ("Method", names @ [_, ..]) => {
                Self::Method(names.iter().map(|name| method(name)).collect::<Result<_, _>>()?)
            }
            ("Header", [name, pattern @ ..]) if pattern.len() < 2 => Self::Header(header_name(name)?, whole(pattern)?),
            ("Query", [name, pattern @ ..]) if pattern.len() < 2 => Self::Query((*name).into(), whole(pattern)?),
            ("After", [text]) => Self::After(time(text)?),
            ("Before", [text]) => Self::Before(time(text)?),
            ("Host" | "Method" | "Header" | "Query" | "After" | "Before", _) => return Err("的参数个数不对".into()),
            _ => return Err("不受支持，可用的有 Path、Host、Method、Header、Query、After、Before".into()),
        })
    }

    pub(super) fn holds_for(&self, request: &Incoming) -> bool {
        let values =
            |name: &HeaderName| request.headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
        match self {
            Self::Path(pattern) => pattern.is_match(&as_read(&request.path)),
            Self::Host(pattern) => values(&HOST).any(|host| pattern.is_match(host.split(':').next().unwrap_or(host))),
            Self::Method(methods) => methods.contains(&request.method),
            Self::Header(name, pattern) => values(name).any(|value| pattern.is_match(value)),
            Self::Query(name, pattern) => form_urlencoded::parse(request.query.as_bytes())
                .any(|(given, value)| given == name.as_str() && pattern.is_match(&value)),
            Self::After(time) => Time::real_now() >= *time,
            Self::Before(time) => Time::real_now() < *time,
        }
    }
}

/// A path as an upstream may read it, so that another spelling does not slip past its route to a later one.
fn as_read(path: &str) -> String {
    let mut letters: Vec<char> = percent_decode_str(path).decode_utf8_lossy().chars().collect();
    letters.dedup_by(|next, previous| *next == '/' && *previous == '/');
    letters.into_iter().collect()
}

pub(super) fn method(name: &str) -> Result<Method, Flaw> {
    let known = METHODS.iter().find(|known| known.eq_ignore_ascii_case(name)).and_then(|name| name.parse().ok());
    known.ok_or_else(|| format!("不能是「{name}」，应为 {}", METHODS.join("、")))
}

/// Any of `patterns`, where `*` stays inside one part, `{name}` is a whole part, and `**` is any number of parts.
fn globs(patterns: &[&str], separator: char) -> Result<Regex, Flaw> {
    let is_path = separator == '/';
    let part = |part: &str| match part {
        "**" if is_path => "(?s:/.*)?".to_owned(),
        "**" => r"(?:\..+)?".to_owned(),
        _ if part.starts_with('{') && part.ends_with('}') => format!("[{separator}][^{separator}]+"),
        _ => format!("[{separator}]{}", regex::escape(part).replace(r"\*", &format!("[^{separator}]*"))),
    };
    let glob = |pattern: &&str| match is_path {
        true => pattern.split('/').skip(1).map(part).collect::<String>() + "/?",
        // A host has no separator before its first part.
        false => match pattern.split_once('.').unwrap_or((pattern, "")) {
            ("**", rest) => format!(".+{}", rest.split_terminator('.').map(part).collect::<String>()),
            _ => pattern.split('.').map(part).collect::<String>().split_off("[.]".len()),
        },
    };
    let any = patterns.iter().map(glob).collect::<Vec<_>>().join("|");
    regex(&format!("^(?{}:{any})$", if is_path { "" } else { "i" }))
}

#[cfg(test)]
mod tests {
    use super::globs;

    #[test]
    fn a_path_pattern_matches_whole_parts() {
        let cases = [
            ("/a/**", "/a", true),
            ("/a/**", "/a/b/c", true),
            ("/a/**", "/ab", false),
            ("/a/*.txt", "/a/b.txt", true),
            ("/a/*.txt", "/a/b/c.txt", false),
            ("/a/{id}", "/a/7/", true),
            ("/a/{id}", "/a/", false),
            ("/a.b", "/axb", false),
        ];
        for (pattern, path, matches) in cases {
            assert_eq!(globs(&[pattern], '/').unwrap().is_match(path), matches, "{pattern} {path}");
        }
    }

    #[test]
    fn a_host_pattern_matches_whole_labels_in_any_case() {
        let cases =
            [("*.a.test", "B.a.test", true), ("*.a.test", "c.b.a.test", false), ("**.a.test", "c.b.a.test", true)];
        for (pattern, host, matches) in cases {
            assert_eq!(globs(&[pattern], '.').unwrap().is_match(host), matches, "{pattern} {host}");
        }
    }
}
