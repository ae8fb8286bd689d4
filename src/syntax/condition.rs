//! Conditions and patterns.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Number;

use super::list::{List, Short, Table};
use super::runs::Runs;
use super::words::{Pattern, TextTests, Words};

/// A condition with a name. Write it under `when`, or its keys beside `name`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name"]))]
pub struct NamedCondition {
    /// What `is` calls it.
    #[schemars(length(min = 1))]
    pub name: String,
    /// Conditions that must all hold.
    pub when: List<Condition>,
    #[serde(flatten)]
    pub inline: Condition,
}

/// A table in which every key must hold. The answer is yes, no or "could not tell", and the last survives `not`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Condition {
    /// Every one of these holds.
    pub all: List<Condition>,
    /// One of these holds. The first that does supplies the evidence.
    pub any: List<Condition>,
    /// None of these holds.
    pub not: List<Condition>,
    /// Every one of these named conditions holds.
    pub is: List<String>,
    /// An item of a list fits a condition.
    pub some: Option<Box<SomeItem>>,
    /// The tool has one of these names or globs. `slack_reply` also matches `mcp__slack__slack_reply`.
    pub tool: List<String>,
    /// The acting agent has one of these types or globs. The root session's agent is `main`.
    pub agent: List<String>,
    /// Whether the event comes from a subagent.
    pub subagent: Option<bool>,
    /// Whether the session was started with `--dangerously-skip-permissions` or its `--allow-` form.
    pub skip_permissions: Option<bool>,
    /// Whether background work or a scheduled prompt holds the session open.
    pub waiting: Option<bool>,
    /// Pointers and what each must hold: a literal, a table of tests, or a list of which any will do. When the value is
    /// a list, one fitting item is enough. A number or `true` also fits a string that spells it.
    pub field: Table<List<Expected>>,
    /// The shell call runs one of these commands, however it is spelled.
    pub runs: List<Short<Runs>>,
    /// The file tool or shell call reads a file that fits one of these globs. They are gitignore-style in the project;
    /// `~/` is home and `//` is the filesystem's root.
    pub reads: List<String>,
    /// The file tool or shell call writes or removes a file that fits one of these globs. Removing a folder writes all
    /// that is below it.
    pub writes: List<String>,
    /// One of these regexes is found in the text being written. `^` and `$` match at line ends.
    pub content: List<String>,
    /// An earlier successful call fits one of these. A string is a regex over the call's input and result; `true` means
    /// that it names the place.
    pub touched: List<Pattern<Touched>>,
    /// An earlier successful shell call ran one of these commands.
    pub ran: List<Short<Ran>>,
    /// An earlier successful call wrote a file that fits one of these globs.
    pub edited: List<Short<Edited>>,
    /// The user's own words fit one of these patterns: a case-blind regex, `true` for anything, or a table.
    pub user_said: List<Pattern<Words>>,
    /// The user gave an approving answer to a question that fits one of these patterns.
    pub user_answered: List<Pattern<Words>>,
    /// The user asked for it, or said yes when asked: `user_said` or `user_answered`, a reply in the chat included.
    pub user_agreed: List<Pattern<Words>>,
    /// A standing cc-notes ruling from before the session applies. A string is the `key`.
    pub user_ruled: Option<Short<Ruled>>,
    /// The lookup of this name gives evidence: any text, or a JSON list of items with a `quote`.
    pub evidence: Option<String>,
    /// The judge allows the action and cites evidence. A string is the `rules`. For ticket rules only.
    pub decide: Option<Short<Box<Decide>>>,
}

/// A test of a list's items.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["of", "when"]))]
pub struct SomeItem {
    /// A pointer to the list.
    pub of: String,
    /// Conditions that one item, read as `/item`, must all fit.
    pub when: List<Condition>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Expected {
    Text(String),
    Flag(bool),
    Number(Number),
    Tests(FieldTests),
}

/// Tests that one value must all pass.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct FieldTests {
    /// It equals the value at this pointer.
    pub from: Option<String>,
    /// One of these regexes is found in it. Case counts, unless the regex starts with `(?i)`.
    pub matches: List<String>,
    /// One of these globs fits all of it. `*` also matches `/`.
    pub glob: List<String>,
    /// Whether it is present and not null.
    pub exists: Option<bool>,
    /// How many items it has, as a number or as tests of that number. Nothing has none, and a bare value one.
    pub count: Option<Box<Expected>>,
    /// It is greater than this number, or than the number at this pointer.
    pub gt: Option<Bound>,
    /// It is less than this number, or than the number at this pointer.
    pub lt: Option<Bound>,
    /// How far past `gt` or `lt` it may be.
    pub margin: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Bound {
    Number(f64),
    Pointer(String),
}

/// Which earlier calls count.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Lookback {
    /// Only this agent's calls, not the whole session tree's.
    pub own: bool,
    /// How far back to read. `"last_edit"` stops at the newest write in the project. The declaration's `window` in a
    /// ticket rule, and `"session"` elsewhere.
    pub since: Option<Since>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Since {
    Turn,
    Session,
    LastEdit,
}

/// An earlier successful call. It also takes the keys of a condition, which then read that call.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Touched {
    #[serde(flatten)]
    pub text: TextTests,
    #[serde(flatten)]
    pub lookback: Lookback,
    #[serde(flatten)]
    pub condition: Box<Condition>,
}

/// An earlier successful shell call.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Ran {
    #[serde(flatten)]
    pub call: Runs,
    /// Only calls that are known to have succeeded: no pipe, `;` or `||` hid their status.
    pub passed: bool,
    #[serde(flatten)]
    pub lookback: Lookback,
}

/// An earlier successful write.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["path"]))]
pub struct Edited {
    /// Globs, as for `writes`.
    pub path: List<String>,
    #[serde(flatten)]
    pub lookback: Lookback,
}

/// cc-notes rulings that still stand and were last written before the session began.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Ruled {
    /// A place key whose value the ruling must name whole.
    pub key: Option<String>,
    /// Rulings that count whatever they name.
    pub ids: List<String>,
    /// Tags that a ruling found by `key` must all carry.
    pub tags: List<String>,
}

/// A question for the judge: does one item of evidence permit exactly this action?
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["rules"]))]
pub struct Decide {
    /// When to allow, in prose. Not a template: text that the agent wrote belongs in `contexts`.
    #[schemars(length(min = 1))]
    pub rules: String,
    /// Conditions whose evidence the judge reads, taken literally. All the user's words and answers by default.
    pub over: List<Condition>,
    /// `false` leaves the question to Jev alone.
    pub llm: Option<bool>,
    /// `"small"` (the default), `"medium"`, `"large"` or a model id.
    pub model: Option<String>,
    /// How long to wait for a verdict. `"20s"` by default, and `"45s"` at most.
    pub deadline: Option<String>,
    /// Templates that the judge reads as background, never as permission.
    pub contexts: List<String>,
    /// Also shows this agent's recent messages: `true` for 20, or a count.
    pub transcript: Option<Excerpt>,
    /// Also shows the root session's recent messages: `true` for 20, or a count.
    pub root_transcript: Option<Excerpt>,
    /// Puts tool results into those excerpts.
    pub tool_results: bool,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Excerpt {
    Flag(bool),
    Messages(u16),
}
