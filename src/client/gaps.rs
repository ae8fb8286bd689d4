//! What a policy needs and a client lacks.

use crate::event::{Client, EffectKind, EventKind};
use crate::graph::{Effect, Graph, Origin};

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
    }
    Ok(gaps)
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
