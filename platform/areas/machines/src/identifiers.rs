/// Fifteen digits, the last being the Luhn check digit of the others.
pub fn check_imei(imei: &str) -> Result<(), &'static str> {
    if imei.len() != 15 || !imei.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(" 应为 15 位数字");
    }
    let weighted = imei.bytes().enumerate().map(|(place, digit)| u32::from(digit - b'0') << (place % 2));
    match weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 {
        0 => Ok(()),
        _ => Err(" 校验位不正确，请核对是否抄错"),
    }
}

/// Some carriers use letters and no check digit, so only the shape is tested.
pub fn check_iccid(iccid: &str) -> Result<(), &'static str> {
    let fits = (19..=20).contains(&iccid.len())
        && iccid.starts_with("89")
        && iccid.bytes().all(|sign| sign.is_ascii_alphanumeric());
    if fits { Ok(()) } else { Err(" 应为 89 开头的 19 或 20 位数字或字母") }
}

#[cfg(test)]
mod tests {
    use super::check_imei;

    #[test]
    fn exactly_one_check_digit_fits() {
        let fitting: Vec<_> = (0..10).filter(|digit| check_imei(&format!("49015420323751{digit}")).is_ok()).collect();
        assert_eq!(fitting, [8]);
    }

    #[test]
    fn other_lengths_and_letters_are_refused() {
        for imei in ["49015420323751", "4901542032375180", "49015420323751X"] {
            assert!(check_imei(imei).unwrap_err().contains("15 位"), "{imei}");
        }
    }
}
