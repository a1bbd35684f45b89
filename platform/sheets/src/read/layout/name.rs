//! Compares a header with a field's name, seeing through decoration but not through a change of unit.

use unicode_normalization::UnicodeNormalization;

/// Units that a field is in anyway, when its name states none.
const PLAIN_UNITS: [&str; 11] = ["元", "人民币", "人民币元", "rmb", "cny", "yuan", "¥", "台", "个", "件", "次"];
const OTHER_MONEY: [&str; 16] =
    ["分", "角", "百", "千", "万", "亿", "k", "美金", "港币", "usd", "eur", "hkd", "$", "€", "cents", "fen"];
const MEASURES: [&str; 39] = [
    "%", "‰", "年", "月", "个月", "周", "天", "日", "小时", "分钟", "秒", "毫秒", "h", "min", "s", "ms", "吨", "千克",
    "公斤", "斤", "克", "kg", "g", "升", "毫升", "l", "ml", "公里", "米", "厘米", "毫米", "km", "m", "cm", "mm", "kb",
    "mb", "gb", "箱",
];
/// Words that share a bracket with a unit, as in `以分为单位`.
const AROUND_UNITS: [&str; 7] = ["单位", "以", "为", "按", "计", "必填", "选填"];
/// A bracket holding one of these only tells how to fill the column in.
const INSTRUCTIONS: [&str; 11] =
    ["必填", "必须", "选填", "可选", "唯一", "格式", "如", "yyyy", "年月日", "required", "optional"];

/// How a header resembles a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// Apart from case, width, spaces and punctuation.
    Same,
    Decorated,
    /// The header adds a bracket that we do not understand.
    Qualified,
    OtherUnit,
}

pub(super) struct Name {
    whole: String,
    /// Without the brackets.
    stem: String,
    unit: Option<String>,
    qualifier: String,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let whole = normalise(text);
        let mut name = Self { whole: String::new(), stem: String::new(), unit: None, qualifier: String::new() };
        let mut rest = whole.as_str();
        while let Some((before, after)) = rest.split_once('(') {
            let (inside, after) = after.split_once(')').unwrap_or((after, ""));
            name.stem.push_str(before);
            inside.split([',', ';', '、']).for_each(|remark| name.add_remark(remark));
            rest = after;
        }
        name.stem.push_str(rest);
        if let Some((stem, unit)) = name.stem.rsplit_once('/').filter(|(_, unit)| is_unit(unit)) {
            (name.stem, name.unit) = (stem.to_owned(), Some(unit.to_owned()));
        }
        if name.stem.is_empty() {
            // In `【机器编号】` the brackets are the decoration.
            name.stem = std::mem::take(&mut name.qualifier);
        }
        name.whole = whole;
        name
    }

    fn add_remark(&mut self, remark: &str) {
        // In `元/台` the unit of the value is the first.
        let bare = AROUND_UNITS.iter().fold(remark.to_owned(), |text, word| text.replace(word, ""));
        let unit = bare.split('/').next().unwrap_or_default();
        if is_unit(unit) && !remark.starts_with("年/月") {
            self.unit = Some(unit.to_owned());
        } else if !INSTRUCTIONS.iter().any(|word| remark.contains(word)) {
            self.qualifier.push_str(remark);
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        !self.whole.is_empty() && self.whole == other.whole
    }

    /// How this header resembles a field's `name`.
    pub fn likeness(&self, name: &Self) -> Option<Likeness> {
        if self.is_same(name) {
            return Some(Likeness::Same);
        }
        let qualified = !self.qualifier.is_empty() && self.qualifier != name.qualifier;
        if self.stem.is_empty() || self.stem != name.stem || (qualified && !name.qualifier.is_empty()) {
            return None;
        }
        let is_plain = |unit: &Option<String>| unit.as_deref().is_none_or(|unit| PLAIN_UNITS.contains(&unit));
        let unit_fits = self.unit.is_none() || self.unit == name.unit || (is_plain(&self.unit) && is_plain(&name.unit));
        Some(match (unit_fits, qualified) {
            (false, _) => Likeness::OtherUnit,
            (true, true) => Likeness::Qualified,
            (true, false) => Likeness::Decorated,
        })
    }
}

/// Lower case and half width, with one kind of bracket and no punctuation that only decorates.
pub(super) fn normalise(text: &str) -> String {
    // No real header is longer, and every cell near the top of a sheet comes through here.
    let chars = text.chars().take(200).nfkc().flat_map(char::to_lowercase);
    chars
        .map(|c| match c {
            '[' | '【' | '〔' | '<' | '《' => '(',
            ']' | '】' | '〕' | '>' | '》' => ')',
            _ => c,
        })
        .filter(|&c| c.is_alphanumeric() || "()/,;、%‰¥$€+".contains(c))
        .collect()
}

pub(super) fn is_unit(text: &str) -> bool {
    PLAIN_UNITS.contains(&text) || MEASURES.contains(&text) || rescales_money(text)
}

/// 万元, 分, 美元 and the like.
pub(super) fn rescales_money(unit: &str) -> bool {
    let unit = unit.trim_start_matches("人民币");
    OTHER_MONEY.contains(&unit)
        || (unit.ends_with('元') && (2..=3).contains(&unit.chars().count()) && unit != "单元")
        || unit.contains("万元")
}
