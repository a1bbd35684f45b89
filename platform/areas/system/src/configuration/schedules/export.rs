//! Exports a list on a schedule. The sheet holds what its owner may see, so it is for them alone.

use chrono::TimeDelta;
use kernel::audit::Operation;
use kernel::jobs::{JobKind, JobRun, Offer, ScheduledIn};
use kernel::{Context, Error, ErrorKind, Params, Result};
use reqwest::Url;
use resource::Resources;
use resource::attachments::{self, Shelf};

use crate::configuration::library;
use crate::messaging::{self, Channel, Document, Recipient, Template};

const KEPT_FOR: TimeDelta = TimeDelta::days(30);

pub(super) static FINISHED: Template = Template {
    code: "scheduled_export",
    channel: Channel::Bell,
    title: "定时导出已完成：${schedule}",
    content: "已导出 ${count} 条。「${file}」在文件管理中保留 30 天，只有您能看到。",
    samples: &[("schedule", "每周库存表"), ("count", "128"), ("file", "机器管理-20260302-080000.xlsx")],
};

pub(super) fn kind() -> JobKind {
    JobKind::new("export_list", "定时导出", run).operation(Operation::Export).offered(Offer {
        description: "把一个列表导出为表格，放进您的「文件管理」并通知您。文件保留 30 天。",
        parameter_help: Some("列表页的地址。先在列表页筛选好，再把浏览器的地址粘贴过来，就只导出筛选出的数据。"),
        check: |context, address| target(context, address).map(drop),
    })
}

/// The actor as an exporter of the list at a browser address, and the filter in that address.
fn target(context: &Context, address: &str) -> Result<(Context, Params)> {
    let refusal = || Error::invalid("参数应为可导出的列表页的地址，如 /machine/list?status=in_stock");
    // Only read for its path and query, so any host will do.
    let address = Url::parse("http://list.invalid").and_then(|base| base.join(address)).map_err(|_| refusal())?;
    let mut lists = Resources::of(context).0.iter().filter(|list| list.page.audience.includes(&context.tenant));
    let list = lists.find(|list| list.page.path == address.path() || list.base() == address.path().trim_matches('/'));
    let list = list.ok_or_else(refusal)?;
    let permission = list.permission("export");
    if !list.page.permission_codes().any(|code| *code == permission) {
        return Err(Error::invalid(format!("「{}」不能导出", list.page.title)));
    }
    let exporter = context.under(list.base(), &permission)?;
    let filter = Params(address.query_pairs().map(|(name, value)| (name.into_owned(), value.into())).collect());
    resource::check_export(&exporter, &filter).map(|()| (exporter, filter))
}

async fn run(job: &JobRun, input: ScheduledIn) -> Result<String> {
    let (exporter, filter) = target(&job.context, &input.parameter.unwrap_or_default())?;
    let (file, count) = match resource::export_to_upload(&exporter, &filter, &job.progress).await {
        Err(error) if error.kind == ErrorKind::NotFound => return Ok("没有符合条件的数据，未生成文件".into()),
        exported => exported?,
    };
    let mut op = job.context.begin().await?;
    if let Some(owner) = op.actor.user_id
        && super::is_first_for(&mut op, job, owner).await?
    {
        let id = attachments::shelve(&mut op, &file.path, Shelf::Personal(KEPT_FOR)).await?;
        let (count, page) = (count.to_string(), format!("{}?shelf=personal", library::ADDRESS));
        let values = [("schedule", job.context.call.title.as_str()), ("count", &count), ("file", &file.name)];
        messaging::send(&mut op, &FINISHED, Recipient::User(owner), &values, Some(Document { id, page: &page }))
            .await?;
        op.log_operation().await?;
    }
    op.commit().await.map(|()| format!("已导出 {count} 条到「{}」", file.name))
}
