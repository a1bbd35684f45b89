//! Dates and times in the spellings people use.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::ValueError::{self, AmbiguousDate, NoSuchDate, NotDate};
use crate::text::is_digits;

const BEIJING_OFFSET: TimeDelta = TimeDelta::hours(8);
/// Excel's day numbers for 1950 to 2099. Any other bare number is more likely a year, a month or a mistake.
const SERIALS: RangeInclusive<f64> = 18_264.0..=73_050.0;
const YEARS: RangeInclusive<u32> = 1900..=9999;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Reads folded text as Beijing wall time.
pub(super) fn parse(text: &str) -> Result<NaiveDateTime, ValueError> {
    if let Some(value) = from_serial(text) {
        return Ok(value);
    }
    let text = with_colons(&without_chinese_weekday(text).to_lowercase());
    let (day, clock) = split_clock(&text);
    let day = parse_day(day)?;
    if clock.is_empty() {
        return Ok(day.into());
    }
    let (clock, offset) = split_offset(clock)?;
    Ok(day.and_time(parse_clock(clock)?) - offset + BEIJING_OFFSET)
}

fn from_serial(text: &str) -> Option<NaiveDateTime> {
    let serial = text.parse().ok().filter(|serial| SERIALS.contains(serial))?;
    let epoch = NaiveDateTime::from(NaiveDate::from_ymd_opt(1899, 12, 30)?);
    Some(epoch + TimeDelta::seconds((serial * 86_400.0_f64).round() as i64))
}

fn without_chinese_weekday(text: &str) -> String {
    let Some((before, after)) = text.split_once("星期").or(text.split_once('周')) else { return text.to_owned() };
    let after = after.trim_start_matches(['一', '二', '三', '四', '五', '六', '日', '天', ')']);
    format!("{} {after}", before.trim_end_matches('('))
}

/// Respells `8时30分` and `20260301083000` with colons, so that one parser reads every time of day.
fn with_colons(text: &str) -> String {
    if text.len() == 14 && is_digits(text) {
        return format!("{} {}:{}:{}", &text[..8], &text[8..10], &text[10..12], &text[12..]);
    }
    text.replace(['时', '点', '分'], ":").replace('秒', "")
}

/// Splits before the hour, or before the 上午 or 下午 in front of it.
fn split_clock(text: &str) -> (&str, &str) {
    let Some(colon) = text.find(':') else { return (text, "") };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    let day = day.strip_suffix("上午").or(day.strip_suffix("下午")).unwrap_or(day);
    (day.strip_suffix('t').unwrap_or(day), text[day.len()..].trim())
}

fn parse_day(text: &str) -> Result<NaiveDate, ValueError> {
    let is_weekday = |word: &str| WEEKDAYS.iter().any(|name| abbreviates(word, name));
    let parts = text.split(['-', '/', '.', ',', ' ', '。', '年', '月', '日', '号']);
    let mut parts: Vec<&str> = parts.filter(|part| !part.is_empty() && !is_weekday(part)).collect();
    let named_month = parts.iter().enumerate().find_map(|(at, part)| {
        let month = MONTHS.iter().position(|name| abbreviates(part, name))?;
        Some((at, month as u32 + 1))
    });
    if let Some((at, month)) = named_month {
        parts.remove(at);
        return match parts[..] {
            [year, day] | [day, year] if year.len() == 4 && is_digits(year) => {
                let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
                calendar(number(year)?, month, number(day)?)
            }
            [_, _] => Err(AmbiguousDate),
            _ => Err(NotDate),
        };
    }
    if !parts.iter().all(|part| is_digits(part)) {
        return Err(NotDate);
    }
    match parts[..] {
        [all] if all.len() == 8 => calendar(number(&all[..4])?, number(&all[4..6])?, number(&all[6..])?),
        [year, month, day] if year.len() == 4 => calendar(number(year)?, number(month)?, number(day)?),
        [first, second, year] if year.len() == 4 => match (number(first)?, number(second)?) {
            // Only one order can be meant when a part is too large for a month, or both are the same.
            (day, month) | (month, day) if day > 12 || day == month => calendar(number(year)?, month, day),
            _ => Err(AmbiguousDate),
        },
        [_, _, _] => Err(AmbiguousDate),
        _ => Err(NotDate),
    }
}

fn abbreviates(word: &str, name: &str) -> bool {
    word.len() >= 3 && name.starts_with(word)
}

fn calendar(year: u32, month: u32, day: u32) -> Result<NaiveDate, ValueError> {
    YEARS.contains(&year).then(|| NaiveDate::from_ymd_opt(year as i32, month, day)).flatten().ok_or(NoSuchDate)
}

/// Splits off `Z`, `UTC`, `+09:00` or `GMT-0500`. Without one the time is Beijing's.
fn split_offset(text: &str) -> Result<(&str, TimeDelta), ValueError> {
    let without_utc = |text| ["z", "utc", "gmt"].iter().find_map(|zone| str::strip_suffix(text, zone));
    let Some(at) = text.find(['+', '-']) else {
        return Ok(without_utc(text).map_or((text, BEIJING_OFFSET), |clock| (clock, TimeDelta::zero())));
    };
    let digits = text[at + 1..].replace(':', "");
    let (hours, minutes) = match number(&digits)? {
        hours if digits.len() <= 2 => (hours, 0),
        both => (both / 100, both % 100),
    };
    if hours > 14 || minutes > 59 {
        return Err(NotDate);
    }
    let offset = TimeDelta::minutes(i64::from(hours * 60 + minutes));
    let clock = text[..at].trim_end();
    Ok((without_utc(clock).unwrap_or(clock), if text[at..].starts_with('-') { -offset } else { offset }))
}

fn parse_clock(text: &str) -> Result<NaiveTime, ValueError> {
    let text = text.trim();
    let half_day = [("am", 0), ("上午", 0), ("pm", 12), ("下午", 12)]
        .iter()
        .find_map(|&(mark, start)| Some((text.strip_prefix(mark).or(text.strip_suffix(mark))?, start)));
    let clock = half_day.map_or(text, |(clock, _)| clock).trim();
    let clock = match clock.split_once('.') {
        Some((clock, subseconds)) if is_digits(subseconds) => clock,
        _ => clock,
    };
    let parts: Vec<u32> = clock.trim_end_matches(':').split(':').map(number).collect::<Result<_, _>>()?;
    let (hour, minute, second) = match parts[..] {
        [hour] => (hour, 0, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return Err(NotDate),
    };
    let hour = match half_day {
        Some((_, start)) if hour <= 12 => hour % 12 + start,
        _ => hour,
    };
    NaiveTime::from_hms_opt(hour, minute, second).ok_or(NoSuchDate)
}

fn number(digits: &str) -> Result<u32, ValueError> {
    digits.parse().map_err(|_| NotDate)
}
