//! What can be told about the hook lines without running them.

use std::path::Path;

use super::report::{Area, Finding, Report};
use super::setup::Setup;
use crate::client::claude::settings::{SKILL_COMMAND, validity};
use crate::client::installation::layout::{EventKey, HookFormat};
use crate::client::installation::places::USER_POLICIES;
use crate::client::installation::survey::{LineFault, Wired};
use crate::event::{Client, EventKind};

/// `lines` load the same policies, and `used` are the events that their hooks are on. `slots` should each have a line.
pub fn check(lines: &[Wired], slots: &[EventKey], used: &[EventKind], setup: &Setup, report: &mut Report) {
    for wired in lines {
        for fault in command_faults(wired, setup).into_iter().chain(limit_faults(wired, setup)) {
            report.add(setup.on_line(fault, wired));
        }
    }
    let Some(first) = lines.first() else { return };
    for &slot in slots {
        let matters = slot.kind == EventKind::PreToolUse || used.contains(&slot.kind);
        let on_slot: Vec<_> = lines.iter().filter(|wired| wired.slot == slot).collect();
        if on_slot.is_empty() {
            let finding = missing(slot, matters, setup.fix(first, "Add one"));
            report.add(setup.in_file(finding, &first.location.path).on(slot, slots.len()));
        }
        let whole: Vec<_> = on_slot.iter().filter(|wired| faults(wired, setup).is_empty()).collect();
        // A client runs identical commands once.
        if let [one, others @ ..] = whole.as_slice()
            && let Some(twin) = others.iter().find(|other| other.line.argv != one.line.argv)
        {
            let message = "Another line loads the same policies, so every hook fires twice.";
            report.add(setup.on_line(Finding::warning(Area::Wiring, message, "Remove one of them."), twin));
        }
        for wired in &on_slot {
            for fault in faults(wired, setup) {
                report.add(setup.on_line(fault.fatal_if(matters && whole.is_empty()), wired));
            }
        }
    }
}

/// Settings from before the two newest lines guard all that they ever did, so their lack is no error.
fn missing(slot: EventKey, matters: bool, fix: String) -> Finding {
    if slot == SKILL_COMMAND {
        Finding::warning(Area::Wiring, "No line runs capt-hook, so the commands in skills pass every guard.", fix)
    } else if slot.kind == EventKind::ConfigChange {
        Finding::warning(Area::Wiring, "No line runs capt-hook, so a script can switch it off mid-session.", fix)
    } else {
        Finding::warning(Area::Wiring, "No line runs capt-hook.", fix).fatal_if(matters)
    }
}

/// The ways in which the line misses events, or is not listened to.
fn faults(wired: &Wired, setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    for fault in &wired.faults {
        let (key, message) = match fault {
            LineFault::Matcher(text) => {
                ("matcher", format!("The matcher \"{text}\" hides everything else from the policies."))
            }
            LineFault::Muted { key, effect } => (*key, format!("With \"{key}\", {effect}.")),
        };
        findings.push(Finding::warning(Area::Wiring, message, setup.fix(wired, &format!("Remove \"{key}\""))));
    }
    if setup.client() == Client::Claude {
        for clause in validity::hook_mistakes(&wired.hook, "") {
            findings.push(Finding::warning(
                Area::Wiring,
                format!("The line is skipped: {clause}."),
                "Correct that value.",
            ));
        }
    }
    findings
}

fn command_faults(wired: &Wired, setup: &Setup) -> Vec<Finding> {
    let (slot, arguments) = (wired.slot, &wired.line.arguments);
    let mut faults = Vec::new();
    if let Some(named) = &arguments.event
        && ![slot.argument, slot.key].iter().any(|name| name.eq_ignore_ascii_case(named))
    {
        let fix = setup.command_fix(wired, &format!("Write `run {}`", slot.argument));
        faults.push(Finding::failure(Area::Wiring, format!("The line says `run {named}`."), fix));
    }
    if arguments.client != setup.client() {
        let message = format!("The line answers as for {}.", arguments.client.title());
        let fix = setup.command_fix(wired, &format!("Write `--client {}`", setup.client().name()));
        faults.push(Finding::failure(Area::Wiring, message, fix));
    }
    if wired.location.scope.covers_every_project() {
        let is_in_project = |path: &String| Path::new(path).is_relative() && !Path::new(path).starts_with("~");
        let message = "The line loads the policies of whatever project is open, and a policy can run programs.";
        if arguments.policies.is_empty() {
            let fix = setup.command_fix(wired, &format!("Add `--policies {USER_POLICIES}`"));
            faults.push(Finding::failure(Area::Wiring, message, fix));
        } else if arguments.policies.iter().any(is_in_project) || wired.hook.to_string().contains("_PROJECT_DIR") {
            faults.push(Finding::failure(Area::Wiring, message, "Name only paths that start with / or ~/."));
        }
    }
    faults
}

fn limit_faults(wired: &Wired, setup: &Setup) -> Vec<Finding> {
    let mut faults = Vec::new();
    let Some(format) = setup.hook_format() else { return faults };
    let blocks_on_failure = wired.hook.get("onFailure").is_some_and(|choice| choice == "block");
    if format.accepts_on_failure_key && wired.slot.kind.is_gate() && !blocks_on_failure {
        let message = "If capt-hook cannot start or is killed, the tool call goes ahead.";
        faults.push(Finding::warning(Area::Wiring, message, setup.fix(wired, "Add \"onFailure\": \"block\"")));
    }
    if let Some(seconds) = format.timeout_in_seconds(&wired.hook).filter(|seconds| *seconds < wired.slot.timeout.into())
    {
        let HookFormat { timeout_key, timeout_units_per_second, .. } = format;
        let message = format!("A timeout of {seconds} s can end capt-hook before it has answered.");
        let edit = format!("Set \"{timeout_key}\": {}", wired.slot.timeout * timeout_units_per_second);
        faults.push(Finding::warning(Area::Wiring, message, setup.fix(wired, &edit)));
    }
    faults
}
