//! All the calls of a line.

use serde_json::{Value, json};

use super::call::Call;

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// In the order they start: a substitution before its call, and a wrapper before what it wraps. Calls on other
    /// machines are among them.
    pub calls: Vec<Call>,
    /// Why some of the line was not understood. Text for another machine does not count.
    pub unparsed: Option<String>,
}

impl Line {
    /// The calls that an approval has to cover, with their positions.
    pub fn own_calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        self.calls.iter().enumerate().filter(|(_, call)| call.is_own())
    }

    /// The `/call` document of the call at this position.
    pub fn document(&self, position: usize) -> Option<Value> {
        let call = self.calls.get(position)?;
        let readers = call.piped_to.iter().filter_map(|reader| self.calls.get(*reader));
        let mut document = call.to_json();
        document.as_object_mut()?.insert("piped_to".to_owned(), json!(readers.map(Call::summary).collect::<Vec<_>>()));
        Some(document)
    }
}
