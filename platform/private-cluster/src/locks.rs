//! The three locks through which processes share a cluster.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

use anyhow::{Context, Result};

use crate::layout::{Layout, open_private};

/// Held while creating, starting, joining or leaving the cluster.
pub struct StartLock {
    _file: File,
}

impl StartLock {
    pub fn acquire(layout: &Layout) -> Result<StartLock> {
        let file = open_private(&layout.start_lock, File::options().write(true))?;
        file.lock()?;
        Ok(StartLock { _file: file })
    }
}

/// Shared by everyone who has the cluster open. It changes only under the start lock, so its answers stay true.
pub struct UsersLock(File);

impl UsersLock {
    /// Also tells whether the caller is the only user.
    pub fn join(layout: &Layout, _: &StartLock) -> Result<(UsersLock, bool)> {
        let file = open_private(&layout.users_lock, File::options().read(true).write(true))?;
        let alone = is_free(&file)?;
        file.lock_shared()?;
        Ok((UsersLock(file), alone))
    }

    /// Tells whether the caller was the last user.
    pub fn leave(self, _: &StartLock) -> Result<bool> {
        self.0.unlock()?;
        Ok(is_free(&self.0)?)
    }
}

/// Locks the cluster's folder itself, unless it is taken. PostgreSQL inherits this descriptor and passes it to each
/// process it forks, so the lock is free exactly when none of them lives, which no pid file can tell.
pub fn claim_folder(folder: &Path) -> Result<Option<File>> {
    let file = open_folder(folder)?;
    Ok(try_lock(&file)?.then_some(file))
}

pub fn folder_is_vacant(folder: &Path) -> Result<bool> {
    Ok(is_free(&open_folder(folder)?)?)
}

fn open_folder(folder: &Path) -> Result<File> {
    File::open(folder).with_context(|| format!("cannot open {}", folder.display()))
}

fn is_free(file: &File) -> io::Result<bool> {
    let free = try_lock(file)?;
    file.unlock()?;
    Ok(free)
}

fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
