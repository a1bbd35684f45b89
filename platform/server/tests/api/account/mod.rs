mod api_keys;
mod codes;
mod own;
mod registration;
mod sso;
mod stand_ins;
mod two_step;

use crate::messaging::stand_ins::Aliyun;
use crate::support::*;

const PHONE: &str = "13800138000";

/// Makes a call that sends a code, and returns the code. Earlier ones are aged past the minute between two.
async fn code_from(tenant: &Tenant, aliyun: &Aliyun, call: impl Future<Output = Reply>) -> String {
    tenant.sql("UPDATE verification_code SET created_at = created_at - interval '61 seconds'").await;
    let codes =
        || aliyun.sent().into_iter().filter_map(|(_, _, values)| values.get("code").map(text)).collect::<Vec<_>>();
    let before = codes().len();
    call.await.ok();
    eventually("the code to be sent", async || codes().get(before).cloned()).await
}

async fn sms_code(tenant: &Tenant, aliyun: &Aliyun, mode: &str) -> String {
    code_from(tenant, aliyun, tenant.visitor.post("sys/sms", json!({ "mobile": PHONE, "smsmode": mode }))).await
}

async fn phone_login(tenant: &Tenant, code: &str) -> Reply {
    tenant.visitor.post("sys/phoneLogin", json!({ "mobile": PHONE, "captcha": code })).await
}

fn holder_of(tenant: &Tenant, login: &Value) -> Client {
    tenant.visitor.with("x-access-token", text(&login["token"]))
}

async fn configure(tenant: &Tenant, settings: Value) -> Value {
    tenant.admin.post("sys/signIn/saveSettings", settings).await.ok()
}
