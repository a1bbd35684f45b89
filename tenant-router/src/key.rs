use aws_lc_rs::hmac;

use crate::TenantId;

/// The installation's one secret. Every other key is derived from it, so none has to be stored.
pub struct MasterKey(hmac::Key);

impl MasterKey {
    pub fn new(secret: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, secret))
    }

    pub fn derive(&self, purpose: &str) -> Vec<u8> {
        hmac::sign(&self.0, purpose.as_bytes()).as_ref().to_vec()
    }

    pub fn database_password(&self, tenant: TenantId) -> String {
        hex::encode(self.derive(&format!("database-role:{tenant}")))
    }
}
