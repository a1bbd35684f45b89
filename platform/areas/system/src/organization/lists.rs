//! The specification's generic lists under `api/`. Those of permissions are with the menu.

use kernel::{Access, Endpoint, Op, Paged, Paging, Params, Result};
use resource::{Resources, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{roles, users};

pub(super) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::query("api/user", "用户", "sys/user:view", list_users).optimistic(),
        Endpoint::query("api/role", "角色", "sys/role:view", list_roles).optimistic(),
        Endpoint::query("api/service", "接口及其权限", "sys/permission:view", list_services),
    ]
}

async fn list_users(op: &mut Op, params: Params) -> Result<Paged<Row>> {
    resource::list_where(op, users::of(op), &params).await
}

async fn list_roles(op: &mut Op, params: Params) -> Result<Paged<Row>> {
    resource::list_where(op, Resources::of(op).get(roles::BASE), &params).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ServicesIn {
    /// Text to find in the path or the name.
    keyword: Option<String>,
    page_no: Option<i64>,
    page_size: Option<i64>,
}

/// One of the API's calls.
#[derive(Serialize, JsonSchema)]
struct Service {
    path: String,
    methods: Vec<String>,
    name: String,
    /// Null for a call that needs none.
    permission: Option<String>,
    public: bool,
}

async fn list_services(op: &mut Op, input: ServicesIn) -> Result<Paged<Service>> {
    let (catalog, wanted) = (&op.app.catalog, input.keyword.unwrap_or_default());
    let services = catalog.endpoints.iter().filter(|call| call.audience.includes(&op.tenant)).map(|call| Service {
        path: call.path.clone(),
        methods: call.methods.iter().map(|method| format!("{method:?}").to_uppercase()).collect(),
        name: call.title.clone(),
        permission: if let Access::Permission(code) = &call.access { Some(code.clone()) } else { None },
        public: call.access == Access::Public,
    });
    let offered =
        |call: &Service| call.permission.as_ref().is_none_or(|code| catalog.permissions_of(&op.tenant).contains(code));
    let found = services.filter(|call| offered(call) && (call.path.contains(&wanted) || call.name.contains(&wanted)));
    Ok(Paging::new(input.page_no, input.page_size)?.cut(found.collect()))
}
