//! Quartz cron expressions, in Beijing time: seconds come first, and 1 is Sunday.

use croner::parser::{CronParser, Seconds};
use kernel::Time;

const FIELDS: [(&str, &str); 7] = [
    ("秒", "0–59"),
    ("分", "0–59"),
    ("时", "0–23"),
    ("日", "1–31，或 L、15W"),
    ("月", "1–12 或 JAN–DEC"),
    ("周", "1–7（1 是周日）或 SUN–SAT，或 6L、6#3"),
    ("年", "四位年份"),
];
const DAY: usize = 3;
const WEEKDAY: usize = 5;

pub struct Cron(croner::Cron);

impl Cron {
    /// A refusal follows the words "Cron 表达式".
    pub fn parse(expression: &str) -> Result<Self, String> {
        let mut parts: Vec<&str> = expression.split_whitespace().collect();
        if !(6..=7).contains(&parts.len()) {
            return Err(format!("应有 6 或 7 段（秒 分 时 日 月 周 [年]），现在是 {} 段", parts.len()));
        }
        // Unix cron would OR the two, which whoever writes both seldom means.
        if (parts[DAY] == "?") == (parts[WEEKDAY] == "?") {
            return Err("的「日」和「周」必须有且只有一个写成 ?".into());
        }
        if parts[WEEKDAY].eq_ignore_ascii_case("L") {
            parts[WEEKDAY] = "7";
        }
        for (place, part) in parts.iter().enumerate() {
            let mut alone = ["*"; 7];
            alone[place] = part;
            if !part.is_ascii() || part.starts_with('+') || read(&alone).is_none() {
                let (name, allowed) = FIELDS[place];
                return Err(format!("的「{name}」不能是 {part}，应为 {allowed}"));
            }
        }
        read(&parts).map(Self).ok_or_else(|| "的格式不正确".into())
    }

    /// `None` once it has run out.
    pub fn next_after(&self, time: Time) -> Option<Time> {
        // Beijing has no daylight saving, so its wall clock can stand in for UTC.
        let wall = chrono::DateTime::from_timestamp(time.beijing().and_utc().timestamp(), 0)?;
        self.0.find_next_occurrence(&wall, false).ok().map(|next| Time::from_beijing(next.naive_utc()))
    }
}

fn read(parts: &[&str]) -> Option<croner::Cron> {
    let quartz = CronParser::builder().seconds(Seconds::Required).alternative_weekdays(true).sloppy_ranges(true);
    quartz.build().parse(&parts.join(" ")).ok()
}
