use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use tenant_router::TenantId;

use crate::{Error, Id, Result};

pub const SESSION_LIFETIME: TimeDelta = TimeDelta::days(7);

/// A token only names its session. What the user may do is read at each request.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Claims {
    #[serde(rename = "tid")]
    tenant: i64,
    #[serde(rename = "sub")]
    pub user: Id,
    #[serde(rename = "sid")]
    pub session: Id,
    exp: i64,
}

impl Claims {
    pub fn new(tenant: TenantId, user: Id, session: Id) -> Self {
        Self { tenant: tenant.0, user, session, exp: (Utc::now() + SESSION_LIFETIME).timestamp() }
    }

    pub fn tenant(&self) -> TenantId {
        TenantId(self.tenant)
    }
}

pub struct Tokens {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Tokens {
    pub(crate) fn new(key: &[u8]) -> Self {
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = 0;
        Self {
            encoding: EncodingKey::from_secret(key).expect("a derived key is long enough"),
            decoding: DecodingKey::from_secret(key).expect("a derived key is long enough"),
            validation,
        }
    }

    pub fn issue(&self, claims: &Claims) -> Result<String> {
        jsonwebtoken::encode(&Header::default(), claims, &self.encoding).map_err(Error::internal)
    }

    pub fn verify(&self, token: &str) -> Option<Claims> {
        jsonwebtoken::decode(token, &self.decoding, &self.validation).ok().map(|data| data.claims)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unexpired_token_under_our_key_is_accepted() {
        let (ours, theirs) = (Tokens::new(&[1; 32]), Tokens::new(&[2; 32]));
        let claims = Claims::new(TenantId(3), Id(4), Id(5));
        assert_eq!(ours.verify(&ours.issue(&claims).unwrap()).unwrap().tenant(), TenantId(3));
        assert!(ours.verify(&theirs.issue(&claims).unwrap()).is_none());
        let expired = Claims { exp: Utc::now().timestamp() - 1, ..claims };
        assert!(ours.verify(&ours.issue(&expired).unwrap()).is_none());
    }
}
