//! An S3 service inside this process, for running with no outside one. An object is a plain file at
//! `buckets/<bucket>/<key>`, and several processes may serve one folder at once.

mod disk;
mod scratch;
mod store;

use std::{net::Ipv4Addr, path::Path, time::Duration};

use anyhow::{Context, Result};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use s3s::{
    auth::SimpleAuth,
    service::{S3Service, S3ServiceBuilder},
};
use tokio::{
    net::TcpListener,
    task::{JoinHandle, JoinSet, spawn_blocking},
};

use crate::{S3Settings, bucket::DEFAULT_REGION};
use store::Store;

const BUCKET: &str = "doulian";
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// Serves until it is dropped, on the runtime that started it.
pub struct LocalS3 {
    settings: S3Settings,
    server: JoinHandle<()>,
}

impl LocalS3 {
    /// Serves `dir` on a free loopback port, under a key that exists only in memory. The bucket is ready.
    pub async fn start(dir: &Path) -> Result<LocalS3> {
        let owned_dir = dir.to_owned();
        let store = spawn_blocking(move || Store::open(&owned_dir, BUCKET))
            .await?
            .with_context(|| format!("cannot keep files in {}", dir.display()))?;
        let (access_key, secret) = (random_name()?, random_name()?);
        let mut service = S3ServiceBuilder::new(store);
        service.set_auth(SimpleAuth::from_single(access_key.as_str(), secret.as_str()));

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on 127.0.0.1")?;
        let settings = S3Settings {
            endpoint: Some(format!("http://{}", listener.local_addr()?)),
            region: DEFAULT_REGION.to_owned(),
            bucket: BUCKET.to_owned(),
            credentials: Some((access_key, secret)),
            path_style: true,
        };
        Ok(LocalS3 { settings, server: tokio::spawn(serve(listener, service.build())) })
    }

    pub fn settings(&self) -> S3Settings {
        self.settings.clone()
    }
}

impl Drop for LocalS3 {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn serve(listener: TcpListener, service: S3Service) {
    // Owned by this task, so that open connections end with it.
    let mut connections = JoinSet::new();
    loop {
        // Without TCP_NODELAY, a reply's body waits some 40 ms for the acknowledgement of its head.
        match listener.accept().await.and_then(|(socket, _)| socket.set_nodelay(true).map(|()| socket)) {
            Ok(socket) => {
                connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service.clone()));
            }
            Err(error) => {
                tracing::warn!("the local S3 cannot accept a connection: {error}");
                tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            }
        }
        while connections.try_join_next().is_some() {}
    }
}

fn random_name() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    aws_lc_rs::rand::fill(&mut bytes).map_err(|_| std::io::Error::other("the system's random source failed"))?;
    Ok(hex::encode(bytes))
}
