//! Builds a new cluster in a draft folder and renames it into place, so that it exists whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use crate::{
    CONTROL_DATABASE, OWNER, SUPERUSER, account,
    layout::Layout,
    log::Log,
    passwords::Passwords,
    programs::{program, program_for},
};

const CLIENT_AUTHENTICATION: &str = "host all all 127.0.0.1/32 scram-sha-256\n";

/// Appended to postgresql.conf, where an operator may change them.
const TUNING: &str = "
# Doulian's defaults. It sets the address, the port and max_connections itself, at each start.
shared_buffers = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
";

pub fn unless_present(layout: &Layout) -> Result<()> {
    layout.remove_drafts();
    let occupied = match fs::read_dir(&layout.cluster) {
        Ok(mut entries) => entries.next().is_some(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => false,
        Err(error) => {
            return Err(error).with_context(|| format!("cannot read {} as this user", layout.cluster.display()));
        }
    };
    if occupied {
        let is_cluster = layout.cluster.join("PG_VERSION").exists();
        ensure!(is_cluster, "{} holds files but no PostgreSQL cluster: move it away", layout.cluster.display());
        return Ok(());
    }
    create(layout).inspect_err(|_| layout.remove_drafts())
}

fn create(layout: &Layout) -> Result<()> {
    let initdb = program("initdb")?;
    tracing::info!("creating a PostgreSQL cluster in {}", layout.cluster.display());
    let draft = Draft { folder: &layout.new_draft()?, log: Log::open(&layout.log)? };
    account::hand_over(draft.folder)?;

    // pg_trgm sees Chinese only with a UTF-8 ctype. The C collation is fast and no libc upgrade reorders it.
    let locale = ["--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8"];
    let rest = ["--username", SUPERUSER, "--auth=reject", "--no-instructions", "--no-sync"];
    draft.run(&initdb, None, &[&locale[..], &rest].concat(), "")?;
    fs::write(draft.folder.join("pg_hba.conf"), CLIENT_AUTHENTICATION)?;
    File::options().append(true).open(draft.folder.join("postgresql.conf"))?.write_all(TUNING.as_bytes())?;

    // Single-user mode needs neither a port nor a password. A failed statement is not logged: it may hold one.
    let passwords = Passwords::generate()?;
    let options = ["--fsync=off", "--exit_on_error=on", "--log_min_error_statement=panic", "postgres"];
    draft.run(&program_for(draft.folder, "postgres")?, Some("--single"), &options, &bootstrap(&passwords))?;

    // Nothing above was synced. One pass now is much quicker, and as safe while the draft is not yet the cluster.
    draft.run(&initdb, None, &["--sync-only"], "")?;
    passwords.save(&layout.passwords)?;
    fs::rename(draft.folder, &layout.cluster).with_context(|| format!("cannot create {}", layout.cluster.display()))?;
    Ok(File::open(&layout.root)?.sync_all()?)
}

/// One statement a line, as single-user mode reads them.
fn bootstrap(Passwords { owner, superuser }: &Passwords) -> String {
    format!(
        "ALTER ROLE {SUPERUSER} PASSWORD '{superuser}'\n\
         CREATE ROLE {OWNER} LOGIN CREATEDB CREATEROLE PASSWORD '{owner}'\n\
         CREATE DATABASE {CONTROL_DATABASE} OWNER {OWNER} STRATEGY FILE_COPY\n\
         REVOKE ALL ON DATABASE postgres, template1, {CONTROL_DATABASE} FROM PUBLIC\n"
    )
}

struct Draft<'a> {
    folder: &'a Path,
    log: Log,
}

impl Draft<'_> {
    fn run(&self, program: &Path, mode: Option<&str>, arguments: &[&str], input: &str) -> Result<()> {
        // The input is far smaller than a pipe's buffer, so it can be written before anyone reads.
        let (stdin, mut writer) = io::pipe()?;
        writer.write_all(input.as_bytes())?;
        drop(writer);

        let name = program.display().to_string();
        let mut command = account::command(program, mode, File::open(self.folder)?, &self.log)?;
        let status = command.args(arguments).stdin(stdin).status().with_context(|| format!("cannot run {name}"))?;
        if status.success() { Ok(()) } else { Err(self.log.failure(&name, status)) }
    }
}
