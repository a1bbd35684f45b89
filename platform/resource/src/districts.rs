//! China's provinces, cities and counties, by their six-digit GB/T 2260 codes.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use kernel::{Access, Context, Endpoint, Method, NoInput, Result};
use schemars::JsonSchema;
use serde::Serialize;

/// Entries at the level of a city that only group counties, and are no part of an address.
const GROUPINGS: [&str; 3] = ["县", "省直辖县", "自治区直辖县级行政区划"];
const SUFFIXES: [&str; 11] =
    ["特别行政区", "维吾尔自治区", "壮族自治区", "回族自治区", "自治区", "地区", "新区", "省", "市", "区", "县"];

static NAMES: LazyLock<BTreeMap<&str, &str>> =
    LazyLock::new(|| include_str!("../data/districts.tsv").lines().filter_map(|line| line.split_once('\t')).collect());

static BY_NAME: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut codes: HashMap<_, Vec<_>> = HashMap::new();
    for (code, name) in NAMES.iter().filter(|(_, name)| !GROUPINGS.contains(name)) {
        for spelling in spellings(name) {
            codes.entry(spelling).or_default().push(*code);
        }
    }
    codes
});

/// The start that a code shares with everything inside it: `3301` for 杭州市. SQL has it as `district_stem`.
pub fn stem(code: &str) -> &str {
    code.trim_end_matches("00")
}

pub fn covers(outer: &str, inner: &str) -> bool {
    inner.starts_with(stem(outer))
}

/// `浙江省杭州市西湖区`
pub fn full_name(code: &str) -> Option<String> {
    NAMES.contains_key(code).then(|| path(code).concat())
}

fn path(code: &str) -> Vec<&'static str> {
    let levels = [2, 4, 6].map(|digits| NAMES.get(format!("{:0<6}", &code[..digits]).as_str()));
    let mut names: Vec<_> = levels.into_iter().flatten().copied().filter(|name| !GROUPINGS.contains(name)).collect();
    names.dedup();
    names
}

fn spellings(name: &str) -> impl Iterator<Item = &str> {
    let mut shorter = SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix));
    std::iter::once(name).chain(shorter.find(|short| short.chars().count() > 1))
}

/// Reads a code, or a name with as much of its province and city as tells it from others.
pub(crate) fn find(given: &str) -> Result<&'static str, String> {
    match NAMES.get_key_value(tidy(given).as_str()) {
        Some((code, _)) => Ok(code),
        None => only(given, &named(given)),
    }
}

/// Divides an address that starts with its district into that district's code and the rest. `known` is a
/// district that the address is said to be in, which settles a shared name.
pub fn split_address<'a>(address: &'a str, known: Option<&str>) -> Result<Option<(&'static str, &'a str)>, String> {
    let ends = address.char_indices().filter(|(_, last)| "省市区县旗州盟".contains(*last));
    let ends: Vec<_> = ends.map(|(at, last)| at + last.len_utf8()).collect();
    // The last name must be written in full, since 南京路 is not in 南京; nor is 中山市场 in 中山市.
    for (start, rest) in ends.into_iter().rev().map(|end| address.split_at(end)) {
        let mut found = named(start);
        found.retain(|code| start.ends_with(NAMES[code]) && !rest.starts_with('场'));
        let is_lone_name = found.iter().all(|code| start == NAMES[code]);
        found.retain(|code| !is_lone_name || known.is_none_or(|known| overlap(known, code)));
        if !found.is_empty() {
            return Ok(Some((only(start, &found)?, rest.trim_start_matches([' ', ',', '，', '/', '-']))));
        }
    }
    Ok(None)
}

/// Whether one of two districts is within the other.
pub fn overlap(one: &str, other: &str) -> bool {
    covers(one, other) || covers(other, one)
}

fn tidy(given: &str) -> String {
    sheets::fold(given).replace([' ', '/', '-', '>', '·'], "")
}

