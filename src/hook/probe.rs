//! What `doctor` asks of each hook line.

use serde::Serialize;
use serde_json::{Value, json};

use crate::client::Arguments;
use crate::compile::BUILT_IN;
use crate::event::EventKind;
use crate::graph::Graph;
use crate::load::Loaded;

#[derive(Serialize)]
struct Probe {
    version: &'static str,
    event: EventKind,
    files: Vec<String>,
    hooks: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

/// The variable keeps a field that reaches a real event from switching its guards off.
pub fn is_asked(payload: &Value) -> bool {
    payload.get("capt_hook_probe") == Some(&Value::Bool(true))
        && std::env::var_os("CAPT_HOOK_PROBE").is_some_and(|set| set == "1")
}

pub fn answer(event: EventKind, arguments: &Arguments, loaded: Option<&Loaded>) -> Result<Value, String> {
    let version = env!("CARGO_PKG_VERSION");
    let mut probe = Probe { version, event, files: Vec::new(), hooks: 0, problem: arguments.complaint() };
    if let Some(loaded) = loaded {
        let graph = Graph::open(loaded.graph_bytes())?;
        probe.files =
            graph.files.iter().filter(|file| !file.starts_with(BUILT_IN)).map(|file| (*file).to_owned()).collect();
        probe.hooks = graph.hooks.ids().len();
        if let Some(trouble) = &loaded.trouble {
            probe.problem = Some(trouble.summary.clone());
        }
    }
    Ok(json!({ "probe": probe }))
}
