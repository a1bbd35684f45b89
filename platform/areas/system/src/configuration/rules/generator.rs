//! The registered kinds of fill rule.

use kernel::secret::random_bytes;
use kernel::{Error, Id, Op, Params, Result};
use resource::{Dictionary, Entry};

use crate::configuration::categories;

pub(super) static KINDS: Dictionary = Dictionary {
    code: "fill_rule_kind",
    entries: &[Entry::new("serial", "流水号"), Entry::new("random", "随机码"), Entry::new("category", "分类编码")],
};

const MAX_PREFIX_CHARS: usize = 20;
const DATES: [(&str, &str); 4] = [("none", ""), ("year", "%Y"), ("month", "%Y%m"), ("day", "%Y%m%d")];
/// Without the look-alikes 0, 1, I and O.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

pub(super) enum Generator {
    /// Counts from 1 for each prefix and date.
    Serial {
        prefix: String,
        date: &'static str,
        digits: usize,
    },
    Random {
        prefix: String,
        length: usize,
    },
    Category,
}

#[derive(Clone, Copy)]
pub(super) enum Draw {
    /// Shows the next value, and leaves it for whoever takes it.
    Peek,
    Take,
}

fn refusal(reason: &str) -> Error {
    Error::field("ruleParams", format!("规则参数{reason}"))
}

/// A rule's parameters. Each is taken out as it is read, so that a misspelt one is left over.
struct Settings(Params);

impl Settings {
    fn text(&mut self, name: &str) -> Result<Option<String>> {
        let text = self.0.get(name).map_err(|_| refusal(&format!("中 {name} 的格式不正确")))?;
        self.0.0.remove(name);
        Ok(text)
    }

    fn prefix(&mut self) -> Result<String> {
        let prefix = self.text("prefix")?.unwrap_or_default();
        match prefix.chars().count() <= MAX_PREFIX_CHARS && !prefix.contains(char::is_control) {
            true => Ok(prefix),
            false => Err(refusal(&format!("中的前缀应为 {MAX_PREFIX_CHARS} 个以内的可见字符"))),
        }
    }

    fn count(&mut self, name: &str, usual: usize, (least, most): (usize, usize)) -> Result<usize> {
        let count = self.text(name)?.map_or(Some(usual), |text| text.parse().ok());
        let count = count.filter(|count| (least..=most).contains(count));
        count.ok_or_else(|| refusal(&format!("中的位数 {name} 应在 {least} 到 {most} 之间")))
    }

    fn date(&mut self) -> Result<&'static str> {
        let name = self.text("date")?.unwrap_or_else(|| "day".into());
        let found = DATES.into_iter().find(|(known, _)| *known == name).map(|(_, format)| format);
        found.ok_or_else(|| refusal("中的 date 应为 none、year、month 或 day"))
    }
}

impl Generator {
    pub(super) fn parse(kind: &str, params: Option<&str>) -> Result<Self> {
        let given = serde_json::from_str(params.unwrap_or("{}"));
        let mut given = Settings(given.map_err(|_| refusal(r#"应为 {"prefix":"SO"} 这样的 JSON 对象"#))?);
        let generator = match kind {
            "serial" => Self::Serial {
                prefix: given.prefix()?,
                date: given.date()?,
                digits: given.count("digits", 4, (1, 12))?,
            },
            "random" => Self::Random { prefix: given.prefix()?, length: given.count("length", 8, (4, 32))? },
            "category" => Self::Category,
            other => return Err(Error::field("ruleClass", format!("没有生成方式「{other}」"))),
        };
        match given.0.0.keys().next() {
            Some(unknown) => Err(refusal(&format!("中的 {unknown} 不是这种生成方式的参数"))),
            None => Ok(generator),
        }
    }

    pub(super) async fn next(self, op: &mut Op, parent: Option<Id>, draw: Draw) -> Result<String> {
        match self {
            Self::Serial { prefix, date, digits } => {
                let stem = format!("{prefix}{}", op.now().beijing().format(date));
                let number = sqlx::query_scalar(match draw {
                    Draw::Peek => "SELECT coalesce(max(last), 0) + 1 FROM serial_number WHERE stem = $1",
                    Draw::Take => {
                        "INSERT INTO serial_number AS s VALUES ($1, 1) \
                         ON CONFLICT (stem) DO UPDATE SET last = s.last + 1 RETURNING last"
                    }
                });
                let number: i64 = number.bind(&stem).fetch_one(op.db()).await?;
                Ok(format!("{stem}{number:0digits$}"))
            }
            Self::Random { prefix, length } => {
                let letters = random_bytes::<32>().map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
                Ok(prefix.chars().chain(letters.into_iter().take(length)).collect())
            }
            Self::Category => categories::next_code(op, parent.unwrap_or(Id(0))).await,
        }
    }
}
