//! Whose words count in recorded sessions, and in ones written here for what was never recorded.

mod recorded;
mod written;

use std::ops::ControlFlow;

use capt_hook::client::claude::transcript::{ClaudeHistory, Session};
use capt_hook::history::{History, PastCall, Query, Whose, Window};

const EVERYTHING: Query = Query { window: Window::Session, machine: &[], headless_is_user: true, mentions: &[] };

/// Each turn as `source: quote`.
fn heard(session: &Session, query: Query) -> Vec<String> {
    let turns = ClaudeHistory::new(session.clone()).conversation(&query).unwrap().turns;
    turns.iter().map(|turn| format!("{}: {}", turn.evidence().source, turn.evidence().quote)).collect()
}

fn touches(session: &Session, window: Window, own: bool) -> Vec<PastCall> {
    let mut found = Vec::new();
    let mut collect = |touch: &PastCall| {
        found.push(touch.clone());
        ControlFlow::Continue(())
    };
    ClaudeHistory::new(session.clone())
        .touches(window, if own { Whose::ThisAgent } else { Whose::Everyone }, &mut collect)
        .unwrap();
    found
}
