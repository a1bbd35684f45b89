//! From the JSON of a form or a command to checked values.

use std::collections::HashSet;

use kernel::{Context, Error, Params, Result};

use crate::{Field, Kind, Value, Values, lines};

const MAX_CODES: usize = 10_000;

/// The values for a new row or a command: defaults filled in, and nothing required missing.
pub fn parse_new(context: &Context, fields: &'static [Field], params: &Params) -> Result<Values> {
    let mut values = parse_given(context, fields.iter().filter(|field| field.on_add), params)?;
    values.0.retain(|(_, value)| !value.is_blank());
    for field in fields.iter().filter(|field| field.on_add) {
        suggest(context, &mut values, field);
        fill_default(&mut values, field).map_err(|reason| refusal(field, &reason))?;
    }
    Ok(values)
}

/// The values for an edit. Other fields are ignored, because clients send whole rows back.
pub(crate) fn parse_changes(context: &Context, fields: &'static [Field], params: &Params) -> Result<Values> {
    let values = parse_given(context, fields.iter().filter(|field| field.on_edit), params)?;
    match values.0.iter().find(|(field, value)| value.is_blank() && (field.required || field.default.is_some())) {
        Some((field, _)) => Err(refusal(field, REQUIRED)),
        None => Ok(values),
    }
}

const REQUIRED: &str = "不能为空";

pub(crate) fn suggest(context: &Context, values: &mut Values, field: &'static Field) {
    if let (None, Some(suggested)) = (values.get(&field.name), field.suggested(context)) {
        values.set(field, suggested);
    }
}

pub(crate) fn fill_default(values: &mut Values, field: &'static Field) -> Result<(), String> {
    match (values.get(&field.name), &field.default) {
        (None, Some(default)) => values.set(field, default.clone()),
        (None, None) if field.required => return Err(REQUIRED.into()),
        _ => {}
    }
    Ok(())
}

pub(crate) fn parse_given(
    context: &Context,
    fields: impl Iterator<Item = &'static Field>,
    params: &Params,
) -> Result<Values> {
    let mut values = Values::default();
    for field in fields.filter(|field| params.0.contains_key(&field.name)) {
        let value = parse_one(context, field, params)?;
        match field.guard {
            // A masked field comes back null in an echoed row, and must not be cleared by that.
            Some(_) if value.is_blank() && field.is_masked_for(context) => continue,
            Some(permission) => context.require(permission)?,
            None => {}
        }
        values.set(field, value);
    }
    Ok(values)
}

fn parse_one(context: &Context, field: &Field, params: &Params) -> Result<Value> {
    let misshapen = |_| refusal(field, "的格式不正确");
    let value = match field.kind {
        Kind::Lines(table) => return lines::parse(context, field, table, params),
        kind if field.holds_texts() || matches!(kind, Kind::Links { .. }) => {
            let items: Vec<String> = params.get(&field.name).map_err(misshapen)?.unwrap_or_default();
            list(field, items.iter().map(|item| Value::parse(field, item)))
        }
        _ => match params.get::<String>(&field.name).map_err(misshapen)? {
            Some(text) if !text.trim().is_empty() => Value::parse(field, &text),
            _ => Ok(Value::Null),
        },
    };
    value.and_then(|value| checked(field, value)).map_err(|reason| refusal(field, &reason))
}

/// The items of a field that holds several, once each and in a fixed order, so that equal lists compare equal.
pub(crate) fn list(field: &Field, items: impl Iterator<Item = Result<Value, String>>) -> Result<Value, String> {
    let mut texts = Vec::new();
    for item in items {
        texts.extend_from_slice(item?.texts());
    }
    if let Kind::Codes = field.kind {
        let mut seen = HashSet::new();
        texts.retain(|code| !code.is_empty() && seen.insert(code.to_lowercase()));
        texts
            .iter()
            .try_for_each(|code| check_text(field, code).map_err(|reason| format!("「{code:.40}」{reason}")))?;
        return if texts.len() > MAX_CODES {
            Err(format!("一次不能超过 {MAX_CODES} 个"))
        } else {
            Ok(texts.into())
        };
    }
    // Files stay in the order that the user gave them.
    if let Kind::Files(rule) = field.kind {
        let mut seen = HashSet::new();
        texts.retain(|path| seen.insert(path.clone()));
        return if texts.len() > rule.most {
            Err(format!("不能超过 {} 个文件", rule.most))
        } else {
            Ok(Value::Texts(texts))
        };
    }
    let place = |text: &str| {
        field.dictionary().and_then(|choices| choices.entries.iter().position(|entry| entry.value == text))
    };
    texts.sort_by_cached_key(|text| (place(text), text.clone()));
    texts.dedup();
    Ok(Value::Texts(texts))
}

/// Applies a field's own rules, for forms and sheets alike.
pub(crate) fn checked(field: &Field, value: Value) -> Result<Value, String> {
    let (least, most) = field.range;
    match &value {
        _ if value.is_blank() => return Ok(Value::blank(field)),
        Value::Text(text) if field.is_textual() => check_text(field, text)?,
        Value::Int(number) if matches!(field.kind, Kind::Integer | Kind::Money) && !(least..=most).contains(number) => {
            let shown = |bound| Value::Int(bound).shown(field).unwrap_or_default();
            return Err(if *number < least {
                format!("不能小于 {}", shown(least))
            } else {
                format!("不能大于 {}", shown(most))
            });
        }
        Value::Decimal(number) if *number < least as f64 => return Err(format!("不能小于 {least}")),
        Value::Decimal(number) if *number > most as f64 => return Err(format!("不能大于 {most}")),
        _ => {}
    }
    Ok(value)
}

fn check_text(field: &Field, text: &str) -> Result<(), String> {
    if text.chars().count() > field.max_length {
        return Err(format!("不能超过 {} 个字符", field.max_length));
    }
    let allowed = |character| matches!(field.kind, Kind::LongText) && matches!(character, '\n' | '\r' | '\t');
    if text.chars().any(|character| character.is_control() && !allowed(character)) {
        return Err("不能含有换行或控制字符".into());
    }
    let is_color = |hex: &str| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
    if matches!(field.kind, Kind::Color) && !text.strip_prefix('#').is_some_and(is_color) {
        return Err("应为 #1890FF 这样的颜色值".into());
    }
    Ok(field.check.map_or(Ok(()), |check| check(text))?)
}

pub(crate) fn refusal(field: &Field, reason: &str) -> Error {
    Error::field(&field.name, format!("{}{reason}", field.label))
}
