//! Figures that a tenant may change: declared in code beside the page that they govern, with a
//! default. A tenant stores only those that it has set.

use std::marker::PhantomData;
use std::sync::LazyLock;

use kernel::{Op, Params, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as JsonValue;

use crate::{Field, FieldDescription, Resources, Value, Wording, describe, input};

pub struct Setting<T>(LazyLock<Field>, PhantomData<fn() -> T>);

impl<T> Setting<T> {
    /// The field needs a default. List it in [`crate::Resource::settings`].
    pub const fn new(declare: fn() -> Field) -> Self {
        Self(LazyLock::new(declare), PhantomData)
    }

    pub fn field(&'static self) -> &'static Field {
        &self.0
    }

    pub async fn get(&self, op: &mut Op) -> Result<T>
    where
        T: DeserializeOwned,
    {
        Ok(serde_json::from_value(in_force(op, &self.0).await?)?)
    }
}

pub(crate) async fn in_force(op: &mut Op, setting: &Field) -> Result<JsonValue> {
    let stored = sqlx::query_scalar("SELECT value FROM setting WHERE name = $1").bind(&setting.name);
    Ok(stored.fetch_optional(op.db()).await?.unwrap_or_else(|| default_of(setting)))
}

fn default_of(field: &Field) -> JsonValue {
    field.default.as_ref().map_or(JsonValue::Null, Value::to_json)
}

pub static SELF_APPROVAL: Setting<bool> = Setting::new(|| {
    let field = Field::boolean("self_approval", "允许审批自己的申请").default(false);
    field.help("适合人手少的企业。变更记录会注明「自行审批」")
});

#[derive(Serialize, JsonSchema)]
pub struct SettingGroup {
    title: &'static str,
    fields: Vec<FieldDescription>,
}

#[derive(Serialize, JsonSchema)]
pub struct Settings {
    groups: Vec<SettingGroup>,
    /// Each field's value in force.
    values: Params,
}

fn groups(op: &Op) -> Vec<(&'static str, Vec<&'static Field>)> {
    let declaring = Resources::of(op).0.iter().filter(|resource| !resource.settings.is_empty());
    let declared = declaring.map(|resource| (resource.page.title, resource.settings.clone()));
    std::iter::once(("审批", vec![SELF_APPROVAL.field()])).chain(declared).collect()
}

pub async fn all(op: &mut Op) -> Result<Settings> {
    let stored: Vec<(String, JsonValue)> = sqlx::query_as("SELECT name, value FROM setting").fetch_all(op.db()).await?;
    let (groups, wording) = (groups(op), Wording::default());
    let defaults = groups.iter().flat_map(|(_, fields)| fields).map(|field| (field.name.clone(), default_of(field)));
    let values = Params(defaults.chain(stored).collect());
    let groups = groups.into_iter().map(|(title, fields)| SettingGroup {
        title,
        fields: fields.into_iter().map(|field| describe::field(Some(op), field, &wording)).collect(),
    });
    Ok(Settings { groups: groups.collect(), values })
}

/// Sets those that are given. Null goes back to the default.
pub async fn save(op: &mut Op, params: &Params) -> Result<()> {
    let fields = groups(op).into_iter().flat_map(|(_, fields)| fields);
    for (field, value) in input::parse_given(op, fields, params)?.0 {
        let write = match value {
            Value::Null => sqlx::query("DELETE FROM setting WHERE name = $1").bind(&field.name),
            _ => sqlx::query("INSERT INTO setting VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2")
                .bind(&field.name)
                .bind(value.to_json()),
        };
        write.execute(op.db()).await?;
    }
    Ok(())
}
