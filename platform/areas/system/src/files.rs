use kernel::{Access, Context, Download, Endpoint, Id, Method, Result};
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::flow("sys/common/static/{id}", "按签名链接下载文件", Access::Public, download).via(&[Method::Get])]
}

#[derive(Deserialize, JsonSchema)]
struct LinkIn {
    id: Id,
    expires: Option<i64>,
    signature: Option<String>,
}

/// Public only in that it takes no token: the link's signature is the permission.
async fn download(context: &Context, link: LinkIn) -> Result<Download> {
    context.check_link(link.id, link.expires.unwrap_or_default(), &link.signature.unwrap_or_default())?;
    let file = context.open().await?.find_file(link.id).await?;
    context.download(file).await
}
