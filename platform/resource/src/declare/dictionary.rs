/// A built-in list of choices. A tenant may reword them, so show texts through [`crate::Wording`].
#[derive(Debug)]
pub struct Dictionary {
    pub code: &'static str,
    pub entries: &'static [Entry],
}

#[derive(Debug)]
pub struct Entry {
    pub value: &'static str,
    pub text: &'static str,
    /// An antd tag colour, for states.
    pub color: Option<&'static str>,
}

impl Entry {
    pub const fn new(value: &'static str, text: &'static str) -> Self {
        Self { value, text, color: None }
    }

    pub const fn state(value: &'static str, text: &'static str, color: &'static str) -> Self {
        Self { value, text, color: Some(color) }
    }
}

impl Dictionary {
    /// Whether its values are stored and sent as numbers, as the wire contract's statuses are.
    pub fn is_numeric(&self) -> bool {
        !self.entries.is_empty() && self.entries.iter().all(|entry| entry.value.parse::<i16>().is_ok())
    }

    pub fn entry(&self, value: &str) -> Option<&'static Entry> {
        self.entries.iter().find(|entry| entry.value == value)
    }

    /// Finds an entry by its value, whatever the case, or by its text.
    pub fn find(&self, given: &str) -> Option<&'static Entry> {
        self.entries.iter().find(|entry| entry.value.eq_ignore_ascii_case(given) || entry.text == given)
    }
}
