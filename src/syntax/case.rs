//! `[[test]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::list::{List, Short, Table};
use crate::event::{Client, EventKind};
use crate::ticket::Reach;

/// An event, its world and what should come of it. Any other key, such as `agent_id` or `prompt`, is a field of the
/// event's payload. A test never starts a program or reaches the network.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Test")]
pub struct Case {
    /// What the case shows.
    pub name: Option<String>,
    /// The event. `PreToolUse` by default.
    pub on: Option<EventKind>,
    /// The client whose tools and replies apply. `"claude"` by default.
    pub client: Option<Client>,
    /// The tool's name.
    pub tool: Option<String>,
    /// The tool's input.
    pub input: Option<Map<String, Value>>,
    /// A Bash command, in place of `tool` and `input`.
    pub command: Option<String>,

    /// What was said, oldest first. A string is a prompt of the user's.
    pub said: List<Short<Line>>,
    /// Questions that the user answered, after what was said.
    pub answers: List<GivenAnswer>,
    /// Earlier calls, after what was said. A string is a Bash command.
    pub touches: List<Short<EarlierCall>>,
    /// cc-notes rulings, in place of those of earlier steps. A string is a ruling's body.
    pub rulings: List<Short<GivenRuling>>,
    /// A transcript file, relative to the policy, in place of `said`, `answers` and `touches`.
    pub transcript: Option<String>,
    /// Tickets that are already in the store.
    pub tickets: List<SeededTicket>,
    /// The clock, as an RFC 3339 time.
    pub now: Option<String>,
    /// How far the clock moves on before this step, such as `"3m"`.
    pub wait: Option<String>,
    /// What programs print, by how their command line starts. A program that is not listed is not installed.
    pub programs: Table<Short<ProgramStub>>,
    /// Values at pointers, such as `"/git/branch" = "main"`.
    pub mounts: Map<String, Value>,
    /// Values at pointers when a `recheck` reads them afresh.
    pub afresh: Map<String, Value>,
    /// Pointers that cannot be read, so that they are "could not tell".
    pub unreadable: List<String>,
    /// What `process` lookups find, by process id. A string in place of the facts is why they cannot be read.
    pub processes: Map<String, Value>,
    /// What `orca_terminal` lookups find, by handle, in the same way.
    pub terminals: Map<String, Value>,
    /// Files on disk and their text. The project is `/home/user/project`.
    pub files: Table<String>,
    /// Environment variables.
    pub env: Table<String>,
    /// Whether the session skips permission prompts.
    pub skip_permissions: Option<bool>,
    /// Whether a person is there to answer a dialog. Nobody is by default.
    pub attended: Option<bool>,
    /// The judge's verdict. Without one, the judge refuses.
    pub judge: Option<JudgeStub>,
    /// How this step's call ends, as later steps see it, when it is not blocked. `"succeeded"` by default.
    pub outcome: Option<CallOutcome>,

    /// The decision. A lifted block is a `warn`, and silence is a `pass`.
    pub expect: Option<Expectation>,
    /// Text, or a regex, that is found in what the agent or the user is told.
    pub message: Option<String>,
    /// The rule named by the ticket that lifted the block or was minted.
    pub rule: Option<String>,
    /// That ticket's kind.
    pub kind: Option<String>,
    /// Whether a new ticket was minted.
    pub minted: Option<bool>,
    /// Whether the judge was asked.
    pub judged: Option<bool>,
    /// Fields of the tool's input after rewrites.
    pub rewritten: Option<Map<String, Value>>,
    /// The command lines that `run` hooks start, in order.
    pub started: List<String>,
    /// Further steps in the same conversation, world and store. One that names no event repeats the step before it.
    pub then: List<Case>,

    #[serde(flatten)]
    pub payload: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Expectation {
    Block,
    Ask,
    Allow,
    Rewrite,
    Redact,
    Warn,
    Pass,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum CallOutcome {
    Succeeded,
    Failed,
    Rejected,
}

/// Something said. With both keys, the user replies to the agent.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Line {
    /// What the agent said.
    pub agent: Option<String>,
    /// What the user said.
    pub user: Option<String>,
}

/// A question and the user's answer.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["question"]))]
pub struct GivenAnswer {
    /// What the agent asked.
    pub question: String,
    /// The labels shown. `["Yes", "No"]` by default.
    pub options: List<String>,
    /// The labels that the user picked.
    pub chosen: List<String>,
    /// What the user typed.
    pub typed: String,
}

/// A call that has already been made.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct EarlierCall {
    /// The tool's name. `Bash` by default.
    pub tool: Option<String>,
    /// The tool's input.
    pub input: Map<String, Value>,
    /// A Bash command, in place of `tool` and `input`.
    pub command: Option<String>,
    /// The result's text.
    pub result: String,
    /// The structured result, which conditions read as `/tool_response`.
    pub response: Option<Value>,
    /// How it ended. `"succeeded"` by default.
    pub outcome: Option<CallOutcome>,
    /// The subagent that made it. The root session's agent by default.
    pub agent_id: Option<String>,
}

/// A cc-notes ruling.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["body"]))]
pub struct GivenRuling {
    /// Its id.
    pub id: Option<String>,
    /// The question.
    pub title: String,
    /// The answer.
    pub body: String,
    /// Its tags.
    pub tags: List<String>,
    /// When it was last written, as an RFC 3339 time. Before the session by default.
    pub updated_at: Option<String>,
}

/// A ticket that is already in the store.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["kind"]))]
pub struct SeededTicket {
    /// Its id.
    pub id: Option<String>,
    /// Its kind.
    pub kind: String,
    /// Its session tree. The test's by default.
    pub tree: Option<String>,
    /// Its place.
    pub place: Table<String>,
    /// `"place"` by default, or `"once"` when `payload` or `fingerprint` is given.
    pub reach: Option<Reach>,
    /// The payload that a once ticket covers.
    pub payload: Option<Map<String, Value>>,
    /// The fingerprint that a once ticket covers, in place of `payload`.
    pub fingerprint: Option<String>,
    /// The rule that minted it. `seed` by default.
    pub rule: Option<String>,
    /// Who minted it.
    pub author: Option<String>,
    /// When it was minted, as an RFC 3339 time. Before everything that was said by default.
    pub created: Option<String>,
    /// When it expires. Never by default.
    pub expires: Option<String>,
    /// When it was revoked.
    pub revoked: Option<String>,
}

/// What a program does in a test. A string is its `stdout`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct ProgramStub {
    /// What it prints.
    pub stdout: String,
    /// What it prints as an error.
    pub stderr: String,
    /// Its exit status.
    #[schemars(range(min = 0, max = 255))]
    pub status: i32,
    /// Whether it runs past its time-out.
    pub hangs: bool,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum JudgeStub {
    Word(StubVerdict),
    Full(GivenVerdict),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum StubVerdict {
    Allow,
    Refuse,
    Timeout,
}

/// The judge's verdict in a test.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct GivenVerdict {
    /// Whether it allows.
    pub allow: bool,
    /// The evidence that it cites, by id or by a part of the quote. The newest item by default.
    pub relied_on: List<String>,
    /// What it tells the user when it refuses.
    pub refusal: String,
}
