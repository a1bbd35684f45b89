//! Running a row's command.

use kernel::{Error, Id, Op, Params, Result};

use crate::declare::{Effect, Precondition};
use crate::read::{self, IdIn};
use crate::{Resource, Resources, Row, RowCommand, RowIn, attachments, history, input, links, table};

pub(crate) async fn serve(op: &mut Op, params: Params) -> Result<Row> {
    let resource = Resources::current(op);
    let call = op.call.clone();
    run_command(op, resource, call.path.rsplit('/').next().unwrap_or_default(), params.parse::<IdIn>()?.id, &params)
        .await
}

pub(crate) fn named(resource: &'static Resource, name: &str) -> Result<&'static RowCommand> {
    let command = resource.commands.iter().find(|command| command.name == name);
    command.ok_or_else(|| Error::field("command", format!("{}没有操作「{name}」", resource.page.title)))
}

/// Checks the input, the row's scope and its state, runs the command and records the change.
/// The caller has checked the permission.
pub async fn run_command(op: &mut Op, resource: &'static Resource, name: &str, id: Id, params: &Params) -> Result<Row> {
    let command = named(resource, name)?;
    let mut input = input::parse_new(op, &command.fields, params)?;
    let before = read::lock(op, resource, id).await?;
    check_state(&before, command.from, command.title)?;
    links::resolve(op, &mut input, None).await?;
    for (field, paths) in input.0.iter().filter(|(field, _)| field.file_rule().is_some()) {
        attachments::attach(op, resource, id, field, paths.texts()).await?;
    }
    let answer = match &command.effect {
        Effect::Transition(status) => table::set_status(op, resource, id, status).await.map(|()| id)?,
        Effect::Run(run) => run(op, RowIn { row: before.clone(), input }).await?,
        Effect::Endpoint(_) => unreachable!("its own endpoint serves it, and it never runs in bulk"),
    };
    history::record_change(op, resource, command.title, (answer == id).then_some(&before), answer).await
}

pub(crate) fn check_state(row: &Row, allowed: Precondition, action: &str) -> Result<()> {
    if allowed.holds_for(row) {
        return Ok(());
    }
    if let Some(objection) = allowed.objection_to(row) {
        return Err(Error::conflict(format!("{}{objection}，不能{action}", row.resource().name_of(row))));
    }
    let status = row.status().map_or("未知", |status| status.text);
    Err(Error::conflict(format!("{}的状态是「{status}」，不能{action}", row.resource().name_of(row))))
}
