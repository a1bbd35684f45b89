//! The list grammar over the columns of a query that no declaration describes.

use kernel::clock::parse_date;
use kernel::{Error, Params, Result, Time};

use super::grammar::{self, Comparison, Position, Test};
use crate::report::CellKind;
use crate::sql::escape_like;

const MAX_VALUES: usize = 2_000;

/// A column that parameters may name.
pub struct Operand<'a> {
    pub name: &'a str,
    pub label: &'a str,
    pub kind: CellKind,
    /// Its value, of the type that its kind implies.
    pub value: String,
    /// Its value as people read it.
    pub text: String,
}

/// A WHERE clause, and the texts to bind to it in order.
pub struct Conditions {
    pub sql: String,
    pub values: Vec<String>,
}

impl Conditions {
    /// Parameters that name no column are ignored. The session must be in Beijing time.
    pub fn of(operands: &[Operand], params: &Params) -> Result<Self> {
        let mut all = Self { sql: "TRUE".into(), values: Vec::new() };
        for operand in operands {
            let name = operand.name;
            let given = |suffix| params.get::<String>(&format!("{name}{suffix}")).map(Option::unwrap_or_default);
            let (plain, begin, end) = (given("")?, given("_begin")?, given("_end")?);
            let any_of: Vec<String> = params.get(&format!("{name}_MultiString"))?.unwrap_or_default();
            let tests = [
                grammar::parse(&plain),
                Test::Compare(Comparison::Ge, begin.trim()).unless_empty(),
                Test::Compare(Comparison::Le, end.trim()).unless_empty(),
                Test::In(any_of.iter().map(String::as_str).collect()).unless_empty(),
            ];
            for test in tests.iter().flatten() {
                let condition = all.condition(operand, test)?;
                all.sql += &format!(" AND {condition}");
            }
        }
        let advanced = super::advanced_with(params, |name, test| {
            let operand = operands.iter().find(|operand| operand.name == name);
            all.condition(operand.ok_or_else(|| Error::invalid(format!("报表没有字段「{name}」")))?, test)
        })?;
        all.sql.extend(advanced.map(|rules| format!(" AND {rules}")));
        if all.values.len() > MAX_VALUES {
            return Err(Error::invalid(format!("筛选值太多：全部条件合计不能超过 {MAX_VALUES} 个")));
        }
        Ok(all)
    }

    fn condition(&mut self, operand: &Operand, test: &Test) -> Result<String> {
        let refusal = |reason| Error::field(operand.name, format!("筛选条件有误：{}{reason}", operand.label));
        self.test(operand, test).map_err(refusal)
    }

    fn bind(&mut self, value: String) -> String {
        self.values.push(value);
        format!("${}", self.values.len())
    }

    fn test(&mut self, operand: &Operand, test: &Test) -> Result<String, String> {
        let alternatives: Vec<_> = match test {
            Test::Compare(Comparison::Ne, given) => {
                return Ok(format!("({}) IS NOT TRUE", self.compare(operand, Comparison::Eq, given)?));
            }
            Test::Compare(comparison, given) => return self.compare(operand, *comparison, given),
            Test::In(given) => {
                given.iter().map(|one| self.compare(operand, Comparison::Eq, one)).collect::<Result<_, _>>()?
            }
            Test::Has(position, given) => {
                let before = if *position == Position::Start { "" } else { "%" };
                let after = if *position == Position::End { "" } else { "%" };
                let patterns = given.iter().map(|one| format!("{before}{}{after}", escape_like(one)));
                patterns.map(|pattern| format!("{} ILIKE {}", operand.text, self.bind(pattern))).collect()
            }
        };
        Ok(format!("({})", alternatives.join(" OR ")))
    }

    fn compare(&mut self, operand: &Operand, comparison: Comparison, given: &str) -> Result<String, String> {
        let (value, sign) = (&operand.value, ["=", "<>", ">", ">=", "<", "<="][comparison as usize]);
        let expected = |what: &str| format!("「{given}」应为{what}");
        let (value, given, cast) = match (operand.kind, parse_date(given), Time::parse(given)) {
            (CellKind::Text, ..) => (value.clone(), given.into(), "text"),
            (CellKind::Boolean, ..) if ["true", "false", "1", "0"].contains(&given) => {
                (value.clone(), given.into(), "boolean")
            }
            (CellKind::Boolean, ..) => return Err(expected(" true 或 false")),
            (CellKind::Id | CellKind::Number | CellKind::Money, ..) if is_decimal(given) => {
                (value.clone(), given.into(), "numeric")
            }
            (CellKind::Id | CellKind::Number | CellKind::Money, ..) => return Err(expected("数字")),
            // A date stands for its whole day, and a time for its whole second.
            (_, Some(day), _) => (format!("{value}::date"), day.to_string(), "date"),
            (CellKind::Date, _, Some(time)) => (value.clone(), time.beijing().date().to_string(), "date"),
            (_, _, Some(time)) => (format!("date_trunc('second', {value})"), time.to_string(), "timestamptz"),
            _ => return Err(expected(" 2026-03-01 这样的日期")),
        };
        Ok(format!("{value} {sign} {}::{cast}", self.bind(given)))
    }
}

fn is_decimal(text: &str) -> bool {
    text.parse::<f64>().is_ok() && text.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
}
