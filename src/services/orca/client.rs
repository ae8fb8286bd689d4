//! Calling `orca` and unwrapping its JSON.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;

use crate::host::environment::Environment;
use crate::sys::program::Failure;
use crate::value::json::parse_leniently;
use crate::value::text::{clip, printable};

const TIMEOUT: Duration = Duration::from_secs(2);

/// GNOME's program of the same name, which would start to speak.
const SCREEN_READER: [&str; 4] = ["/usr/bin/orca", "/bin/orca", "/usr/sbin/orca", "/sbin/orca"];

pub const OWN_TERMINAL: &str = "ORCA_TERMINAL_HANDLE";

/// Why there is no answer.
#[derive(Debug, Clone)]
pub enum OrcaError {
    NotInstalled,
    /// Orca's own error code.
    Refused(String),
    Unreadable(String),
}

impl From<String> for OrcaError {
    fn from(cause: String) -> Self {
        Self::Unreadable(cause)
    }
}

impl From<&str> for OrcaError {
    fn from(cause: &str) -> Self {
        Self::Unreadable(cause.to_owned())
    }
}

#[derive(Default)]
pub struct Client {
    environment: Environment,
    answers: RefCell<HashMap<String, Result<Value, OrcaError>>>,
}

impl Client {
    pub fn new(environment: Environment) -> Self {
        Self { environment, answers: RefCell::default() }
    }

    /// The `result` of a call.
    pub fn ask(&self, args: &[&str]) -> Result<Value, OrcaError> {
        self.ask_in(self.environment.clone(), args)
    }

    /// Orca narrows some lists to the calling terminal's run.
    pub fn ask_as_no_terminal(&self, args: &[&str]) -> Result<Value, OrcaError> {
        self.ask_in(self.environment.clone().without(OWN_TERMINAL), args)
    }

    fn ask_in(&self, environment: Environment, args: &[&str]) -> Result<Value, OrcaError> {
        self.answers.borrow_mut().entry(args.join("\0")).or_insert_with(|| call(environment, args)).clone()
    }
}

fn call(environment: Environment, args: &[&str]) -> Result<Value, OrcaError> {
    // A client started from the desktop has a short PATH that lacks Orca's usual homes.
    let user_bin = environment.get("HOME").map(|home| format!("{home}/.local/bin"));
    let folders = [environment.get("PATH"), Some("/opt/homebrew/bin:/usr/local/bin".into()), user_bin];
    let environment = environment.with("PATH", folders.into_iter().flatten().collect::<Vec<_>>().join(":"));
    let program = find_program(&environment).ok_or(OrcaError::NotInstalled)?;
    let name = args.get(..2).unwrap_or(args).join(" ");
    let output =
        environment.run(&[&[program.as_str()], args, &["--json"]].concat(), TIMEOUT).map_err(
            |failure| match failure {
                Failure::NotInstalled => OrcaError::NotInstalled,
                other => format!("{name}: {other}").into(),
            },
        )?;
    let mut reply = parse_leniently(output.stdout.as_bytes()).map_err(|_| format!("{name} printed no JSON"))?;
    if reply.get("ok") != Some(&Value::Bool(true)) {
        return Err(OrcaError::Refused(printable(&clip(text(&reply, "/error/code")?, 80)).into_owned()));
    }
    // An unsatisfied wait is an answer, though it exits with 1.
    if output.status != 0 && reply.pointer("/result/wait/satisfied") != Some(&Value::Bool(false)) {
        return Err(format!("{name} exited with {}", output.status).into());
    }
    reply.get_mut("result").map(Value::take).ok_or_else(|| format!("{name} gave no result").into())
}

fn find_program(environment: &Environment) -> Option<String> {
    if let Some(named) = environment.get("ORCA_CLI_COMMAND") {
        return Some(named);
    }
    let installed = ["orca-ide", "orca", "orca-dev"]
        .into_iter()
        .flat_map(|name| which::which_in_all(name, environment.get("PATH"), "/").into_iter().flatten());
    let mut paths = installed.map(|path| path.to_string_lossy().into_owned());
    paths.find(|path| !SCREEN_READER.contains(&path.as_str()))
}

/// Refuses a value that Orca would read as an option.
pub fn operand(value: &str) -> Result<&str, OrcaError> {
    if value.is_empty() || value.starts_with('-') {
        return Err(format!("\"{}\" is not a handle or an id", printable(&clip(value, 80))).into());
    }
    Ok(value)
}

pub fn text<'a>(value: &'a Value, pointer: &str) -> Result<&'a str, OrcaError> {
    value.pointer(pointer).and_then(Value::as_str).ok_or_else(|| format!("the reply has no {pointer}").into())
}

pub fn holds(value: &Value, pointer: &str, expected: &str) -> bool {
    value.pointer(pointer).and_then(Value::as_str) == Some(expected)
}

pub fn items<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
