//! Where a data source is, read from a JDBC or libpq address.

use std::net::IpAddr;

use kernel::{Error, Result};
use percent_encoding::percent_decode_str;
use reqwest::Url;
use sqlx::postgres::PgSslMode;

use crate::hosting::allowed_hosts::is_host_name;

const DEFAULT_PORT: u16 = 5432;
const EXAMPLE: &str = "jdbc:postgresql://db.example.com:5432/erp";

#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub host: String,
    pub port: u16,
    pub database: String,
    pub tls: PgSslMode,
    pub schema: Option<String>,
}

impl Address {
    /// `database` serves when the address names none. Of a JDBC driver's many parameters, only those
    /// for TLS and the schema count: the others could name files, sockets or other hosts.
    pub(crate) fn parse(address: &str, database: Option<&str>) -> Result<Self> {
        let refusal = |reason: &str| Error::field("dbUrl", format!("连接地址{reason}"));
        let malformed = || refusal(&format!("应为 {EXAMPLE} 这样的地址"));
        let address = address.trim();
        let url = Url::parse(address.strip_prefix("jdbc:").unwrap_or(address)).map_err(|_| malformed())?;
        if !matches!(url.scheme(), "postgresql" | "postgres") {
            return Err(refusal(&format!("只支持 PostgreSQL，应为 {EXAMPLE} 这样的地址")));
        }
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_ascii_lowercase();
        if !is_host_name(&host) && host.parse::<IpAddr>().is_err() {
            return Err(malformed());
        }
        let has_password = url.query_pairs().any(|(name, _)| name.to_lowercase().contains("password"));
        if has_password || url.password().is_some() || !url.username().is_empty() {
            return Err(refusal("中不能含有用户名或密码，请填在各自的栏目里"));
        }
        let named = percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy();
        let database = Some(&*named).filter(|name| !name.is_empty()).or(database);
        let database = database.ok_or_else(|| refusal(&format!("缺少数据库名，应为 {EXAMPLE} 这样的地址")))?;

        let parameter = |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value);
        let tls = match parameter("sslmode") {
            Some(mode) => mode.parse().map_err(|_| refusal(&format!("中的 sslmode 不能是「{mode}」")))?,
            // As the JDBC driver reads it.
            None if parameter("ssl").is_some_and(|on| on != "false") => PgSslMode::VerifyFull,
            None => PgSslMode::Prefer,
        };
        let schema = parameter("currentSchema").map(String::from);
        if database.chars().chain(schema.iter().flat_map(|schema| schema.chars())).any(char::is_control) {
            return Err(refusal("不能含有控制字符"));
        }
        Ok(Self { host, port: url.port().unwrap_or(DEFAULT_PORT), database: database.into(), tls, schema })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jdbc_and_libpq_addresses_are_read_alike() {
        let full =
            Address::parse("jdbc:postgresql://DB.example.com:6432/%E9%94%80%E5%94%AE?ssl=true&currentSchema=erp", None);
        let Address { host, port, database, tls, schema } = full.unwrap();
        assert_eq!((&*host, port, &*database, schema.as_deref()), ("db.example.com", 6432, "销售", Some("erp")));
        assert!(matches!(tls, PgSslMode::VerifyFull));
        let short = Address::parse("postgres://[::1]", Some("erp")).unwrap();
        assert_eq!((&*short.host, short.port, &*short.database), ("::1", 5432, "erp"));
    }

    #[test]
    fn a_parameter_cannot_move_the_connection() {
        let address = Address::parse("postgres://db.example.com/erp?host=other.example.com&port=1", None).unwrap();
        assert_eq!((&*address.host, address.port), ("db.example.com", 5432));
    }

    #[test]
    fn only_one_named_host_is_an_address() {
        for address in
            ["postgres:///erp", "postgres://%2Ffolder/erp", "jdbc:postgresql://a,b/erp", "jdbc:postgresql:erp"]
        {
            assert!(Address::parse(address, None).is_err(), "{address}");
        }
    }
}
