//! The generated passwords, kept in libpq's `.pgpass` format so that psql and pg_dump can read them too.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result};

use crate::{
    OWNER, SUPERUSER,
    layout::{open_private, remove_if_present},
};

/// Hexadecimal, so they need no escaping in SQL or in a URL.
pub struct Passwords {
    pub owner: String,
    pub superuser: String,
}

impl Passwords {
    pub fn generate() -> Result<Passwords> {
        Ok(Passwords { owner: hex::encode(random::<24>()?), superuser: hex::encode(random::<24>()?) })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        // An old file would keep its permissions.
        remove_if_present(path)?;
        let mut file = open_private(path, File::options().write(true))?;
        writeln!(file, "{}{}", line_prefix(OWNER), self.owner)?;
        writeln!(file, "{}{}", line_prefix(SUPERUSER), self.superuser)?;
        Ok(file.sync_all()?)
    }
}

pub fn read_owner_password(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read the passwords in {}", path.display()))?;
    let prefix = line_prefix(OWNER);
    let password = text.lines().find_map(|line| line.strip_prefix(&prefix));
    password.map(str::to_owned).with_context(|| format!("{} has no password for {OWNER}", path.display()))
}

fn line_prefix(role: &str) -> String {
    format!("127.0.0.1:*:*:{role}:")
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    aws_lc_rs::rand::fill(&mut bytes).ok().context("the system's random source failed")?;
    Ok(bytes)
}
