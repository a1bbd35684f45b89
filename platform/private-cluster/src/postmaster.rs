//! Recognizes a cluster's living postmaster. The pid file alone proves nothing: after a crash its pid may be a zombie's
//! or a stranger's, and in a copied folder it is the original's.

use std::{
    fs,
    io::{self, Read, Write},
    net::{Ipv4Addr, TcpStream},
    os::unix::fs::MetadataExt,
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result};
use nix::{
    errno::Errno,
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use crate::{CONTROL_DATABASE, OWNER};

pub const PID_FILE: &str = "postmaster.pid";
pub const MAX_CONNECTIONS_OPTION: &str = "--max_connections=";

const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Postmaster {
    pid: Pid,
    pub port: u16,
    /// Unknown if someone else started it.
    pub max_connections: Option<u32>,
    says_ready: bool,
}

impl Postmaster {
    pub fn find(cluster: &Path) -> Option<Postmaster> {
        let pid_file = fs::read_to_string(cluster.join(PID_FILE)).ok()?;
        let lines: Vec<&str> = pid_file.lines().map(str::trim).collect();
        let pid: i32 = lines.first()?.parse().ok()?;

        // A zombie's command line is empty, and a backend's starts with "postgres: ".
        let command_line = fs::read(format!("/proc/{pid}/cmdline")).ok()?;
        let command_line = String::from_utf8_lossy(&command_line);
        let arguments: Vec<&str> = command_line.split('\0').collect();
        let is_postgres = Path::new(arguments.first()?).ends_with("postgres");

        // The working folder also reveals one started by hand, but in a container even root may not look at it.
        let mark = identifying_option(cluster).ok()?;
        let is_ours = arguments.contains(&mark.as_str())
            || identifying_option(Path::new(&format!("/proc/{pid}/cwd"))).is_ok_and(|other| other == mark);

        (is_postgres && is_ours).then_some(Postmaster {
            pid: Pid::from_raw(pid),
            port: lines.get(3)?.parse().ok()?,
            max_connections: arguments.iter().find_map(|it| it.strip_prefix(MAX_CONNECTIONS_OPTION)?.parse().ok()),
            says_ready: lines.get(7) == Some(&"ready"),
        })
    }

    /// The pid file still says "ready" while the server recovers from a backend's crash, so ask the server too.
    pub fn accepts_connections(&self) -> bool {
        self.says_ready && probe(self.port).unwrap_or(false)
    }

    /// A fast shutdown: sessions end, their transactions roll back, and a checkpoint is written.
    pub fn ask_to_stop(&self) -> Result<()> {
        match kill(self.pid, Signal::SIGINT) {
            Err(Errno::ESRCH) => Ok(()),
            outcome => outcome.with_context(|| format!("cannot signal PostgreSQL (pid {})", self.pid)),
        }
    }
}

/// The option that marks a postmaster as this folder's. It survives a move of the folder, and differs for a copy.
pub fn identifying_option(cluster: &Path) -> io::Result<String> {
    let folder = fs::metadata(cluster)?;
    Ok(format!("--cluster_name=doulian-{}-{}", folder.dev(), folder.ino()))
}

/// What pg_isready does: any answer to a startup message means yes, except the error "cannot connect now".
fn probe(port: u16) -> io::Result<bool> {
    const PROTOCOL_3_0: u32 = 3 << 16;
    const CANNOT_CONNECT_NOW: &[u8] = b"C57P03\0";

    let parameters = format!("user\0{OWNER}\0database\0{CONTROL_DATABASE}\0\0");
    let length = 8 + parameters.len() as u32;
    let mut stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), PROBE_TIMEOUT)?;
    stream.set_read_timeout(Some(PROBE_TIMEOUT))?;
    stream.write_all(&[&length.to_be_bytes(), &PROTOCOL_3_0.to_be_bytes(), parameters.as_bytes()].concat())?;

    let mut reply = [0; 512];
    let received = stream.read(&mut reply)?;
    Ok(received > 0 && !reply.windows(CANNOT_CONNECT_NOW.len()).any(|field| field == CANNOT_CONNECT_NOW))
}
