//! Random values and keyed signatures.

use aws_lc_rs::{hmac, rand};

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand::fill(&mut bytes).expect("the system has a random source");
    bytes
}

/// 128 random bits, in hex.
pub fn random_token() -> String {
    hex::encode(random_bytes::<16>())
}

/// A password to be read off a screen, from 16 random bytes: 80 bits, without look-alike characters.
pub fn readable_password(random: &[u8]) -> String {
    const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    random.iter().take(16).map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

pub struct Signer(hmac::Key);

impl Signer {
    pub fn new(key: &[u8]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, key))
    }

    pub fn sign(&self, message: &str) -> String {
        hex::encode(hmac::sign(&self.0, message.as_bytes()))
    }

    pub fn verify(&self, message: &str, signature: &str) -> bool {
        hex::decode(signature).is_ok_and(|tag| hmac::verify(&self.0, message.as_bytes(), &tag).is_ok())
    }
}
