//! Connecting to a data source, with nothing but what its form gave.

use std::io::ErrorKind;
use std::time::Duration;

use kernel::{Context, Error, Result};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, PgConnection};
use tokio::net::lookup_host;
use tokio::time::timeout;

use super::address::Address;
use crate::hosting::allowed_hosts::{self, Purpose};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// The driver reads these from the environment, and offers no way to unset them.
const INHERITED: [&str; 3] = ["PGOPTIONS", "PGSSLCERT", "PGSSLKEY"];

#[derive(Clone)]
pub(crate) struct Login {
    pub address: Address,
    pub username: String,
    pub password: String,
}

impl Address {
    pub(super) fn check_allowed(&self, context: &Context) -> Result<()> {
        allowed_hosts::check(context, Purpose::DataSource, &self.host, self.port).map_err(|error| error.on("dbUrl"))
    }
}

impl Login {
    pub(crate) async fn connect(&self, context: &Context) -> Result<PgConnection> {
        self.address.check_allowed(context)?;
        if let Some(name) = INHERITED.into_iter().find(|name| std::env::var_os(name).is_some()) {
            return Err(Error::conflict(format!(
                "服务器设置了环境变量 {name}，为避免它被发给外部数据库，数据源已停用。请平台管理员把它改写到数据库地址中"
            )));
        }
        let Address { host, port, .. } = &self.address;
        let silent = || Error::field("dbUrl", format!("连接 {host}:{port} 超时，请检查网络和防火墙"));
        timeout(CONNECT_TIMEOUT, self.try_each_address()).await.map_err(|_| silent())?
    }

    async fn try_each_address(&self) -> Result<PgConnection> {
        let Address { host, port, database, tls, .. } = &self.address;
        let mut failure = Error::field("dbUrl", format!("找不到主机 {host}，请核对域名"));
        let found: Vec<_> = lookup_host((host.as_str(), *port)).await.into_iter().flatten().collect();
        for socket in found {
            // Every setting that a PG* variable could supply is given here instead.
            let options = PgConnectOptions::new_without_pgpass()
                .host(host)
                .hostaddr(socket.ip())
                .port(*port)
                .database(database)
                .username(&self.username)
                .password(&self.password)
                .ssl_mode(*tls)
                .ssl_root_cert_from_pem(Vec::new())
                .application_name("doulian report")
                .disable_statement_logging();
            match options.connect().await {
                Ok(connection) => return Ok(connection),
                Err(error @ sqlx::Error::Io(_)) => failure = self.explain(error),
                Err(error) => return Err(self.explain(error)),
            }
        }
        Err(failure)
    }

    fn explain(&self, error: sqlx::Error) -> Error {
        let Address { host, port, database, .. } = &self.address;
        let username = &self.username;
        let (field, cause) = match &error {
            sqlx::Error::Database(refusal) => match refusal.code().as_deref() {
                Some("28P01") => ("dbPassword", "用户名或密码不正确".into()),
                Some("28000") => {
                    ("dbUsername", format!("数据库不接受用户「{username}」从本服务器登录，请检查该用户和 pg_hba.conf"))
                }
                Some("3D000") => ("dbUrl", format!("数据库「{database}」不存在")),
                Some("42501") => ("dbUsername", format!("用户「{username}」没有连接数据库「{database}」的权限")),
                Some("53300") => ("dbUrl", "对方数据库的连接数已满，请稍后重试".into()),
                _ => ("dbUrl", format!("数据库拒绝了连接：{}", refusal.message())),
            },
            sqlx::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => {
                ("dbUrl", format!("{host}:{port} 拒绝连接，请确认端口正确且数据库已启动"))
            }
            sqlx::Error::Tls(cause) => ("dbUrl", format!("无法建立加密连接，请检查 sslmode：{cause}")),
            sqlx::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
                ("dbUrl", format!("无法建立加密连接，请检查对方的证书：{cause}"))
            }
            sqlx::Error::Io(cause) => ("dbUrl", format!("无法连接 {host}:{port}：{}", cause.kind())),
            _ => ("dbUrl", format!("{host}:{port} 的应答无法识别，它可能不是 PostgreSQL")),
        };
        Error::field(field, cause).because(error)
    }
}
