//! A dictionary's items. Code depends on the values of built-in ones, so only their wording changes.

use async_trait::async_trait;
use kernel::{Audience, Error, Id, Op, Page, Result};
use resource::{
    BuiltIn, Dictionary, Entry, Field, Resource, RowCommand, RowIn, Scope, Value, Values, Verb, Writer, table,
};

use super::{FOLDER, TITLE, is_built_in};

static ITEM_STATUS: Dictionary = Dictionary {
    code: "dict_item_status",
    entries: &[Entry::state("1", "启用", "green"), Entry::state("0", "停用", "default")],
};

static TAG_COLOR: Dictionary = Dictionary {
    code: "tag_color",
    entries: &[
        Entry::state("default", "灰色", "default"),
        Entry::state("red", "红色", "red"),
        Entry::state("volcano", "朱红", "volcano"),
        Entry::state("orange", "橙色", "orange"),
        Entry::state("gold", "金色", "gold"),
        Entry::state("lime", "青柠", "lime"),
        Entry::state("green", "绿色", "green"),
        Entry::state("cyan", "青色", "cyan"),
        Entry::state("blue", "蓝色", "blue"),
        Entry::state("geekblue", "深蓝", "geekblue"),
        Entry::state("purple", "紫色", "purple"),
        Entry::state("magenta", "洋红", "magenta"),
    ],
};

pub(in crate::configuration) fn resource() -> Resource {
    let page = Page::new("sys/dictItem", "字典项", FOLDER, "/configuration/dictionaries").audience(Audience::Everyone);
    // Several choices travel, and are written in a cell, joined by commas.
    let no_comma = |text: &str| if text.contains([',', '，']) { Err("不能含有逗号") } else { Ok(()) };
    let restore = RowCommand::new("restore", "恢复默认", restore)
        .when(|row| is_built_in(row) && *row.value("customized") == Value::Bool(true), "不是改动过的内置项")
        .confirm("名称、颜色、排序和状态将恢复为系统自带的。");
    Resource::new(page, "字典项", "sys_dict_item", Scope::UNSCOPED_ONLY)
        .part_of(super::BASE)
        .fields([
            Field::text("item_text", "名称").required().searchable().max_length(64).check(no_comma),
            Field::code("item_value", "数据值").required().searchable().max_length(64).check(no_comma),
            Field::link("dict_id", "字典", super::BASE).required().fixed(),
            Field::choice("color", "标签颜色", &TAG_COLOR),
            Field::integer("sort_order", "排序").range(-9_999, 99_999).help("小的在前。不填则排在最后"),
            Field::choice("status", "状态", &ITEM_STATUS).default(1),
            Field::long_text("description", "描述").max_length(500),
            Field::boolean("builtin", "内置").read_only(),
            Field::boolean("customized", "改动过").read_only().unlisted(),
        ])
        .only_where("t.dict_id IN (SELECT id FROM sys_dict WHERE deleted_at IS NULL)")
        .verbs(Verb::ALL)
        .command(restore)
        .deletable_when(|row| !is_built_in(row), "是内置的")
        .writer(ItemWriter)
}

/// An item as it is stored, with the code of its dictionary if that is a built-in one.
#[derive(sqlx::FromRow)]
struct Item {
    item_text: String,
    item_value: String,
    enabled: bool,
    builtin: bool,
    built_in_code: Option<String>,
    has_namesake: bool,
}

impl Item {
    /// The lock on the dictionary makes its items change one at a time.
    async fn lock(op: &mut Op, id: Id) -> Result<Self> {
        let lock = sqlx::query(
            "SELECT FROM sys_dict WHERE id = (SELECT dict_id FROM sys_dict_item WHERE id = $1) FOR NO KEY UPDATE",
        );
        lock.bind(id).execute(op.db()).await?;
        let item = sqlx::query_as(
            "SELECT i.item_text, i.item_value, i.status = 1 AS enabled, i.builtin,
                    CASE WHEN d.builtin THEN d.dict_code END AS built_in_code,
                    EXISTS (SELECT FROM sys_dict_item x WHERE x.dict_id = d.id AND x.id <> i.id
                            AND x.item_text = i.item_text) AS has_namesake
             FROM sys_dict_item i JOIN sys_dict d ON d.id = i.dict_id WHERE i.id = $1",
        );
        Ok(item.bind(id).fetch_one(op.db()).await?)
    }

    fn built_in(&self, op: &Op) -> Option<BuiltIn> {
        BuiltIn::find(op, self.built_in_code.as_deref()?)
    }

