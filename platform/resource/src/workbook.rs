//! A workbook whose rows are all at hand. Lists stream theirs instead, in `export`.

use kernel::files::{download_scratch, scratch_file};
use kernel::{Download, Error, Result};
use sheets::{WriteError, Writer};
use tempfile::TempPath;

pub const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub struct Workbook(TempPath);

impl Workbook {
    /// Runs `fill` on a thread of low priority, and keeps its sheet in a scratch file.
    pub async fn write(fill: impl FnOnce() -> Result<Writer, WriteError> + Send + 'static) -> Result<Self> {
        let path = scratch_file()?;
        kernel::lowly::run(move || fill()?.finish(&path).map(|()| Self(path))).await?.map_err(unwritable)
    }

    pub async fn download(self, name: String) -> Result<Download> {
        download_scratch(self.0, name, XLSX).await
    }
}

pub(crate) fn unwritable(error: WriteError) -> Error {
    Error::unavailable("生成表格文件失败，请稍后重试").because(error)
}
