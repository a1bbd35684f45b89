//! One server's own folder for writes in progress. s3s-fs numbers its temporary files from zero and deletes them all
//! when it starts, so two servers writing in one folder would damage each other's objects.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{disk, random_name};

pub struct Scratch {
    path: PathBuf,
    /// Marks the folder as in use. The kernel releases it however this process ends.
    _lock: File,
}

impl Scratch {
    /// Makes a new folder in `parent`, and removes those that dead servers left there.
    pub fn claim(parent: &Path) -> io::Result<Scratch> {
        disk::create_private_folder(parent)?;
        // Keeps others from sweeping our folder between its making and its locking.
        let turn = File::open(parent)?;
        turn.lock()?;

        for entry in fs::read_dir(parent)? {
            let path = entry?.path();
            if File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok()) {
                remove(&path);
            }
        }
        let path = parent.join(random_name()?);
        fs::create_dir(&path)?;
        let lock = File::open(&path)?;
        lock.lock()?;
        Ok(Scratch { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// s3s-fs leaves notes of each object's headers and ETag. We set no headers, and it can recompute an ETag.
    pub fn discard_notes(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(".bucket-") {
                // Another request may be discarding it too.
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove(folder: &Path) {
    if let Err(error) = fs::remove_dir_all(folder) {
        tracing::debug!("cannot remove {}; the next start will: {error}", folder.display());
    }
}