    /// A page with a row that has chosen it.
    async fn used_by(&self, op: &mut Op) -> Result<Option<&'static str>> {
        let Some(built_in) = self.built_in(op) else { return Ok(None) };
        built_in.page_holding(op, &self.item_value).await
    }
}

/// Checks an item as it has just been written, and lets every node see it.
async fn settle(op: &mut Op, id: Id) -> Result<()> {
    let item = Item::lock(op, id).await?;
    if item.has_namesake {
        return Err(Error::conflict(format!("这个字典已有名为「{}」的字典项", item.item_text)).on("itemText"));
    }
    let Some(built_in) = item.built_in(op) else { return Ok(()) };
    let is_fixed = format!("内置字典「{}」的取值由系统的流程决定", built_in.name());
    if !built_in.is_extensible() && !item.builtin {
        return Err(Error::conflict(format!("{is_fixed}，不能增加字典项")));
    }
    if !built_in.is_extensible() && !item.enabled {
        return Err(Error::conflict(format!("{is_fixed}，不能停用")).on("status"));
    }
    let is_plain_number = item.item_value.parse::<i16>().is_ok_and(|number| number.to_string() == item.item_value);
    if built_in.dictionary.is_numeric() && !is_plain_number {
        return Err(Error::field("itemValue", "这个字典的数据值应为 32767 以内的整数"));
    }
    op.raise_wording_version().await
}

/// Fills in a blank place in the order.
async fn placed(op: &mut Op, resource: &'static Resource, values: &Values, item: Option<Id>) -> Result<Values> {
    let mut values = values.clone();
    let is_blank = values.get("sortOrder").map_or(item.is_none(), |place| *place == Value::Null);
    if let Some(field) = resource.field("sortOrder").filter(|_| is_blank) {
        let last = sqlx::query_scalar(
            "SELECT coalesce(max(sort_order), 0) + 1::bigint FROM sys_dict_item
             WHERE dict_id = coalesce($1, (SELECT dict_id FROM sys_dict_item WHERE id = $2))",
        );
        let last = last.bind(values.get("dictId").and_then(Value::as_int)).bind(item).fetch_one(op.db()).await?;
        values.set(field, Value::Int(last));
    }
    Ok(values)
}

struct ItemWriter;

#[async_trait]
impl Writer for ItemWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let values = placed(op, resource, values, None).await?;
        let id = table::insert_one(op, resource, &values).await?;
        settle(op, id).await.map(|()| id)
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        let before = Item::lock(op, id).await?;
        if changes.get("itemValue").is_some() {
            if before.builtin {
                return Err(Error::field("itemValue", "内置字典项的数据值不能修改"));
            }
            if let Some(page) = before.used_by(op).await? {
                return Err(Error::conflict(format!("数据值正被「{page}」中的记录使用，不能修改")).on("itemValue"));
            }
        }
        let changes = placed(op, resource, changes, Some(id)).await?;
        table::update(op, resource, &[(id, &changes)]).await?;
        sqlx::query("UPDATE sys_dict_item SET customized = TRUE WHERE id = $1").bind(id).execute(op.db()).await?;
        settle(op, id).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        let item = Item::lock(op, id).await?;
        if let Some(page) = item.used_by(op).await? {
            return Err(Error::conflict(format!("字典项正被「{page}」中的记录使用，不能删除，可以改为停用")));
        }
        table::delete(op, resource, &[id]).await?;
        if item.built_in_code.is_some() { op.raise_wording_version().await } else { Ok(()) }
    }
}

async fn restore(op: &mut Op, RowIn { row, .. }: RowIn) -> Result<Id> {
    let item = Item::lock(op, row.id).await?;
    let entries = item.built_in(op).map_or(&[][..], |built_in| built_in.dictionary.entries);
    let shipped = entries.iter().zip(1..).find(|(entry, _): &(_, i32)| entry.value == item.item_value);
    let (entry, place) = shipped.ok_or_else(|| Error::conflict(format!("{TITLE}已不再内置这一项")))?;
    let restore = sqlx::query(
        "UPDATE sys_dict_item SET item_text = $2, color = $3, sort_order = $4, status = 1, customized = FALSE WHERE id = $1",
    );
    restore.bind(row.id).bind(entry.text).bind(entry.color).bind(place).execute(op.db()).await?;
    table::touch(op, row.resource(), row.id).await?;
    settle(op, row.id).await.map(|()| row.id)
}
