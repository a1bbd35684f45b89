//! What pickers read. A dictionary is for every signed-in user; a table stands in for one only
//! through its page's declaration, permission and scope.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kernel::{Access, Context, Endpoint, Error, NoInput, Op, Params, Result};
use regex::Regex;
use resource::{Branch, BuiltIn, Lookup, Wording};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_ROWS: usize = 1_000;
const MOST_FOUND: usize = 50;

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("sys/dict/queryAllDictItems", "全部字典项", Access::SignedIn, every_dictionary),
        Endpoint::query("sys/dict/refleshCache", "刷新字典缓存", Access::SignedIn, refresh_cache),
        Endpoint::query("sys/dict/getDictItems/{code}", "一个字典的字典项", Access::SignedIn, items),
        Endpoint::query("sys/dict/loadDict/{code}", "搜索字典项", Access::SignedIn, search),
        Endpoint::query("sys/dict/loadDictItem/{code}", "数据值的名称", Access::SignedIn, texts),
        Endpoint::query("sys/dict/loadTreeData", "树形字典的一层", Access::SignedIn, branches),
    ]
}

pub(crate) type AllItems = BTreeMap<String, Vec<DictItem>>;

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct DictItem {
    pub(crate) value: String,
    pub(crate) text: String,
    title: String,
}

impl From<(String, String)> for DictItem {
    fn from((value, text): (String, String)) -> Self {
        Self { value, title: text.clone(), text }
    }
}

/// The enabled items of every dictionary, in order.
pub(crate) async fn all_items(op: &mut Op) -> Result<AllItems> {
    read(op, None, false).await
}

async fn read(op: &mut Op, only: Option<&str>, even_disabled: bool) -> Result<AllItems> {
    let own = sqlx::query_as(
        "SELECT d.dict_code, i.item_value, i.item_text FROM sys_dict d
         LEFT JOIN sys_dict_item i ON i.dict_id = d.id AND (i.status = 1 OR $2)
         WHERE NOT d.builtin AND d.deleted_at IS NULL AND lower(d.dict_code) = lower(coalesce($1, d.dict_code))
         ORDER BY i.sort_order, i.id",
    );
    let own: Vec<(String, Option<String>, Option<String>)> =
        own.bind(only).bind(even_disabled).fetch_all(op.db()).await?;
    let mut all = AllItems::new();
    for (code, value, text) in own {
        all.entry(code).or_default().extend(value.zip(text).map(DictItem::from));
    }
    let wording = Wording::of(op).await?;
    for built_in in only.map_or_else(|| BuiltIn::all(op), |code| BuiltIn::find(op, code).into_iter().collect()) {
        let choices = wording.choices(built_in.dictionary, built_in.is_extensible()).into_iter();
        let items = choices.filter(|choice| choice.enabled || even_disabled);
        let items = items.map(|choice| DictItem::from((choice.value.into(), choice.text.into())));
        all.insert(built_in.dictionary.code.into(), items.collect());
    }
    Ok(all)
}

async fn read_one(op: &mut Op, code: &str, even_disabled: bool) -> Result<Vec<DictItem>> {
    Ok(read(op, Some(code.trim()), even_disabled).await?.into_values().next().unwrap_or_default())
}

async fn every_dictionary(op: &mut Op, _: NoInput) -> Result<AllItems> {
    all_items(op).await
}

