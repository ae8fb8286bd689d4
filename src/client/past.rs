//! A [`Timeline`] as the history that policies ask about.

use std::cell::OnceCell;
use std::io;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::call_id::MadeUpId;
use super::timeline::{Entry, Item, Time, Timeline};
use crate::event::Event;
use crate::history::{
    Conversation, Delivery, History, Member, Message, Outcome, PastCall, Query, Said, Turn, Whose, Window,
};
use crate::ticket::Evidence;

/// Reads the record of an event's session.
pub type Reader = fn(&Event) -> io::Result<Timeline>;

pub struct TimelineHistory {
    event: Event,
    read: Reader,
    timeline: OnceCell<Result<Rc<Timeline>, String>>,
    /// How many entries came before the event.
    length: usize,
}

impl TimelineHistory {
    /// Nothing is read until a policy asks.
    pub fn of(event: &Event, read: Reader) -> Self {
        Self { event: event.clone(), read, timeline: OnceCell::new(), length: usize::MAX }
    }

    /// The session as it stood when it had `length` entries.
    pub fn replayed(event: &Event, timeline: Rc<Timeline>, length: usize) -> Self {
        Self { timeline: OnceCell::from(Ok(timeline)), length, ..Self::of(event, nothing) }
    }

    fn timeline(&self) -> Result<&Timeline, String> {
        let read = || match (self.read)(&self.event) {
            Ok(timeline) => Ok(Rc::new(timeline)),
            Err(error) => Err(format!("could not read the session's record in {}: {error}", self.event.client.title())),
        };
        self.timeline.get_or_init(read).as_deref().map_err(String::clone)
    }

    fn entries(&self) -> Result<&[Entry], String> {
        let entries = &self.timeline()?.entries;
        Ok(entries.get(..self.length).unwrap_or(entries))
    }

    /// With a made-up id, the call being judged can be told only by its having no result yet.
    fn is_being_judged(&self, call: &PastCall) -> bool {
        match self.event.call_id() {
            Some(id) if MadeUpId::parse(id).is_none() => call.id == id,
            _ => self.event.kind.has_tool() && call.finished.is_none(),
        }
    }
}

/// For a client that keeps no record of who spoke.
pub fn nothing(_: &Event) -> io::Result<Timeline> {
    Ok(Timeline::default())
}

/// The position of the first entry inside the window.
fn window_start(entries: &[Entry], window: Window) -> usize {
    let starts_turn =
        |entry: &Entry| matches!(entry.item, Item::Words { delivery: Delivery::Prompt | Delivery::Headless, .. });
    let is_speech = |entry: &Entry| matches!(entry.item, Item::Words { .. } | Item::Answer(_) | Item::Agent(_));
    match window {
        Window::Session => 0,
        Window::Turn => entries.iter().rposition(starts_turn).unwrap_or(0),
        Window::Messages(0) => entries.len(),
        Window::Messages(count) => {
            let mut newest_first = entries.iter().enumerate().rev().filter(|(_, entry)| is_speech(entry));
            newest_first.nth(count as usize - 1).map_or(0, |(position, _)| position)
        }
    }
}

/// The agent's message that ends these entries, with no work after it.
fn last_agent_message(entries: &[Entry]) -> Option<&str> {
    match &entries.iter().rfind(|entry| !matches!(entry.item, Item::LookAlike { .. }))?.item {
        Item::Agent(message) => Some(message),
        _ => None,
    }
}

fn calls(entries: &[Entry]) -> impl DoubleEndedIterator<Item = &PastCall> {
    entries.iter().filter_map(|entry| match &entry.item {
        Item::Call(call) => Some(&**call),
        _ => None,
    })
}

impl History for TimelineHistory {
    fn conversation(&self, query: &Query) -> Result<Conversation, String> {
        let entries = self.entries()?;
        let mut conversation = Conversation::default();
        for (position, entry) in entries.iter().enumerate().skip(window_start(entries, query.window)).rev() {
            match &entry.item {
                Item::Words { text, delivery } if let Some(why) = query.reason_to_pass_over(text, *delivery) => {
                    conversation.pass_over(text, why);
                }
                Item::Words { text, delivery } => {
                    let earlier = entries.get(..position).unwrap_or_default();
                    let (source, answered) = match delivery {
                        Delivery::Prompt | Delivery::Headless => ("prompt", last_agent_message(earlier)),
                        Delivery::Steering => (Evidence::QUEUED, None),
                        Delivery::Rejection => (Evidence::REJECTION, None),
                    };
                    conversation.turns.push(Turn::Said(Said::new(source, text, entry.at, answered)));
                }
                Item::Answer(answer) => conversation.turns.push(Turn::Answer((**answer).clone())),
                Item::LookAlike { text, why } => conversation.pass_over(text, why),
                Item::Agent(_) | Item::Call(_) => {}
            }
        }
        conversation.turns.reverse();
        Ok(conversation)
    }

    fn touches(
        &self,
        window: Window,
        whose: Whose,
        visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
    ) -> Result<(), String> {
        let entries = self.entries()?;
        for call in calls(entries.get(window_start(entries, window)..).unwrap_or_default()).rev() {
            let is_wanted = !self.is_being_judged(call)
                && (whose == Whose::Everyone || call.agent.as_deref() == self.event.subagent());
            if is_wanted && visit(call).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn outcome(&self, call_id: &str) -> Result<Outcome, String> {
        let made_up = MadeUpId::parse(call_id);
        let is_the_call = |call: &&PastCall| match &made_up {
            Some(id) => call.finished.is_none_or(|end| end >= id.at) && id.is_for(&call.tool, &call.input),
            None => call.id == call_id,
        };
        Ok(calls(self.entries()?).find(is_the_call).map_or(Outcome::Pending, |call| call.outcome))
    }

    fn recent(&self, member: Member, count: usize, tool_results: bool) -> Result<Vec<Message>, String> {
        let agent = if member == Member::Root { None } else { self.event.subagent() };
        let mut messages = Vec::new();
        for entry in self.entries()?.iter().rev() {
            match &entry.item {
                Item::Words { text, .. } => messages.push(Message { from_user: true, text: text.clone() }),
                Item::Agent(text) => messages.push(Message::not_from_user(text.clone())),
                Item::Call(call) if call.agent.as_deref() == agent => {
                    if tool_results && call.finished.is_some() {
                        messages.push(Message::result(&call.result_text));
                    }
                    messages.push(Message::call(&call.tool, &call.input));
                }
                _ => {}
            }
            if messages.len() >= count {
                break;
            }
        }
        messages.truncate(count);
        messages.reverse();
        Ok(messages)
    }

    fn started(&self) -> Result<Time, String> {
        Ok(self.timeline()?.started)
    }

    /// Of the clients that are read this way only Copilot lags, and its reader waits for it before the first reading.
    fn catch_up(&self) -> bool {
        false
    }
}
