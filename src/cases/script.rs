//! A history held in memory, for `[[test]]` cases.

use std::ops::ControlFlow;

use chrono::{DateTime, Utc};

use crate::history::{
    Answer, CallRecord, Conversation, Delivery, History, Member, Message, Outcome, PastCall, Query, Said, Turn, Whose,
    Window,
};

#[derive(Debug, Clone)]
enum Step {
    User(Said),
    Agent(String),
    Answer(Answer),
    Call(PastCall),
}

/// One conversation, in the order that it was pushed.
#[derive(Debug, Clone, Default)]
pub struct Script {
    steps: Vec<Step>,
    agent: Option<String>,
    started: Option<DateTime<Utc>>,
}

impl Script {
    pub fn push_said(&mut self, text: &str, at: DateTime<Utc>) {
        let after_agent =
            if let Some(Step::Agent(message)) = self.steps.last() { Some(message.as_str()) } else { None };
        self.steps.push(Step::User(Said::new("prompt", text, Some(at), after_agent)));
        self.started.get_or_insert(at);
    }

    pub fn push_agent(&mut self, text: &str, at: DateTime<Utc>) {
        self.steps.push(Step::Agent(text.to_owned()));
        self.started.get_or_insert(at);
    }

    pub fn push_answer(&mut self, answer: Answer) {
        self.steps.push(Step::Answer(answer));
    }

    pub fn push_touch(&mut self, touch: PastCall) {
        self.steps.push(Step::Call(touch));
    }

    /// Names the acting subagent.
    pub fn set_agent(&mut self, agent: Option<String>) {
        self.agent = agent;
    }

    pub fn set_started(&mut self, at: DateTime<Utc>) {
        self.started = Some(at);
    }

    /// The steps in the window, newest first.
    fn within(&self, window: Window) -> impl Iterator<Item = &Step> {
        let mut left = match window {
            Window::Messages(count) => count,
            Window::Turn | Window::Session => 1,
        };
        self.steps.iter().rev().take_while(move |step| {
            let inside = left > 0;
            let counts = match window {
                Window::Messages(_) => !matches!(step, Step::Call(_)),
                Window::Turn => matches!(step, Step::User(_)),
                Window::Session => false,
            };
            left = left.saturating_sub(counts.into());
            inside
        })
    }

    fn mentions(step: &Step, query: &Query) -> bool {
        let text = match step {
            Step::User(said) => &said.evidence.quote,
            Step::Answer(answer) => &answer.evidence.detail,
            Step::Agent(_) | Step::Call(_) => return false,
        };
        query.mentions.iter().any(|value| !value.is_empty() && text.contains(value.as_str()))
    }
}

impl History for Script {
    fn conversation(&self, query: &Query) -> Result<Conversation, String> {
        let window_start = self.steps.len() - self.within(query.window).count();
        let mentioned =
            self.agent.as_ref().and_then(|_| self.steps.iter().position(|step| Self::mentions(step, query)));
        let mut conversation = Conversation::default();
        for step in self.steps.iter().skip(window_start.min(mentioned.unwrap_or(usize::MAX))) {
            match step {
                Step::User(said)
                    if let Some(why) = query.reason_to_pass_over(&said.evidence.quote, Delivery::Prompt) =>
                {
                    conversation.pass_over(&said.evidence.quote, why);
                }
                Step::User(said) => conversation.turns.push(Turn::Said(said.clone())),
                Step::Answer(answer) => conversation.turns.push(Turn::Answer(answer.clone())),
                Step::Agent(_) | Step::Call(_) => {}
            }
        }
        Ok(conversation)
    }

    fn touches(
        &self,
        window: Window,
        whose: Whose,
        visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
    ) -> Result<(), String> {
        let _ = self.within(window).try_for_each(|step| match step {
            Step::Call(touch) if whose == Whose::Everyone || touch.agent == self.agent => visit(touch),
            _ => ControlFlow::Continue(()),
        });
        Ok(())
    }

    fn outcome(&self, call_id: &str) -> Result<Outcome, String> {
        let found = self.steps.iter().rev().find_map(|step| match step {
            Step::Call(touch) if touch.id == call_id => Some(touch.outcome),
            _ => None,
        });
        Ok(found.unwrap_or_default())
    }

    /// Each step of a test is a message of its own.
    fn record_of(&self, call_id: &str) -> Result<Option<CallRecord>, String> {
        let outcome = self.outcome(call_id)?;
        let record = CallRecord { message: call_id.to_owned(), outcome, approved_by_user: false };
        Ok((outcome != Outcome::Pending).then_some(record))
    }

    fn recent(&self, _member: Member, count: usize, tool_results: bool) -> Result<Vec<Message>, String> {
        let message = |step: &Step| match step {
            Step::User(said) => Message { from_user: true, text: said.evidence.quote.clone() },
            Step::Answer(answer) => Message { from_user: true, text: answer.evidence.detail.clone() },
            Step::Agent(text) => Message { from_user: false, text: text.clone() },
            Step::Call(touch) if tool_results => {
                Message { from_user: false, text: format!("{} {}", touch.tool, touch.text()) }
            }
            Step::Call(touch) => Message { from_user: false, text: format!("{} {}", touch.tool, touch.input) },
        };
        Ok(self.steps.iter().skip(self.steps.len().saturating_sub(count)).map(message).collect())
    }

    fn started(&self) -> Result<Option<DateTime<Utc>>, String> {
        Ok(self.started)
    }

    fn catch_up(&self) -> bool {
        false
    }
}
