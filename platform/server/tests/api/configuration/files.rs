use std::io::{Cursor, Read};

use super::{dealer_login, records, set_clock};
use crate::support::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n and the rest of a picture";

async fn upload(client: &Client, name: &str, content: &[u8]) -> String {
    let reply = client.upload("sys/common/upload", name, content, &[]).await;
    text(&reply.ok()["path"])
}

async fn fetch(client: &Client, path: &str) -> Reply {
    client.get(&format!("sys/common/static/{path}")).await
}

async fn set_documents(client: &Client, dealer: &str, paths: &[&str]) -> Reply {
    client.put("dealer/edit", json!({ "id": dealer, "documents": paths })).await
}

#[tokio::test]
async fn an_upload_is_its_uploader_s_alone_until_a_row_takes_it() {
    let (tenant, neighbour) = (Tenant::new().await, Tenant::new().await);
    let (_, clerk) = tenant.user("clerk", "", json!({})).await;
    let reply = clerk.upload("sys/common/upload", "现场 1.PNG", PNG, &[("biz", "../temp")]).await;
    let path = text(&reply.body["message"]);
    assert!(path.starts_with("temp/") && path.ends_with(".png"), "{path}");

    let own = fetch(&clerk, &path).await;
    assert_eq!((own.bytes.as_slice(), own.headers["content-type"].to_str().unwrap()), (PNG, "image/png"));
    for stranger in [&tenant.admin, &tenant.visitor, &neighbour.admin] {
        fetch(stranger, &path).await.refused(404, "不存在");
    }
    let link = text(&reply.ok()["url"]);
    assert_eq!(Server::shared().anonymous().get(&link).await.bytes, PNG);
    tenant.visitor.get(&link.replace("expires=", "expires=9")).await.refused(403, "链接");
    tenant
        .admin
        .post("dealer/add", json!({ "code": "D", "name": "甲", "documents": [path] }))
        .await
        .refused(400, "重新上传");
    assert_eq!(tenant.admin.total("dealer").await, 0);
}

#[tokio::test]
async fn uploads_are_bounded_in_type_and_size() {
    let admin = Tenant::new().await.admin;
    let send = async |name: &str, content: &[u8]| admin.upload("sys/common/upload", name, content, &[]).await;
    for name in ["page.html", "logo.svg", "setup.exe", "README"] {
        send(name, b"text").await.refused(400, "文件类型");
    }
    send("photo.jpg", b"not a picture").await.refused(400, "不是图片");
    send("empty.txt", b"").await.refused(400, "空文件");
    send("large.zip", &vec![0; 13 << 20]).await.refused(413, "10 MB");
    let for_editor = admin.upload("sys/common/upload", "a.png", PNG, &[("jeditor", "1")]).await;
    assert_eq!(for_editor.body["message"], "local");

    admin.upload("product/machine/uploadFile", "a.pdf", "%PDF", &[("field", "photo")]).await.refused(400, "文件类型");
    admin.upload("product/machine/uploadFile", "a.png", PNG, &[("field", "name")]).await.refused(403, "name");
    let model = json!({ "code": "A", "name": "甲", "priceFen": 1, "photo": upload(&admin, "a.pdf", b"%PDF").await });
    admin.post("product/machine/add", model).await.refused(400, "只能是图片");
}

#[tokio::test]
async fn an_attachment_follows_its_row_s_scope_and_ends_with_its_place_in_the_row() {
    let tenant = Tenant::new().await;
    let role = tenant.role("reader", "company", &["dealer:view", "oss/file:view"]).await;
    let ((dealer, own), (other, rival)) =
        (dealer_login(&tenant, "A", &role).await, dealer_login(&tenant, "B", &role).await);
    let admin = &tenant.admin;
    let (contract, licence) = (upload(admin, "合同.txt", b"terms").await, upload(admin, "执照.png", PNG).await);
    let row = set_documents(admin, &dealer, &[&licence, &contract]).await.ok();
    assert_eq!(pluck(&row["documents_files"], "name"), ["执照.png", "合同.txt"]);
    set_documents(admin, &other, &[&contract]).await.refused(400, "已用于别处");

    assert_eq!(fetch(&own, &contract).await.bytes, b"terms");
    fetch(&rival, &contract).await.refused(404, "不存在");
    assert_eq!((own.total("oss/file").await, rival.total("oss/file").await), (2, 0));
    let listed = &records(admin, "oss/file/list?kind=text").await[0];
    admin.delete(&format!("oss/file/delete?id={}", text(&listed["id"]))).await.refused(409, "经销商「A」的合同与证照");

    set_documents(admin, &dealer, &[&licence]).await.ok();
    tenant.visitor.get(&text(&listed["url"])).await.refused(404, "不存在");
    let folder = Server::shared().data_dir().join(format!("s3/buckets/doulian/tenants/{}/uploads/files", tenant.id));
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 1);
}

