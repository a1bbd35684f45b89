//! The rows of other pages that are about a machine. A page joins the timeline by declaring
//! `on_timeline`, and is read under its own permission and scope, so the timeline shows nobody
//! more than their pages do.

use kernel::{Context, Params, Result};
use resource::{Resource, Resources, Row};
use serde_json::json;

use super::event::{Document, Event, Stage, State};
use crate::custody::Machine;

const MOST_OF_A_KIND: usize = 100;

pub(super) async fn add(context: &Context, machine: &Machine, events: &mut Vec<Event>) -> Result<()> {
    for resource in Resources::of(context).0 {
        let (Some(dated_by), Ok(viewer)) = (resource.timeline, resource.viewer(context)) else { continue };
        let rows = resource::list_where(&mut viewer.open().await?, resource, &about(resource, machine)).await?;
        for row in rows.records {
            join(events, &row, dated_by, machine);
        }
    }
    Ok(())
}

/// The filter for the rows that name the machine in any of their links.
fn about(resource: &Resource, machine: &Machine) -> Params {
    let rules = resource.fields.iter().filter(|field| field.target() == Some("machine")).map(|link| {
        let value = if link.is_by_code() { machine.sn.clone() } else { machine.id.to_string() };
        json!({ "field": link.name, "rule": "eq", "val": value })
    });
    let rules: Vec<_> = rules.collect();
    assert!(!rules.is_empty(), "{} is on the timeline, and so links to machines", resource.base());
    Params::from_json(json!({ "superQueryParams": rules, "superQueryMatchType": "or", "pageSize": MOST_OF_A_KIND }))
}

/// A row that moved the machine lends its facts to the first such move, and is no event of its own.
fn join(events: &mut Vec<Event>, row: &Row, dated_by: &str, machine: &Machine) {
    let (resource, href) = (row.resource(), row.resource().address_of(row.id));
    let is_its_move = |event: &Event| event.document.as_ref().is_some_and(|document| document.href == href);
    let place = events.iter().position(is_its_move).unwrap_or_else(|| {
        let (date, made_at) = (row.value(dated_by), row.value("createTime").as_time());
        let at = date.as_time().or(made_at).unwrap_or_else(kernel::Time::real_now);
        let mut event = Event::new(resource.page.folder.title, resource.noun, at, Stage::Record, row.id);
        event.on = date.as_date().unwrap_or(event.on);
        event.state = row.status().map(|state| State { text: state.text.into(), color: state.color.map(String::from) });
        event.document = Some(Document { name: row.text("no").unwrap_or_else(|| "查看".into()), href: href.clone() });
        events.push(event);
        events.len() - 1
    });
    let event = &mut events[place];
    let told: Vec<_> = event.facts.iter().map(|fact| fact.text.clone()).chain([machine.sn.clone()]).collect();
    for (field, text) in row.summary() {
        if !["no", "status", dated_by].contains(&field.name.as_str()) && !told.contains(&text) {
            event.tell(field.label, text);
        }
    }
}
