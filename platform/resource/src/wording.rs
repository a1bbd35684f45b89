//! The built-in dictionaries as a tenant has them: reworded, reordered, and where a field allows it,
//! extended. Built-in values never change, so neither do rules, filters or stored rows. The tables
//! are the system area's; they are only read here.

use std::sync::Arc;

use kernel::{Context, Op, OwnDictionaries, OwnItem, Result};
use tenant_router::VersionedCache;

use crate::input::refusal;
use crate::{Dictionary, Entry, Field, Resources, Row, Value, Values};

const CACHED_TENANTS: u64 = 10_000;

#[derive(Clone, Default)]
pub struct Wording(Option<Arc<OwnDictionaries>>);

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub value: &'a str,
    pub text: &'a str,
    pub color: Option<&'a str>,
    /// A disabled choice stays in the rows that have it, and cannot be newly chosen.
    pub enabled: bool,
}

impl From<&Entry> for Choice<'_> {
    fn from(entry: &Entry) -> Self {
        Self { value: entry.value, text: entry.text, color: entry.color, enabled: true }
    }
}

impl<'a> From<&'a OwnItem> for Choice<'a> {
    fn from(item: &'a OwnItem) -> Self {
        Self { value: &item.value, text: &item.text, color: item.color.as_deref(), enabled: item.enabled }
    }
}

pub(crate) struct WordingCache(VersionedCache<(), Arc<OwnDictionaries>>);

impl Default for WordingCache {
    fn default() -> Self {
        Self(VersionedCache::new(CACHED_TENANTS).named("数据字典"))
    }
}

#[derive(sqlx::FromRow)]
struct Stored {
    dict_code: String,
    #[sqlx(flatten)]
    item: OwnItem,
}

async fn read(op: &mut Op) -> Result<Arc<OwnDictionaries>> {
    let stored = sqlx::query_as::<_, Stored>(
        "SELECT d.dict_code, i.item_value AS value, i.item_text AS text, i.color, i.status = 1 AS enabled, \
         i.customized FROM sys_dict d JOIN sys_dict_item i ON i.dict_id = d.id \
         WHERE d.builtin AND d.id IN (SELECT dict_id FROM sys_dict_item WHERE customized) ORDER BY i.sort_order, i.id",
    );
    let mut dictionaries = OwnDictionaries::new();
    for Stored { dict_code, item } in stored.fetch_all(op.db()).await? {
        dictionaries.entry(dict_code).or_default().push(item);
    }
    Ok(Arc::new(dictionaries))
}

impl Wording {
    /// Read once a call. A guarded query takes it from the cache, at the version that its own
    /// statement is about to confirm, and so pays no round trip for it.
    pub async fn of(op: &mut Op) -> Result<Self> {
        let Some(guard) = op.guard() else {
            if let Some(own) = op.call.dictionaries.get() {
                return Ok(Self(Some(own.clone())));
            }
            let own = read(op).await?;
            return Ok(Self(Some(op.call.dictionaries.get_or_init(|| own).clone())));
        };
        let (cache, tenant) = (&Resources::of(op).wordings().0, op.tenant.id());
        if let Some(own) = cache.get(tenant, guard.version, ()) {
            return Ok(Self(Some(own)));
        }
        // If this is newer than the guard's version, that version is past and no guard will hold on it.
        let own = read(op).await?;
        cache.insert(tenant, guard.version, (), own.clone());
        Ok(Self(Some(own)))
    }

    /// For a flow, at a moment when it holds no connection.
    pub(crate) async fn of_flow(context: &Context) -> Result<Self> {
        Self::of(&mut context.open().await?).await
    }

    /// Asks nothing if none of `fields` has a dictionary.
    pub(crate) async fn for_fields(op: &mut Op, fields: &[Field]) -> Result<Self> {
        match fields.iter().any(|field| field.dictionary().is_some()) {
            true => Self::of(op).await,
            false => Ok(Self::default()),
        }
    }

    fn own(&self, dictionary: &Dictionary) -> &[OwnItem] {
        self.0.as_ref().and_then(|own| own.get(dictionary.code)).map_or(&[], Vec::as_slice)
    }

    /// In the tenant's order. Only an `extensible` dictionary has additions and disabled choices.
    pub fn choices(&self, dictionary: &Dictionary, extensible: bool) -> Vec<Choice<'_>> {
        let own = self.own(dictionary);
        let placed = own.iter().filter_map(|item| match dictionary.entry(&item.value) {
            _ if item.customized && extensible => Some(item.into()),
            Some(_) if item.customized => Some(Choice { enabled: true, ..item.into() }),
            entry => entry.map(Choice::from),
        });
        let unplaced = dictionary.entries.iter().filter(|entry| own.iter().all(|item| item.value != entry.value));
        placed.chain(unplaced.map(Choice::from)).collect()
    }

    pub(crate) fn of_field(&self, field: &Field) -> Vec<Choice<'_>> {
        field.dictionary().map(|dictionary| self.choices(dictionary, field.extensible)).unwrap_or_default()
    }

    pub fn text_of(&self, dictionary: &Dictionary, value: &str) -> Option<&str> {
        let own = self.own(dictionary).iter().find(|item| item.customized && item.value == value);
        own.map(|item| item.text.as_str()).or_else(|| Some(dictionary.entry(value)?.text))
    }

    /// What may be chosen now.
    pub(crate) fn texts(&self, field: &Field) -> Vec<&str> {
        self.of_field(field).into_iter().filter(|choice| choice.enabled).map(|choice| choice.text).collect()
    }

    /// The value that `given` is, or is the text of. Built-in texts come last: sheets from before a
    /// rename still import, and a text that the tenant has moved to another choice means that one.
    pub(crate) fn find(&self, field: &Field, given: &str) -> Option<&str> {
        let (choices, given) = (self.of_field(field), sheets::fold(given));
        let by_value = choices.iter().find(|choice| choice.value.eq_ignore_ascii_case(&given));
        let found = by_value.or_else(|| choices.iter().find(|choice| sheets::fold(choice.text) == given));
        let built_in = || field.dictionary()?.entries.iter().find(|entry| sheets::fold(entry.text) == given);
        found.map(|choice| choice.value).or_else(|| Some(built_in()?.value))
    }

    pub(crate) fn expected(&self, field: &Field) -> String {
        format!("应为{}之一", self.texts(field).join("、"))
    }

    /// Refuses choices that the tenant lacks or has disabled, unless the row has them already.
    pub(crate) fn admit(&self, field: &Field, given: &Value, current: &Value) -> Result<(), String> {
        let (choices, kept) = (self.of_field(field), current.choice_values());
        for value in given.choice_values().iter().filter(|value| !kept.contains(value)) {
            match choices.iter().find(|choice| choice.value == value) {
                Some(choice) if choice.enabled => {}
                Some(choice) => return Err(format!("「{}」已停用，不能再选用", choice.text)),
                None => return Err(self.expected(field)),
            }
        }
        Ok(())
    }
}

/// Checks a form's values for the fields whose choices only the tenant knows.
pub(crate) async fn admit_all(op: &mut Op, values: &Values, current: Option<&Row>) -> Result<()> {
    for (field, value) in values.0.iter().filter(|(field, _)| field.extensible) {
        let current = current.map_or(&Value::Null, |row| row.value(&field.name));
        Wording::of(op).await?.admit(field, value, current).map_err(|reason| refusal(field, &reason))?;
    }
    Ok(())
}
