//! The file that PostgreSQL's programs write to, and what they said in it when they fail.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    process::ExitStatus,
};

use anyhow::{Result, anyhow};

use crate::layout::open_private;

const ROTATE_ABOVE_BYTES: u64 = 16 << 20;
const QUOTED_BYTES: u64 = 1500;

/// The log, from the point where one run of a program begins.
pub struct Log {
    path: PathBuf,
    file: File,
    start: u64,
}

impl Log {
    pub fn open(path: &Path) -> Result<Log> {
        if fs::metadata(path).is_ok_and(|log| log.len() > ROTATE_ABOVE_BYTES) {
            fs::rename(path, path.with_added_extension("old"))?;
        }
        let file = open_private(path, File::options().read(true).append(true))?;
        Ok(Log { path: path.to_owned(), start: file.metadata()?.len(), file })
    }

    pub fn writer(&self) -> Result<File> {
        Ok(self.file.try_clone()?)
    }

    /// An error that quotes the program's last words.
    pub fn failure(&self, program: &str, status: ExitStatus) -> anyhow::Error {
        let words = self.tail().unwrap_or_default();
        anyhow!("{program} failed ({status}); {} ends with:\n{}", self.path.display(), words.trim())
    }

    fn tail(&self) -> std::io::Result<String> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.start.max(file.metadata()?.len().saturating_sub(QUOTED_BYTES))))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
