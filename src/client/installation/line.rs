//! Telling a hook that runs `capt-hook run` from everyone else's.

use std::ffi::OsString;
use std::path::Path;

use serde_json::Value;

use super::layout::CommandStyle;
use super::places::{Places, real_path};
use crate::client::Arguments;
use crate::event::Client;
use crate::shell::{self, Call, Program, Programs, Start};

pub const PROGRAM: &str = "capt-hook";

/// Programs that start the rest of their line unchanged. `uvx` and its kind start the Python capt-hook instead.
const LAUNCHERS: [&str; 6] = ["command", "env", "exec", "nice", "nohup", "timeout"];

/// Shell commands that leave no trace.
const HARMLESS: [&str; 5] = [":", "cd", "exit", "export", "true"];

const PROJECT_VARIABLES: [&str; 3] = ["CLAUDE_PROJECT_DIR", "COPILOT_PROJECT_DIR", "GEMINI_PROJECT_DIR"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The program and literal arguments, which `init` can write again.
    Plain,
    /// The program and arguments, with variables in them.
    Expanded,
    /// It has redirects, assignments or a launcher, which only its author can keep right.
    Custom,
    /// It runs other programs as well.
    Shared,
}

#[derive(Clone, Debug)]
pub struct HookLine {
    pub form: Form,
    /// What the client starts.
    pub argv: Vec<String>,
    pub uses_shell: bool,
    /// The word that names our binary.
    pub program: String,
    pub arguments: RunArguments,
}

/// The words after the program's name.
#[derive(Clone, Debug, Default)]
pub struct RunArguments {
    pub has_run: bool,
    pub event: Option<String>,
    pub client: Client,
    /// A path that is known only at run time is empty.
    pub policies: Vec<String>,
    pub has_unknown: bool,
}

impl HookLine {
    /// `None` for another program's hook, and for our commands other than `run`.
    pub fn read(hook: &Value, style: CommandStyle, places: &Places) -> Option<Self> {
        let text = |key: &str| hook.get(key)?.as_str();
        if let CommandStyle::Direct { program_key } = style
            && let Some(program) = text(program_key)
            && let Some(args) = hook.get("args").and_then(Value::as_array)
        {
            let words = std::iter::once(program).chain(args.iter().filter_map(Value::as_str));
            return Self::read_direct(&words.map(String::from).collect::<Vec<_>>(), places);
        }
        Self::read_shell(text("command").or(text("bash"))?, places)
    }

    pub fn read_direct(written: &[String], places: &Places) -> Option<Self> {
        let project = places.project.to_string_lossy();
        let argv: Vec<_> = written.iter().map(|word| word.replace("${CLAUDE_PROJECT_DIR}", &project)).collect();
        let ours = OurCall::find(&argv.iter().map(String::as_str).collect::<Vec<_>>())?;
        let form = if ours.has_launcher {
            Form::Custom
        } else if argv == written {
            Form::Plain
        } else {
            Form::Expanded
        };
        Some(Self { form, argv, uses_shell: false, program: ours.program, arguments: ours.arguments })
    }

    fn read_shell(command: &str, places: &Places) -> Option<Self> {
        let (project, home) = (places.project.to_string_lossy(), places.home.to_string_lossy());
        let variable = |name: &str| {
            if PROJECT_VARIABLES.contains(&name) { Some(project.to_string()) } else { std::env::var(name).ok() }
        };
        let start = Start { cwd: &project, home: &home, background: false, variable: &variable };
        let calls = shell::read(command, &start, &NoPrograms).calls;
        let calls: Vec<_> = calls.iter().map(words_of).collect();
        let ours = calls.iter().find_map(|words| OurCall::find(words))?;
        let is_another_program = |words: &Vec<&str>| {
            OurCall::find(words).is_none() && words.first().is_some_and(|name| !HARMLESS.contains(name))
        };
        let syntax = outside_single_quotes(command).replace("--policies=", "");
        let form = if calls.iter().any(is_another_program) {
            Form::Shared
        } else if ours.has_launcher || syntax.contains(['`', '=', '<', '>', '|', '&', ';', '#', '\n']) {
            Form::Custom
        } else if syntax.contains('$') {
            Form::Expanded
        } else {
            Form::Plain
        };
        let argv = ["/bin/sh", "-c", command].map(String::from).into();
        Some(Self { form, argv, uses_shell: true, program: ours.program, arguments: ours.arguments })
    }
}

struct OurCall {
    program: String,
    has_launcher: bool,
    arguments: RunArguments,
}

impl OurCall {
    /// A bare `capt-hook` counts, as a line that lost its `run`.
    fn find(words: &[&str]) -> Option<Self> {
        let at = words.iter().position(|word| is_our_program(word))?;
        let has_launcher = at > 0;
        if has_launcher && !LAUNCHERS.contains(&file_name(words.first()?)) {
            return None;
        }
        let (program, arguments) = match words.get(at..)? {
            [program] => (program, RunArguments::default()),
            [program, "run", arguments @ ..] => (program, RunArguments::read(arguments)),
            _ => return None,
        };
        Some(Self { program: (*program).to_owned(), has_launcher, arguments })
    }
}

impl RunArguments {
    fn read(words: &[&str]) -> Self {
        let line = std::iter::once(&"run").chain(words).map(OsString::from);
        let Some(read) = Arguments::parse(line) else {
            return Self { has_run: true, has_unknown: true, ..Self::default() };
        };
        Self {
            has_run: true,
            has_unknown: read.complaint().is_some(),
            policies: read.policies.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
            event: read.event,
            client: read.client,
        }
    }
}

/// What a shell may take as syntax. With double quotes or stray backslashes about, that is the whole command.
fn outside_single_quotes(command: &str) -> String {
    let command = command.replace(r"'\''", "");
    if command.contains(['"', '\\']) { command } else { command.split('\'').step_by(2).collect() }
}

/// A word that is known only at run time is empty.
fn words_of(call: &Call) -> Vec<&str> {
    call.words().into_iter().map(Option::unwrap_or_default).collect()
}

/// A renamed copy knows the lines that it wrote itself.
fn is_our_program(word: &str) -> bool {
    file_name(word) == PROGRAM || word.starts_with('/') && is_this_binary(Path::new(word))
}

pub fn is_this_binary(path: &Path) -> bool {
    std::env::current_exe().is_ok_and(|own| real_path(&own) == real_path(path))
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
        let places = Places { home: "/h".into(), project: "/h/p".into(), managed: None };
        HookLine::read(&hook, CommandStyle::Direct { program_key: "command" }, &places)
    }

    #[test]
    fn tells_our_lines_from_other_programs() {
        for (command, form) in [
            ("capt-hook run Stop", Some(Form::Plain)),
            (r"'/it'\''s my $tools/capt-hook' run", Some(Form::Plain)),
            ("capt-hook", Some(Form::Plain)),
            ("\"$CLAUDE_PROJECT_DIR\"/bin/capt-hook run", Some(Form::Expanded)),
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
    fn reads_the_event_the_client_and_every_policy_path() {
        let args = ["run", "--policies", "Stop", "preToolUse", "--client=codex", "--policies=${CLAUDE_PROJECT_DIR}/b"];
        let line = read(json!({ "command": "capt-hook", "args": args })).unwrap();
        assert_eq!(line.form, Form::Expanded);
        assert_eq!(line.arguments.policies, ["Stop", "/h/p/b"]);
        assert_eq!(line.arguments.event.as_deref(), Some("preToolUse"));
        assert_eq!(line.arguments.client, Client::Codex);
    }
}
