//! Runs PostgreSQL's programs on a cluster's folder, as an account other than root, which they refuse.

use std::{
    env,
    fs::{self, File},
    io,
    os::unix::{
        fs::{MetadataExt, lchown},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use nix::unistd::{User, geteuid};

use crate::log::Log;

/// How the program names its folder. Reaching it through a descriptor needs no right to the folders above it, so the
/// data folder may lie under /root or any other private folder, and their permissions stay as they are.
const FOLDER_BY_DESCRIPTOR: &str = "/proc/self/fd/3";

/// Safe Rust hands a child only descriptors 0 to 2, so the folder travels as stdout and a shell moves it to 3. The
/// shell also closes what our own parent may have left open to us, such as a lock or make's job pipe.
const MOVE_DESCRIPTORS: &str = r#"exec "$@" 3<&1 1>&2 4<&- 5<&- 6<&- 7<&- 8<&- 9<&-"#;

/// A command that runs `program -D folder` as the folder's owner and writes to the log. `mode` goes before `-D`,
/// where `postgres` demands its `--single`.
pub fn command(program: &Path, mode: Option<&str>, folder: File, log: &Log) -> Result<Command> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", MOVE_DESCRIPTORS, "sh"]).arg(program).args(mode).args(["-D", FOLDER_BY_DESCRIPTOR]);
    if geteuid().is_root() {
        let owner = folder.metadata()?;
        command.uid(owner.uid()).gid(owner.gid());
    }
    // Neither our secrets nor the user's PG* settings are PostgreSQL's business.
    let inherited = env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
    command.env_clear().envs(inherited).env("TZ", "UTC").current_dir("/");
    // In a group of its own, it does not hear Ctrl-C, and so outlasts the requests that we are still finishing.
    command.process_group(0).stdin(Stdio::null()).stdout(folder).stderr(log.writer()?);
    Ok(command)
}

/// Gives a folder that root owns, be it new or restored from a copy, to `postgres`, or else to `nobody`.
pub fn hand_over(folder: &Path) -> Result<()> {
    if !geteuid().is_root() || fs::metadata(folder)?.uid() != 0 {
        return Ok(());
    }
    let user = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok().flatten());
    let user = user.context("PostgreSQL refuses to run as root, and there is no user named postgres or nobody")?;
    chown_tree(&folder.canonicalize()?, &user)
        .with_context(|| format!("cannot give {} to the user {}", folder.display(), user.name))
}

/// The top folder changes last, so that an interrupted run is repeated.
fn chown_tree(path: &Path, user: &User) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            chown_tree(&entry?.path(), user)?;
        }
    }
    lchown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
}
