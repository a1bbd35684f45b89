use chrono::NaiveDate;
use kernel::{Id, Time};
use schemars::JsonSchema;
use serde::Serialize;

/// One entry of a machine's timeline.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MachineEvent")]
pub(super) struct Event {
    /// The day that it counts for, which a late entry puts before `at`.
    #[schemars(with = "String")]
    pub(super) on: NaiveDate,
    pub(super) at: Time,
    pub(super) category: &'static str,
    pub(super) title: String,
    /// The machine's state after a move, or a document's now.
    pub(super) state: Option<State>,
    pub(super) by: Option<String>,
    pub(super) facts: Vec<Fact>,
    pub(super) document: Option<Document>,
    #[serde(skip)]
    pub(super) stage: Stage,
    #[serde(skip)]
    pub(super) id: Id,
}

/// Orders the events of one instant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Origin,
    Build,
    Record,
    Move,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct State {
    pub(super) text: String,
    pub(super) color: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Fact {
    pub(super) label: String,
    pub(super) text: String,
}

/// Given only to those who may open it.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Document {
    pub(super) name: String,
    pub(super) href: String,
}

impl Event {
    pub(super) fn new(category: &'static str, title: impl Into<String>, at: Time, stage: Stage, id: Id) -> Self {
        let (on, title) = (at.beijing().date(), title.into());
        Self { on, at, category, title, state: None, by: None, facts: Vec::new(), document: None, stage, id }
    }

    pub(super) fn order(&self) -> (bool, NaiveDate, Time, Stage, Id) {
        (self.stage != Stage::Origin, self.on, self.at, self.stage, self.id)
    }

    pub(super) fn tell(&mut self, label: &str, text: impl Into<Option<String>>) {
        let is_new = self.facts.iter().all(|fact| fact.label != label);
        self.facts.extend(text.into().filter(|_| is_new).map(|text| Fact { label: label.into(), text }));
    }
}
