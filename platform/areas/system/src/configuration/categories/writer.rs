use async_trait::async_trait;
use kernel::{Error, Id, Op, Result};
use resource::{Resource, Value, Values, Writer, table};

const CODES_A_LETTER: i64 = 99;
const LONGEST_STEM: usize = 60;

pub(super) struct CategoryWriter;

#[async_trait]
impl Writer for CategoryWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        take_turn(op).await?;
        let parent = match values.text("parentCode") {
            Some(code) => by_code(op, code).await?,
            None => Id(values.get("pid").and_then(Value::as_int).unwrap_or(0)),
        };
        let mut values = values.clone();
        set(&mut values, resource, "pid", parent.0.into());
        if values.text("code").is_none() {
            set(&mut values, resource, "code", Value::Text(next_code(op, parent).await?));
        }
        table::insert_one(op, resource, &values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        let mut changes = changes.clone();
        if let Some(parent) = changes.get("pid").map(|parent| parent.as_int().unwrap_or(0)) {
            take_turn(op).await?;
            let below_itself = sqlx::query(
                "WITH RECURSIVE above AS (SELECT $1 AS id UNION SELECT c.pid FROM sys_category c JOIN above USING (id))
                 SELECT FROM above WHERE id = $2",
            );
            if below_itself.bind(parent).bind(id).fetch_optional(op.db()).await?.is_some() {
                return Err(Error::field("pid", "上级分类不能是它自己或它的下级"));
            }
            set(&mut changes, resource, "pid", parent.into());
        }
        table::update(op, resource, &[(id, &changes)]).await
    }
}

fn set(values: &mut Values, resource: &'static Resource, name: &str, value: Value) {
    values.set(resource.field(name).expect("the field is declared"), value);
}

/// Two moves that are each fine could make a cycle together, and two new rows could take one code.
async fn take_turn(op: &mut Op) -> Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('sys_category'))").execute(op.db()).await?;
    Ok(())
}

async fn by_code(op: &mut Op, code: &str) -> Result<Id> {
    let found = sqlx::query_scalar("SELECT id FROM sys_category WHERE lower(code) = lower($1)").bind(code);
    found.fetch_optional(op.db()).await?.ok_or_else(|| Error::field("parentCode", format!("上级编码「{code}」不存在")))
}

/// The parent's code and a free step: `A01` under no parent, `A01A02` under `A01`.
pub(in crate::configuration) async fn next_code(op: &mut Op, parent: Id) -> Result<String> {
    let family = sqlx::query_as(
        "SELECT (SELECT code FROM sys_category WHERE id = $1), count(*) FROM sys_category WHERE pid = $1",
    );
    let (stem, mut place): (Option<String>, i64) = family.bind(parent).fetch_one(op.db()).await?;
    let stem = stem.filter(|stem| stem.len() <= LONGEST_STEM).unwrap_or_default();
    loop {
        let code = format!("{stem}{}", step(place));
        let taken = sqlx::query("SELECT FROM sys_category WHERE lower(code) = lower($1)").bind(&code);
        if taken.fetch_optional(op.db()).await?.is_none() {
            return Ok(code);
        }
        place += 1;
    }
}

/// A01 to A99, on to Z99, then AA01, as a spreadsheet names its columns.
fn step(place: i64) -> String {
    let columns =
        std::iter::successors(Some(place / CODES_A_LETTER), |column| (*column >= 26).then(|| column / 26 - 1));
    let letters: Vec<char> = columns.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
    format!("{}{:02}", letters.iter().rev().collect::<String>(), place % CODES_A_LETTER + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn steps_never_run_out() {
        assert_eq!([0, 98, 99, 26 * 99 - 1, 26 * 99].map(super::step), ["A01", "A99", "B01", "Z99", "AA01"]);
    }
}
