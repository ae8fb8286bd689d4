//! What a policy needs and a client lacks.

use super::{codex, copilot, gemini, opencode};
use crate::event::{Client, EffectKind, EventKind, tool};
use crate::graph::{Edge, Effect, Graph, Node, Origin};

pub struct Gap {
    pub hook: String,
    pub origin: Origin,
    /// A whole sentence.
    pub message: String,
}

pub fn gaps(graph: &Graph, client: Client) -> Result<Vec<Gap>, String> {
    let mut gaps = Vec::new();
    for hook in graph.hooks.all()? {
        let effect = kind_of(&hook.effect);
        for event in hook.on.iter().copied().filter(|event| !client.supports(*event, effect)) {
            let message = format!("In {}, hook `{}` {}.", client.title(), hook.name, fallback(client, event, effect));
            gaps.push(Gap { hook: hook.name.clone(), origin: hook.origin, message });
        }
        if let Some(tool) = missing_tool(graph, hook.when, client)? {
            let message =
                format!("In {}, hook `{}` needs `{tool}`, which that client lacks.", client.title(), hook.name);
            gaps.push(Gap { hook: hook.name.clone(), origin: hook.origin, message });
        }
    }
    Ok(gaps)
}

/// A tool for want of which the condition cannot hold.
fn missing_tool(graph: &Graph, condition: Edge, client: Client) -> Result<Option<String>, String> {
    let of_each =
        |parts: &[Edge]| parts.iter().map(|part| missing_tool(graph, *part, client)).collect::<Result<Vec<_>, _>>();
    Ok(match graph.node(condition)? {
        Node::Tool(names) if names.iter().all(|name| lacks_tool(client, name.as_str())) => {
            names.first().map(|name| name.as_str().to_owned())
        }
        Node::Named(_, inner) => missing_tool(graph, *inner, client)?,
        Node::All(parts) => of_each(parts)?.into_iter().flatten().next(),
        Node::Any(parts) => of_each(parts)?.into_iter().reduce(Option::and).flatten(),
        _ => None,
    })
}

/// Whether this is one of Claude Code's tools, and none of the client's goes by its name.
fn lacks_tool(client: Client, name: &str) -> bool {
    let name = tool::canonical(name);
    let twins = match client {
        Client::Claude | Client::Cursor => return false,
        // It opens only images with a tool of its own.
        Client::Codex if name == "Read" => return true,
        Client::Gemini if name == "WebFetch" => return false,
        Client::Codex => codex::tools::TWINS,
        Client::Gemini => gemini::tools::TWINS,
        Client::Copilot => copilot::tools::TWINS,
        Client::OpenCode => opencode::tools::TWINS,
    };
    let is_in_every_client = matches!(name, "Bash" | "Write" | "Edit");
    tool::BUILT_IN.contains(&name) && !is_in_every_client && !twins.iter().any(|twin| twin.ours == name)
}

fn kind_of(effect: &Effect) -> EffectKind {
    match effect {
        Effect::Block { .. } => EffectKind::Block,
        Effect::Ask { .. } => EffectKind::Ask,
        Effect::Allow => EffectKind::Allow,
        Effect::Rewrite { .. } => EffectKind::Rewrite,
        Effect::Warn { .. } => EffectKind::Warn,
        Effect::Redact => EffectKind::Redact,
        Effect::Run { .. } => EffectKind::Run,
        Effect::Mint { .. } => EffectKind::Mint,
    }
}

fn fallback(client: Client, event: EventKind, effect: EffectKind) -> String {
    match effect {
        _ if !client.sends(event) => format!("never fires on {event}, which that client does not send"),
        EffectKind::Ask => "cannot `ask`, so it blocks, with a code that lifts the block".to_owned(),
        EffectKind::Allow => format!("cannot `allow` on {event}, so the client's own permissions decide"),
        EffectKind::Block => format!("cannot `block` on {event}, so it only tells the user"),
        EffectKind::Rewrite => format!("cannot `rewrite` on {event}, so the dialog shows the call as it is"),
        EffectKind::Warn if event.takes_context() => format!("warns the user on {event}, and not the agent"),
        EffectKind::Warn | EffectKind::Redact | EffectKind::Run | EffectKind::Mint => {
            format!("has no effect on {event} but an entry in the log")
        }
    }
}
