//! Uploads that no field's rule governs, and downloads.

use kernel::audit::Operation;
use kernel::{Access, Context, Download, Endpoint, Id, Json, Method, Reply, Result};
use resource::FileRule;
use resource::attachments::{self, Attachment};
use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::flow("sys/common/upload", "上传文件", Access::SignedIn, upload)
            .upload(FileRule::ANY.max_bytes())
            .operation(Operation::Add)
            .answers::<Option<Attachment>>(),
        Endpoint::flow("sys/common/static/{id}", "按签名链接下载文件", Access::Public, by_link).via(&[Method::Get]),
        Endpoint::flow("sys/common/static/{folder}/{name}", "按路径下载文件", Access::Public, by_path)
            .via(&[Method::Get])
            .heeding_token(),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct UploadIn {
    /// Starts the file's path.
    biz: Option<String>,
    /// Set by a rich-text editor, which is told to inline the image. Nothing is stored.
    jeditor: Option<String>,
}

/// The wire contract has the path in `message`.
async fn upload(context: &Context, input: UploadIn) -> Result<Reply> {
    if input.jeditor.is_some() {
        return Ok(Reply::Json { result: Json::of(&())?, code: 200, message: Some("local".into()) });
    }
    let file = attachments::receive(context, FileRule::ANY, &input.biz.unwrap_or_default()).await?;
    context.open().await?.log_operation().await?;
    Ok(Reply::Json { result: Json::of(&file)?, code: 200, message: Some(file.path) })
}

#[derive(Deserialize, JsonSchema)]
struct LinkIn {
    id: Id,
    expires: Option<i64>,
    signature: Option<String>,
}

/// Public only in that it takes no token: the link's signature is the permission.
async fn by_link(context: &Context, link: LinkIn) -> Result<Download> {
    context.check_link(link.id, link.expires.unwrap_or_default(), &link.signature.unwrap_or_default())?;
    let file = context.open().await?.find_file(link.id).await?;
    context.download(file).await
}

#[derive(Deserialize, JsonSchema)]
struct PathIn {
    folder: String,
    name: String,
}

/// Without a token, only what a page marks public is found.
async fn by_path(context: &Context, PathIn { folder, name }: PathIn) -> Result<Download> {
    let file = attachments::readable(&mut context.open().await?, &format!("{folder}/{name}")).await?;
    context.download(file).await
}
