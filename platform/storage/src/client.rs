//! Configures the SDK.

use std::{net::Ipv4Addr, time::Duration};

use anyhow::{Context, Result, ensure};
use aws_config::default_provider::credentials::DefaultCredentialsChain;
use aws_sdk_s3::{
    Client, Config,
    config::{
        BehaviorVersion, Credentials, Region, RequestChecksumCalculation, ResponseChecksumValidation,
        retry::RetryConfig, timeout::TimeoutConfig,
    },
};
use hyper::Uri;

use crate::S3Settings;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Runs until the reply's first byte, so it must allow for sending a whole part.
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);

pub async fn build(settings: &S3Settings) -> Result<Client> {
    ensure!(!settings.bucket.is_empty(), "the S3 bucket has no name");
    ensure!(!settings.region.is_empty(), "the S3 region has no name");
    let region = Region::new(settings.region.clone());
    let mut config = Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(region.clone())
        .force_path_style(settings.path_style)
        // Aliyun OSS, Tencent COS and Huawei OBS refuse the checksums that the SDK would add unasked.
        .request_checksum_calculation(RequestChecksumCalculation::WhenRequired)
        .response_checksum_validation(ResponseChecksumValidation::WhenRequired)
        .timeout_config(TimeoutConfig::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(REPLY_TIMEOUT).build())
        .retry_config(RetryConfig::standard().with_max_attempts(ATTEMPTS).with_initial_backoff(FIRST_BACKOFF));

    if let Some(endpoint) = &settings.endpoint {
        if is_plain_loopback(&parse_endpoint(endpoint)?) {
            // The default client would send even these requests to HTTP_PROXY, and load certificates for nothing.
            config = config.http_client(aws_smithy_http_client::Builder::new().build_http());
        }
        config = config.endpoint_url(endpoint);
    }
    config = match &settings.credentials {
        Some((key, secret)) => config.credentials_provider(Credentials::new(key, secret, None, None, "settings")),
        None => config.credentials_provider(DefaultCredentialsChain::builder().region(region).build().await),
    };
    Ok(Client::from_conf(config.build()))
}

fn parse_endpoint(endpoint: &str) -> Result<Uri> {
    let url = endpoint.parse::<Uri>().ok().filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
    url.with_context(|| format!("the S3 endpoint {endpoint:?} is not an http:// or https:// address"))
}

fn is_plain_loopback(url: &Uri) -> bool {
    let is_loopback = |host: &str| host == "localhost" || host.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback());
    url.scheme_str() == Some("http") && url.host().is_some_and(is_loopback)
}
