use chrono::NaiveDate;
use kernel::{Id, Time};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Field, Kind, Line, Resource, Wording, districts};

/// A field's value as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Null,
    Text(String),
    Int(i64),
    Decimal(f64),
    Bool(bool),
    Date(NaiveDate),
    Time(Time),
    Texts(Vec<String>),
    Ints(Vec<i64>),
    Lines(Vec<Line>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        Self::Int(id.0)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

macro_rules! conversions {
    ($($variant:ident($type:ty) $($getter:ident)?),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        $(impl Value {
            pub fn $getter(&self) -> Option<$type> {
                if let Self::$variant(value) = self { Some(*value) } else { None }
            }
        })?
    )*};
}

conversions!(Text(String), Int(i64) as_int, Decimal(f64) as_decimal, Bool(bool) as_bool, Date(NaiveDate) as_date,
    Time(Time) as_time, Texts(Vec<String>), Lines(Vec<Line>));

impl Value {
    /// Reads one value of `field` from API text. Links stay as text until they are resolved, and what
    /// may be one of the tenant's own choices passes until it is admitted.
    pub(crate) fn parse(field: &Field, text: &str) -> Result<Self, String> {
        let trimmed = text.trim();
        let expected = |what: &str| format!("应为{what}");
        match field.kind {
            Kind::Password => Ok(text.into()),
            Kind::Text | Kind::LongText | Kind::Color | Kind::File(_) | Kind::Files(_) => Ok(trimmed.into()),
            Kind::Code | Kind::Codes | Kind::Link { .. } | Kind::Links { .. } => Ok(Self::Text(sheets::fold(text))),
            Kind::Integer | Kind::Id => trimmed.parse().map(Self::Int).map_err(|_| expected("整数")),
            Kind::Decimal => {
                let number = sheets::fold(text).parse::<f64>().ok().filter(|number| number.is_finite());
                number.map(Self::Decimal).ok_or_else(|| expected(" 0.25 这样的数字"))
            }
            Kind::District | Kind::Districts => districts::find(trimmed).map(Self::from),
            Kind::Lines(_) => Err("只能按包含的文字筛选".into()),
            Kind::Money => trimmed.parse().map(Self::Int).map_err(|_| expected("以分为单位的整数")),
            Kind::Boolean => match trimmed {
                "true" | "1" => Ok(true.into()),
                "false" | "0" => Ok(false.into()),
                _ => Err(expected(" true 或 false")),
            },
            Kind::Date => {
                kernel::clock::parse_date(text).map(Self::Date).ok_or_else(|| expected(" 2026-03-01 这样的日期"))
            }
            Kind::Time => Time::parse(text).map(Self::Time).ok_or_else(|| expected(" 2026-03-01 08:30:00 这样的时间")),
            Kind::Choice(dictionary) | Kind::Choices(dictionary) => match dictionary.find(trimmed) {
                Some(entry) => Ok(Self::choice(field, entry.value)),
                None if field.extensible && (!dictionary.is_numeric() || trimmed.parse::<i16>().is_ok()) => {
                    Ok(Self::choice(field, trimmed))
                }
                None => Err(Wording::default().expected(field)),
            },
        }
    }

    /// What a field holds when nothing is entered.
    pub(crate) fn blank(field: &Field) -> Self {
        match field.kind {
            _ if field.holds_texts() => Self::Texts(Vec::new()),
            Kind::Lines(_) => Self::Lines(Vec::new()),
            Kind::Links { .. } => Self::Ints(Vec::new()),
            _ => Self::Null,
        }
    }

    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::Texts(items) => items.is_empty(),
            Self::Ints(items) => items.is_empty(),
            Self::Lines(lines) => lines.is_empty(),
            _ => false,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn ids(&self) -> Vec<Id> {
        match self {
            Self::Int(id) => vec![Id(*id)],
            Self::Ints(ids) => ids.iter().copied().map(Id).collect(),
            _ => Vec::new(),
        }
    }

    fn choice(field: &Field, value: &str) -> Self {
        let numeric = matches!(field.kind, Kind::Choice(dictionary) if dictionary.is_numeric());
        value.parse().ok().filter(|_| numeric).map_or(value.into(), Self::Int)
    }

