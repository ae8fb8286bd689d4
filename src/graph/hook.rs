//! Compiled hooks, ticket kinds and lookups.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::node::{Edge, Grain, Literal};
use super::origin::Origin;
use crate::event::EventKind;
use crate::history::Window;
use crate::pattern::regex::Regex;
use crate::syntax::hook::OnNonzero;
use crate::ticket::Reach;
use crate::ticket::act::Act;
use crate::value::pointer::Pointer;
use crate::value::template::Template;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hook {
    pub name: String,
    pub origin: Origin,
    pub on: Vec<EventKind>,
    pub grain: Grain,
    /// `only_if` and `skip_if` as one condition, less the parts that read the `for_each` item.
    pub when: Edge,
    /// The list, and the parts that read its item. It is fetched only once `when` could hold.
    pub for_each: Option<(Pointer, Edge)>,
    pub max_fires: Option<u32>,
    pub effect: Effect,
    pub approves: Approves,
    /// As written, or as the last override set it.
    pub confirm: Option<bool>,
    pub observe: bool,
    /// The overrides that changed it, in order.
    pub overrides: Vec<Origin>,
}

/// How much of a shell line a hook's conditions vouch for, should its effect be an approval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Approves {
    /// They look at each call.
    NamedCalls,
    /// They fit a pattern to the line's text, so only a line of one call.
    LoneCall,
    Anything,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Effect {
    Block { message: Template, kinds: Vec<u32> },
    Ask(Template),
    Allow,
    Rewrite(Vec<(Pointer, Extraction)>),
    Warn(Template),
    Redact,
    Run(RunEffect),
    Mint { kind: u32, rule: String, place: Vec<(String, Extraction)> },
}

impl Effect {
    pub fn act(&self) -> Act {
        match self {
            Self::Block { .. } => Act::Block,
            Self::Ask(_) => Act::Ask,
            Self::Allow => Act::Allow,
            Self::Rewrite(_) => Act::Rewrite,
            Self::Warn(_) => Act::Warn,
            Self::Redact => Act::Redact,
            Self::Run(_) => Act::Run,
            Self::Mint { .. } => Act::Mint,
        }
    }

    /// Whether it stands in a call's way, and so also applies where its conditions could not be told.
    pub fn guards(&self) -> bool {
        matches!(
            self,
            Self::Block { .. } | Self::Ask(_) | Self::Run(RunEffect { on_nonzero: Some(OnNonzero::Block), .. })
        )
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Extraction {
    Template(Template),
    Read { from: Vec<Pointer>, capture: Option<Regex>, default: Option<Literal> },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Command {
    pub argv: Vec<Template>,
    pub cwd: Option<Template>,
    pub timeout: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunEffect {
    pub command: Command,
    pub on_nonzero: Option<OnNonzero>,
    pub background: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub origin: Origin,
    pub reach: Reach,
    /// As declared, and so empty when the kind's name is to stand for them.
    pub verbs: Vec<String>,
    pub place: Vec<(String, Extraction)>,
    pub payload: Vec<(String, Extraction)>,
    pub summary: Option<Template>,
    pub deny: Option<Template>,
    pub ttl: Option<Duration>,
    pub window: Window,
    pub machine: Vec<String>,
    pub hook: Option<String>,
    pub only_if: Option<Edge>,
    pub recheck: Option<Recheck>,
    pub lifts_unchecked: bool,
    pub single_use: bool,
    pub until: Option<Edge>,
    pub rules: Vec<Rule>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Recheck {
    pub when: Edge,
    pub message: Template,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub origin: Origin,
    pub when: Edge,
    pub asks_judge: bool,
    pub source: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lookup {
    pub source: LookupSource,
    pub failure_is_absence: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum LookupSource {
    Program(Command),
    File(Template),
    Http(Template, Duration),
    Process(Template),
    OrcaTerminal(Template),
}

impl LookupSource {
    pub fn fields(&self) -> &'static [&'static str] {
        match self {
            Self::Program(_) => &["stdout", "stderr", "status", "json"],
            Self::File(_) => &["path", "text", "json", "modified", "files"],
            Self::Http(..) => &["status", "text", "json"],
            Self::Process(_) => PROCESS_FIELDS,
            Self::OrcaTerminal(_) => TERMINAL_FIELDS,
        }
    }
}

pub const PROCESS_FIELDS: &[&str] =
    &["pid", "parent", "executable", "program", "command", "args", "started", "id", "session", "descendants", "family"];
pub const TERMINAL_FIELDS: &[&str] =
    &["pid", "process", "descendants", "alone_in_tab", "idle", "dispatch", "dispatched", "coordinator"];
