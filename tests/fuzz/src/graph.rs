//! Damaged cache bytes that have somehow passed the checksum: opened, and then asked to judge the policy's own cases.

use capt_hook::compile::{self, Compiled, Library, Source};
use capt_hook::graph::Graph;

/// Small, so that most mutations land on something that the cases use.
const LIBRARY: Library = Library { programs: "", packs: &[] };

thread_local! {
    static COMPILED: Compiled = {
        let source = Source { name: "policy.toml".into(), text: include_str!("../policy.toml").into() };
        compile::compile(vec![source], LIBRARY)
    };
}

/// Only the compiler can make a first input, so `FUZZ_GRAPH_SEED` names a file to put one in.
pub fn write_seed() {
    if let Some(path) = std::env::var_os("FUZZ_GRAPH_SEED") {
        COMPILED.with(|compiled| std::fs::write(path, compiled.graph.as_ref().unwrap())).unwrap();
    }
}

pub fn fuzz(bytes: &[u8]) {
    if let Ok(graph) = Graph::open(bytes) {
        let locations = capt_hook::load::Locations { paths: Vec::new(), project: "/project".into(), required: false };
        let _ = COMPILED.with(|compiled| capt_hook::cases::run(&graph, &compiled.units, &locations));
    }
}
