//! What a route changes in a request and in its response.

use regex::Regex;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::Incoming;
use super::rule::{Flaw, Rule, header_name, regex};

/// They describe one connection, and end with it.
pub(super) const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
/// Starts the headers that tell an upstream who is calling.
pub(super) const IDENTITY_PREFIX: &str = "x-doulian-";

pub(super) enum Filter {
    StripPrefix(usize),
    PrefixPath(String),
    RewritePath(Regex, String),
    AddRequestParameter(String, String),
    SetRequestHeader(HeaderName, Option<HeaderValue>),
    SetResponseHeader(HeaderName, Option<HeaderValue>),
}

impl Filter {
    pub(super) fn compile(rule: &Rule) -> Result<Self, Flaw> {
        let value = |text: &str| HeaderValue::from_str(text).map(Some).map_err(|_| "的值不能含有换行或控制字符");
        Ok(match (rule.name.as_str(), rule.args().as_slice()) {
            ("StripPrefix", []) => Self::StripPrefix(1),
            ("StripPrefix", [parts]) => {
                Self::StripPrefix(parts.parse::<u8>().map_err(|_| "需要一个整数：去掉的段数")?.into())
            }
            ("PrefixPath", [prefix]) if prefix.starts_with('/') => {
                Self::PrefixPath(prefix.trim_end_matches('/').into())
            }
            ("PrefixPath", _) => return Err("需要一个以 / 开头的路径".into()),
            // Spring's YAML writes `$\{name}`.
            ("RewritePath", [pattern, to]) => Self::RewritePath(regex(pattern)?, to.replace("$\\", "$")),
            ("AddRequestParameter", [name, text]) => Self::AddRequestParameter((*name).into(), (*text).into()),
            ("AddRequestHeader", [name, text]) => Self::SetRequestHeader(settable(name)?, value(text)?),
            ("RemoveRequestHeader", [name]) => Self::SetRequestHeader(settable(name)?, None),
            ("AddResponseHeader", [name, text]) => Self::SetResponseHeader(settable(name)?, value(text)?),
            ("RemoveResponseHeader", [name]) => Self::SetResponseHeader(settable(name)?, None),
            (name, _) if NAMES.contains(&name) => return Err("的参数个数不对".into()),
            _ => return Err(format!("不受支持，可用的有 {}", NAMES.join("、"))),
        })
    }

    pub(super) fn on_request(&self, request: &mut Incoming) {
        match self {
            Self::StripPrefix(parts) => {
                request.path = format!("/{}", request.path.splitn(parts + 2, '/').nth(parts + 1).unwrap_or_default());
            }
            Self::PrefixPath(prefix) => request.path.insert_str(0, prefix),
            Self::RewritePath(pattern, to) => {
                request.path = format!("/{}", pattern.replace(&request.path, to).trim_start_matches('/'));
            }
            Self::AddRequestParameter(name, value) => {
                request.retain_parameters(|given, _| given != name);
                form_urlencoded::Serializer::for_suffix(&mut request.query, 0).append_pair(name, value);
            }
            Self::SetRequestHeader(name, value) => set(&mut request.headers, name, value.as_ref()),
            Self::SetResponseHeader(..) => {}
        }
    }

    pub(super) fn on_response(&self, headers: &mut HeaderMap) {
        if let Self::SetResponseHeader(name, value) = self {
            set(headers, name, value.as_ref());
        }
    }
}

const NAMES: [&str; 8] = [
    "StripPrefix",
    "PrefixPath",
    "RewritePath",
    "AddRequestParameter",
    "AddRequestHeader",
    "RemoveRequestHeader",
    "AddResponseHeader",
    "RemoveResponseHeader",
];

/// A filter's value replaces the caller's, who could otherwise put their own in front of it.
fn set(headers: &mut HeaderMap, name: &HeaderName, value: Option<&HeaderValue>) {
    headers.remove(name);
    headers.extend(value.map(|value| (name.clone(), value.clone())));
}

fn settable(name: &str) -> Result<HeaderName, Flaw> {
    let header = header_name(name)?;
    let own = ["host", "content-length", "set-cookie", "content-security-policy", "x-content-type-options"];
    if HOP_BY_HOP.iter().chain(&own).any(|kept| header == *kept) || header.as_str().starts_with(IDENTITY_PREFIX) {
        return Err(format!("不能改动 {name}，它由网关自己设置"));
    }
    Ok(header)
}
