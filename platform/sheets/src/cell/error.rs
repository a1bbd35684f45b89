/// Why a cell does not give the value asked of it. The caller adds row, column and value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error("单元格是公式错误值，请修正公式或直接填写内容")]
    FormulaFailed,
    #[error("数字是科学计数法或超过 15 位，末尾几位可能已丢失，请把该列设为“文本”格式后重新填写完整的数字")]
    DigitsLost,
    #[error("内容被 Excel 转成了日期，请把该列设为“文本”格式后重新填写")]
    TurnedIntoDate,
    #[error("单元格里有多行内容，请只填写一个值，不要换行")]
    SeveralLines,
    #[error("不是整数，请只填写数字，不带小数和单位，如 12")]
    NotInteger,
    #[error("不是金额，请以元为单位填写数字，如 1999.50")]
    NotMoney,
    #[error("无法确定“.”是小数点还是千位分隔符，请去掉千位分隔符，金额最多保留两位小数")]
    AmbiguousPoint,
    #[error("逗号不在千位分隔的位置上，小数点请用“.”，如 1999.50")]
    MisplacedComma,
    #[error("数值过大，请检查是否填错")]
    OutOfRange,
    #[error("不是可识别的日期，请按“年-月-日”填写，如 2026-03-01 或 2026-03-01 08:30:00")]
    NotDate,
    #[error("无法确定年、月、日的顺序，请按“年-月-日”填写，年份写四位，如 2026-03-01")]
    AmbiguousDate,
    #[error("这个日期或时间不存在，请检查年月日和时分秒")]
    NoSuchDate,
    #[error("无法判断是或否，请填写“是”或“否”")]
    NotBoolean,
}
