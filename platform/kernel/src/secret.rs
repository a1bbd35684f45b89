//! Random values, keyed signatures and encryption.

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::{digest, hmac, rand};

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

pub fn sha256(bytes: &[u8]) -> Vec<u8> {
    digest::digest(&digest::SHA256, bytes).as_ref().into()
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(sha256(bytes))
}

/// AES-256-GCM. A value opens only under the `label` that it was sealed with, so it cannot be
/// copied to another tenant or put to another use.
pub struct Cipher(LessSafeKey);

impl Cipher {
    pub fn new(key: &[u8]) -> Self {
        Self(LessSafeKey::new(UnboundKey::new(&AES_256_GCM, key).expect("a key has 32 bytes")))
    }

    pub fn seal(&self, label: &str, plain: &[u8]) -> Vec<u8> {
        let (nonce, mut body) = (random_bytes::<NONCE_LEN>(), plain.to_vec());
        let sealing = self.0.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(label), &mut body);
        sealing.expect("a secret is far shorter than the cipher's limit");
        [&nonce[..], &body].concat()
    }

    pub fn open(&self, label: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, body) = sealed.split_at_checked(NONCE_LEN)?;
        let (nonce, mut body) = (Nonce::try_assume_unique_for_key(nonce).ok()?, body.to_vec());
        Some(self.0.open_in_place(nonce, Aad::from(label), &mut body).ok()?.to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sealed_value_opens_only_with_its_key_and_label() {
        let (ours, theirs) = (Cipher::new(&[1; 32]), Cipher::new(&[2; 32]));
        let sealed = ours.seal("1:mail", b"hunter2");
        assert_eq!(ours.open("1:mail", &sealed).unwrap(), b"hunter2");
        assert_eq!((ours.open("2:mail", &sealed), theirs.open("1:mail", &sealed)), (None, None));
    }
}
