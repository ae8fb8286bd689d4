//! The written form of a policy. The doc comments here are for policy authors: they become the schema and the reference.
//!
//! These types carry no spans, because serde loses them inside untagged enums. A [`document::Document`] keeps the spans
//! beside the values instead, addressed by JSON pointer. Unknown keys and missing ones are the schema's to refuse, so
//! that every mistake in a file is found in one pass.

pub mod case;
pub mod condition;
pub mod document;
pub mod hook;
pub mod judge;
mod list;
pub mod lookup;
pub mod runs;
pub mod schema;
pub mod tickets;
pub mod window;
pub mod wording;
pub mod words;

use schemars::JsonSchema;
use serde::Deserialize;

pub use list::{List, Short, Table};

use crate::shell::{Program, Tool};

/// One policy file. Wherever a list is taken, one bare item is too.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, title = "capt-hook policy")]
pub struct Policy {
    /// The oldest capt-hook that may load this file, such as `"0.2"`.
    pub requires: Option<String>,
    /// Built-in packs to load, such as `"recommended"`. An entry with a `/` is a file or folder, from this file's folder
    /// or from `~/`. Each loads once however often it is named.
    #[serde(rename = "use")]
    pub packs: List<String>,
    /// Names of hooks to drop, from the packs or from any policy that loads with this one.
    pub disable: List<String>,
    /// Settings for all the policies that load together.
    pub settings: Settings,
    /// What to do on which events.
    pub hook: List<hook::Hook>,
    /// Kinds of ticket that lift a block, and the rules that mint them.
    pub tickets: List<tickets::Tickets>,
    /// Conditions with a name, for `is`.
    pub condition: List<condition::NamedCondition>,
    /// Values from outside the event, read as `/lookup/NAME/…`.
    pub lookup: List<lookup::Lookup>,
    /// How to read a program's command line.
    pub program: List<Program>,
    /// Which files a tool opens.
    pub tool: List<Tool>,
    /// Words by which consent is read.
    pub wording: List<wording::Wording>,
    /// Cases for `capt-hook test`.
    pub test: List<case::Case>,
}

/// Settings for all the policies that load together. Two files may not set the same key.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Settings {
    /// Whether the prompt of a headless run (`claude -p`, the SDK) counts as the user's words. True by default; turn it
    /// off where prompts are built from text that others wrote, such as a pull request.
    pub trust_headless_prompt: Option<bool>,
    /// Which model judges `decide` rules, and where it is.
    pub judge: Option<judge::JudgeSettings>,
}
