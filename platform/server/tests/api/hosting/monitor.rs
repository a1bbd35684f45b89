use crate::support::*;

fn find<'a>(rows: &'a Value, name: &str, value: impl Into<Value>) -> &'a Value {
    let value = value.into();
    rows.as_array().unwrap().iter().find(|row| row[name] == value).unwrap_or_else(|| panic!("no {value} in {rows}"))
}

#[tokio::test]
async fn the_monitors_report_this_node_s_real_figures_to_super_admins_alone() {
    let server = Server::start(&[("DOULIAN_MAX_CONNECTIONS", "12")]);
    let (platform, tenant) = (server.super_admin().await, Tenant::on(&server, json!({})).await);
    for _ in 0..3 {
        tenant.admin.get("machine/list?sn=private").await.ok();
    }
    tenant.admin.get("machine/list?pageNo=0").await.refused(400, "pageNo");

    let traffic = platform.get("actuator/httptrace").await.ok();
    let (last, list) = (&traffic["traces"][0], find(&traffic["routes"], "route", "machine/list"));
    assert_eq!((&last["code"], &last["tenantId"]), (&json!(400), &json!(tenant.id)));
    assert_eq!((&list["count"], &list["refusals"], &list["failures"]), (&json!(4), &json!(1), &json!(0)));
    assert!(!traffic.to_string().contains("private"));

    let pools = platform.get("actuator/pools").await.ok();
    assert_eq!((&pools["clusters"][0]["limit"], &pools["clusters"][0]["tenants"]), (&json!(12), &json!(2)));
    assert_eq!(find(&pools["pools"], "tenantId", tenant.id)["limit"], 6);
    assert!(find(&platform.get("actuator/caches").await.ok(), "name", "登录用户")["hits"].as_u64() >= Some(3));

    let metrics = eventually("a sample with requests", async || {
        let metrics = platform.get("actuator/metrics").await.ok();
        let busy = metrics["samples"].as_array()?.iter().any(|sample| sample["requestsPerSecond"].as_f64() > Some(0.0));
        busy.then_some(metrics)
    });
    let metrics = metrics.await;
    let (resident, installed) =
        (metrics["samples"][0]["processMemoryBytes"].as_u64(), metrics["node"]["memoryBytes"].as_u64());
    assert!(Some(1 << 20) < resident && resident < installed, "{metrics}");

    tenant.add_models().await;
    tenant.admin.finished(&tenant.admin.post("product/machine/exportStart", json!({})).await.ok()).await;
    let jobs = platform.get("actuator/jobs").await.ok();
    assert_eq!(find(&jobs["queues"], "kind", "export")["done"], 1);
    for monitor in ["metrics", "pools", "caches", "httptrace", "jobs"] {
        tenant.admin.get(&format!("actuator/{monitor}")).await.refused(403, "不对");
    }
}
