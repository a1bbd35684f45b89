use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const DEFAULT_PAGE_SIZE: i64 = 10;
const MAX_PAGE_SIZE: i64 = 1_000;
const MAX_PAGE_NO: i64 = 100_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub number: i64,
    pub size: i64,
}

impl Paging {
    pub fn new(page_no: Option<i64>, page_size: Option<i64>) -> Result<Self> {
        let (number, size) = (page_no.unwrap_or(1), page_size.unwrap_or(DEFAULT_PAGE_SIZE));
        if !(1..=MAX_PAGE_NO).contains(&number) {
            return Err(Error::field("pageNo", format!("页码 pageNo 应在 1 到 {MAX_PAGE_NO} 之间")));
        }
        if !(1..=MAX_PAGE_SIZE).contains(&size) {
            return Err(Error::field("pageSize", format!("每页条数 pageSize 应在 1 到 {MAX_PAGE_SIZE} 之间")));
        }
        Ok(Self { number, size })
    }

    pub fn offset(self) -> i64 {
        (self.number - 1) * self.size
    }

    /// This page of a list that is in memory whole.
    pub fn cut<T>(self, all: Vec<T>) -> Paged<T> {
        let total = all.len() as i64;
        self.of(all.into_iter().skip(self.offset() as usize).take(self.size as usize).collect(), total)
    }

    pub fn of<T>(self, records: Vec<T>, total: i64) -> Paged<T> {
        Paged { records, total, size: self.size, current: self.number, pages: (total + self.size - 1) / self.size }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Paged<T> {
    pub records: Vec<T>,
    pub total: i64,
    pub size: i64,
    pub current: i64,
    pub pages: i64,
}
