//! `claude -p`, which gives a subscriber a judge with no API key and no set-up.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::answer::{self, Answer};
use super::endpoint::{says_too_long, text_at};
use super::environment::{ANTHROPIC_KEY, CHOICE, Environment, JEV_KEY, OPENAI_KEY};
use super::error::JudgeError;
use super::llm::{Llm, Sizes, model_id};
use super::prompt;
use crate::host::process;
use crate::sys::program::{self, Output, Run};
use crate::value::json::parse_leniently;

const MODELS: Sizes = Sizes { small: Some("haiku"), medium: Some("sonnet"), large: Some("opus") };

/// No hooks, tools, MCP servers, `CLAUDE.md`, commands or saved session. `--bare` would also drop the user's sign-in.
const ISOLATION: [&str; 8] = [
    "--safe-mode",
    "--settings",
    r#"{"disableAllHooks":true}"#,
    "--strict-mcp-config",
    "--tools",
    "",
    "--disable-slash-commands",
    "--no-session-persistence",
];

const NO_TOKEN: &str = "Hooks are not given CLAUDE_CODE_OAUTH_TOKEN, so sign in, or set ANTHROPIC_API_KEY";

pub struct Claude {
    argv: Vec<String>,
    env: Vec<(String, Option<String>)>,
}

impl Claude {
    pub fn new(model: &str, environment: &Environment) -> Result<Self, JudgeError> {
        let settings = &environment.settings.claude;
        let model = model_id(model, &settings.models, &MODELS)?;
        let schema = answer::schema().to_string();
        let mut options = vec!["-p"];
        options.extend(ISOLATION);
        options.extend(["--model", &model, "--system-prompt", prompt::INSTRUCTIONS]);
        options.extend(["--output-format", "json", "--json-schema", &schema]);
        let mut argv = find_client(environment).ok_or(JudgeError::NotInstalled)?;
        argv.extend(options.into_iter().map(String::from));
        Ok(Self { argv, env: child_environment(environment) })
    }
}

/// The words that start the client. The desktop app and the editors' extensions put no `claude` on `PATH`.
fn find_client(environment: &Environment) -> Option<Vec<String>> {
    let chosen = environment.settings.claude.program.as_deref();
    match which::which_in(chosen.unwrap_or("claude"), environment.get("PATH"), "/") {
        Ok(path) => Some(vec![path.to_string_lossy().into_owned()]),
        Err(_) if chosen.is_none() => process::claude_code_command(&environment.get("CLAUDE_PID")?),
        Err(_) => None,
    }
}

/// The judge's own view of the environment, less other services' keys and the marks of the enclosing session.
fn child_environment(environment: &Environment) -> Vec<(String, Option<String>)> {
    let mut withheld = vec![JEV_KEY, OPENAI_KEY, "CLAUDECODE", "CLAUDE_PROJECT_DIR"];
    withheld.extend(environment.settings.openai.api_key_env.as_deref().filter(|name| *name != ANTHROPIC_KEY));
    let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let names: BTreeSet<String> = inherited.chain(["HOME".into(), "PATH".into()]).collect();
    let value_of = |name: &str| if withheld.contains(&name) { None } else { (environment.raw)(name) };
    let kept = names.iter().map(|name| (name.clone(), value_of(name)));
    // An administrator's managed hooks run whatever the flags say. If this program is one, it must not judge again.
    kept.chain([(CHOICE.into(), Some("off".into()))]).collect()
}

impl Llm for Claude {
    fn ask(&self, case: &str, timeout: Duration) -> Result<Answer, JudgeError> {
        // The client replaces `@path` with that file. Here `@` occurs only in JSON strings, where this means the same.
        let stdin = case.replace('@', "\\u0040");
        // Away from the project, whose settings the agent may have written.
        let cwd = Some(Path::new("/"));
        let run = Run { argv: &self.argv, cwd, stdin: stdin.as_bytes(), timeout, env: self.env.clone() };
        match program::run(&run) {
            Ok(output) => read_answer(&output),
            Err(program::Failure::TimedOut) => Err(JudgeError::TimedOut),
            Err(failure) => Err(JudgeError::Final(failure.to_string())),
        }
    }
}

fn read_answer(output: &Output) -> Result<Answer, JudgeError> {
    let printed = parse_leniently(output.stdout.as_bytes()).unwrap_or_default();
    // With `verbose` in the user's settings, the result is the last of a list of messages.
    let result = printed.as_array().and_then(|messages| messages.last()).unwrap_or(&printed);
    let failed = result.get("is_error").and_then(Value::as_bool) == Some(true)
        || text_at(result, "/subtype").is_some_and(|subtype| subtype != "success");
    if failed || output.status != 0 {
        // The client has already made its own retries.
        let said = text_at(result, "/result").or(text_at(result, "/subtype")).unwrap_or(output.stderr.trim());
        return Err(match said {
            _ if says_too_long(said) => JudgeError::TooLong,
            _ if said.contains("Not logged in") => JudgeError::Final(format!("{said}. {NO_TOKEN}")),
            _ if said.contains("--safe-mode") => JudgeError::Final("it needs Claude Code 2.1.169 or later".into()),
            "" => JudgeError::Final(format!("exit status {}", output.status)),
            _ => JudgeError::Final(format!("exit status {}, {said}", output.status)),
        });
    }
    // A model that only talks still ends in "success".
    let answer = result.get("structured_output").and_then(|answer| Answer::parse(&answer.to_string()));
    answer.ok_or_else(JudgeError::malformed)
}
