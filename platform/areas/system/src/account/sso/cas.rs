//! The CAS protocol's `/login` and `/serviceValidate`, which versions 2 and 3 share.

use kernel::{Context, Error, Result};
use reqwest::Url;
use roxmltree::{Document, Node};

use super::providers::Provider;
use super::{Account, fetch, quotable};

const NAMESPACE: &str = "http://www.yale.edu/tp/cas";

fn address(provider: &Provider, path: &str) -> String {
    format!("{}/{path}", provider.server_url.trim_end_matches('/'))
}

pub(super) fn login_url(context: &Context, provider: &Provider, service: &str) -> Result<Url> {
    let mut url = fetch::check(context, &address(provider, "login"))?;
    url.query_pairs_mut().append_pair("service", service);
    Ok(url)
}

pub(super) async fn validate(context: &Context, provider: &Provider, service: &str, ticket: &str) -> Result<Account> {
    let answer = ask(context, provider, service, ticket).await?;
    Account::new(&answer.map_err(|code| Error::invalid(format!("{}不认可这张票据（{code}）", provider.name)))?, None)
}

/// A CAS server shows itself by refusing, in the proper form, a ticket that it never issued.
pub(super) async fn probe(context: &Context, provider: &Provider) -> Result<()> {
    ask(context, provider, &provider.return_url(context), "ST-connection-test").await.map(drop)
}

async fn ask(context: &Context, provider: &Provider, service: &str, ticket: &str) -> Result<Result<String, String>> {
    let (query, address) = ([("service", service), ("ticket", ticket)], address(provider, "serviceValidate"));
    let (_, body) = fetch::send(context, &address, |client, url| client.get(url).query(&query)).await?;
    verdict(&String::from_utf8_lossy(&body))
        .ok_or_else(|| Error::invalid("身份源的回答不符合 CAS 协议，请核对服务地址"))
}

/// The user, or the failure's code. Only the root's one child counts, whatever text a failure quotes.
fn verdict(xml: &str) -> Option<Result<String, String>> {
    let document = Document::parse(xml.trim()).ok()?;
    let root = Some(document.root_element()).filter(|root| root.has_tag_name((NAMESPACE, "serviceResponse")))?;
    let outcome = only(root.children().filter(Node::is_element))?;
    if outcome.has_tag_name((NAMESPACE, "authenticationFailure")) {
        return Some(Err(quotable(outcome.attribute("code").unwrap_or_default())));
    }
    let success = Some(outcome).filter(|outcome| outcome.has_tag_name((NAMESPACE, "authenticationSuccess")))?;
    let user = only(success.children().filter(|child| child.has_tag_name((NAMESPACE, "user"))))?;
    Some(Ok(only(user.children()).filter(Node::is_text)?.text()?.trim().into()))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(inside: &str) -> Option<Result<String, String>> {
        verdict(&format!("\n<c:serviceResponse xmlns:c='{NAMESPACE}'>{inside}</c:serviceResponse>"))
    }

    #[test]
    fn only_one_whole_user_in_one_success_counts() {
        let success = |users: &str| format!("<c:authenticationSuccess>{users}</c:authenticationSuccess>");
        assert_eq!(answer(&success("<c:user> li </c:user>")), Some(Ok("li".into())));
        assert_eq!(answer(&success("<c:user>li</c:user><c:user>wu</c:user>")), None);
        assert_eq!(answer(&success("<c:user>li<!-- -->na</c:user>")), None);
        let quoting =
            format!("<c:authenticationFailure code='X'>{}</c:authenticationFailure>", success("<c:user>li</c:user>"));
        assert_eq!(answer(&quoting), Some(Err("X".into())));
    }
}
