use futures_util::future::join_all;

use super::sso::{Trip, cas_login, link};
use super::stand_ins::{Authenticator, CasServer, OpenIdProvider, SITE};
use super::*;

/// Returns the app and the recovery codes.
async fn enrol(user: &Client) -> (Authenticator, Vec<String>) {
    let shown = user.post("account/twoStep/begin", json!({ "password": PASSWORD })).await.ok();
    assert!(text(&shown["uri"]).starts_with("otpauth://totp/"), "{shown}");
    let app = Authenticator::new(&text(&shown["secret"]));
    let enabled = user.post("account/twoStep/enable", json!({ "otp": app.code_in(0) })).await.ok();
    (app, serde_json::from_value(enabled["recoveryCodes"].clone()).unwrap())
}

/// What a first step answers in place of a session.
#[track_caller]
fn demanded(first_step: Reply) -> Value {
    let demand = first_step.refused(409, "两步验证").body["result"].clone();
    assert!(demand["token"].is_null() && demand["pendingToken"].is_string(), "{demand}");
    demand
}

async fn second_step(tenant: &Tenant, demand: &Value, otp: &str) -> Reply {
    tenant.visitor.post("sys/twoStepLogin", json!({ "pendingToken": demand["pendingToken"], "otp": otp })).await
}

#[tokio::test]
async fn every_way_of_signing_in_stops_at_the_second_step() {
    let tenant = Tenant::new().await;
    let (aliyun, cas) = (Aliyun::of(&tenant.admin).await, CasServer::of(&tenant.admin).await);
    OpenIdProvider::of(&tenant).await;
    let (_, clerk) = tenant.user("clerk", "warehouse", json!({ "phone": PHONE })).await;
    link(&clerk, "corp", "li").await.ok();
    link(&clerk, "campus", "li").await.ok();
    let (_, recovery_codes) = enrol(&clerk).await;

    let reset = json!({ "phone": PHONE, "smscode": sms_code(&tenant, &aliyun, "2").await, "password": PASSWORD });
    tenant.visitor.post("auth/forge-password", reset).await.ok();
    let first_steps = [
        tenant.visitor.login("clerk", PASSWORD).await,
        phone_login(&tenant, &sms_code(&tenant, &aliyun, "0").await).await,
        Trip::to(&tenant, "corp", "li").await.finish(&tenant).await,
        Trip::to(&tenant, "campus", "li").await.finish(&tenant).await,
        cas_login(&tenant, &cas, SITE, "li").await,
    ];
    for (first_step, code) in first_steps.into_iter().zip(&recovery_codes) {
        let demand = demanded(first_step);
        let pending = tenant.visitor.with("x-access-token", text(&demand["pendingToken"]));
        pending.get("user/info").await.refused(401, "Token失效");
        holder_of(&tenant, &second_step(&tenant, &demand, code).await.ok()).get("machine/list").await.ok();
    }
}

#[tokio::test]
async fn a_code_works_once_and_five_wrong_ones_pause_the_user() {
    let tenant = Tenant::new().await;
    let earlier = tenant.visitor.signed_in("boss", PASSWORD).await;
    tenant.admin.post("account/twoStep/begin", json!({ "password": "wrong" })).await.refused(400, "密码不正确");
    let (app, recovery_codes) = enrol(&tenant.admin).await;
    earlier.get("user/info").await.refused(401, "Token失效");
    tenant.admin.post("account/twoStep/begin", json!({ "password": PASSWORD })).await.refused(409, "已经开启");

    let first_step = async || demanded(tenant.visitor.login("boss", PASSWORD).await);
    let (demand, next) = (first_step().await, app.code_in(30));
    second_step(&tenant, &demand, &app.code_in(600)).await.refused(400, "不正确");
    second_step(&tenant, &demand, &next).await.ok();
    second_step(&tenant, &demand, &recovery_codes[0]).await.refused(400, "已超时");
    second_step(&tenant, &first_step().await, &next).await.refused(400, "已经用过");
    second_step(&tenant, &first_step().await, &recovery_codes[0].to_uppercase()).await.ok();
    assert_eq!(tenant.admin.get("account/overview").await.ok()["twoStep"]["recoveryCodesLeft"], 9);

    let demand = first_step().await;
    let guesses = join_all((0..7).map(async |_| second_step(&tenant, &demand, &recovery_codes[0]).await.status)).await;
    assert_eq!(guesses.iter().filter(|status| **status == 429).count(), 2, "{guesses:?}");
    second_step(&tenant, &first_step().await, &recovery_codes[1]).await.refused(429, "15 分钟");
    tenant.sql("UPDATE sys_user_totp SET last_failure_at = now() - interval '16 minutes'").await;

    let renewed =
        tenant.admin.post("account/twoStep/renewRecoveryCodes", json!({ "otp": recovery_codes[1] })).await.ok();
    tenant.admin.post("account/twoStep/disable", json!({ "otp": recovery_codes[2] })).await.refused(400, "不正确");
    tenant.admin.post("account/twoStep/disable", json!({ "otp": renewed["recoveryCodes"][0] })).await.ok();
    tenant.visitor.login("boss", PASSWORD).await.ok();
    assert!(!tenant.admin.get("sys/log/list?pageSize=100").await.ok().to_string().contains(&recovery_codes[1]));
}

