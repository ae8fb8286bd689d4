//! `[[lookup]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::List;

/// A named value from outside the event, fetched on first use and at most once for each event and argument. It has
/// exactly one source: `run`, `file`, `http`, `process` or `orca_terminal`. Each is a template.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name"]))]
pub struct Lookup {
    /// Pointers read the result as `/lookup/NAME/…`.
    #[schemars(length(min = 1))]
    pub name: String,
    /// A program and its arguments, run with no shell. Gives `stdout`, `stderr`, `status` and `json`.
    pub run: List<String>,
    /// A file, or a glob for several. Gives `path`, `text`, `json` and `modified` of the newest, and all as `files`.
    pub file: Option<String>,
    /// A URL to GET. Values put into it are percent-encoded. Gives `status`, `text` and `json`.
    pub http: Option<String>,
    /// A process id. Gives facts about that process.
    pub process: Option<String>,
    /// An Orca terminal's handle. Gives facts about that terminal.
    pub orca_terminal: Option<String>,
    /// How long `run` or `http` may take. `"5s"` by default, and `"45s"` at most.
    pub timeout: Option<String>,
    /// Where `run` starts. The event's working directory by default.
    pub cwd: Option<String>,
    /// What a failure is: `"undecided"` ("could not tell", the default) or `"absent"`. Choose `"absent"` only when the
    /// policy uses the lookup to prove things, never to rule them out.
    pub on_error: Option<LookupFailure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum LookupFailure {
    Undecided,
    Absent,
}
