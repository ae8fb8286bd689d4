//! Collecting the user's turns from one file's lines, newest first.

use std::mem;

use chrono::{DateTime, Utc};

use super::dialog::{DialogInput, Finding};
use super::envelope::NotTheUser;
use super::line::{Line, Role, is_session_end};
use super::speech::{Prompt, Speech};
use crate::history::{Conversation, Delivery, Query, REWOUND, Said, Turn};
use crate::ticket::Evidence;

pub struct Heard {
    /// The time by which it sorts among other files' turns.
    pub at: Option<DateTime<Utc>>,
    pub turn: Turn,
}

pub struct Listener<'a> {
    query: &'a Query<'a>,
    /// Only its `passed_over` is filled in here.
    conversation: &'a mut Conversation,
    /// With the number of their line, counted from the end. A dialog's input is settled after lines older than itself.
    turns: Vec<(u64, Turn)>,
    lines: u64,
    bytes: usize,
    /// Inputs whose call is further back.
    inputs: Vec<(u64, DialogInput)>,
    /// Whether the last of `turns` is a prompt that may directly answer the agent's next older message.
    seeks_agent: bool,
    /// Whether the client exited after this point with no word from the agent.
    exited_unanswered: bool,
}

impl<'a> Listener<'a> {
    pub const DIALOG_MARKS: [&'static str; 4] = DialogInput::MARKS;

    pub fn new(query: &'a Query<'a>, conversation: &'a mut Conversation) -> Self {
        let (turns, inputs) = (Vec::new(), Vec::new());
        Self { query, conversation, turns, lines: 0, bytes: 0, inputs, seeks_agent: false, exited_unanswered: false }
    }

    /// Whether something already heard needs older lines to be understood.
    pub fn is_waiting(&self) -> bool {
        self.seeks_agent || !self.inputs.is_empty()
    }

    /// Roughly the memory that the turns take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes the next older line of the conversation.
    pub fn hear(&mut self, line: &Line, speech: Speech) {
        self.complete(line, &speech);
        self.lines += 1;
        match speech {
            Speech::Prompt(prompt) => self.prompt(&prompt, line.at()),
            Speech::DialogInput(input) => self.inputs.push((self.lines, input)),
            Speech::Brief(text) => self.conversation.pass_over(&text, NotTheUser::Brief.phrase()),
            Speech::Imitation(text, what) => self.conversation.pass_over(&text, what.phrase()),
            Speech::Agent(_) | Speech::Work | Speech::Nothing => {}
        }
        self.exited_unanswered = is_session_end(line) || (self.exited_unanswered && line.role() != Role::Assistant);
    }

    /// Uses a line only to make sense of newer ones, as is all that one beyond the window may do.
    pub fn complete(&mut self, line: &Line, speech: &Speech) {
        match speech {
            Speech::Nothing | Speech::Imitation(..) => return,
            Speech::Agent(message) if self.seeks_agent => {
                if let Some((_, Turn::Said(said))) = self.turns.last_mut() {
                    said.answers(message);
                    self.bytes += said.after_agent.as_ref().map_or(0, String::len);
                }
            }
            // A call and its result are never in different turns.
            Speech::Prompt(Prompt { starts_turn: true, .. }) | Speech::Brief(_) => self.settle_orphans(),
            _ => {}
        }
        self.seeks_agent = false;
        if self.inputs.is_empty() {
            return;
        }
        for call in line.calls() {
            if let Some(index) = self.inputs.iter().position(|(_, input)| input.call_id == call.id.name()) {
                let (position, input) = self.inputs.swap_remove(index);
                self.record(position, input.settle(Some(&call)));
            }
        }
    }

    /// Takes a line that the user went back on.
    pub fn rewound(&mut self, speech: &Speech) {
        if let Speech::Prompt(prompt) = speech {
            self.conversation.pass_over(&prompt.words, REWOUND);
        }
    }

    /// The turns, oldest first.
    pub fn finish(mut self) -> Vec<Heard> {
        self.settle_orphans();
        self.turns.sort_by_key(|(position, _)| std::cmp::Reverse(*position));
        // A queued message is dated when it was typed, and clocks step back, but the file's order is the true one.
        let mut latest = None;
        let dated = |(_, turn): (u64, Turn)| {
            latest = latest.max(turn.evidence().said_at);
            Heard { at: latest, turn }
        };
        self.turns.into_iter().map(dated).collect()
    }

    fn prompt(&mut self, prompt: &Prompt, at: Option<DateTime<Utc>>) {
        let delivery = if prompt.headless { Delivery::Headless } else { Delivery::Prompt };
        if let Some(why) = self.query.reason_to_pass_over(&prompt.words, delivery) {
            self.conversation.pass_over(&prompt.words, why);
        } else if self.exited_unanswered {
            // Esc before any reply takes a prompt back but leaves its line.
            self.conversation.pass_over(&prompt.words, "a prompt that was withdrawn");
        } else {
            let said = Said::new(if prompt.queued { Evidence::QUEUED } else { "prompt" }, &prompt.words, at, None);
            self.record(self.lines, vec![Finding::Turn(Turn::Said(said))]);
            self.seeks_agent = !prompt.queued;
        }
    }

    fn settle_orphans(&mut self) {
        for (position, input) in mem::take(&mut self.inputs) {
            self.record(position, input.settle(None));
        }
    }

    fn record(&mut self, position: u64, findings: Vec<Finding>) {
        for finding in findings {
            match finding {
                Finding::Turn(Turn::Said(said))
                    if let Some(why) = self.query.reason_to_pass_over(&said.evidence.quote, Delivery::Rejection) =>
                {
                    self.conversation.pass_over(&said.evidence.quote, why);
                }
                Finding::Turn(turn) => {
                    self.bytes += size_of::<Turn>() + turn.evidence().quote.len() + turn.evidence().detail.len();
                    self.turns.push((position, turn));
                }
                Finding::PassedOver(text, what) => self.conversation.pass_over(&text, what),
            }
        }
    }
}
