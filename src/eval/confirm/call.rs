//! Which call is being confirmed, and the record of each attempt at it.

use std::ops::ControlFlow;

use serde_json::Value;

use crate::eval::evaluator::Evaluator;
use crate::event::tool::ToolInput;
use crate::event::{Event, EventKind};
use crate::history::{Outcome, Whose, Window};
use crate::ticket::Change;
use crate::ticket::confirmation::{Attempt, AttemptAnswer, CallDigest};
use crate::value::text::{clip, printable};

/// How long a typed code's ticket, or an unanswered dialog, counts.
pub const LIFETIME: std::time::Duration = std::time::Duration::from_secs(600);
/// How far back the user's words are read for a confirmation.
pub const WINDOW: Window = Window::Messages(60);
/// What a shell call's input says of it without changing what it does. In other tools, such a field may be the point.
const IDLE_FIELDS: [&str; 4] = ["description", "justification", "timeout", "timeout_ms"];

pub fn call_digest(event: &Event) -> CallDigest {
    let mut input = event.whole_input().clone();
    if let (ToolInput::Shell { .. }, Value::Object(fields)) = (event.input(), &mut input) {
        fields.retain(|field, _| !IDLE_FIELDS.contains(&field.as_str()));
    }
    CallDigest::new(event.whole_tool().unwrap_or_default(), event.cwd().unwrap_or_default(), &input)
}

/// The call in one line that is safe to show.
pub fn subject_line(event: &Event) -> String {
    let subject = crate::secret::mask(&clip(&event.subject(), 1000));
    let subject = printable(&clip(subject.trim(), 160)).into_owned();
    match event.input() {
        ToolInput::Shell { .. } => format!("`{subject}`"),
        _ => format!("{} `{subject}`", printable(event.tool().unwrap_or(event.kind.name()))),
    }
}

impl Evaluator<'_> {
    /// A `PermissionRequest` has no call id, but its call is the newest such one that has no result.
    pub(super) fn this_call(&self) -> Result<Option<String>, String> {
        if let Some(call) = self.event.call_id() {
            return Ok(Some(call.to_owned()));
        }
        self.wait_for_history();
        let mut found = None;
        self.history().touches(Window::Turn, Whose::ThisAgent, &mut |call| {
            if call.outcome != Outcome::Pending || call.input != *self.event.raw_input() {
                return ControlFlow::Continue(());
            }
            found = Some(call.id.clone());
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    pub(crate) fn denial_record(&self) -> Result<Change, String> {
        self.attempt(AttemptAnswer::Denied)
    }

    /// The record of this attempt, for the next one to find.
    pub(super) fn attempt(&self, answer: AttemptAnswer) -> Result<Change, String> {
        let attempt = Attempt {
            digest: call_digest(self.event),
            answer,
            call: self.this_call().ok().flatten().unwrap_or_default(),
            agent: self.event.agent().to_owned(),
            at_dialog: self.event.kind == EventKind::PermissionRequest,
            subject: subject_line(self.event),
            at: self.now(),
        };
        Ok(Change::Attempt { tree: self.tree()?.to_owned(), attempt })
    }
}
