//! Reading the tool calls of a tree.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;

use chrono::{DateTime, Utc};
use memchr::memmem::Finder;

use super::lines::Backward;
use super::tree::{Source, Tree};
use crate::client::claude::record::{Budget, Line, Pairing, Speech, outcome_of};
use crate::history::{CallRecord, Outcome, PastCall, Whose, Window};

/// One file's calls, newest first. Rewound calls are among them: they did run.
struct Stream<'a> {
    source: &'a Source,
    lines: Backward<'a>,
    budget: Budget,
    since: Option<DateTime<Utc>>,
    pairing: Pairing,
    ready: VecDeque<PastCall>,
}

impl<'a> Stream<'a> {
    fn new(source: &'a Source, window: Window, since: Option<DateTime<Utc>>) -> Self {
        let (lines, budget) = (source.backward(), Budget(window));
        Self { source, lines, budget, since, pairing: Pairing::default(), ready: VecDeque::new() }
    }

    /// Reads on until a call is ready. False when there are no more.
    fn fill(&mut self) -> io::Result<bool> {
        while self.ready.is_empty()
            && !self.budget.is_spent()
            && let Some((_, bytes)) = self.lines.previous()?
        {
            Line::with(bytes, |line| {
                let calls = self.pairing.read(line, self.source.agent.as_deref());
                if calls.iter().any(|call| call.started.is_some() && call.started < self.since) {
                    self.budget = Budget::SPENT;
                    return;
                }
                self.ready.extend(calls);
                if self.budget.0 != Window::Session {
                    self.budget.count(&Speech::of(line, self.source.speaker));
                }
            });
        }
        Ok(!self.ready.is_empty())
    }
}

/// The root and the acting lane each have their own window. Other lanes are read back to where the root's starts.
pub fn visit(
    tree: &Tree,
    window: Window,
    whose: Whose,
    visit: &mut dyn FnMut(&PastCall) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut streams = vec![Stream::new(tree.acting(), window, None)];
    let mut others = Vec::new();
    if whose == Whose::Everyone && !Budget(window).is_spent() {
        if tree.lane.is_some() {
            streams.push(Stream::new(&tree.root, window, None));
        }
        others = tree.others(None)?;
    }
    let since = if others.is_empty() { None } else { window_start(&tree.root, window)? };
    others.retain(|lane| tree.may_have_lines_since(lane, since));
    for lane in &others {
        let mut stream = Stream::new(lane, Window::Session, since);
        if stream.fill()? {
            streams.push(stream);
        }
    }
    loop {
        let mut newest: Option<(Option<DateTime<Utc>>, &mut Stream)> = None;
        for stream in &mut streams {
            stream.fill()?;
            if let Some(started) = stream.ready.front().map(|touch| touch.started)
                && newest.as_ref().is_none_or(|(best, _)| started > *best)
            {
                newest = Some((started, stream));
            }
        }
        let Some(touch) = newest.and_then(|(_, stream)| stream.ready.pop_front()) else { return Ok(()) };
        if (whose == Whose::Everyone || touch.agent == tree.acting().agent) && visit(&touch).is_break() {
            return Ok(());
        }
    }
}

/// `None` when the window holds the whole file.
fn window_start(source: &Source, window: Window) -> io::Result<Option<DateTime<Utc>>> {
    let mut budget = Budget(window);
    let mut lines = source.backward();
    while window != Window::Session
        && let Some((_, bytes)) = lines.previous()?
    {
        let at = Line::with(bytes, |line| {
            budget.count(&Speech::of(line, source.speaker));
            line.at()
        });
        if budget.is_spent() {
            return Ok(at.flatten());
        }
    }
    Ok(None)
}

pub fn record_of(tree: &Tree, call_id: &str) -> io::Result<Option<CallRecord>> {
    for source in tree.lane.iter().chain([&tree.root]) {
        if let Some(record) = find(source, call_id, usize::MAX)? {
            return Ok(Some(record));
        }
    }
    for source in &tree.others(None)? {
        if let Some(record) = find(source, call_id, usize::MAX)? {
            return Ok(Some(record));
        }
    }
    Ok(None)
}

/// The record of a call, if it or its result is among the file's last `most_lines` lines.
pub fn find(source: &Source, call_id: &str, most_lines: usize) -> io::Result<Option<CallRecord>> {
    if call_id.is_empty() {
        return Ok(None);
    }
    let finder = Finder::new(call_id);
    let mut record: Option<CallRecord> = None;
    let mut lines = source.backward();
    for _ in 0..most_lines {
        let Some((_, bytes)) = lines.previous()? else { break };
        if finder.find(bytes).is_none() {
            continue;
        }
        // The result is met first, and then the line that made the call.
        let made_the_call = Line::with(bytes, |line| {
            if record.is_none()
                && let Some(result) = line.results().find(|result| result.tool_use_id.name() == call_id)
            {
                let outcome = outcome_of(line, &result);
                let approved_by_user = line.is_decided_by_user() && outcome != Outcome::Rejected;
                record = Some(CallRecord { outcome, approved_by_user, ..CallRecord::default() });
            }
            let made_the_call = line.calls().any(|call| call.id.name() == call_id);
            if made_the_call {
                record.get_or_insert_default().message = line.message_id().to_owned();
            }
            made_the_call
        });
        if made_the_call == Some(true) {
            break;
        }
    }
    Ok(record)
}
