//! A file's rows as checked values. Nothing here asks the database.

use std::collections::HashMap;
use std::path::Path;

use kernel::{Error, ErrorKind, Result};
use sheets::{Cell, ReadError, ReadOptions, Table, Wanted};

use super::report::RowError;
use crate::{Field, Kind, Resource, Value, Values, Wording, input};

pub(super) struct Source {
    pub(super) table: Table,
    /// The field of each column that has one, with the column's place.
    pub(super) columns: Vec<(usize, &'static Field)>,
    pub(super) wording: Wording,
}

/// What one row says. Blank cells are absent, and links are still text.
pub(super) struct Parsed {
    pub(super) values: Values,
    pub(super) faults: Vec<Fault>,
}

pub(super) struct Fault {
    /// `None` when the row as a whole is at fault.
    pub(super) field: Option<&'static Field>,
    pub(super) message: String,
}

impl Fault {
    /// `reason` follows the field's label.
    pub(super) fn of(field: &'static Field, reason: &str) -> Self {
        Self { field: Some(field), message: format!("{}{reason}", field.label) }
    }
}

impl Source {
    pub(super) fn read(
        path: &Path,
        fields: &[&'static Field],
        mut options: ReadOptions,
        wording: Wording,
    ) -> Result<Self> {
        let wanted = fields.iter().map(|field| Wanted {
            key: field.name.clone(),
            names: std::iter::once(&field.label).chain(field.aliases).map(|name| name.to_string()).collect(),
        });
        options.wanted = wanted.collect();
        let table = sheets::read(path, &options).map_err(|error| match error {
            ReadError::Io(cause) => cause.into(),
            _ if error.is_too_large() => Error::new(ErrorKind::TooLarge, error.to_string()),
            _ => Error::invalid(error.to_string()),
        })?;
        let columns = table.columns.iter().enumerate().filter_map(|(place, column)| {
            Some((place, *fields.iter().find(|field| column.key.as_ref() == Some(&field.name))?))
        });
        Ok(Self { columns: columns.collect(), table, wording })
    }

    pub(super) fn place_of(&self, field: &Field) -> Option<usize> {
        self.columns.iter().find(|(_, mapped)| mapped.name == field.name).map(|(place, _)| *place)
    }

    pub(super) fn parse(&self, row: &sheets::Row) -> Parsed {
        let mut parsed = Parsed { values: Values::default(), faults: Vec::new() };
        if let Some(problem) = &row.problem {
            parsed.faults.push(Fault { field: None, message: problem.clone() });
            return parsed;
        }
        for &(place, field) in &self.columns {
            match value(field, &row.cells[place], &self.wording) {
                Ok(value) if value.is_blank() => {}
                Ok(value) => parsed.values.0.push((field, value)),
                Err(reason) => parsed.faults.push(Fault::of(field, &reason)),
            }
        }
        parsed
    }

    /// The rows in the order to store them: the sheet's, except that a parent comes before its children.
    pub(super) fn parents_first(&self, resource: &Resource) -> Vec<&sheets::Row> {
        let rows = &self.table.rows;
        let parent = resource.parent_name.and_then(|name| self.place_of(resource.field(name)?));
        let Some((key, parent)) = resource.key_field().and_then(|key| self.place_of(key)).zip(parent) else {
            return rows.iter().collect();
        };
        let code = |row: usize, place: usize| {
            Some(rows[row].cells.get(place)?.code().ok()?.to_lowercase()).filter(|code| !code.is_empty())
        };
        let places: HashMap<_, _> = (0..rows.len()).rev().filter_map(|row| Some((code(row, key)?, row))).collect();
        let (mut ordered, mut placed) = (Vec::new(), vec![false; rows.len()]);
        for row in 0..rows.len() {
            let upwards = std::iter::successors(Some(row), |row| places.get(&code(*row, parent)?).copied());
            let waiting: Vec<_> = upwards.take_while(|row| !std::mem::replace(&mut placed[*row], true)).collect();
            ordered.extend(waiting.into_iter().rev().map(|row| &rows[row]));
        }
        ordered
    }

    /// A fault as the user is told of it: by the sheet's own row number, header and value.
    pub(super) fn error(&self, row: &sheets::Row, fault: Fault) -> RowError {
        let (column, value) = match fault.field.and_then(|field| self.place_of(field)) {
            Some(place) => (self.table.columns[place].header.clone(), row.cells[place].shown()),
            None => (fault.field.map_or("", |field| field.label).into(), String::new()),
        };
        RowError::new(row.number, column, &value, &fault.message)
    }
}

fn value(field: &Field, cell: &Cell, wording: &Wording) -> Result<Value, String> {
    let free_text = matches!(field.kind, Kind::Text | Kind::LongText);
    // People write "无" or "-" where an optional value is missing.
    let stands_for_blank = !free_text && !field.required && cell.is_placeholder();
    if cell.is_blank() || (stands_for_blank && wording.find(field, &cell.shown()).is_none()) {
        return Ok(Value::Null);
    }
    let unreadable = |error: sheets::ValueError| format!("：{error}");
    let choice = |text: &str| Value::parse_choice(field, text, wording);
    let value = match field.kind {
        Kind::Text | Kind::LongText | Kind::Password | Kind::File(_) => Value::Text(cell.text().map_err(unreadable)?),
        Kind::Integer | Kind::Id => Value::Int(cell.integer().map_err(unreadable)?),
        Kind::Money => Value::Int(cell.fen().map_err(unreadable)?),
        Kind::Boolean => Value::Bool(cell.boolean().map_err(unreadable)?),
        Kind::Date => Value::Date(cell.date().map_err(unreadable)?),
        Kind::Time => Value::Time(kernel::Time::from_beijing(cell.date_time().map_err(unreadable)?)),
        Kind::Choices(_) => input::list(field, cell.list().map_err(unreadable)?.iter().map(|item| choice(item)))?,
        Kind::Links { .. } | Kind::Files(_) | Kind::Districts | Kind::Codes => {
            input::list(field, cell.list().map_err(unreadable)?.iter().map(|item| Value::parse(field, item)))?
        }
        Kind::Code | Kind::Link { .. } => Value::Text(cell.code().map_err(unreadable)?),
        Kind::Decimal | Kind::District | Kind::Lines(_) => Value::parse(field, &cell.shown())?,
        Kind::Color => Value::parse(field, &cell.code().map_err(unreadable)?)?,
        Kind::Choice(_) => choice(&cell.code().map_err(unreadable)?)?,
    };
    if value.texts().iter().any(|text| text.contains('\0')) {
        return Err("不能含有空字符（NUL）".into());
    }
    input::checked(field, value)
}
