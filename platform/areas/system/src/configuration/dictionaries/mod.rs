use std::collections::BTreeMap;

use kernel::{Op, Result};
use resource::Resources;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) type AllItems = BTreeMap<String, Vec<DictItem>>;

#[derive(Serialize, JsonSchema)]
pub(crate) struct DictItem {
    pub(crate) value: &'static str,
    pub(crate) text: &'static str,
    title: &'static str,
}

pub(crate) async fn all_items(op: &mut Op) -> Result<AllItems> {
    let fields = Resources::of(op).0.iter().flat_map(|resource| &resource.fields);
    let dictionaries = fields.filter_map(|field| field.dictionary()).map(|dictionary| {
        let items = dictionary.entries.iter();
        let items = items.map(|entry| DictItem { value: entry.value, text: entry.text, title: entry.text });
        (dictionary.code.into(), items.collect())
    });
    Ok(dictionaries.collect())
}
