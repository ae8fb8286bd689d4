//! The growing table of nodes: sharing, ordering by cost, and what the index can tell from a condition.

use std::collections::HashMap;

use super::needs::Needs;
use crate::event::tool;
use crate::graph::{self, Edge, FieldTest, Node, Trigger};
use crate::pattern::regex::fold;

/// The evaluator recurses through conditions, and named ones can multiply, so both are bounded.
pub const DEEPEST: usize = 64;
pub const LARGEST: usize = 50_000;

/// What judging a node may have to touch, from cheap to dear.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    #[default]
    Payload,
    Shell,
    Regex,
    Disk,
    Transcript,
    Program,
    Judge,
}

#[derive(Debug, Clone, Default)]
pub struct Lowered {
    pub edge: Edge,
    pub needs: Needs,
    pub cost: Cost,
    pub depth: usize,
    /// How many nodes one evaluation may visit.
    pub size: usize,
}

#[derive(Default)]
pub struct Nodes {
    table: Vec<Node>,
    ids: HashMap<Vec<u8>, u32>,
}

impl Nodes {
    pub fn all(&self) -> &[Node] {
        &self.table
    }

    pub fn get(&self, edge: Edge) -> Option<&Node> {
        self.table.get(edge.node as usize)
    }

    pub fn intern(&mut self, node: Node) -> u32 {
        let next = u32::try_from(self.table.len()).unwrap_or(u32::MAX);
        let id = graph::encode(&node).map_or(next, |encoded| *self.ids.entry(encoded).or_insert(next));
        if id == next {
            self.table.push(node);
        }
        id
    }

    /// The nodes that must all hold for this one to, with names and nested `all`s opened.
    pub fn conjuncts(&self, edge: Edge) -> Vec<Edge> {
        match self.get(edge) {
            Some(Node::All(parts)) => parts.iter().flat_map(|part| self.conjuncts(*part)).collect(),
            Some(Node::Named(_, inner)) => self.conjuncts(*inner),
            _ => vec![edge],
        }
    }

    /// Whether such a node can make the condition hold. One under `not` can only keep it from holding.
    pub fn relies_on(&self, edge: Edge, is_wanted: fn(&Node) -> bool) -> bool {
        match self.get(edge) {
            None | Some(Node::Not(_)) => false,
            Some(node) => is_wanted(node) || node.children().iter().any(|child| self.relies_on(*child, is_wanted)),
        }
    }

    /// Things of which one must be in the event for this condition to be anything but plainly false.
    pub fn triggers(&self, edge: Edge) -> Option<Vec<Trigger>> {
        match self.get(edge)? {
            Node::Named(_, inner) => self.triggers(*inner),
            Node::All(parts) => parts.iter().filter_map(|part| self.triggers(*part)).min_by_key(|set| commonness(set)),
            Node::Any(parts) => {
                parts.iter().map(|part| self.triggers(*part)).collect::<Option<Vec<_>>>().map(|sets| sets.concat())
            }
            Node::Tool(names) => {
                names.iter().map(|name| name.is_literal().then(|| Trigger::Tool(name.as_str().into()))).collect()
            }
            Node::Runs(runs) => Some(runs.index_keys()?.into_iter().map(Trigger::Call).collect()),
            Node::Reads(globs) => Some(globs.needles()?.into_iter().map(Trigger::Path).collect()),
            Node::Writes(globs) => match globs.needles() {
                Some(needles) => Some(needles.into_iter().map(Trigger::Path).collect()),
                None => Some(vec![Trigger::Write]),
            },
            Node::Field(pointer, tests) if pointer.mount().is_none() => {
                let needles = tests.iter().map(needles).collect::<Option<Vec<_>>>()?.concat();
                Some(needles.into_iter().map(|needle| Trigger::Text { pointer: pointer.to_string(), needle }).collect())
            }
            _ => None,
        }
    }

    /// Whether the condition can be seen to be false for every event.
    pub fn is_contradiction(&self, edge: Edge) -> bool {
        let parts = self.conjuncts(edge);
        let holds = |edge: Edge| self.conjuncts(edge).iter().all(|it| parts.iter().any(|part| part.node == it.node));
        let mut tools: Option<Vec<&str>> = None;
        parts.iter().any(|part| match self.get(*part) {
            Some(Node::Not(inner)) => match self.get(*inner) {
                Some(Node::Any(options)) => options.iter().any(|option| holds(*option)),
                _ => holds(*inner),
            },
            Some(Node::Any(options)) => options.iter().all(|option| self.is_contradiction(*option)),
            Some(Node::Tool(names)) if names.iter().all(|name| name.is_literal()) => {
                let names: Vec<&str> = names.iter().filter_map(|name| tool::names(name.as_str()).last()).collect();
                let common = tools.get_or_insert_with(|| names.clone());
                common.retain(|name| names.contains(name));
                common.is_empty()
            }
            _ => false,
        })
    }
}

fn needles(test: &FieldTest) -> Option<Vec<String>> {
    if let Some(serde_json::Value::String(text)) = test.equals.as_ref().map(graph::Literal::value) {
        return Some(vec![fold(&text)]);
    }
    let each = test.matches.as_ref()?.iter().map(|regex| Some(regex.needles().to_vec()).filter(|set| !set.is_empty()));
    each.collect::<Option<Vec<_>>>().map(|sets| sets.concat())
}

/// Roughly how many events a set of triggers lets through.
fn commonness(triggers: &[Trigger]) -> Option<u8> {
    let each = triggers.iter().map(|trigger| match trigger {
        Trigger::Tool(name) if name.contains('_') => 0,
        Trigger::Call(call) if call.operand.is_some() => 1,
        Trigger::Path(needle) if needle.len() > 2 => 2,
        Trigger::Call(_) => 3,
        Trigger::Text { needle, .. } if needle.len() > 2 => 4,
        Trigger::Write => 5,
        Trigger::Tool(_) => 6,
        Trigger::Text { .. } | Trigger::Path(_) => 7,
    });
    each.max()
}
