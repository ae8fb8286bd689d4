//! The parts from which each client's reply is built.

use serde_json::{Map, Value};

use super::wire::plain_text;
use crate::event::Reply;

/// How a redacted output starts in a client that can replace an output only with an error. It is read back from
/// transcripts, so it must never be reworded.
pub const REDACTED: &str = "The call ran. This is its output, with secrets masked:";

pub fn redacted_as_error(output: &Value) -> String {
    format!("{REDACTED}\n{}", plain_text(output))
}

/// A block's reason with all else that there is to say, for a client that shows the user nothing but that reason.
pub fn reason_for_everyone(reply: &Reply) -> String {
    let mut reason = reply.reason();
    for text in reply.context.iter().chain(&reply.notices) {
        if !reason.contains(text.as_str()) {
            reason = format!("{reason}\n\n{text}");
        }
    }
    reason
}

/// The agent's context, and the user's notices for it to pass on, where a client shows none.
pub fn context_for_everyone(reply: &Reply) -> Vec<String> {
    let notices = reply.notices.iter().map(|notice| format!("Tell the user: {notice}"));
    reply.context.iter().cloned().chain(notices).collect()
}

/// A reply under construction. Absent fields are left out, because clients discard a deny that has a `null` in it.
#[derive(Default)]
pub struct Object(Map<String, Value>);

impl Object {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }

    /// Leaves the key out when there is nothing to say.
    pub fn say(&mut self, key: &str, texts: &[String], separator: &str) {
        if !texts.is_empty() {
            self.set(key, texts.join(separator));
        }
    }

    /// Adds the fields that belong to one event, if there are any.
    pub fn nest(&mut self, event: &str, specific: Self) {
        if !specific.0.is_empty() {
            let mut named = Map::from_iter([("hookEventName".to_owned(), event.into())]);
            named.extend(specific.0);
            self.set("hookSpecificOutput", named);
        }
    }

    /// `None` is silence.
    pub fn finish(self) -> Option<Value> {
        (!self.0.is_empty()).then_some(Value::Object(self.0))
    }
}
