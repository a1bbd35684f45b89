//! The captcha: four characters, whatever their case, good once and for a minute.

use anyhow::anyhow;
use captcha::Captcha;
use captcha::filters::{Noise, Wave};
use kernel::{Context, Error, Op, Result};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_KEY_BYTES: usize = 64;
const ALPHABET: &str = "2345679ACDEFGHJKMNPRTUVWXY";

#[derive(Deserialize, JsonSchema)]
pub(super) struct KeyIn {
    /// Chosen by the client, and sent back as `checkKey`.
    key: String,
}

/// Returns the image as a data URI.
pub(super) async fn issue(context: &Context, KeyIn { key }: KeyIn) -> Result<String> {
    if key.len() > MAX_KEY_BYTES {
        return Err(Error::field("key", format!("验证码的 key 不能超过 {MAX_KEY_BYTES} 个字符")));
    }
    let drawn = tokio::task::spawn_blocking(draw).await?;
    let (answer, image) = drawn.ok_or_else(|| Error::internal(anyhow!("cannot draw a captcha")))?;
    let store = sqlx::query(
        "WITH expired AS (DELETE FROM captcha WHERE expires_at < now() AND key <> $1)
         INSERT INTO captcha (key, answer, expires_at) VALUES ($1, $2, now() + interval '60 seconds')
         ON CONFLICT (key) DO UPDATE SET answer = excluded.answer, expires_at = excluded.expires_at",
    );
    store.bind(key).bind(answer).execute(context.open().await?.db()).await?;
    Ok(format!("data:image/png;base64,{image}"))
}

fn draw() -> Option<(String, String)> {
    let mut captcha = Captcha::new();
    let alphabet: Vec<char> =
        captcha.supported_chars().into_iter().filter(|letter| ALPHABET.contains(*letter)).collect();
    captcha
        .set_chars(&alphabet)
        .add_chars(4)
        .apply_filter(Wave::new(2.0, 8.0).horizontal())
        .view(180, 70)
        .apply_filter(Noise::new(0.08));
    Some((captcha.chars_as_string(), captcha.as_base64()?))
}

pub(super) async fn redeem(op: &mut Op, key: &str, answer: &str) -> Result<bool> {
    let redeem =
        sqlx::query_scalar("DELETE FROM captcha WHERE key = $1 RETURNING expires_at > now() AND answer = upper($2)");
    Ok(redeem.bind(key).bind(answer.trim()).fetch_optional(op.db()).await?.unwrap_or(false))
}
