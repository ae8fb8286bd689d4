//! Telling a hook that runs `capt-hook run` from everyone else's.

use std::path::Path;

use serde_json::Value;

use super::Places;
use crate::event::EventKind;
use crate::shell::{self, Call, Program, Programs, Start};

pub const PROGRAM: &str = "capt-hook";

/// Programs that start the rest of their line unchanged. `uvx` and its kind start the Python capt-hook instead.
const LAUNCHERS: [&str; 6] = ["command", "env", "exec", "nice", "nohup", "timeout"];

/// Shell commands that leave no trace.
const HARMLESS: [&str; 5] = [":", "cd", "exit", "export", "true"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The program and literal arguments, which `init` can write again.
    Plain,
    /// It has variables, redirects or a launcher, which only its author can keep right.
    Custom,
    /// It runs other programs as well.
    Shared,
}

#[derive(Debug)]
pub struct HookLine {
    pub form: Form,
    /// What Claude Code starts.
    pub argv: Vec<String>,
    /// The event that follows `run`.
    pub event: Option<EventKind>,
    pub policies: Vec<String>,
}

impl HookLine {
    /// `None` for another program's hook, and for our commands other than `run`.
    pub fn read(hook: &Value, places: &Places) -> Option<Self> {
        let command = hook.get("command")?.as_str()?;
        let project = places.project.to_string_lossy();
        let Some(args) = hook.get("args").and_then(Value::as_array) else {
            return Self::read_shell(command, &project, &places.home.to_string_lossy());
        };
        let written: Vec<_> = std::iter::once(command).chain(args.iter().filter_map(Value::as_str)).collect();
        let argv: Vec<_> = written.iter().map(|word| word.replace("${CLAUDE_PROJECT_DIR}", &project)).collect();
        let words: Vec<_> = argv.iter().map(String::as_str).collect();
        let form = if is_our_program(command) && words == written { Form::Plain } else { Form::Custom };
        Some(Self::new(form, argv.clone(), run_arguments(&words)?))
    }

    fn read_shell(command: &str, project: &str, home: &str) -> Option<Self> {
        let variable = |name: &str| match name {
            "CLAUDE_PROJECT_DIR" => Some(project.to_owned()),
            _ => std::env::var(name).ok(),
        };
        let start = Start { cwd: project, home, background: false, variable: &variable };
        let calls = shell::read(command, &start, &NoPrograms).calls;
        let (ours, others): (Vec<_>, Vec<_>) =
            calls.iter().map(words_of).partition(|words| run_arguments(words).is_some());
        let words = ours.first()?;
        let form = if others.iter().any(|words| words.first().is_some_and(|name| !HARMLESS.contains(name))) {
            Form::Shared
        } else if words.first().copied().is_some_and(is_our_program) && !command.contains(|c| "$`=<>|&;#\n".contains(c))
        {
            Form::Plain
        } else {
            Form::Custom
        };
        Some(Self::new(form, ["/bin/sh", "-c", command].map(String::from).into(), run_arguments(words)?))
    }

    fn new(form: Form, argv: Vec<String>, arguments: &[&str]) -> Self {
        let mut line = Self { form, argv, event: None, policies: Vec::new() };
        let mut arguments = arguments.iter().copied();
        while let Some(argument) = arguments.next() {
            match argument.strip_prefix("--policies=") {
                Some(path) => line.policies.push(path.into()),
                None if argument == "--policies" => line.policies.extend(arguments.next().map(String::from)),
                None => line.event = line.event.or(EventKind::named(argument)),
            }
        }
        line
    }
}

/// The group's matcher, if it hides some events of this kind from its hooks.
pub fn narrowing_matcher(group: &Value, event: EventKind) -> Option<&str> {
    let has_a_subject = !matches!(event, EventKind::UserPromptSubmit | EventKind::Stop);
    group.get("matcher")?.as_str().filter(|matcher| has_a_subject && !["", "*", ".*", "^.*$", ".+"].contains(matcher))
}

/// A word that is known only at run time is empty.
fn words_of(call: &Call) -> Vec<&str> {
    call.words().into_iter().map(Option::unwrap_or_default).collect()
}

/// The words after `capt-hook run`. A bare `capt-hook` counts, as a line that lost its `run`.
fn run_arguments<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let at = words.iter().position(|word| is_our_program(word))?;
    if at > 0 && !LAUNCHERS.contains(&file_name(words.first()?)) {
        return None;
    }
    match words.get(at + 1..)? {
        [] => Some(&[]),
        ["run", arguments @ ..] => Some(arguments),
        _ => None,
    }
}

/// A renamed copy knows the lines that it wrote itself.
fn is_our_program(word: &str) -> bool {
    file_name(word) == PROGRAM || std::env::current_exe().is_ok_and(|own| super::real_path(&own) == Path::new(word))
}

fn file_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

struct NoPrograms;

impl Programs for NoPrograms {
    fn program(&self, _: &str) -> Option<&Program> {
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(hook: Value) -> Option<HookLine> {
        HookLine::read(&hook, &Places { home: "/h".into(), project: "/h/p".into(), config: "/h/.claude".into() })
    }

    #[test]
    fn tells_our_lines_from_other_programs() {
        for (command, form) in [
            ("capt-hook run Stop", Some(Form::Plain)),
            ("'/my tools/capt-hook' run", Some(Form::Plain)),
            ("capt-hook", Some(Form::Plain)),
            ("\"$CLAUDE_PROJECT_DIR\"/bin/capt-hook run", Some(Form::Custom)),
            ("A=1 capt-hook run", Some(Form::Custom)),
            ("nice capt-hook run", Some(Form::Custom)),
            ("cd app && capt-hook run || true", Some(Form::Custom)),
            ("./notify; capt-hook run", Some(Form::Shared)),
            ("capt-hook run --policies \"$(./find-them)\"", Some(Form::Shared)),
            ("uvx capt-hook run Stop", None),
            ("echo capt-hook run", None),
            ("capt-hook ticket prune --older-than 1d", None),
            ("/opt/capt-hook/notify run", None),
        ] {
            assert_eq!(read(json!({ "command": command })).map(|line| line.form), form, "{command}");
        }
    }

    #[test]
    fn reads_the_event_and_every_policy_path() {
        let args = ["run", "--policies", "Stop", "preToolUse", "--policies=${CLAUDE_PROJECT_DIR}/b"];
        let line = read(json!({ "command": "capt-hook", "args": args })).unwrap();
        assert_eq!(line.policies, ["Stop", "/h/p/b"]);
        assert_eq!((line.event, line.form), (Some(EventKind::PreToolUse), Form::Custom));
    }
}