fn named(given: &str) -> Vec<&'static str> {
    let text = tidy(given);
    let mut found: Vec<&str> = Vec::new();
    for (above, name) in text.char_indices().map(|(at, _)| text.split_at(at)) {
        let named = BY_NAME.get(name).into_iter().flatten();
        found.extend(named.filter(|code| path(code).split_last().is_some_and(|(_, path)| spells(above, path))));
    }
    // 北京市 is both a province and its only city.
    found.sort_unstable();
    found.dedup_by_key(|code| path(code));
    // One full name can also be read as short for another, as 秦皇岛's two 经济技术开发区 are.
    let exact = found.iter().copied().find(|code| path(code).concat() == text);
    exact.map_or(found, |code| vec![code])
}

fn only(given: &str, found: &[&'static str]) -> Result<&'static str, String> {
    match found {
        [code] => Ok(code),
        [] => Err(format!("「{given}」不是现行的行政区划，请填写 浙江省杭州市西湖区 这样的名称或 6 位代码")),
        _ => {
            let names: Vec<_> = found.iter().take(4).map(|code| path(code).concat()).collect();
            Err(format!("「{given}」可能是{}，请写明省市", names.join("、")))
        }
    }
}

/// Whether `text` is some of `names`, in order.
fn spells(text: &str, names: &[&str]) -> bool {
    let Some((name, below)) = names.split_first() else { return text.is_empty() };
    spells(text, below) || spellings(name).filter_map(|name| text.strip_prefix(name)).any(|rest| spells(rest, below))
}

pub(crate) fn endpoint() -> Endpoint {
    Endpoint::flow("sys/districts", "行政区划", Access::SignedIn, all).via(&[Method::Get])
}

#[derive(Serialize, JsonSchema)]
struct District {
    code: &'static str,
    name: &'static str,
}

async fn all(_: &Context, _: NoInput) -> Result<Vec<District>> {
    Ok(NAMES.iter().map(|(code, name)| District { code, name }).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_district_is_found_as_people_write_it() {
        for text in ["330106", "浙江省杭州市西湖区", "浙江/杭州/西湖区", "杭州西湖", "浙江省 西湖区"]
        {
            assert_eq!(find(text), Ok("330106"), "{text}");
        }
        assert_eq!([find("北京市"), find("北京朝阳区"), find("湖北省仙桃市")], ["110000", "110105", "429004"].map(Ok));
    }

    #[test]
    fn an_ambiguous_or_unknown_name_is_refused() {
        assert!(find("西湖区").unwrap_err().contains("江西省南昌市西湖区"));
        assert!(find("江苏省西湖区").is_err() && find("999999").is_err());
    }

    #[test]
    fn an_address_gives_up_the_district_that_it_starts_with() {
        for (address, known, expected) in [
            ("浙江省 杭州市 西湖区 文三路小区 1 号", None, Some(("330106", "文三路小区 1 号"))),
            ("东莞市长安镇", None, Some(("441900", "长安镇"))),
            ("西湖区文三路", Some("330100"), Some(("330106", "文三路"))),
            ("南京路 100 号", None, None),
            ("中山市场 3 号", None, None),
            ("西区 3 号楼", Some("330106"), None),
        ] {
            assert_eq!(split_address(address, known), Ok(expected), "{address}");
        }
        assert!(split_address("西湖区文三路", None).unwrap_err().contains("江西省南昌市西湖区"));
    }

    #[test]
    fn every_county_reads_back_from_its_full_name() {
        for code in NAMES.keys().filter(|code| stem(code).len() == 6) {
            let name = full_name(code).unwrap();
            assert_eq!(find(&name).map(full_name), Ok(Some(name)));
        }
    }

    #[test]
    fn a_province_covers_its_counties_and_no_others() {
        assert!(covers("330000", "330106") && covers("330100", "330106") && covers("411000", "411002"));
        assert!(!covers("330200", "330106") && !covers("330106", "330100") && !covers("411000", "411102"));
    }
}
