//! Chooses the cluster's port, and remembers it so that a restart keeps everyone's URL true.

use std::{
    fs::{self, File},
    io::Write,
    net::{Ipv4Addr, TcpListener},
    ops::Range,
};

use anyhow::{Context, Result, bail};

use crate::{
    layout::{Layout, open_private},
    passwords::random,
};

/// Below the range that Linux gives to outgoing connections, so that none takes our port while PostgreSQL is down.
const CANDIDATES: Range<u16> = 20_000..32_000;

/// The last port if it is still free, otherwise another.
pub fn choose(layout: &Layout) -> Result<u16> {
    if let Some(port) = remembered(layout).ok().filter(|&port| is_free(port)) {
        return Ok(port);
    }
    for _ in 0..100 {
        let port = CANDIDATES.start + u16::from_le_bytes(random()?) % (CANDIDATES.end - CANDIDATES.start);
        if is_free(port) {
            return Ok(port);
        }
    }
    bail!("found no free port on 127.0.0.1")
}

pub fn remembered(layout: &Layout) -> Result<u16> {
    let port = fs::read_to_string(&layout.port).ok().and_then(|text| text.trim().parse().ok());
    port.with_context(|| format!("cannot read a port from {}", layout.port.display()))
}

pub fn remember(layout: &Layout, port: u16) -> Result<()> {
    Ok(writeln!(open_private(&layout.port, File::options().write(true).truncate(true))?, "{port}")?)
}

fn is_free(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()
}
