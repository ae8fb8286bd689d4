//! `capt-hook log --summary`: which hooks act, and which of their blocks the user then overrules.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::cli::output;
use crate::event::{Event, EventKind};
use crate::store::log::Entry;
use crate::ticket::act::Act;

#[derive(Debug, Serialize)]
pub struct Row {
    pub hook: String,
    decision: String,
    observed: bool,
    count: usize,
    /// Of these blocks, how many the user went on to confirm, by the dialog or the code.
    confirmed: usize,
    /// How many a ticket rule went on to lift.
    lifted: usize,
}

#[derive(Clone, Copy)]
enum WentAhead {
    Confirmed,
    Lifted,
}

/// Blocks come first, and the most frequent of each decision first.
pub fn rows(entries: &[Entry]) -> Vec<Row> {
    let mut rows: BTreeMap<(&str, &str, bool), Row> = BTreeMap::new();
    // Read from the newest, this holds what next became of each call of each session.
    let mut later = HashMap::new();
    let mut counted = HashSet::new();
    for entry in entries.iter().rev() {
        let call = entry.call.as_ref().map(|call| (&entry.session, call));
        let went_ahead = call.and_then(|call| later.get(&call).copied());
        for (hook, decision) in acts(entry) {
            // A user's and a project's hook line log the same call once each.
            if call_id(entry)
                .is_some_and(|id| !counted.insert((&entry.session, id, &entry.event, hook, entry.observed)))
            {
                continue;
            }
            let row = rows.entry((hook, decision, entry.observed)).or_insert_with(|| Row {
                hook: hook.to_owned(),
                decision: decision.to_owned(),
                observed: entry.observed,
                count: 0,
                confirmed: 0,
                lifted: 0,
            });
            row.count += 1;
            match went_ahead.filter(|_| row.is_block()) {
                Some(WentAhead::Confirmed) => row.confirmed += 1,
                Some(WentAhead::Lifted) => row.lifted += 1,
                None => {}
            }
        }
        if let Some(call) = call
            && let Some(how) = how_it_went_ahead(entry)
        {
            later.insert(call, how);
        }
    }
    let mut rows: Vec<Row> = rows.into_values().collect();
    rows.sort_by_key(|row| (Act::ALL.iter().position(|act| act.word() == row.decision), std::cmp::Reverse(row.count)));
    rows
}

/// An entry of the first release has one decision for all its hooks.
fn acts(entry: &Entry) -> Vec<(&str, &str)> {
    if entry.acts.is_empty() {
        return entry.hooks.iter().map(|hook| (hook.as_str(), entry.decision.as_str())).collect();
    }
    entry.acts.iter().map(|(hook, act)| (hook.as_str(), act.word())).collect()
}

fn call_id(entry: &Entry) -> Option<&str> {
    entry.payload.as_ref()?.get("tool_use_id")?.as_str()
}

fn how_it_went_ahead(entry: &Entry) -> Option<WentAhead> {
    let has = |wanted: Act| !entry.observed && entry.acts.values().any(|act| *act == wanted);
    match entry.code {
        Some(_) if has(Act::Ask) => was_approved_by_user(entry).then_some(WentAhead::Confirmed),
        Some(_) if has(Act::Lift) => Some(WentAhead::Confirmed),
        None if has(Act::Lift) => Some(WentAhead::Lifted),
        _ => None,
    }
}

/// No event says who answered a dialog. The transcript does, for as long as the client keeps it.
fn was_approved_by_user(entry: &Entry) -> bool {
    let (Some(payload), Some(call)) = (&entry.payload, call_id(entry)) else { return false };
    let event = Event::from_client(entry.client, EventKind::PostToolUse, payload.clone());
    matches!(entry.client.history(&event, None).record_of(call), Ok(Some(record)) if record.approved_by_user)
}

impl Row {
    fn is_block(&self) -> bool {
        self.decision == Act::Block.word() && !self.observed
    }

    fn cells(&self) -> [String; 5] {
        let share = |part: usize| {
            if self.is_block() { format!("{part} ({}%)", 100 * part / self.count.max(1)) } else { String::new() }
        };
        let decision = if self.observed { format!("would {}", self.decision) } else { self.decision.clone() };
        [self.hook.clone(), decision, self.count.to_string(), share(self.confirmed), share(self.lifted)]
    }
}

pub fn print(rows: &[Row], as_json: bool) -> miette::Result<()> {
    if as_json {
        return rows.iter().try_for_each(|row| output::line(&output::json(row)?));
    }
    if rows.is_empty() {
        output::note("No decisions to show.");
        return Ok(());
    }
    let heading = ["HOOK", "DECISION", "COUNT", "THEN CONFIRMED", "THEN LIFTED"].map(String::from);
    output::print(&output::table(&std::iter::once(heading).chain(rows.iter().map(Row::cells)).collect::<Vec<_>>()))
}
