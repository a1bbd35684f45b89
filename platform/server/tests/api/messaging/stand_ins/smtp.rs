//! An SMTP server (RFC 5321) that demands AUTH PLAIN (RFC 4954).

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::support::*;

#[derive(Clone, Debug, Default)]
pub struct Mail {
    pub recipients: Vec<String>,
    /// Headers and body, as they were sent.
    pub data: String,
}

impl Mail {
    /// With its encoded words (RFC 2047) decoded.
    pub fn header(&self, name: &str) -> Option<String> {
        let head = self.data.split("\n\n").next()?.replace("\n ", " ").replace("?= =?", "?==?");
        let value = head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))?;
        let parts = value.split("=?utf-8?b?").map(|part| match part.split_once("?=") {
            Some((word, rest)) => decode(word) + rest,
            None => part.into(),
        });
        Some(parts.collect())
    }

    pub fn body(&self) -> String {
        assert_eq!(self.header("Content-Transfer-Encoding").as_deref(), Some("base64"), "{}", self.data);
        decode(&self.data.split_once("\n\n").unwrap().1.replace('\n', ""))
    }
}

fn decode(base64: &str) -> String {
    String::from_utf8(BASE64_STANDARD.decode(base64).unwrap()).unwrap()
}

#[derive(Default)]
struct State {
    down: AtomicBool,
    received: Mutex<Vec<Mail>>,
}

pub struct MailServer {
    port: u16,
    state: Arc<State>,
}

impl MailServer {
    pub const PASSWORD: &str = "the postman's password";

    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = server.state.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(converse(stream, state.clone()));
            }
        });
        server
    }

    /// What `saveMail` takes.
    pub fn settings(&self) -> Value {
        json!({
            "host": "127.0.0.1", "port": self.port, "security": "none",
            "username": "postman", "password": Self::PASSWORD, "fromAddress": "noreply@example.com",
        })
    }

    /// Starts one, and makes it the mail server of `admin`'s tenant.
    pub async fn of(admin: &Client) -> Self {
        let server = Self::start().await;
        admin.post("message/settings/saveMail", server.settings()).await.ok();
        server
    }

    pub fn set_down(&self, down: bool) {
        self.state.down.store(down, Ordering::SeqCst);
    }

    pub fn received(&self) -> Vec<Mail> {
        self.state.received.lock().unwrap().clone()
    }
}

async fn converse(stream: TcpStream, state: Arc<State>) -> std::io::Result<()> {
    let (reader, mut writer) = stream.into_split();
    if state.down.load(Ordering::SeqCst) {
        return writer.write_all(b"421 service not available\r\n").await;
    }
    writer.write_all(b"220 ready\r\n").await?;
    let (mut lines, mut signed_in, mut mail) = (BufReader::new(reader).lines(), false, Mail::default());
    while let Some(line) = lines.next_line().await? {
        let (verb, argument) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = match verb {
            "EHLO" => "250-hello\r\n250 AUTH PLAIN",
            "AUTH" => {
                signed_in = decode(&argument["PLAIN ".len()..]) == format!("\0postman\0{}", MailServer::PASSWORD);
                if signed_in { "235 accepted" } else { "535 credentials invalid" }
            }
            "QUIT" => return writer.write_all(b"221 bye\r\n").await,
            _ if !signed_in => "530 authentication required",
            "MAIL" => "250 ok",
            "RCPT" if argument.contains("<nobody@") => "550 no such mailbox",
            "RCPT" => {
                mail.recipients.push(argument["TO:".len()..].trim_matches(['<', '>']).into());
                "250 ok"
            }
            "DATA" => {
                writer.write_all(b"354 go on\r\n").await?;
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    mail.data.extend([&line, "\n"]);
                }
                state.received.lock().unwrap().push(std::mem::take(&mut mail));
                "250 queued"
            }
            _ => "502 not implemented",
        };
        writer.write_all(format!("{reply}\r\n").as_bytes()).await?;
    }
    Ok(())
}
