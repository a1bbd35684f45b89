use super::*;

async fn found(by: &Client, q: &str) -> Vec<String> {
    let matches = by.query("machine/info-search/find", &[("q", q)]).await.ok()["matches"].take();
    pluck(&matches, "sn").into_iter().zip(pluck(&matches, "label")).map(|(sn, label)| format!("{sn} {label}")).collect()
}

#[tokio::test]
async fn any_of_a_machine_s_numbers_finds_it_whole_or_in_part() {
    let business = Business::at("2026-03-02").await;
    let admin = &business.admin;
    let numbers =
        json!({ "sn": "DJ-1", "modelCode": "DJ20", "imei": "490154203237518", "iccid": "898600A1234567890123" });
    admin.add("machine", numbers).await;
    business.add_machines(&["DJ-10", "100%"]).await;

    assert_eq!(found(admin, " ｄｊ-1 ").await, ["DJ-1 机器编号"]);
    assert_eq!(found(admin, "dj-").await, ["DJ-1 机器编号", "DJ-10 机器编号"]);
    assert_eq!(found(admin, "4901 5420 3237 518").await, ["DJ-1 IMEI"]);
    assert_eq!(found(admin, "00a123").await, ["DJ-1 ICCID"]);
    assert_eq!(found(admin, "%").await, ["100% 机器编号"]);
    admin.query("machine/info-search/find", &[("q", " ")]).await.refused(400, "请输入");
}

#[tokio::test]
async fn a_dealer_s_timeline_names_no_other_dealer_and_links_only_its_own_documents() {
    let business = Business::at("2026-03-02").await;
    let (admin, first, second) =
        (&business.admin, business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    business.add_machines(&["M1"]).await;
    let shipment = ship(admin, &first, &["M1"]).await.ok();
    run(&first.login, "receive", &shipment, json!({})).await.ok();
    let giving_back = first.login.post("machine/stock/giveBack", json!({ "sns": ["M1"] })).await.ok();
    run(admin, "receiveReturn", &giving_back, json!({})).await.ok();
    business.set_clock("2026-03-09").await;
    ship(admin, &second, &["M1"]).await.ok();

    let life = async |by: &Client| by.query("machine/info-search/life", &[("sn", "m1")]).await;
    let whole = life(admin).await.ok();
    assert_eq!(pluck(&whole["events"], "title"), ["发货", "收货", "退库", "收货", "发货", "录入系统"]);
    assert_eq!(pluck(&whole["events"][0]["facts"], "text"), ["总仓", "B商贸"]);
    assert_eq!(whole["events"][4]["document"]["href"], format!("/machine/stock?open={}", text(&shipment["id"])));

    let theirs = life(&second.login).await.ok().to_string();
    assert!(theirs.contains("FH202603090001") && theirs.contains("其他经销商"));
    assert!(!["A商贸", "dealer-A", "FH202603020001"].iter().any(|secret| theirs.contains(secret)), "{theirs}");
    life(&first.login).await.refused(404, "不在您的数据范围内");
    assert!(found(&first.login, "M1").await.is_empty());
}