/// Clients ask before they read their copy anew. The server's own is versioned, and is never stale.
async fn refresh_cache(_: &mut Op, _: NoInput) -> Result<()> {
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
struct CodeIn {
    /// A dictionary's code, or `table,textColumn,codeColumn[,condition]`.
    code: String,
    /// For `loadDict`.
    keyword: Option<String>,
    /// For `loadDictItem`.
    key: Option<Vec<String>>,
}

/// `None` for a dictionary's code.
fn table_of(context: &Context, code: &str) -> Result<Option<Lookup>> {
    match code.splitn(4, ',').map(str::trim).collect::<Vec<_>>()[..] {
        [""] => Err(Error::field("code", "字典Code不能为空!")),
        [_] => Ok(None),
        [table, text, code] | [table, text, code, ""] => {
            Lookup::new(context, table, text, code, &Params::default()).map(Some)
        }
        [table, text, code, condition] => Lookup::new(context, table, text, code, &comparisons(condition)?).map(Some),
        _ => Err(Error::field("code", "表字典应写成「表名,名称列,取值列」")),
    }
}

/// Reads `status = 'active' and price_fen > 100` into the grammar of lists. None of it is run as SQL.
fn comparisons(condition: &str) -> Result<Params> {
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\w+)\s*(<=|>=|!=|<>|=|<|>)\s*(?:'([^']+)'|([\w.-]+))(?:\s+(?i:and)\s+|$)").expect("it is valid")
    });
    let refusal = || Error::field("code", "表字典的条件只能是用 and 连接的「列 = 值」这类比较，每列一次");
    let (mut rest, mut filter) = (condition, Params::default());
    while !rest.is_empty() {
        let (whole, [column, sign, value]) = NEXT.captures(rest).ok_or_else(refusal)?.extract();
        if filter.0.insert(column.into(), format!("{} {value}", sign.replace("<>", "!=")).into()).is_some() {
            return Err(refusal());
        }
        rest = &rest[whole.len()..];
    }
    Ok(filter)
}

async fn rows(op: &mut Op, lookup: Lookup, limit: usize) -> Result<Vec<DictItem>> {
    Ok(lookup.options(op, limit).await?.into_iter().map(DictItem::from).collect())
}

async fn items(op: &mut Op, input: CodeIn) -> Result<Vec<DictItem>> {
    let Some(table) = table_of(op, &input.code)? else { return read_one(op, &input.code, false).await };
    let found = rows(op, table, MOST_ROWS + 1).await?;
    if found.len() > MOST_ROWS {
        return Err(Error::invalid(format!("可选的记录超过 {MOST_ROWS} 条，请加上条件，或改用 loadDict 搜索")));
    }
    Ok(found)
}

async fn search(op: &mut Op, input: CodeIn) -> Result<Vec<DictItem>> {
    let keyword = input.keyword.unwrap_or_default().trim().to_lowercase();
    if let Some(table) = table_of(op, &input.code)? {
        return rows(op, table.containing(&keyword), MOST_FOUND).await;
    }
    let matches = |item: &DictItem| [&item.text, &item.value].iter().any(|text| text.to_lowercase().contains(&keyword));
    Ok(read_one(op, &input.code, false).await?.into_iter().filter(matches).take(MOST_FOUND).collect())
}

/// In the order of the keys. Unknown ones drop out.
async fn texts(op: &mut Op, input: CodeIn) -> Result<Vec<String>> {
    let keys = input.key.unwrap_or_default();
    let known = match table_of(op, &input.code)? {
        Some(table) => rows(op, table.among(&keys), keys.len()).await?,
        None => read_one(op, &input.code, true).await?,
    };
    Ok(keys.iter().filter_map(|key| Some(known.iter().find(|item| item.value == *key)?.text.clone())).collect())
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct TreeIn {
    table_name: String,
    text: String,
    code: String,
    pid_field: String,
    pid: Option<String>,
    /// A JSON object of columns and values, in the grammar of lists.
    condition: Option<Params>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct DictBranch {
    key: String,
    title: String,
    parent_id: Option<String>,
    leaf: bool,
}

async fn branches(op: &mut Op, input: TreeIn) -> Result<Vec<DictBranch>> {
    let lookup = Lookup::new(op, &input.table_name, &input.text, &input.code, &input.condition.unwrap_or_default())?;
    let found = lookup.children(op, &input.pid_field, input.pid.as_deref().unwrap_or("0")).await?;
    let named = |Branch { code, text, parent, leaf }| DictBranch { key: code, title: text, parent_id: parent, leaf };
    Ok(found.into_iter().map(named).collect())
}
