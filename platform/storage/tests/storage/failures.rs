use std::{convert::Infallible, future::pending};

use doulian_storage::{Bucket, S3Settings};
use futures_util::TryStreamExt;
use hyper::{Method, Request, Response, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
};

use crate::support::{MULTIPART_BYTES, pattern, put, unavailable};

async fn listen() -> (TcpListener, Bucket) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let settings = S3Settings {
        endpoint: Some(format!("http://{}", listener.local_addr().unwrap())),
        region: "us-east-1".into(),
        bucket: "stub".into(),
        credentials: Some(("key".into(), "secret".into())),
        path_style: true,
    };
    (listener, Bucket::connect(&settings).await.unwrap())
}

#[derive(Clone, Copy)]
enum Parts {
    Fail,
    Hang,
}

#[derive(Debug, PartialEq)]
enum Call {
    Create,
    Part,
    Abort,
}

/// A service that opens multipart uploads but takes no part, and reports each call.
async fn stub(parts: Parts) -> (Bucket, UnboundedReceiver<Call>) {
    let (listener, bucket) = listen().await;
    let (report, calls) = unbounded_channel();
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let report = report.clone();
            let service = service_fn(move |request| answer(request, parts, report.clone()));
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
        }
    });
    (bucket, calls)
}

async fn answer(
    request: Request<Incoming>,
    parts: Parts,
    report: UnboundedSender<Call>,
) -> Result<Response<String>, Infallible> {
    const CREATED: &str = "<InitiateMultipartUploadResult><UploadId>u1</UploadId></InitiateMultipartUploadResult>";
    let names_upload = request.uri().query().is_some_and(|query| query.contains("uploadId=u1"));
    let (call, status, body) = match (request.method(), names_upload) {
        (&Method::POST, false) => (Call::Create, 200, CREATED),
        (&Method::PUT, true) => (Call::Part, 500, ""),
        (&Method::DELETE, true) => (Call::Abort, 204, ""),
        _ => panic!("unexpected {} {}", request.method(), request.uri()),
    };
    // Hanging up on an unread part would fail it in a way that depends on timing.
    s3s::Body::from(request.into_body()).try_for_each(async |_| Ok(())).await.unwrap();
    let hangs = matches!((&call, parts), (Call::Part, Parts::Hang));
    report.send(call).unwrap();
    if hangs {
        pending::<()>().await;
    }
    Ok(Response::builder().status(status).body(body.to_owned()).unwrap())
}

#[tokio::test]
async fn a_part_that_keeps_failing_is_tried_three_times_and_its_upload_is_aborted() {
    let (bucket, mut calls) = stub(Parts::Fail).await;

    let error = unavailable(put(&bucket, "7/export", &pattern(MULTIPART_BYTES)).await);

    assert!(error.contains("cannot store s3://stub/7/export"), "{error}");
    let calls: Vec<_> = std::iter::from_fn(|| calls.try_recv().ok()).collect();
    assert_eq!(calls, [Call::Create, Call::Part, Call::Part, Call::Part, Call::Abort]);
}

#[tokio::test]
async fn a_cancelled_upload_is_aborted() {
    let (bucket, mut calls) = stub(Parts::Hang).await;
    let upload = tokio::spawn(async move { put(&bucket, "7/export", &pattern(MULTIPART_BYTES)).await });
    assert_eq!([calls.recv().await, calls.recv().await], [Some(Call::Create), Some(Call::Part)]);

    upload.abort();

    let next = tokio::time::timeout(std::time::Duration::from_secs(120), calls.recv()).await;
    assert_eq!(next, Ok(Some(Call::Abort)));
}

#[tokio::test]
async fn a_download_that_is_cut_short_ends_in_an_error() {
    let (listener, bucket) = listen().await;
    tokio::spawn(async move {
        let mut lines = BufReader::new(listener.accept().await.unwrap().0).lines();
        while lines.next_line().await.unwrap().is_some_and(|line| !line.is_empty()) {}
        lines.get_mut().write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\nonly this").await.unwrap();
    });

    let object = bucket.get("7/export").await.unwrap();

    assert_eq!(object.size, 100);
    assert!(object.body.try_collect::<Vec<_>>().await.is_err());
}