#[tokio::test]
async fn a_role_that_requires_it_signs_its_members_out_and_enrols_them_at_their_next_sign_in() {
    let tenant = Tenant::new().await;
    let (id, clerk) = tenant.user("clerk", "warehouse", json!({})).await;
    let (other_id, other) = tenant.user("other", "finance", json!({})).await;
    let role = tenant.role_id("warehouse").await;
    tenant.admin.post("sys/signIn/saveSettings", json!({ "twoStepRoleIds": ["999"] })).await.refused(400, "不存在");
    configure(&tenant, json!({ "twoStepRoleIds": [role] })).await;
    clerk.get("user/info").await.refused(401, "Token失效");
    other.get("user/info").await.ok();
    tenant.admin.post("sys/user/addSysUserRole", json!({ "roleId": role, "userIdList": [other_id] })).await.ok();
    other.get("user/info").await.refused(401, "Token失效");

    let demand = demanded(tenant.visitor.login("clerk", PASSWORD).await);
    let app = Authenticator::new(&text(&demand["enrolment"]["secret"]));
    let login = second_step(&tenant, &demand, &app.code_in(0)).await.ok();
    assert_eq!(login["recoveryCodes"].as_array().unwrap().len(), 10);
    let clerk = holder_of(&tenant, &login);
    clerk.post("account/twoStep/disable", json!({ "otp": login["recoveryCodes"][0] })).await.refused(409, "角色要求");
    assert!(demanded(tenant.visitor.login("clerk", PASSWORD).await)["enrolment"].is_null());
    let roles = tenant.admin.get("sys/signIn/settings").await.ok()["roles"].clone();
    let required: Vec<_> = roles.as_array().unwrap().iter().filter(|role| role["required"] == true).collect();
    assert_eq!(json!(required), json!([{ "id": role, "name": "仓库", "required": true, "members": 2, "enrolled": 1 }]));

    let helpdesk = tenant.role("helpdesk", "all", &["sys/user:view", "sys/user:resetTwoStep"]).await;
    let (_, helper) = tenant.user("helper", &helpdesk, json!({})).await;
    helper.post("sys/user/resetTwoStep", json!({ "id": id })).await.refused(403, "超出您自己权限");
    tenant.admin.post("sys/user/resetTwoStep", json!({ "id": id })).await.ok();
    clerk.get("user/info").await.refused(401, "Token失效");
    assert!(demanded(tenant.visitor.login("clerk", PASSWORD).await)["enrolment"].is_object());
}

#[tokio::test]
async fn a_department_s_role_can_require_it_too() {
    let tenant = Tenant::new().await;
    let sales = tenant.admin.add("sys/sysDepart", json!({ "departName": "销售部" })).await;
    let role = json!({ "departId": sales, "roleName": "出纳", "roleCode": "cashier" });
    let role = tenant.admin.add("sys/sysDepartRole", role).await;
    let settings = configure(&tenant, json!({ "twoStepRoleIds": [role] })).await;
    assert_eq!(pluck(&settings["roles"], "name").pop().unwrap(), "销售部 / 出纳");
    let (id, clerk) = tenant.user("clerk", "", json!({ "selecteddeparts": sales })).await;
    let assign = json!({ "userId": id, "newRoleId": role, "oldRoleId": "" });
    tenant.admin.post("sys/sysDepartRole/deptRoleUserAdd", assign).await.ok();
    clerk.get("user/info").await.refused(401, "Token失效");
    demanded(tenant.visitor.login("clerk", PASSWORD).await);
}

#[tokio::test]
async fn a_waiting_sign_in_ends_with_a_new_password_a_freeze_or_ten_minutes() {
    let tenant = Tenant::new().await;
    let (id, clerk) = tenant.user("clerk", "warehouse", json!({})).await;
    let (_, codes) = enrol(&clerk).await;
    let demand = demanded(tenant.visitor.login("clerk", PASSWORD).await);
    tenant.sql("UPDATE pending_sign_in SET expires_at = expires_at - interval '10 minutes'").await;
    second_step(&tenant, &demand, &codes[0]).await.refused(400, "已超时");
    for command in ["resetPassword", "freeze"] {
        let demand = demanded(tenant.visitor.login("clerk", PASSWORD).await);
        tenant.admin.post(&format!("sys/user/{command}"), json!({ "id": id, "password": PASSWORD })).await.ok();
        second_step(&tenant, &demand, &codes[0]).await.refused(400, "已超时");
    }
}

#[tokio::test]
async fn the_platform_s_reset_gives_a_locked_out_admin_the_account_back() {
    let tenant = Tenant::new().await;
    enrol(&tenant.admin).await;
    let reset = json!({ "id": tenant.id, "username": "boss", "password": PASSWORD });
    Server::shared().super_admin().await.post("sys/tenant/resetAdmin", reset).await.ok();
    tenant.visitor.login("boss", PASSWORD).await.ok();
}
