use super::*;

const BASE: &str = "sys/registration";

async fn open_tenant() -> (Tenant, Aliyun) {
    let tenant = Tenant::new().await;
    configure(&tenant, json!({ "registration": true })).await;
    let aliyun = Aliyun::of(&tenant.admin).await;
    (tenant, aliyun)
}

fn application(username: &str, code: &str) -> Value {
    json!({ "username": username, "realname": "王敏", "password": PASSWORD, "phone": PHONE, "smscode": code, "selectedroles": "admin" })
}

async fn apply(tenant: &Tenant, aliyun: &Aliyun, username: &str) -> String {
    let code = sms_code(tenant, aliyun, "1").await;
    tenant.visitor.post("auth/register", application(username, &code)).await.ok();
    text(&tenant.admin.get(&format!("{BASE}/list?status=pending")).await.ok()["records"][0]["id"])
}

#[tokio::test]
async fn registering_is_off_until_the_tenant_turns_it_on() {
    let tenant = Tenant::new().await;
    for path in ["auth/register", "sys/user/register"] {
        tenant.visitor.post(path, application("wang", "123456")).await.refused(409, "没有开放注册");
    }
    tenant.visitor.get("sys/user/checkOnlyUser?username=boss").await.refused(409, "没有开放注册");
    tenant.admin.get("sys/user/checkOnlyUser?username=BOSS").await.refused(409, "已存在");
    assert_eq!(tenant.admin.get("sys/user/checkOnlyUser?username=wang").await.ok(), true);
}

#[tokio::test]
async fn an_applicant_has_nothing_until_approved_and_then_only_what_the_approver_gave() {
    let (tenant, aliyun) = open_tenant().await;
    let role = tenant.role("hr", "all", &["sys/registration:view", "sys/registration:approve", "machine:view"]).await;
    let (_, approver) = tenant.user("hr", &role, json!({})).await;
    let (_, bystander) = tenant.user("clerk", "warehouse", json!({})).await;
    let id = apply(&tenant, &aliyun, "wang").await;
    tenant.visitor.login("wang", PASSWORD).await.refused(400, "等待审批");
    tenant.visitor.login("wang", "a guess").await.refused(400, "用户名或密码错误");
    assert_eq!(tenant.admin.total("sys/user").await, 3);
    for (user, notices) in [(&approver, 1), (&tenant.admin, 1), (&bystander, 0)] {
        assert_eq!(user.get("sys/annountCement/listByUser").await.ok()["sysMsgTotal"], notices);
    }

    let approve = |roles: &str| approver.post("sys/registration/approve", json!({ "id": id, "selectedroles": roles }));
    approve("admin").await.refused(403, "超出您自己权限");
    let viewer = tenant.role("viewer", "all", &["machine:view"]).await;
    assert_eq!(approve(&viewer).await.ok()["status"], "approved");
    approve(&viewer).await.refused(409, "已通过");
    let wang = tenant.visitor.signed_in("wang", PASSWORD).await;
    wang.get("machine/list").await.ok();
    wang.get("sys/user/list").await.refused(403, "用户管理");
    assert_eq!(wang.get("user/info").await.ok()["phone"], PHONE);
    assert_eq!(tenant.admin.get("message/sysMessage/list?templateCode=registration_approved").await.ok()["total"], 1);
}

#[tokio::test]
async fn a_bad_application_is_refused_without_spending_its_code_and_a_rejected_one_may_be_made_again() {
    let (tenant, aliyun) = open_tenant().await;
    let register = |username: &str, code: &str| tenant.visitor.post("sys/user/register", application(username, code));
    let code = sms_code(&tenant, &aliyun, "1").await;
    register("wang", "guess").await.refused(400, "验证码错误");
    register("key:erp", &code).await.refused(400, "登录账号");
    register("Boss", &code).await.refused(409, "登录账号已存在");
    register("wang", &code).await.ok();
    register("wang2", &sms_code(&tenant, &aliyun, "1").await).await.refused(409, "已提交过申请");
    tenant.visitor.get("sys/user/checkOnlyUser?username=wang").await.refused(409, "已存在");
    tenant.visitor.get(&format!("sys/user/checkOnlyUser?phone={PHONE}")).await.ok();

    let id = text(&tenant.admin.get(&format!("{BASE}/list")).await.ok()["records"][0]["id"]);
    tenant.admin.delete(&format!("{BASE}/delete?id={id}")).await.refused(409, "待审批");
    tenant.admin.post("sys/registration/reject", json!({ "id": id, "reason": "请写明部门" })).await.ok();
    tenant.visitor.login("wang", PASSWORD).await.refused(400, "用户名或密码错误");
    assert_ne!(apply(&tenant, &aliyun, "wang").await, id);
}
