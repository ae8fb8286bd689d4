//! Running the hook lines as their client would, on events that `run` only reports on.

use std::collections::HashMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::policies::Summary;
use super::report::{Area, Finding, Report};
use super::setup::Setup;
use crate::client::installation::layout::EventKey;
use crate::client::installation::line::Form;
use crate::client::installation::survey::Wired;
use crate::event::EventKind;
use crate::sys::program::{self, Failure, Output, Run};
use crate::value::text::clip;

const TIMEOUT: Duration = Duration::from_secs(15);
const LONGEST_QUOTE: usize = 300;

/// The exit codes of a shell that cannot start a program.
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;

#[derive(Deserialize)]
struct Answer {
    probe: Probe,
}

#[derive(Deserialize)]
struct Probe {
    version: String,
    hooks: usize,
    problem: Option<String>,
}

#[derive(Clone)]
enum Fault {
    CannotStart(String),
    Misbehaved(String),
}

/// `policies` are those that these lines name.
pub fn check(lines: &[Wired], policies: &Summary, setup: &Setup, report: &mut Report) {
    // What fails to answer may be another program of the same name, which would take the events for real. So it
    // gets a read of a missing file first, and nothing after that.
    let mut lines: Vec<_> = lines.iter().collect();
    lines.sort_by_key(|wired| wired.slot.argument != EventKind::PreToolUse.name());
    let mut faults = HashMap::new();
    for wired in lines {
        if wired.line.form == Form::Shared {
            let message = "The line also runs other programs, so it was not tried.";
            report.add(
                setup.on_line(Finding::warning(Area::Wiring, message, "Give capt-hook a hook of its own."), wired),
            );
            continue;
        }
        let spelling = wired.line.argv.join("\0").replace(wired.slot.argument, "");
        let finding = match faults.get(&spelling).cloned().map_or_else(|| ask(wired, setup), Err) {
            Ok(probe) => judge_answer(probe, policies, wired, setup),
            Err(fault) => {
                faults.insert(spelling, fault.clone());
                explain(fault, wired, setup)
            }
        };
        report.add(setup.on_line(finding, wired));
    }
}

fn judge_answer(Probe { version, hooks, problem }: Probe, policies: &Summary, wired: &Wired, setup: &Setup) -> Finding {
    let own_version = env!("CARGO_PKG_VERSION");
    match problem {
        Some(problem) if !policies.are_broken => {
            let message =
                format!("The line reports: {}", one_line(problem.trim_end_matches("Run `capt-hook doctor`.")));
            Finding::failure(Area::Wiring, message, setup.command_fix(wired, "Correct the line"))
        }
        None if !policies.are_broken && hooks == 0 => Finding::failure(
            Area::Wiring,
            "The line loads no hooks.",
            setup.command_fix(wired, "Correct its --policies"),
        ),
        _ if version != own_version => {
            let message = format!("The line runs capt-hook {version}, and this is {own_version}.");
            Finding::warning(Area::Wiring, message, setup.command_fix(wired, "Point it at the version that you mean"))
        }
        _ => Finding::ok(Area::Wiring, format!("capt-hook {version} answers.")),
    }
}

fn explain(fault: Fault, wired: &Wired, setup: &Setup) -> Finding {
    match fault {
        Fault::CannotStart(cause) => {
            let fix = setup.command_fix(wired, "Point the line at the binary");
            Finding::failure(Area::Wiring, format!("The command cannot start: {cause}"), fix)
        }
        Fault::Misbehaved(how) => {
            let fix = setup
                .command_fix(wired, "Make the line `capt-hook run EVENT`, with no options but --client and --policies");
            Finding::failure(Area::Wiring, format!("The command did not answer as capt-hook does. It {how}"), fix)
        }
    }
}

fn ask(wired: &Wired, setup: &Setup) -> Result<Probe, Fault> {
    let project = setup.places.project.to_string_lossy();
    let ours = [("CLAUDE_PROJECT_DIR", &*project), ("CAPT_HOOK_PROBE", "1")].map(|(key, to)| (key.into(), to.into()));
    let output = program::run(&Run {
        argv: &wired.line.argv,
        cwd: Some(&setup.places.project),
        stdin: event(wired.slot, &project).to_string().as_bytes(),
        timeout: TIMEOUT,
        env: setup.env.clone().into_iter().chain(ours).map(|(name, value)| (name, Some(value))).collect(),
    });
    let program = wired.line.argv.first().map_or("", String::as_str);
    match output {
        Ok(output) => read_answer(&output),
        Err(Failure::NotInstalled) => Err(Fault::CannotStart(format!("{program} was not found."))),
        Err(Failure::Other(cause)) => Err(Fault::CannotStart(format!("{program}: {cause}."))),
        Err(Failure::TimedOut) => Err(Fault::Misbehaved(format!("was still running after {TIMEOUT:?}."))),
    }
}

/// Anything else on stdout would void a deny, so the whole of it has to be the answer.
fn read_answer(Output { status, stdout, stderr, .. }: &Output) -> Result<Probe, Fault> {
    let said = one_line(&format!("{stderr} {stdout}"));
    match (*status, serde_json::from_str(stdout)) {
        (0, Ok(Answer { probe })) => Ok(probe),
        (NOT_EXECUTABLE | NOT_FOUND, _) => Err(Fault::CannotStart(said)),
        _ if said.is_empty() => Err(Fault::Misbehaved(format!("exited {status} and printed nothing."))),
        _ => Err(Fault::Misbehaved(format!("exited {status} and printed: {said}"))),
    }
}

fn one_line(text: &str) -> String {
    clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_QUOTE).into_owned()
}

fn event(slot: EventKey, project: &str) -> Value {
    let mut event = json!({
        "capt_hook_probe": true,
        "hook_event_name": slot.key,
        "session_id": "capt-hook-doctor",
        "cwd": project,
    });
    if let Some(fields) = event.as_object_mut().filter(|_| slot.kind.has_tool()) {
        fields.insert("tool_name".into(), json!("Read"));
        fields.insert("tool_input".into(), json!({ "file_path": format!("{project}/capt-hook-doctor.txt") }));
    }
    event
}
