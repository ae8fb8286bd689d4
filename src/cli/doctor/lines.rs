//! What can be told about the hook lines without running them.

use std::path::Path;

use serde_json::Value;

use super::report::{Area, Finding, Report};
use super::settings::{Scope, Wired};
use crate::client::claude::settings::{MUTING_KEYS, TIMEOUT, USER_POLICIES, narrowing_matcher, validity};
use crate::event::EventKind;

/// `lines` load the same policies. `matters` says whether missing an event turns a guard off.
pub fn check(lines: &[Wired], matters: &dyn Fn(EventKind) -> bool, report: &mut Report) {
    let Some(first) = lines.first() else { return };
    for event in EventKind::ALL {
        let on_event: Vec<_> = lines.iter().filter(|wired| wired.event == event).collect();
        let whole: Vec<_> = on_event.iter().copied().filter(|wired| gaps(wired).is_empty()).collect();
        if on_event.is_empty() {
            let missing = Finding::warning(Area::Wiring, "No line runs capt-hook.", first.fix("Add one"));
            report.add(missing.in_file(&first.file).on(event).fatal_if(matters(event)));
        }
        // Claude Code runs identical commands once.
        if let Some(twin) = whole.iter().find(|wired| whole.first().is_some_and(|it| it.line.argv != wired.line.argv)) {
            let message = "Another line loads the same policies, so every hook fires twice.";
            report.add(twin.locate(Finding::warning(Area::Wiring, message, "Remove one of them.")));
        }
        for wired in on_event {
            let gaps = gaps(wired).into_iter().map(|gap| gap.fatal_if(matters(event) && whole.is_empty()));
            gaps.chain(other_faults(wired)).for_each(|finding| report.add(wired.locate(finding)));
        }
    }
}

/// The ways in which the line misses events, or is not listened to.
fn gaps(wired: &Wired) -> Vec<Finding> {
    let gap =
        |message: String, key: &str| Finding::warning(Area::Wiring, message, wired.fix(&format!("Remove \"{key}\"")));
    let matcher = narrowing_matcher(&wired.group, wired.event)
        .map(|matcher| gap(format!("The matcher \"{matcher}\" hides everything else from the policies."), "matcher"));
    let muted = MUTING_KEYS.iter().filter(|(key, _)| wired.hook.get(key).is_some_and(|value| *value != false));
    let muted = muted.map(|(key, effect)| gap(format!("With \"{key}\", {effect}."), key));
    let invalid = validity::hook_mistakes(&wired.hook, "")
        .into_iter()
        .map(|clause| Finding::warning(Area::Wiring, format!("The line is skipped: {clause}."), "Correct that value."));
    matcher.into_iter().chain(muted).chain(invalid).collect()
}

fn other_faults(wired: &Wired) -> Vec<Finding> {
    let Wired { event, hook, line, .. } = wired;
    let mut faults = Vec::new();
    if let Some(named) = line.event.filter(|named| named != event) {
        let fix = wired.command_fix(&format!("Write `run {event}`"));
        faults.push(Finding::failure(Area::Wiring, format!("The line says `run {named}`."), fix));
    }
    let is_in_project = |path: &String| Path::new(path).is_relative() && !Path::new(path).starts_with("~");
    if matches!(wired.scope, Scope::User | Scope::Managed) {
        let message = "The line loads the policies of whatever project is open, and a policy can run programs.";
        if line.policies.is_empty() {
            let fix = wired.command_fix(&format!("Add `--policies {USER_POLICIES}`"));
            faults.push(Finding::failure(Area::Wiring, message, fix));
        } else if line.policies.iter().any(is_in_project) || hook.to_string().contains("CLAUDE_PROJECT_DIR") {
            faults.push(Finding::failure(Area::Wiring, message, "Name only paths that start with / or ~/."));
        }
    }
    if event.is_gate() && hook.get("onFailure").is_none_or(|choice| choice != "block") {
        let message = "If capt-hook cannot start or is killed, the tool call goes ahead.";
        faults.push(Finding::warning(Area::Wiring, message, wired.fix("Add \"onFailure\": \"block\"")));
    }
    if let Some(seconds) = hook.get("timeout").and_then(Value::as_f64).filter(|seconds| *seconds < TIMEOUT.into()) {
        let message = format!("A timeout of {seconds} s can end capt-hook before it has answered.");
        faults.push(Finding::warning(Area::Wiring, message, wired.fix(&format!("Set \"timeout\": {TIMEOUT}"))));
    }
    faults
}
