//! What comes of an event: the reply, and all that is to be written, started and logged.

use std::collections::BTreeMap;

use super::messages::add;
use super::sources::Invocation;
use super::trace::Step;
use crate::event::{Permission, Reply};
use crate::graph::{Hook, Origin};
use crate::syntax::hook::OnNonzero;
use crate::ticket::act::Act;
use crate::ticket::confirmation::CallDigest;
use crate::ticket::{Change, Ticket};
use crate::value::text::{clip, printable};

#[must_use]
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub reply: Reply,
    /// The hooks that took effect, in order.
    pub fired: Vec<String>,
    /// What came of each of them.
    pub acts: BTreeMap<String, Act>,
    /// The tickets that lifted a block or that a `mint` hook records.
    pub tickets: Vec<UsedTicket>,
    /// The call, when the user could confirm it or has.
    pub confirmable: Option<CallDigest>,
    /// Those of the reply's texts that say how to get through a block. No policy wrote them.
    pub guidance: Vec<String>,
    /// What must be written, all or nothing, for the reply to stand.
    pub changes: Vec<Change>,
    /// What is written whatever the reply: attempts, and tickets that have ended or were handed back.
    pub upkeep: Vec<Change>,
    pub runs: Vec<HookRun>,
    /// What kept a hook from being judged, when no block says so.
    pub doubts: Vec<String>,
    /// What each `observe` hook would have done by itself. It is only logged.
    pub observed: Vec<Decision>,
    /// Empty unless the options ask for it.
    pub trace: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct UsedTicket {
    pub hook: String,
    pub ticket: Ticket,
    pub minted: bool,
    pub lifts: bool,
}

impl UsedTicket {
    pub(super) fn note_for_agent(&self) -> String {
        format!("{}: allowed by ticket `{}` ({}).", self.hook, self.ticket.id, self.ticket.rule)
    }

    pub(super) fn notice_for_user(&self) -> Option<String> {
        let relied_on = self.ticket.evidence.last().filter(|_| self.minted)?;
        let words = clip(relied_on.quote.trim(), 160);
        Some(printable(&format!("{}: minted ticket `{}` on \"{words}\"", self.hook, self.ticket.id)).into_owned())
    }
}

/// A program that a `run` hook starts.
#[derive(Debug, Clone, PartialEq)]
pub struct HookRun {
    pub hook: String,
    pub origin: Origin,
    pub invocation: Invocation,
    pub on_nonzero: OnNonzero,
    /// Whether it decides if the call goes ahead, and so runs before anything is written or started.
    pub is_guard: bool,
}

impl Decision {
    /// The answer to a call that was judged in parts, such as a patch. Each part has been settled and logged by itself,
    /// so only what a client or a test reads is kept of the later one.
    pub fn merged(mut self, later: Self) -> Self {
        self.reply.merge(later.reply);
        self.fired.extend(later.fired);
        self.tickets.extend(later.tickets);
        self.runs.extend(later.runs);
        self.guidance.extend(later.guidance);
        self.trace.extend(later.trace);
        self
    }

    /// What happened, or `None` for silence.
    pub fn act(&self) -> Option<Act> {
        let reply = &self.reply;
        Some(match reply.permission {
            Some(Permission::Block) => Act::Block,
            Some(Permission::Ask) => Act::Ask,
            _ if reply.output.is_some() => Act::Redact,
            _ if reply.rewritten.is_some() => Act::Rewrite,
            Some(Permission::Allow) => Act::Allow,
            None if self.tickets.iter().any(|used| used.lifts) => Act::Lift,
            None if !reply.context.is_empty() || !reply.notices.is_empty() => Act::Warn,
            None if !self.tickets.is_empty() => Act::Mint,
            None if !self.runs.is_empty() => Act::Run,
            None => return None,
        })
    }

    pub fn word(&self) -> Option<&'static str> {
        self.act().map(Act::word)
    }

    /// Turns the reply into a block. What was to come with the call, a lift's note or a new input, goes.
    pub(super) fn block(&mut self, reason: String) {
        if !self.reply.is_blocked() {
            self.reply.reasons.clear();
            self.reply.rewritten = None;
            for used in &self.tickets {
                self.reply.context.retain(|text| *text != used.note_for_agent());
            }
        }
        self.reply.permission = Some(Permission::Block);
        self.reply.reasons.push(reason);
    }

    pub(super) fn guide_user(&mut self, text: String) {
        self.guidance.push(text.clone());
        add(&mut self.reply.notices, text);
    }

    pub(super) fn guide_agent(&mut self, text: String) {
        self.guidance.push(text.clone());
        add(&mut self.reply.reasons, text);
    }

    pub(super) fn note(&mut self, hook: &str, act: Act) {
        add(&mut self.fired, hook.to_owned());
        self.acts.insert(hook.to_owned(), act);
    }

    pub(super) fn doubt(&mut self, hook: &Hook, cause: &str) {
        add(&mut self.doubts, format!("{}: {cause}", hook.name));
    }

    /// Takes on firings that were held back until their effect was sure to be delivered.
    pub(super) fn absorb(&mut self, other: Decision) {
        self.fired.extend(other.fired);
        self.acts.extend(other.acts);
        self.changes.extend(other.changes);
        self.doubts.extend(other.doubts);
    }
}
