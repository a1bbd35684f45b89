//! Taking a file in. Its type comes from a list, never from the sender, and nothing that a browser
//! would run (HTML, SVG) is on that list.

use std::path::Path;

use kernel::audit::Operation;
use kernel::secret::random_token;
use kernel::{Context, Endpoint, Error, ErrorKind, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::io::AsyncReadExt;

use super::{Attachment, parts};
use crate::workbook::XLSX;
use crate::{Field, FileRule, Resource, Resources, Verb};

const MAX_FOLDER_CHARS: usize = 40;

const TYPES: [(&str, &str); 28] = [
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("png", "image/png"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("bmp", "image/bmp"),
    ("mp4", "video/mp4"),
    ("mov", "video/quicktime"),
    ("webm", "video/webm"),
    ("pdf", "application/pdf"),
    ("ofd", "application/ofd"),
    ("doc", "application/msword"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("xls", "application/vnd.ms-excel"),
    ("xlsx", XLSX),
    ("ppt", "application/vnd.ms-powerpoint"),
    ("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
    ("wps", "application/vnd.ms-works"),
    ("txt", "text/plain"),
    ("log", "text/plain"),
    ("md", "text/plain"),
    ("json", "text/plain"),
    ("csv", "text/csv"),
    ("zip", "application/zip"),
    ("7z", "application/x-7z-compressed"),
    ("rar", "application/vnd.rar"),
    ("tar", "application/x-tar"),
    ("gz", "application/gzip"),
];

const BINARIES: [&str; 8] = ["bin", "hex", "img", "fw", "ota", "swu", "pkg", "apk"];

fn is_image(content_type: &str) -> bool {
    content_type.starts_with("image/")
}

fn allowed(rule: FileRule) -> impl Iterator<Item = (&'static str, &'static str)> {
    let binaries = BINARIES.map(|extension| (extension, "application/octet-stream"));
    TYPES.into_iter().chain(binaries).filter(move |(_, content_type)| rule.admits(content_type))
}

pub(crate) fn extensions(rule: FileRule) -> Vec<&'static str> {
    allowed(rule).map(|(extension, _)| extension).collect()
}

async fn head_of(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    tokio::fs::File::open(path).await?.take(12).read_to_end(&mut head).await?;
    Ok(head)
}

/// Chat apps and phones often save one image format under another's extension.
async fn image_type(path: &Path) -> Result<Option<&'static str>> {
    Ok(match head_of(path).await?[..] {
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P'] => Some("image/webp"),
        [b'B', b'M', ..] => Some("image/bmp"),
        _ => None,
    })
}

/// MP4 and QuickTime start with a named box, and WebM with its EBML mark.
async fn is_video(path: &Path) -> Result<bool> {
    let head = head_of(path).await?;
    let boxes: [&[u8]; 5] = [b"ftyp", b"moov", b"mdat", b"wide", b"free"];
    Ok(head.starts_with(&[0x1A, 0x45, 0xDF, 0xA3]) || head.get(4..8).is_some_and(|name| boxes.contains(&name)))
}

/// Checks the call's upload and stores it as the actor's own. `folder` only starts its path.
pub async fn receive(context: &Context, rule: FileRule, folder: &str) -> Result<Attachment> {
    let upload = context.call.upload()?;
    if upload.size == 0 {
        return Err(Error::field("file", format!("「{}」是空文件", upload.name)));
    }
    if upload.size > rule.max_bytes() {
        return Err(Error::new(ErrorKind::TooLarge, format!("文件不能超过 {} MB", rule.megabytes)));
    }
    store(context, rule, folder, &upload.name, &upload.path).await
}

/// [`receive`] for content that is on disk already.
pub async fn store(context: &Context, rule: FileRule, folder: &str, name: &str, content: &Path) -> Result<Attachment> {
    let given = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let Some((extension, mut content_type)) = allowed(rule).find(|(known, _)| known.eq_ignore_ascii_case(given)) else {
        let allowed = extensions(rule).join("、");
        return Err(Error::field("file", format!("不支持「{name}」的文件类型，可上传：{allowed}")));
    };
    if is_image(content_type) {
        let found = image_type(content).await?;
        content_type = found.ok_or_else(|| Error::field("file", format!("「{name}」的内容不是图片，或已损坏")))?;
    }
    if rule.family == FileRule::VIDEOS.family && !is_video(content).await? {
        return Err(Error::field("file", format!("「{name}」的内容不是视频，或已损坏")));
    }
    let words = folder.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let folder = words.collect::<Vec<_>>().join("-");
    let folder = if folder.is_empty() { "files" } else { &folder[..folder.len().min(MAX_FOLDER_CHARS)] };
    let path = format!("{folder}/{}.{extension}", random_token());
    let file = context.store_upload(content, &path, name, content_type).await?;
    let size = tokio::fs::metadata(content).await?.len();
    Ok(Attachment { path, size, url: context.brief_link_to(file.id), name: file.name, content_type: file.content_type })
}

/// `<base>/uploadFile` if one of the resource's forms takes a file, and the calls for sending a large one in parts.
pub(crate) fn endpoints(resource: &Resource) -> Vec<Endpoint> {
    let rules = resource.all_fields().filter(|field| field.on_add).filter_map(Field::file_rule);
    let Some(limit) = rules.map(FileRule::max_bytes).max() else { return Vec::new() };
    let (path, title) = (format!("{}/uploadFile", resource.base()), format!("上传{}的文件", resource.noun));
    let whole = Endpoint::flow(path, &title, resource.page.view.as_str(), for_field).upload(limit);
    let all = std::iter::once(whole).chain(parts::endpoints(resource, &title, limit));
    all.map(|endpoint| endpoint.operation(Operation::Add)).collect()
}

#[derive(Deserialize, JsonSchema)]
struct UploadIn {
    field: String,
}

async fn for_field(context: &Context, input: UploadIn) -> Result<Attachment> {
    receive(context, rule_for(context, &input.field)?, Resources::current(context).base()).await
}

/// The rule of a field that the actor may fill in, on the page of this call.
pub(super) fn rule_for(context: &Context, name: &str) -> Result<FileRule> {
    let (resource, actor) = (Resources::current(context), &context.actor);
    let edits = resource.verbs.iter().any(|(verb, held)| matches!(verb, Verb::Add | Verb::Edit) && actor.holds(held));
    let commands = resource.commands.iter().filter(|command| actor.holds(&command.permission));
    let rule = (resource.fields.iter().filter(|_| edits))
        .chain(commands.flat_map(|command| &command.fields))
        .find(|field| field.name == name && field.on_add && !field.is_masked_for(context))
        .and_then(Field::file_rule);
    rule.ok_or_else(|| Error::forbidden(format!("{}没有您可以上传的字段「{name}」", resource.page.title)))
}
