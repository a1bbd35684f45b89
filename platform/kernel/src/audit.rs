//! The login and operation log.

use serde_json::Value;

use crate::{Actor, Op, Result};

const MAX_LOGGED_CHARS: usize = 2_000;
const SECRET_WORDS: [&str; 4] = ["password", "secret", "token", "captcha"];

/// The wire contract's `operateType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add = 2,
    Edit = 3,
    Delete = 4,
    Import = 5,
    Export = 6,
}

impl Op {
    /// Logs this call. The command runner does so itself.
    pub async fn log_operation(&mut self) -> Result<()> {
        let context = self.context();
        let mut params = Value::Object(context.call.params.0.clone());
        redact(&mut params, &context.app.catalog.unlogged);
        if let Some(upload) = &context.call.upload {
            params["file"] = upload.name.as_str().into();
        }
        let params = params.to_string().chars().take(MAX_LOGGED_CHARS).collect();
        self.log(&context.actor, &context.call.title, Some((context.call.operation, params))).await
    }

    pub async fn log_sign_in(&mut self, who: &Actor, outcome: &str) -> Result<()> {
        self.log(who, outcome, None).await
    }

    async fn log(&mut self, who: &Actor, content: &str, operation: Option<(Operation, String)>) -> Result<()> {
        let (operation, params) = operation.unzip();
        sqlx::query(
            "INSERT INTO audit_log (log_type, log_content, operate_type, request_param, user_id, userid, username, \
             ip, method, cost_time, create_time) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        )
        .bind(if operation.is_some() { 2_i16 } else { 1 })
        .bind(content)
        .bind(operation.map(|operation| operation as i16))
        .bind(params)
        .bind(who.user_id)
        .bind(&who.username)
        .bind(&who.realname)
        .bind(&self.call.ip)
        .bind(&self.call.path)
        .bind(self.call.started.elapsed().as_millis() as i64)
        .bind(self.now())
        .execute(self.db())
        .await?;
        Ok(())
    }
}

fn redact(value: &mut Value, guarded: &[&str]) {
    let is_secret = |text: &str| {
        let lower = text.to_lowercase();
        SECRET_WORDS.iter().any(|word| lower.contains(word)) || guarded.iter().any(|name| text.contains(name))
    };
    match value {
        Value::Object(members) => {
            for (name, member) in members {
                // JSON inside a string, as forms and advanced filters send it, may hold the same names.
                let embeds_secret =
                    member.as_str().is_some_and(|text| text.starts_with(['{', '[', '%']) && is_secret(text));
                if is_secret(name) || embeds_secret {
                    *member = "***".into();
                } else {
                    redact(member, guarded);
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, guarded)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn passwords_and_guarded_fields_stay_out_of_the_log_at_any_depth() {
        let mut params =
            json!({"adminPassword": "x", "name": "甲", "input": {"costFen": 5}, "defaults": r#"{"costFen":5}"#});
        super::redact(&mut params, &["costFen"]);
        assert_eq!(
            params,
            json!({"adminPassword": "***", "name": "甲", "input": {"costFen": "***"}, "defaults": "***"})
        );
    }
}
