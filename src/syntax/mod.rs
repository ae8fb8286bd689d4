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
pub mod overrides;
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
    /// Has no effect. capt-hook 0.1 does not know `requires`, and repeats this key in its error.
    #[serde(rename = "upgrade capt-hook to 0.2 or later")]
    pub upgrade_notice: Option<bool>,
    /// Built-in packs to load, such as `"recommended"`. An entry with a `/` is a file or folder, from this file's folder
    /// or from `~/`. Each loads once however often it is named.
    #[serde(rename = "use")]
    #[schemars(with = "List<PackName>")]
    pub packs: List<String>,
    /// Names of hooks to drop, from the packs or from any policy that loads with this one.
    pub disable: List<String>,
    /// Settings for all the policies that load together.
    pub settings: Settings,
    /// What to do on which events.
    pub hook: List<hook::Hook>,
    /// Changes to loaded hooks.
    #[serde(rename = "override")]
    pub overrides: List<overrides::Override>,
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
    /// How often a stop may be blocked in one turn. 3 by default.
    #[schemars(range(min = 1, max = 1000))]
    pub stop_limit: Option<u32>,
    /// Which model judges `decide` rules, and where it is.
    pub judge: Option<judge::JudgeSettings>,
}

/// The built-in packs, for editors to complete.
pub const PACKS: [&str; 9] =
    ["recommended", "safety", "protect", "approvals", "general", "data", "infra", "secrets", "outbound"];

struct PackName;

impl JsonSchema for PackName {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "PackName".into()
    }

    /// Any text passes, since it may be a path, and the compiler says better what is wrong with a name.
    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "anyOf": [{ "enum": PACKS }, { "type": "string" }] })
    }
}