#[tokio::test]
async fn only_what_a_page_marks_public_needs_no_token() {
    let tenant = Tenant::new().await;
    let sent = tenant.admin.upload("product/machine/uploadFile", "a.png", PNG, &[("field", "photo")]).await.ok();
    let (path, model) =
        (text(&sent["path"]), json!({ "code": "A", "name": "甲", "priceFen": 1, "photo": sent["path"] }));
    fetch(&tenant.visitor, &path).await.refused(404, "不存在");
    let row = tenant.admin.post("product/machine/add", model).await.ok();
    assert_eq!(Server::shared().anonymous().get(&text(&row["photo_files"][0]["url"])).await.bytes, PNG);
    tenant.admin.delete(&format!("product/machine/delete?id={}", text(&row["id"]))).await.ok();
    fetch(&tenant.visitor, &path).await.refused(404, "不存在");
}

#[tokio::test]
async fn the_library_lists_links_and_deletes_its_files() {
    let tenant = Tenant::new().await;
    let (admin, role) = (&tenant.admin, tenant.role("files", "company", &["oss/file:view", "oss/file:upload"]).await);
    let (_, dealer) = dealer_login(&tenant, "A", &role).await;
    let manual = admin.upload("oss/file/upload", "说明书.pdf", "%PDF", &[]).await.ok();
    let reply = dealer.upload("sys/upload/uploadMinio", "门店.png", PNG, &[]).await;
    assert_eq!(tenant.visitor.get(&text(&reply.body["message"])).await.bytes, PNG);

    assert_eq!(pluck(&records(admin, "oss/file/list").await, "fileName"), ["门店.png", "说明书.pdf"]);
    assert_eq!(pluck(&records(&dealer, "oss/file/list").await, "fileName"), ["门店.png"]);
    assert_eq!(pluck(&records(admin, "oss/file/list?fileName=*说明*").await, "kind_dictText"), ["文档"]);
    assert_eq!(admin.get("oss/file/limits").await.ok()["maxBytes"], 100 << 20);
    assert_eq!(tenant.visitor.get(&text(&manual["url"])).await.bytes, b"%PDF");
    admin.delete(&format!("oss/file/delete?id={}", text(&manual["id"]))).await.ok();
    tenant.visitor.get(&text(&manual["url"])).await.refused(404, "不存在");
}

#[tokio::test]
async fn a_zip_has_a_folder_a_row_and_no_name_twice() {
    let admin = Tenant::new().await.admin;
    let dealer = admin.add("dealer", json!({ "code": "../D", "name": "甲" })).await;
    assert_eq!(admin.get("dealer/exportZip").await.refused(404, "没有可导出").bytes.len(), 106);
    let paths = [upload(&admin, "合同.txt", b"first").await, upload(&admin, "合同.txt", b"second").await];
    set_documents(&admin, &dealer, &[&paths[0], &paths[1]]).await.ok();

    let mut archive = zip::ZipArchive::new(Cursor::new(admin.get("dealer/exportZip").await.bytes)).unwrap();
    assert_eq!(archive.len(), 2);
    for (name, expected) in [("_D/合同.txt", "first"), ("_D/合同 (2).txt", "second")] {
        let mut content = String::new();
        archive.by_name(name).unwrap().read_to_string(&mut content).unwrap();
        assert_eq!(content, expected);
    }
}

#[tokio::test]
async fn housekeeping_removes_unclaimed_uploads_and_the_files_of_vanished_rows() {
    let tenant = Tenant::sandbox().await;
    set_clock(&tenant, "2030-03-01 08:00:00").await;
    let admin = &tenant.admin;
    upload(admin, "unclaimed.txt", b"x").await;
    for code in ["kept", "gone"] {
        let documents = [upload(admin, &format!("{code}.txt"), b"x").await];
        admin.add("dealer", json!({ "code": code, "name": code, "documents": documents })).await;
    }
    tenant
        .sql("DELETE FROM dealer WHERE code = 'gone'; UPDATE stored_file SET expires_at = now() WHERE owner_id IS NULL")
        .await;
    set_clock(&tenant, "2030-03-02 03:00:00").await;
    let left = sqlx::query_scalar::<_, String>("SELECT name FROM stored_file");
    assert_eq!(left.fetch_all(&mut tenant.database().await).await.unwrap(), ["kept.txt"]);
}

#[tokio::test]
async fn a_video_is_served_in_the_parts_that_a_player_asks_for() {
    let admin = Tenant::new().await.admin;
    let clip: Vec<u8> = (0..300_000).map(|place| (place % 251) as u8).collect();
    let link = text(&admin.upload("oss/file/upload", "故障.mp4", clip.clone(), &[]).await.ok()["url"]);
    for (asked, start, end) in
        [("0-1", 0, 1), ("70000-200000", 70_000, 200_000), ("299990-", 299_990, 299_999), ("-5", 299_995, 299_999)]
    {
        let part = admin.with("range", format!("bytes={asked}")).get(&link).await;
        assert_eq!(
            (part.status, part.headers["content-range"].to_str().unwrap()),
            (206, &*format!("bytes {start}-{end}/300000"))
        );
        assert!(part.bytes == clip[start..=end], "{asked}");
    }
    assert_eq!(admin.with("range", "bytes=300000-").get(&link).await.status, 416);
    assert!(admin.with("range", "bytes=0-1,5-6").get(&link).await.bytes == clip);
}
