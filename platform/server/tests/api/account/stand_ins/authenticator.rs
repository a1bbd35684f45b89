//! An authenticator app: RFC 6238 over RFC 4226, with a secret in RFC 4648's base 32.

use aws_lc_rs::hmac;
use kernel::Time;

pub struct Authenticator(hmac::Key);

impl Authenticator {
    pub fn new(base32: &str) -> Self {
        let digit = |letter| "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".find(letter).unwrap();
        let bits: Vec<u8> =
            base32.chars().map(digit).flat_map(|value| (0..5).rev().map(move |bit| (value >> bit & 1) as u8)).collect();
        let secret: Vec<u8> = bits.chunks_exact(8).map(|byte| byte.iter().fold(0, |all, bit| all << 1 | bit)).collect();
        Self(hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, &secret))
    }

    pub fn code_in(&self, seconds: i64) -> String {
        self.code_at(Time::real_now().0.timestamp() + seconds)
    }

    fn code_at(&self, unix_time: i64) -> String {
        let tag = hmac::sign(&self.0, &(unix_time / 30).to_be_bytes());
        let (tag, offset) = (tag.as_ref(), usize::from(tag.as_ref()[19] & 15));
        let number = u32::from_be_bytes(tag[offset..offset + 4].try_into().unwrap()) & 0x7fff_ffff;
        format!("{:06}", number % 1_000_000)
    }
}

#[test]
fn it_gives_the_codes_of_the_rfc_s_appendix() {
    let authenticator = Authenticator::new("GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");
    assert_eq!([59, 1_111_111_109].map(|time| authenticator.code_at(time)), ["287082", "081804"]);
}
