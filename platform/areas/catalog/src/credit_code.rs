/// The signs of GB 32100, in the order of their values.
const SIGNS: &str = "0123456789ABCDEFGHJKLMNPQRTUWXY";

/// A unified social credit code: 17 signs weighted by the powers of 3, and one that makes the sum a multiple of 31.
pub fn check(code: &str) -> Result<(), &'static str> {
    let values: Option<Vec<_>> = code.chars().map(|sign| SIGNS.find(sign.to_ascii_uppercase())).collect();
    let values = values.filter(|values| values.len() == 18).ok_or("应为 18 位数字或字母，不含 I、O、S、V、Z")?;
    let weighted = values[..17].iter().rev().fold(0, |sum, value| (sum * 3 + value) % 31);
    if (weighted + values[17]).is_multiple_of(31) {
        Ok(())
    } else {
        Err("的校验位不正确，请核对是否抄错")
    }
}
