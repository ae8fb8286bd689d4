//! `[[hook]]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::condition::Condition;
use super::list::{List, Short, Table};
use super::tickets::{Extraction, ValueSource};
use crate::event::EventKind;

/// What to do on which events. A hook has exactly one effect: `block`, `ask`, `allow`, `rewrite`, `warn`, `redact`,
/// `run` or `mint`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name", "on"]))]
pub struct Hook {
    /// Names the hook in messages, the log and `disable`. Unique among the policies that load together.
    #[schemars(length(min = 1))]
    pub name: String,
    /// The events that the hook is judged on.
    pub on: List<EventKind>,
    /// Conditions that must all hold.
    pub only_if: List<Condition>,
    /// Conditions of which any one cancels the hook.
    pub skip_if: List<Condition>,
    /// A pointer to a list. The hook is judged once for each item, which is `/item`.
    pub for_each: Option<String>,
    /// How often the hook may take effect for one agent in one session.
    #[schemars(range(min = 1, max = 4294967295u32))]
    pub max_fires: Option<u32>,
    /// Calls that the hook must match and must ignore, checked by `capt-hook test`.
    pub examples: Examples,
    /// Denies the call, or makes the agent go on, with this message. For `PreToolUse`, `PermissionRequest`, `Stop`,
    /// `SubagentStop` and `ConfigChange`.
    #[schemars(length(min = 1))]
    pub block: Option<String>,
    /// The kinds of ticket that lift this block, tried in order.
    pub tickets: List<String>,
    /// `true` lets the user confirm a blocked call, in the client's dialog or with `allow CODE`. `false` keeps an
    /// override's glob from opening this hook.
    pub confirm: Option<bool>,
    /// Only logs what the hook would have done.
    pub observe: bool,
    /// Shows the user the permission dialog with this message. For `PreToolUse`.
    #[schemars(length(min = 1))]
    pub ask: Option<String>,
    /// Approves the call with no dialog; a shell line only when every call and redirect in it is covered. For
    /// `PreToolUse` and `PermissionRequest`.
    #[schemars(extend("const" = true))]
    pub allow: Option<bool>,
    /// New values for fields below `/tool_input`, or for one shell call through `/call/text`. Values put into a command
    /// are quoted. For `PreToolUse`, and for `PermissionRequest`, where it also approves.
    pub rewrite: Option<Table<Replacement>>,
    /// Gives the agent this message as context. On stop events, and where the host takes no context, tells the user.
    #[schemars(length(min = 1))]
    pub warn: Option<String>,
    /// Masks secrets in the tool's output before the model reads it. For `PostToolUse`.
    #[schemars(extend("const" = true))]
    pub redact: Option<bool>,
    /// Runs a program, with no shell and the event on stdin. A failing one's output goes to the agent, and blocks a stop.
    pub run: Option<Run>,
    /// Records a ticket for a fact that this hook's conditions proved. For tool events.
    pub mint: Option<Mint>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Replacement {
    Text(String),
    Extracted(Extraction),
    Flag(bool),
    Number(serde_json::Number),
    Items(Vec<Value>),
}

/// Calls that a hook must match and must ignore. A string is a Bash command, or the prompt for a `UserPromptSubmit` hook.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Examples {
    /// Calls for which the hook's conditions hold.
    #[serde(rename = "match")]
    pub matching: List<Short<Example>>,
    /// Calls for which they do not.
    pub ignore: List<Short<Example>>,
}

/// A call of any tool.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["tool"]))]
pub struct Example {
    /// The tool's name.
    pub tool: String,
    /// The tool's input.
    pub input: Map<String, Value>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Run {
    Argv(List<String>),
    Full(RunTable),
}

/// A program to run.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, rename = "Run", extend("required" = ["argv"]))]
pub struct RunTable {
    /// The program and its arguments, each a template. A missing value keeps the program from starting.
    pub argv: List<String>,
    /// When to end it and everything it started. `"30s"` by default, and `"45s"` at most.
    pub timeout: Option<String>,
    /// Where to run it, as a template. The project's folder by default.
    pub cwd: Option<String>,
    /// What a failure does. By default it blocks a stop, and warns on any other event.
    pub on_nonzero: Option<OnNonzero>,
    /// Starts the program and does not wait for it.
    pub background: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum OnNonzero {
    Block,
    Warn,
    Ignore,
}

/// A ticket to record.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["kind", "rule"]))]
pub struct Mint {
    /// The declared kind, which gives the ticket its reach and lifetime.
    pub kind: String,
    /// The rule name that the ticket carries.
    pub rule: String,
    /// Values for place keys. A key left out is read as the declaration says.
    pub place: Table<ValueSource>,
}
