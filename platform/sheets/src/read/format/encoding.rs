//! Finds the encoding of a text file. The whole file must decode: a replacement character would be stored for good.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::ReadError;

const SAMPLE_BYTES: usize = 16 * 1024;

pub(super) fn decode(bytes: Vec<u8>) -> Result<String, ReadError> {
    if let Some((encoding, bom)) = Encoding::for_bom(&bytes) {
        return decode_as(encoding, &bytes[bom..]);
    }
    if let Some(encoding) = utf16(sample(&bytes)) {
        return decode_as(encoding, &bytes);
    }
    match String::from_utf8(bytes) {
        Ok(text) if looks_like_gbk(&text) => decode_as(GB18030, text.as_bytes()).or(Ok(text)),
        Ok(text) => refuse_binary(&text).map(|()| text),
        Err(error) => decode_as(legacy(error.as_bytes()), error.as_bytes()),
    }
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, ReadError> {
    let (text, malformed) = encoding.decode_without_bom_handling(bytes);
    refuse_binary(&text)?;
    if malformed {
        let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(ReadError::BadEncoding(good.matches('\n').count() + 1));
    }
    Ok(text.into_owned())
}

/// Text may hold a stray control character; other files are full of them.
fn refuse_binary(text: &str) -> Result<(), ReadError> {
    let sample = sample(text.as_bytes());
    let controls = sample.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    if controls > 4 + sample.len() / 25 { Err(ReadError::NotASpreadsheet("无法识别的格式")) } else { Ok(()) }
}

fn sample(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SAMPLE_BYTES)]
}

/// Without a byte-order mark, UTF-16 shows in the zero byte beside each separator and line end.
fn utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let is_mark = |byte: u8| b",;\t\r\n".contains(&byte);
    let marks = sample.iter().filter(|&&byte| is_mark(byte)).count();
    let units = |low: usize| sample.chunks_exact(2).filter(|unit| is_mark(unit[low]) && unit[1 - low] == 0).count();
    let (little, big) = (units(0), units(1));
    (little.max(big) * 4 > marks).then_some(if little >= big { UTF_16LE } else { UTF_16BE })
}

/// A little GBK can be valid UTF-8 by chance (`状态` is), and then reads as phonetic signs, Hebrew and the like.
fn looks_like_gbk(text: &str) -> bool {
    !text.is_ascii()
        && text.chars().all(|c| c < '\u{800}')
        && text.chars().any(|c| matches!(c, '\u{220}'..='\u{2FF}' | '\u{500}'..='\u{7FF}'))
}

/// The encoding of bytes that are not valid UTF-8. GB18030 wins unless there is good evidence against it.
fn legacy(bytes: &[u8]) -> &'static Encoding {
    let sample = sample(&bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..]);
    let (mut chinese, mut broken) = (0, 0);
    for chunk in sample.utf8_chunks() {
        chinese += chunk.valid().chars().filter(|c| ('一'..='鿿').contains(c)).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if chinese > broken {
        // Damaged UTF-8, which GB18030 might well accept as gibberish.
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let has_double_bytes = sample.windows(2).any(|pair| pair[0] >= 0x80 && pair[1] >= 0x80);
    match detector.guess(None, Utf8Detection::Deny) {
        guess if guess == BIG5 => BIG5,
        guess if guess.is_single_byte() && !has_double_bytes => WINDOWS_1252,
        _ => GB18030,
    }
}
