use http::HeaderMap;

use crate::{RouterError, TenantId};

const TENANT_HEADERS: [&str; 3] = ["x-tenant-id", "tenant-id", "tenant_id"];

/// What a request says about its tenant, apart from its token.
#[derive(Debug, Default, PartialEq)]
pub struct Address {
    pub id: Option<TenantId>,
    pub code: Option<String>,
    pub host: Option<String>,
}

impl Address {
    pub fn from_headers(headers: &HeaderMap) -> Result<Self, RouterError> {
        let text = |name: &str| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let named = TENANT_HEADERS.into_iter().filter_map(text).find(|value| !value.trim().is_empty());
        let id = match named {
            Some(value) => Some(TenantId(value.trim().parse().map_err(|_| RouterError::BadHeader(value.into()))?)),
            None => None,
        };
        Ok(Self {
            // Clients send 0 for "none chosen".
            id: id.filter(|id| *id != TenantId::PLATFORM),
            code: None,
            host: text("host").map(|host| host.split(':').next().unwrap_or_default().to_ascii_lowercase()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(pairs: &[(&'static str, &str)]) -> Result<Address, RouterError> {
        let headers = pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        Address::from_headers(&headers)
    }

    #[test]
    fn the_first_header_that_is_not_blank_names_the_tenant() {
        let found = address(&[("tenant_id", "9"), ("tenant-id", " 7"), ("x-tenant-id", " ")]).unwrap();
        assert_eq!(found.id, Some(TenantId(7)));
    }

    #[test]
    fn zero_names_no_tenant() {
        assert_eq!(address(&[("x-tenant-id", "0"), ("tenant-id", "7")]).unwrap().id, None);
    }

    #[test]
    fn a_header_that_is_no_number_is_refused() {
        assert!(matches!(address(&[("x-tenant-id", "abc")]), Err(RouterError::BadHeader(value)) if value == "abc"));
    }

    #[test]
    fn the_host_loses_its_port_and_case() {
        assert_eq!(address(&[("host", "Shop.Example:8080")]).unwrap().host.as_deref(), Some("shop.example"));
    }
}
