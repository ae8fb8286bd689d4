//! The policy that the targets share, compiled with the built-in programs and English.

use capt_hook::compile::{self, Source};
use capt_hook::graph::Graph;
use capt_hook::load::LIBRARY;

thread_local! {
    pub static GRAPH: Graph<'static> = {
        let source = Source { name: "policy.toml".into(), text: include_str!("../policy.toml").into() };
        Graph::open(compile::compile(vec![source], LIBRARY).graph.unwrap().leak()).unwrap()
    };
}
