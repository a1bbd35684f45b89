//! The hosts that the servers may connect to on someone's say-so. Check an address when it is
//! saved, and again before each connection: its host may have been withdrawn since. Follow no redirects.

use std::net::IpAddr;

use async_trait::async_trait;
use kernel::{Context, Error, Id, Op, Result};
use reqwest::Url;
use resource::{Dictionary, Entry, Field, Resource, Scope, Value, Values, Verb, Writer, table};

use super::{gateway, platform_page};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Gateway,
    DataSource,
    SignIn,
}

/// In the order of [`Purpose`].
static PURPOSES: Dictionary = Dictionary {
    code: "host_purpose",
    entries: &[Entry::new("gateway", "网关"), Entry::new("data_source", "数据源"), Entry::new("sign_in", "单点登录")],
};

/// Refuses a host that is not allowed for `purpose`. It takes no connection.
pub fn check(context: &Context, purpose: Purpose, host: &str, port: u16) -> Result<()> {
    let Entry { value, text, .. } = &PURPOSES.entries[purpose as usize];
    if context.app.router.allows(value, &canonical(host), port) {
        return Ok(());
    }
    Err(Error::invalid(format!("{host}:{port} 不在{text}允许的主机之列，需要平台管理员先在「允许的主机」中添加")))
}

/// Reads an `http` or `https` address whose host is allowed for `purpose`.
pub fn check_url(context: &Context, purpose: Purpose, address: &str) -> Result<Url> {
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Error::invalid(format!("「{address}」不是以 http:// 或 https:// 开头的地址")))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::invalid("地址中不能含有用户名或密码"));
    }
    check(context, purpose, url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default())?;
    Ok(url)
}

/// One spelling for each host: lower case, and IP addresses in their shortest form, without brackets.
pub(super) fn canonical(host: &str) -> String {
    let bare = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(host);
    bare.parse::<IpAddr>().map_or_else(|_| host.to_ascii_lowercase(), |address| address.to_string())
}

pub(crate) fn is_host_name(host: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    host.split('.').all(|label| !label.is_empty() && label.bytes().all(allowed))
}

pub(super) fn resource() -> Resource {
    let check_host = |host: &str| {
        let valid = is_host_name(host) || canonical(host).parse::<IpAddr>().is_ok();
        if valid { Ok(()) } else { Err("应为一个域名或 IP 地址，不带协议、端口和通配符") }
    };
    let page = platform_page("sys/allowedHost", "允许的主机", "/platform/allowed-host");
    Resource::new(page, "主机", "registry.allowed_host", Scope::UNSCOPED_ONLY)
        .fields([
            Field::code("host", "主机").required().fixed().searchable().max_length(253).check(check_host),
            Field::integer("port", "端口").required().fixed().range(1, 65_535),
            Field::choice("purpose", "用途", &PURPOSES)
                .required()
                .fixed()
                .filter()
                .help("用于数据源或单点登录的主机，每个租户都可以连接"),
            Field::text("remark", "备注").searchable(),
        ])
        .verbs([Verb::Add, Verb::Edit, Verb::Delete, Verb::Export])
        .writer(HostWriter)
        .empty_hint("网关路由、数据源和单点登录只能连接这里列出的主机和端口。")
}

struct HostWriter;

#[async_trait]
impl Writer for HostWriter {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        let (mut values, field) = (values.clone(), resource.field("host").expect("an entry has a host"));
        values.set(field, Value::Text(canonical(values.text("host").unwrap_or_default())));
        reload_after_commit(op);
        table::insert_one(op, resource, &values).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        gateway::refuse_host_in_use(op, id).await?;
        reload_after_commit(op);
        table::delete(op, resource, &[id]).await
    }
}

/// This node knows before it replies; the others are notified.
fn reload_after_commit(op: &mut Op) {
    let router = op.app.router.clone();
    op.after_commit(async move { Ok(router.reload_hosts().await?) });
}
