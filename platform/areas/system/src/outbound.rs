//! A tenant chooses hosts that this server then connects to, so they must be on the public internet.
//! What is typed is checked when it is saved, and what it resolves to at every connection.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use kernel::{App, Error, Result, TenantId};
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};

const NOT_PUBLIC: &str = "必须是公网地址，不能指向本机或内网";
const ANSWER_WITHIN: Duration = Duration::from_secs(20);

/// Hosts inside the network that the operator lets every tenant name.
#[derive(Clone)]
pub struct PrivateHosts(Vec<String>);

impl PrivateHosts {
    /// Reads names and addresses separated by commas or spaces. The error is the first that is neither.
    pub fn parse(list: &str) -> Result<Self, &str> {
        let hosts = list.split([',', ' ']).filter(|host| !host.is_empty());
        hosts.map(|host| normalize(host).ok_or(host)).collect::<Result<_, _>>().map(Self)
    }
}

/// Where one tenant's settings may lead. The platform's may lead anywhere.
#[derive(Clone, Copy)]
pub struct Outbound<'a> {
    anywhere: bool,
    private_hosts: &'a [String],
}

impl<'a> Outbound<'a> {
    /// `owner` is the tenant that chose the host.
    pub fn of(app: &'a App, owner: TenantId) -> Self {
        Self { anywhere: owner == TenantId::PLATFORM, private_hosts: &app.service::<PrivateHosts>().0 }
    }

    /// For an address that the platform has allowed by host and port.
    pub fn trusting(self) -> Self {
        Self { anywhere: true, ..self }
    }

    /// Whether the host may be inside the network, and so be spoken to without TLS.
    pub fn trusts(self, host: &str) -> bool {
        self.anywhere || normalize(host).is_some_and(|host| self.private_hosts.contains(&host))
    }

    /// Returns the host as it will be used: lower case, and any spelling of an address as that
    /// address. A refusal follows the field's label.
    pub fn check_host(self, host: &str) -> Result<String, &'static str> {
        let host = normalize(host.trim()).ok_or("应为域名或 IP 地址，不带协议和端口")?;
        let public = match host.parse() {
            Ok(address) => is_public(address),
            Err(_) => {
                let last_label = host.trim_end_matches('.').rsplit_once('.').map(|(_, label)| label);
                last_label.is_some_and(|label| !["localhost", "localdomain", "local", "internal"].contains(&label))
            }
        };
        if public || self.trusts(&host) { Ok(host) } else { Err(NOT_PUBLIC) }
    }

    pub fn check_url(self, url: &str) -> Result<Url, &'static str> {
        const EXPECTED: &str = "应为 https:// 开头的网址，不带账号和密码";
        let url = Url::parse(url.trim()).map_err(|_| EXPECTED)?;
        let host = self.check_host(url.host_str().ok_or(EXPECTED)?)?;
        let safe = url.scheme() == "https" || (url.scheme() == "http" && self.trusts(&host));
        if safe && url.username().is_empty() && url.password().is_none() { Ok(url) } else { Err(EXPECTED) }
    }

    /// The caller connects to these very addresses, so that a name cannot change its answer in between.
    pub async fn resolve(self, host: &str, port: u16) -> Result<Vec<SocketAddr>> {
        let refuse = |reason| Error::conflict(format!("服务器「{host}」{reason}"));
        let name = self.check_host(host).map_err(refuse)?;
        let found = tokio::net::lookup_host((name.as_str(), port)).await;
        let mut addresses: Vec<_> = found.map(Iterator::collect).unwrap_or_default();
        if addresses.is_empty() {
            return Err(Error::unavailable("无法解析服务器的域名"));
        }
        if !self.trusts(host) && !addresses.iter().all(|address| is_public(address.ip())) {
            return Err(refuse(NOT_PUBLIC));
        }
        addresses.sort_by_key(SocketAddr::is_ipv6);
        Ok(addresses)
    }

    /// A client for this address and no other: it is pinned to the checked host, and follows no redirect.
    pub async fn client(self, url: &Url) -> Result<Client> {
        self.check_url(url.as_str()).map_err(|reason| Error::conflict(format!("服务地址{reason}")))?;
        let host = url.host_str().unwrap_or_default();
        let addresses = self.resolve(host, url.port_or_known_default().unwrap_or(443)).await?;
        let client = Client::builder().no_proxy().redirect(Policy::none()).timeout(ANSWER_WITHIN);
        let client = client.resolve_to_addrs(host, &addresses);
        // Plain HTTP must work on a machine that has no root certificates.
        let client = if url.scheme() == "https" { client } else { client.tls_certs_only([]) };
        client.build().map_err(|error| Error::unavailable("无法建立加密连接").because(error))
    }
}

/// `None` if the body breaks off or is longer than `limit` bytes.
pub async fn read_body(mut response: Response, limit: usize) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.ok()? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            return None;
        }
    }
    Some(body)
}

fn normalize(host: &str) -> Option<String> {
    if let Ok(address) = host.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Some(address.to_string());
    }
    let plain = host.len() <= 253 && host.chars().all(|letter| letter.is_alphanumeric() || ".-_".contains(letter));
    // A URL's parser reads 2130706433 and 0x7f.1 as the resolver would.
    Url::parse(&format!("http://{host}/")).ok().filter(|_| plain)?.host_str().map(String::from)
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        // Global unicast, less Teredo and 6to4, which wrap an IPv4 address.
        IpAddr::V6(address) => match address.segments() {
            [0x2001, 0, ..] | [0x2002, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    // "This network", carrier NAT (where some clouds keep their metadata), protocol use, benchmarks, multicast.
    let reserved = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [224..=255, ..]
    );
    !(reserved || address.is_loopback() || address.is_private() || address.is_link_local())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TENANT: Outbound<'static> = Outbound { anywhere: false, private_hosts: &[] };
    const PLATFORM: Outbound<'static> = Outbound { anywhere: true, private_hosts: &[] };

    #[test]
    fn no_spelling_of_an_inside_host_passes() {
        let inside = "127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 \
                      100.64.0.1 224.0.0.1 ::1 [::1] :: ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fe80::1 fd00::1 \
                      localhost LOCALHOST. a.localhost db db.internal printer.local";
        for host in inside.split_whitespace() {
            assert_eq!(TENANT.check_host(host), Err(NOT_PUBLIC), "{host}");
            assert!(PLATFORM.check_host(host).is_ok(), "{host}");
        }
    }

    #[test]
    fn a_public_host_passes_and_a_url_is_not_a_host() {
        assert_eq!(TENANT.check_host("SMTP.Example.com").unwrap(), "smtp.example.com");
        assert!(TENANT.check_host("203.0.113.7").is_ok() && TENANT.check_host("2001:db8::7").is_ok());
        for host in ["", "smtp://example.com", "example.com:25", "a@example.com", "a b.com"] {
            assert!(PLATFORM.check_host(host).is_err(), "{host}");
        }
    }

    #[test]
    fn plain_http_goes_only_to_a_host_that_the_operator_listed() {
        let listed = PrivateHosts::parse("SSO.internal, 10.0.0.7").unwrap();
        let tenant = Outbound { anywhere: false, private_hosts: &listed.0 };
        assert!(
            tenant.check_url("http://sso.internal:8080/a").is_ok() && tenant.check_url("https://example.com").is_ok()
        );
        for url in ["http://example.com", "https://10.0.0.8", "https://me:pw@example.com", "file:///a", "example.com"] {
            assert!(tenant.check_url(url).is_err(), "{url}");
        }
    }
}
