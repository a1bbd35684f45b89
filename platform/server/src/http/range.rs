//! Parts of a video, without which Safari plays none and other browsers cannot seek. The part is cut
//! from the whole object's stream, which is fair for clips no larger than an upload.

use std::future::ready;
use std::ops::Range;

use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub(super) async fn serve_part(request: Request, next: Next) -> Response {
    let asked = text(request.headers(), header::RANGE).map(String::from);
    let mut response = next.run(request).await;
    let is_video = text(response.headers(), header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("video/"));
    let size = text(response.headers(), header::CONTENT_LENGTH).and_then(|size| size.parse().ok());
    let Some(size) = size.filter(|_| is_video) else { return response };
    response.headers_mut().insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
    let Some(part) = asked.and_then(|asked| parse(&asked, size)) else { return response };
    if part.is_empty() {
        return (StatusCode::RANGE_NOT_SATISFIABLE, [(header::CONTENT_RANGE, format!("bytes */{size}"))])
            .into_response();
    }
    let headers = [
        (header::CONTENT_RANGE, format!("bytes {}-{}/{size}", part.start, part.end - 1)),
        (header::CONTENT_LENGTH, part.len().to_string()),
    ];
    (StatusCode::PARTIAL_CONTENT, headers, response.map(|body| cut(body, part))).into_response()
}

/// `None` for anything but one range of bytes, which then gets the whole file.
fn parse(header: &str, size: usize) -> Option<Range<usize>> {
    match header.strip_prefix("bytes=")?.split_once('-')? {
        ("", last) => Some(size.saturating_sub(last.parse().ok()?)..size),
        (start, "") => Some(start.parse().ok()?..size),
        (start, end) => Some(start.parse().ok()?..size.min(end.parse::<usize>().ok()?.saturating_add(1))),
    }
}

fn cut(body: Body, part: Range<usize>) -> Body {
    Body::from_stream(body.into_data_stream().scan(0, move |passed: &mut usize, chunk| {
        let chunk = (*passed < part.end).then_some(chunk).map(|chunk| {
            chunk.map(|bytes| {
                let [start, end] = [part.start, part.end].map(|place| place.saturating_sub(*passed).min(bytes.len()));
                *passed += bytes.len();
                bytes.slice(start..end)
            })
        });
        ready(chunk)
    }))
}
