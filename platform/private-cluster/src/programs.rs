//! Finds PostgreSQL's programs on this machine.

use std::{
    cmp::Reverse,
    env, fs,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

const OLDEST_SUPPORTED: u32 = 15;
const BIN_VARIABLE: &str = "DOULIAN_PG_BIN";
const DEBIAN_ROOT: &str = "/usr/lib/postgresql";

/// Finds a program of PostgreSQL 15 or later: in `DOULIAN_PG_BIN` alone if that is set, otherwise in the newest of
/// Debian's `/usr/lib/postgresql/*/bin`, otherwise on `PATH`.
pub fn program(name: &str) -> Result<PathBuf> {
    find(name, |major| major >= OLDEST_SUPPORTED).with_context(|| {
        format!("cannot find {name} of PostgreSQL {OLDEST_SUPPORTED} or later: {}", advice("postgresql"))
    })
}

/// Finds a program of the major version that made this cluster, as no other can read it.
pub fn program_for(cluster: &Path, name: &str) -> Result<PathBuf> {
    let file = cluster.join("PG_VERSION");
    let text = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let wanted = leading_number(&text).with_context(|| format!("{} holds no version", file.display()))?;
    find(name, |major| major == wanted).with_context(|| {
        let advice = advice(&format!("postgresql-{wanted}"));
        format!("PostgreSQL {wanted} made this cluster, and that version's {name} cannot be found: {advice}")
    })
}

fn advice(package: &str) -> String {
    match chosen_folder() {
        Some(folder) => format!("it is not in {}, which {BIN_VARIABLE} names", folder.display()),
        None => {
            format!("install it (on Debian or Ubuntu: apt-get install {package}), or set {BIN_VARIABLE} to its folder")
        }
    }
}

fn find(name: &str, accepts: impl Fn(u32) -> bool) -> Option<PathBuf> {
    let folders = match chosen_folder() {
        Some(folder) => vec![folder],
        None => debian_folders().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())).collect(),
    };
    let mut candidates = folders.into_iter().filter_map(|folder| path::absolute(folder.join(name)).ok());
    candidates.find(|program| program.is_file() && major_version(program).is_some_and(&accepts))
}

fn chosen_folder() -> Option<PathBuf> {
    env::var_os(BIN_VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Newest first.
fn debian_folders() -> impl Iterator<Item = PathBuf> {
    let mut versions: Vec<_> = fs::read_dir(DEBIAN_ROOT).into_iter().flatten().flatten().collect();
    versions.sort_by_key(|entry| Reverse(leading_number(&entry.file_name().to_string_lossy())));
    versions.into_iter().map(|entry| entry.path().join("bin"))
}

/// Reads a line such as `initdb (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)`.
fn major_version(program: &Path) -> Option<u32> {
    let output = Command::new(program).arg("--version").output().ok()?;
    leading_number(String::from_utf8_lossy(&output.stdout).split_once("(PostgreSQL) ")?.1)
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
