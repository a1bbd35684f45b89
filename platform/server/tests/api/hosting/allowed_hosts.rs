use crate::support::*;

#[tokio::test]
async fn an_allowed_host_is_one_name_and_one_port_listed_once() {
    let platform = Server::shared().super_admin().await;
    let add = async |host: &str, port: u32| {
        platform.post("sys/allowedHost/add", json!({ "purpose": "sign_in", "host": host, "port": port })).await
    };
    let entry = add("Listed.Invalid", 443).await.ok();
    assert_eq!(entry["host"], "listed.invalid");
    add("listed.INVALID", 443).await.refused(409, "已存在");
    add("listed.invalid", 65_536).await.refused(400, "端口");
    for host in ["*.invalid", "https://listed.invalid", "listed.invalid:443", "a..invalid"] {
        add(host, 443).await.refused(400, "域名或 IP 地址");
    }
    platform.delete(&format!("sys/allowedHost/delete?id={}", text(&entry["id"]))).await.ok();
}
