use crate::limits::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_SHEETS, MIB};

/// Why a file gives no table.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("文件超过 {} MB，请拆分成多个文件后分批导入", MAX_BYTES / MIB)]
    TooManyBytes,
    #[error("数据超过 {MAX_ROWS} 行，请拆分成多个文件后分批导入")]
    TooManyRows,
    #[error("单元格 {0} 有内容，超出了最多 {MAX_COLUMNS} 列的限制，请删除多余的列")]
    TooManyColumns(String),
    #[error("表格范围超过 {} 万个单元格，请删除不需要的列和远离表格的内容，或拆分后分批导入", MAX_CELLS / 10_000)]
    TooManyCells,
    #[error("文件中的工作表超过 {MAX_SHEETS} 个，请把要导入的工作表复制到新文件")]
    TooManySheets,
    #[error("文件展开后的内容过大，请只把要导入的数据复制到新文件，或拆分后分批导入")]
    UnpacksTooLarge,
    #[error("文件或所选工作表中没有内容，请填写表头和数据后再导入")]
    Empty,
    #[error("只有隐藏的工作表中有内容，请取消隐藏后再导入")]
    OnlyHiddenSheets,
    #[error("文件中没有名为“{0}”的工作表，请重新选择")]
    NoSuchSheet(String),
    #[error("文件已损坏或不完整，请用 Excel 或 WPS 打开，另存为 .xlsx 后再导入")]
    Damaged,
    #[error("文件已加密，请用 Excel 或 WPS 打开，取消密码后再导入")]
    Encrypted,
    #[error("文件实际上是{0}，无法直接读取，请用 Excel 或 WPS 打开，另存为 .xlsx 后再导入")]
    NeedsSavingAsXlsx(&'static str),
    #[error("文件是{0}，不是表格，请上传 .xlsx、.xls 或 .csv 文件")]
    NotASpreadsheet(&'static str),
    #[error("第 {0} 行有无法识别的字符，文件可能不完整或混用了多种编码，请另存为 .xlsx 或“CSV UTF-8”后再导入")]
    BadEncoding(usize),
    #[error("第 {0} 行的双引号没有闭合，无法确定后面各行的内容，请补上或删除这个引号")]
    UnclosedQuote(u32),
    #[error("第 {0} 行又出现了表头，但列的顺序不同，请统一列的顺序，或分成两个文件导入")]
    HeadersReordered(u32),
    /// The server's fault, not the file's.
    #[error("无法读取上传的文件，请重新上传")]
    Io(#[from] std::io::Error),
}

impl ReadError {
    /// Whether the file was refused for passing a limit.
    pub fn is_too_large(&self) -> bool {
        matches!(
            self,
            Self::TooManyBytes
                | Self::TooManyRows
                | Self::TooManyColumns(_)
                | Self::TooManyCells
                | Self::TooManySheets
                | Self::UnpacksTooLarge
        )
    }
}