    /// Reads a choice as people write it, in the tenant's own texts.
    pub(crate) fn parse_choice(field: &Field, text: &str, wording: &Wording) -> Result<Self, String> {
        wording.find(field, text).map(|value| Self::choice(field, value)).ok_or_else(|| wording.expected(field))
    }

    pub(crate) fn choice_values(&self) -> Vec<String> {
        if let Self::Int(number) = self { vec![number.to_string()] } else { self.texts().to_vec() }
    }

    pub fn as_id(&self) -> Option<Id> {
        self.as_int().map(Id)
    }

    /// The id in a link that is required and resolved. Panics on anything else.
    pub fn linked(&self) -> Id {
        self.as_id().expect("a required link has an id")
    }

    pub fn lines(&self) -> &[Line] {
        if let Self::Lines(lines) = self { lines } else { &[] }
    }

    /// The texts of a list, the paths of files, or the texts of a link that has not been resolved yet.
    pub fn texts(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Texts(texts) => texts,
            _ => &[],
        }
    }

    /// As JSON that both PostgreSQL and the API read back to the same value.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Null => json!(null),
            Self::Text(text) => json!(text),
            Self::Int(number) => json!(number),
            Self::Decimal(number) => json!(number),
            Self::Bool(flag) => json!(flag),
            Self::Date(date) => json!(date),
            Self::Time(time) => json!(time.0),
            Self::Texts(texts) => json!(texts),
            Self::Ints(numbers) => json!(numbers),
            Self::Lines(lines) => json!(lines),
        }
    }

    /// As people read it. A link shows as its id; [`crate::Row::shown`] knows its title.
    pub(crate) fn shown(&self, field: &Field) -> Option<String> {
        self.worded(field, &Wording::default())
    }

    /// The same, with choices in the tenant's own texts.
    pub(crate) fn worded(&self, field: &Field, wording: &Wording) -> Option<String> {
        let named = |value: &str| match field.kind {
            Kind::District | Kind::Districts => districts::full_name(value).unwrap_or_else(|| value.into()),
            _ => field.dictionary().and_then(|choices| wording.text_of(choices, value)).unwrap_or(value).to_string(),
        };
        match self {
            _ if self.is_blank() => None,
            Self::Null => None,
            Self::Text(text) => Some(named(text)),
            Self::Int(fen) if matches!(field.kind, Kind::Money) => Some(kernel::money::yuan(*fen)),
            Self::Int(number) => Some(named(&number.to_string())),
            Self::Decimal(number) => Some(number.to_string()),
            Self::Lines(lines) => Some(format!("{} 行", lines.len())),
            Self::Bool(flag) => Some(if *flag { "是" } else { "否" }.into()),
            Self::Date(date) => Some(date.to_string()),
            Self::Time(time) => Some(time.to_string()),
            Self::Texts(texts) => Some(texts.iter().map(|text| named(text)).collect::<Vec<_>>().join(",")),
            Self::Ints(ids) => Some(ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}

/// Values for some of a resource's fields. One that is absent is kept; [`Value::Null`] clears.
#[derive(Clone, Debug, Default)]
pub struct Values(pub(crate) Vec<(&'static Field, Value)>);

impl Values {
    /// Values that code has worked out, by field name. Links are ids. Panics on a name that is not declared.
    pub fn of<'a>(resource: &'static Resource, values: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::default().with(resource, values)
    }

    /// See [`Self::of`].
    pub fn with<'a>(mut self, resource: &'static Resource, values: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        for (name, value) in values {
            self.set(resource.field(name).unwrap_or_else(|| panic!("{} declares {name}", resource.base())), value);
        }
        self
    }

    /// Null when it is absent.
    pub fn value(&self, name: &str) -> &Value {
        self.get(name).unwrap_or(&Value::Null)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(field, _)| field.name == name).map(|(_, value)| value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_text()
    }

    pub fn set(&mut self, field: &'static Field, value: Value) {
        self.0.retain(|(other, _)| other.name != field.name);
        self.0.push((field, value));
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let place = self.0.iter().position(|(field, _)| field.name == name)?;
        Some(self.0.remove(place).1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
