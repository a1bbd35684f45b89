use kernel::{Context, Download, NoInput, Result};
use sheets::OutColumn;

use super::run::importable_fields;
use crate::export;
use crate::workbook::Workbook;
use crate::{Field, Kind, Resources, Wording};

/// An empty workbook with the importable columns, each with a note on what it takes.
pub(super) async fn download(context: &Context, _: NoInput) -> Result<Download> {
    let resource = Resources::current(context);
    let wording = Wording::of_flow(context).await?;
    let columns =
        importable_fields(context, resource).into_iter().map(|field| column(context, field, &wording)).collect();
    let title = format!("{}导入模板", resource.noun);
    let name = format!("{title}.xlsx");
    let fill = move || sheets::Writer::new(&title, "带 * 的列必填；把鼠标移到表头上可查看填写说明", columns);
    Workbook::write(fill).await?.download(name).await
}

fn column(context: &Context, field: &Field, wording: &Wording) -> OutColumn {
    let linked = || {
        let target = Resources::of(context).target_of(field);
        format!("填写「{}」中的{}或名称", target.page.title, target.label_field().label)
    };
    let (format, choices) = match field.kind {
        Kind::Money => (Some("单位：元".into()), Vec::new()),
        Kind::Date => (Some("如 2026-03-01".into()), Vec::new()),
        Kind::Time => (Some("如 2026-03-01 08:30:00".into()), Vec::new()),
        Kind::Boolean => (None, vec!["是", "否"]),
        Kind::Choice(_) => (None, wording.texts(field)),
        Kind::Choices(_) => (Some(format!("可填{}，多个用逗号分隔", wording.texts(field).join("、"))), Vec::new()),
        Kind::District => (Some("如 浙江省杭州市西湖区，或 330106".into()), Vec::new()),
        Kind::Districts => (Some("如 浙江省杭州市，多个用逗号分隔".into()), Vec::new()),
        Kind::Link { .. } => (Some(linked()), Vec::new()),
        Kind::Links { .. } => (Some(format!("{}，多个用逗号分隔", linked())), Vec::new()),
        _ => (None, Vec::new()),
    };
    let default =
        field.default.as_ref().and_then(|value| value.worded(field, wording)).map(|value| format!("不填则为 {value}"));
    let notes = [field.help.map(String::from), format, field.unique.then(|| "不能重复".into()), default];
    OutColumn {
        header: format!("{}{}", if field.required { "*" } else { "" }, field.label),
        note: notes.into_iter().flatten().reduce(|all, note| format!("{all}\n{note}")),
        choices: choices.into_iter().map(String::from).collect(),
        ..export::column(field)
    }
}
