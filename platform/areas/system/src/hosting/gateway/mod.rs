//! A proxy under `/gateway/`, to allowed hosts only. Super-admins set its routes.

mod filter;
mod forward;
mod predicate;
mod route;
mod rule;
mod table;
mod tester;

use kernel::{Audience, Endpoint, Method, Page};

pub use self::forward::{Caller, Failure, Gateway, Incoming};
pub(super) use self::table::refuse_host_in_use;
use super::platform_page;

const VIEW: &str = "sys/gatewayRoute:view";
const EDIT: &str = "sys/gatewayRoute:edit";

pub(super) fn page() -> Page {
    let page = platform_page("sys/gatewayRoute", "网关路由", "/platform/gateway").component("platform/GatewayRoutes");
    page.action("edit", "编辑").action("test", "测试")
}

pub(super) fn endpoints() -> Vec<Endpoint> {
    let endpoints = [
        Endpoint::query("sys/gatewayRoute/list", "网关路由列表", VIEW, table::list),
        Endpoint::query("sys/gatewayRoute/table", "网关路由及其版本", VIEW, table::read),
        Endpoint::command("sys/gatewayRoute/updateAll", "保存网关路由", EDIT, table::replace),
        Endpoint::command("sys/gatewayRoute/clearRedis", "重新加载网关路由", EDIT, table::reload)
            .via(&[Method::Get, Method::Post]),
        Endpoint::flow("sys/gatewayRoute/test", "测试网关路由", "sys/gatewayRoute:test", tester::test),
    ];
    endpoints.map(|endpoint| endpoint.audience(Audience::Platform)).into()
}
