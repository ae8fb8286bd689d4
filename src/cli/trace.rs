//! A trace as a tree for people, or as JSON.

use serde_json::{Value, json};

use crate::eval::{Mark, Step};
use crate::graph::Graph;
use crate::value::text::printable;

pub fn tree(steps: &[Step], graph: &Graph, indent: usize) -> String {
    let line = |step: &Step| {
        let mark = match step.mark {
            Some(Mark::Holds) => "✓",
            Some(Mark::Nothing) => "✗",
            Some(Mark::Undecided) => "?",
            None => "·",
        };
        let place = step.origin.map(|origin| format!("  ({})", graph.locate(origin))).unwrap_or_default();
        format!(
            "{}{}{mark} {}\n",
            " ".repeat(indent),
            "│ ".repeat(step.depth),
            printable(&format!("{}{place}", step.text))
        )
    };
    steps.iter().map(line).collect()
}

pub fn json(steps: &[Step], graph: &Graph) -> Value {
    let entry = |step: &Step| json!({ "depth": step.depth, "text": step.text, "result": step.mark, "at": step.origin.map(|origin| graph.locate(origin)) });
    steps.iter().map(entry).collect()
}
