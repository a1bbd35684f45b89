//! Rings the bell on a schedule.

use kernel::jobs::{JobKind, JobRun, Offer, ScheduledIn};
use kernel::{Context, Error, Id, Result};

use crate::messaging::{self, Channel, Recipient, Template};

pub(super) static REMINDER: Template = Template {
    code: "reminder",
    channel: Channel::Bell,
    title: "提醒：${schedule}",
    content: "${text}（来自${actor}的定时提醒）",
    samples: &[("schedule", "月底盘点"), ("text", "请在下班前提交盘点表"), ("actor", "王敏")],
};

pub(super) fn kind() -> JobKind {
    JobKind::new("reminder", "定时提醒", run).offered(Offer {
        description: "按时给自己或同事发一条站内信。",
        parameter_help: Some("提醒的内容。要发给同事，在开头写上 @账号，用空格隔开：@zhangsan @lisi 请提交盘点表"),
        check: |context, parameter| read(context, parameter).map(drop),
    })
}

/// The usernames that it mentions, and its text.
fn read<'a>(context: &Context, parameter: &'a str) -> Result<(Vec<String>, &'a str)> {
    let (mut names, mut text) = (Vec::new(), parameter.trim());
    while let Some(mention) = text.strip_prefix('@') {
        let (name, rest) = mention.split_once(char::is_whitespace).unwrap_or((mention, ""));
        names.push(name.to_lowercase());
        text = rest.trim_start();
    }
    if text.is_empty() {
        return Err(Error::invalid("请在参数中填写提醒的内容"));
    }
    if !names.is_empty() {
        context.require("sys/annountCement:add")?;
    }
    Ok((names, text))
}

async fn run(job: &JobRun, input: ScheduledIn) -> Result<String> {
    let (context, parameter) = (&job.context, input.parameter.unwrap_or_default());
    let (mut names, text) = read(context, &parameter)?;
    if names.is_empty() {
        names.push(context.actor.username.to_lowercase());
    }
    let mut op = context.begin().await?;
    let users =
        sqlx::query_as("SELECT id, lower(username) FROM sys_user WHERE lower(username) = ANY($1) AND status = 1");
    let users: Vec<(Id, String)> = users.bind(&names).fetch_all(op.db()).await?;
    let values = [("schedule", context.call.title.as_str()), ("text", text), ("actor", &context.actor.realname)];
    for (user, _) in &users {
        if super::is_first_for(&mut op, job, *user).await? {
            messaging::send(&mut op, &REMINDER, Recipient::User(*user), &values, None).await?;
        }
    }
    op.commit().await?;
    // One who has left must not silence the rest, nor go unnoticed.
    names.retain(|name| users.iter().all(|(_, known)| known != name));
    match names.is_empty() {
        true => Ok(format!("已提醒 {} 人", users.len())),
        false => Err(Error::conflict(format!("已提醒 {} 人；账号 {} 不存在或已冻结", users.len(), names.join("、")))),
    }
}
