//! A command line to its calls, their documents, and whether they are the calls that a policy means.

use capt_hook::graph::Node;
use capt_hook::shell::{self, Start};

use crate::policy::GRAPH;

pub fn fuzz(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let variable = |name: &str| (name == "HOME").then(|| "/home/user".to_owned());
    let start = Start { cwd: "/project", home: "/home/user", background: false, variable: &variable };
    GRAPH.with(|graph| {
        let line = shell::read(&text, &start, &graph.catalog);
        let nodes = graph.nodes.all().unwrap();
        for (position, call) in line.calls.iter().enumerate() {
            // A rewrite replaces these bytes, so they must be the call and nothing else.
            if let Some(span) = &call.span {
                assert_eq!(text.get(span.clone()), Some(call.text.as_str()));
            }
            let _ = (line.document(position), call.unknown_at("/args/0"), call.is_plain());
            for node in &nodes {
                if let Node::Runs(runs) = node {
                    let _ = runs.acts(&line, position);
                }
            }
        }

        // Quoted text is one literal word, whatever it holds.
        if !text.contains('\0') {
            let line = shell::read(&format!("true {}", shell::quote(&text)), &start, &graph.catalog);
            assert_eq!(line.calls.iter().map(|call| call.words()).collect::<Vec<_>>(), [[Some("true"), Some(&*text)]]);
        }
    });
}
