use crate::support::*;

#[tokio::test]
async fn a_setting_keeps_its_default_until_it_is_set_and_again_once_cleared() {
    let tenant = Tenant::new().await;
    let save = async |value: Value| tenant.admin.post("settings/business/save", json!({ "selfApproval": value })).await;
    assert_eq!(tenant.admin.get("settings/business/values").await.ok()["values"]["selfApproval"], false);
    assert_eq!(save(json!(true)).await.ok()["values"]["selfApproval"], true);
    save(json!("perhaps")).await.refused(400, "允许审批自己的申请");
    assert_eq!(save(json!(null)).await.ok()["values"]["selfApproval"], false);
}

#[tokio::test]
async fn the_calendar_is_replaced_list_by_list_and_a_day_is_in_only_one() {
    let tenant = Tenant::new().await;
    let save = async |days| tenant.admin.post("settings/business/calendar", days).await;
    save(json!({ "holidays": ["2026-10-02", "2026-10-01"], "workdays": ["2026-10-10"] })).await.ok();
    save(json!({ "workdays": ["2026-10-01"] })).await.refused(400, "2026-10-01 不能既是");
    save(json!({ "holidays": ["10/01"] })).await.refused(400, "「10/01」");
    save(json!({ "workdays": [] })).await.ok();
    let calendar = tenant.admin.get("settings/business/calendar").await.ok();
    assert_eq!(calendar, json!({ "holidays": ["2026-10-01", "2026-10-02"], "workdays": [] }));
}

#[tokio::test]
async fn a_waiting_row_rings_only_the_bells_of_those_who_can_act_on_it() {
    let business = Business::at("2026-03-02").await;
    let (east, south) = (business.dealer("A", HANGZHOU).await, business.dealer("B", GUANGZHOU).await);
    let (hq, finance) = (business.hq(&[&east]).await, business.staff("finance").await);
    let shop =
        |name: &str| json!({ "name": name, "districtCode": "杭州西湖区", "address": name, "phone": "13800138000" });

    let row = east.login.post("terminal/add", shop("晨光早餐")).await.ok();
    assert_eq!((&row["dealerId"], &row["districtCode_dictText"]), (&json!(east.id), &json!("浙江省杭州市西湖区")));
    assert_eq!(hq.bell().await, ["终端「晨光早餐」等待您开业"]);
    assert!(business.admin.bell().await.is_empty() && finance.bell().await.is_empty());

    // No member of headquarters has the south, so it falls to whoever may do everything.
    south.login.post("terminal/add", shop("穗丰早茶")).await.ok();
    assert_eq!(hq.bell().await.len(), 1);
    assert_eq!(business.admin.bell().await, ["终端「穗丰早茶」等待您开业"]);
    assert_eq!(hq.records("terminal", &[("districtCode", "330000")]).await.as_array().unwrap().len(), 1);
    business.terminal("直营店", None, GUANGZHOU).await;
    assert_eq!(pluck(&business.admin.records("terminal", &[("districtCode", "广东省")]).await, "name"), ["直营店"]);
}
