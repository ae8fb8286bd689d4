//! Compiled conditions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::origin::Origin;
use super::words::{Pattern, Words};
use crate::history::Window;
use crate::pattern::glob::Glob;
use crate::pattern::path::PathGlobs;
use crate::pattern::regex::Regex;
use crate::shell::Runs;
use crate::value::pointer::Pointer;
use crate::value::template::Template;

/// One use of a node. Equal conditions share a node, so the place where each was written belongs to the edge.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Edge {
    pub node: u32,
    pub origin: Origin,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Node {
    /// Cheapest first.
    All(Vec<Edge>),
    /// In written order, which decides whose evidence is kept.
    Any(Vec<Edge>),
    Not(Edge),
    Named(String, Edge),
    SomeItem(Pointer, Edge),
    Tool(Vec<Glob>),
    Agent(Vec<Glob>),
    Subagent(bool),
    SkipPermissions(bool),
    Waiting(bool),
    /// Any of the tests.
    Field(Pointer, Vec<FieldTest>),
    Runs(Runs),
    Reads(PathGlobs),
    Writes(PathGlobs),
    Content(Vec<Regex>),
    Touched(Box<Touched>),
    Said(Words),
    Answered(Words),
    Ruled(Ruled),
    /// By the lookup's name.
    Evidence(String),
    Decide(Decide),
}

impl Node {
    pub fn children(&self) -> &[Edge] {
        match self {
            Self::All(parts) | Self::Any(parts) | Self::Decide(Decide { over: parts, .. }) => parts,
            Self::Not(inner) | Self::Named(_, inner) | Self::SomeItem(_, inner) => std::slice::from_ref(inner),
            Self::Touched(touched) => touched.condition.as_ref().map_or(&[], |(inner, _)| std::slice::from_ref(inner)),
            _ => &[],
        }
    }
}

/// Every part that is given must pass.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FieldTest {
    pub equals: Option<Literal>,
    pub same_as: Option<Pointer>,
    pub matches: Option<Vec<Regex>>,
    pub glob: Option<Vec<Glob>>,
    pub exists: Option<bool>,
    pub count: Option<Box<FieldTest>>,
    pub above: Option<Bound>,
    pub below: Option<Bound>,
    pub margin: f64,
}

impl FieldTest {
    /// Whether it asks nothing of the value itself, which then need not be there.
    pub fn only_counts(&self) -> bool {
        matches!(
            self,
            Self { equals: None, same_as: None, matches: None, glob: None, exists: None, above: None, below: None, .. }
        )
    }
}

/// A JSON value as text, because the cache's format cannot hold a value of unknown shape.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Literal(String);

impl Literal {
    pub fn new(value: &serde_json::Value) -> Self {
        Self(value.to_string())
    }

    pub fn value(&self) -> serde_json::Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Bound {
    Number(f64),
    At(Pointer),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Touched {
    pub pattern: Pattern,
    pub condition: Option<(Edge, Grain)>,
    pub own: bool,
    /// Only shell calls that succeeded if their line did.
    pub passed: bool,
    pub window: Option<Window>,
    pub since_last_edit: bool,
}

/// How finely an event is cut into subjects before a condition is judged on each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Grain {
    pub calls: bool,
    /// Whether calls made on another machine are among them.
    pub remote: bool,
    pub reads: bool,
    pub writes: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ruled {
    pub key: Option<String>,
    pub ids: Vec<String>,
    pub tags: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Decide {
    pub rules: String,
    pub over: Vec<Edge>,
    pub llm: bool,
    pub model: String,
    pub deadline: Duration,
    pub contexts: Vec<Template>,
    /// How many recent messages to show, of this agent and of the root session.
    pub transcript: u16,
    pub root_transcript: u16,
    pub tool_results: bool,
}
