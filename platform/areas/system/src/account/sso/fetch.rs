//! Requests to a provider. It must be on the public internet, over HTTPS, unless the platform has allowed its host.

use kernel::{Context, Error, Result};
use reqwest::{Client, RequestBuilder, StatusCode, Url};

use crate::hosting::allowed_hosts::{self, Purpose};
use crate::outbound::{self, Outbound};

const MAX_ANSWER_BYTES: usize = 1 << 20;

fn outbound<'a>(context: &'a Context, address: &str) -> Outbound<'a> {
    let outbound = Outbound::of(&context.app, context.tenant.id());
    match allowed_hosts::check_url(context, Purpose::SignIn, address) {
        Ok(_) => outbound.trusting(),
        Err(_) => outbound,
    }
}

/// Every address is checked each time that it is used, those that the provider itself names too.
pub(super) fn check(context: &Context, address: &str) -> Result<Url> {
    outbound(context, address).check_url(address).map_err(|reason| {
        let address = super::quotable(address);
        Error::invalid(format!("地址「{address}」{reason}。内网的身份源需要平台管理员先在「允许的主机」中添加"))
    })
}

pub(super) async fn send(
    context: &Context,
    address: &str,
    request: impl FnOnce(&Client, Url) -> RequestBuilder,
) -> Result<(StatusCode, Vec<u8>)> {
    let url = check(context, address)?;
    let client = outbound(context, address).client(&url).await?;
    let unreachable = || Error::unavailable("暂时连不上身份源，请稍后重试");
    // Without the address, which may hold a ticket.
    let response = request(&client, url).send().await.map_err(|error| unreachable().because(error.without_url()))?;
    let status = response.status();
    if status.is_server_error() {
        return Err(Error::unavailable(format!("身份源出了故障（HTTP {}），请稍后重试", status.as_u16())));
    }
    Ok((status, outbound::read_body(response, MAX_ANSWER_BYTES).await.ok_or_else(unreachable)?))
}
