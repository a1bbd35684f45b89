//! What this crate keeps in the data folder. Every name starts with `postgres`.

use std::{
    fs::{self, DirBuilder, File, OpenOptions},
    io,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

const DRAFT_PREFIX: &str = "postgres.draft-";

pub struct Layout {
    pub root: PathBuf,
    pub cluster: PathBuf,
    pub log: PathBuf,
    pub passwords: PathBuf,
    pub port: PathBuf,
    pub start_lock: PathBuf,
    pub users_lock: PathBuf,
}

impl Layout {
    /// Makes the data folder if it is missing. One that exists keeps its permissions.
    pub fn prepare(data_dir: &Path) -> Result<Layout> {
        DirBuilder::new().recursive(true).mode(0o700).create(data_dir).context("cannot create the data folder")?;
        let root = data_dir.canonicalize()?;
        Ok(Layout {
            cluster: root.join("postgres"),
            log: root.join("postgres.log"),
            passwords: root.join("postgres.pgpass"),
            port: root.join("postgres.port"),
            start_lock: root.join("postgres.start-lock"),
            users_lock: root.join("postgres.users-lock"),
            root,
        })
    }

    /// Makes a folder to build a cluster in. Its name is new, as a killed run's initdb may still be filling the last.
    pub fn new_draft(&self) -> Result<PathBuf> {
        let draft = self.root.join(format!("{DRAFT_PREFIX}{}", hex::encode(crate::passwords::random::<4>()?)));
        DirBuilder::new().mode(0o700).create(&draft).with_context(|| format!("cannot create {}", draft.display()))?;
        Ok(draft)
    }

    /// Call with the start lock held. A draft that is still being written may resist; the next call gets it.
    pub fn remove_drafts(&self) {
        for entry in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
                && let Err(error) = fs::remove_dir_all(entry.path())
            {
                tracing::debug!("cannot remove {} yet: {error}", entry.path().display());
            }
        }
    }
}

/// Opens a file, creating it for its owner's eyes only.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> Result<File> {
    options.create(true).mode(0o600).open(path).with_context(|| format!("cannot open {}", path.display()))
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}
