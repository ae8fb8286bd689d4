//! The answer to an event, before it is put in a client's words.

use serde_json::Value;

use super::client::EffectKind;
use super::kind::EventKind;
use super::payload::Event;

/// Across hooks, the greatest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Allow,
    Ask,
    Block,
}

/// The default is silence, which leaves the client's own permission flow alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub permission: Option<Permission>,
    /// Why the call is blocked or asked about.
    pub reasons: Vec<String>,
    /// The whole tool input, after rewrites.
    pub rewritten: Option<Value>,
    /// The whole response of the tool, after secrets were masked.
    pub output: Option<Value>,
    /// For the agent, or for the user where the client takes no context.
    pub context: Vec<String>,
    /// For the user alone.
    pub notices: Vec<String>,
}

impl Reply {
    pub fn block(reason: String) -> Self {
        Self { permission: Some(Permission::Block), reasons: vec![reason], ..Self::default() }
    }

    pub fn is_blocked(&self) -> bool {
        self.permission == Some(Permission::Block)
    }

    /// Everything that the agent and the user are told.
    pub fn told(&self) -> String {
        [&self.reasons[..], &self.context, &self.notices].concat().join("\n")
    }

    pub fn reason(&self) -> String {
        self.reasons.join("\n\n")
    }

    /// Takes on the reply to another part of the same call. It is allowed only when every part is.
    pub fn merge(&mut self, other: Self) {
        self.permission = match (self.permission, other.permission) {
            (None, Some(Permission::Allow)) | (Some(Permission::Allow), None) => None,
            (ours, theirs) => ours.max(theirs),
        };
        self.rewritten = self.rewritten.take().or(other.rewritten);
        self.output = self.output.take().or(other.output);
        add_new(&mut self.reasons, other.reasons);
        add_new(&mut self.context, other.context);
        add_new(&mut self.notices, other.notices);
    }

    /// Turns each effect that the client lacks into the nearest one on the safe side.
    pub fn fit_to(&mut self, event: &Event) {
        if !event.supports(EffectKind::Rewrite)
            && let Some(input) = self.rewritten.take()
        {
            if event.kind == EventKind::PreToolUse {
                self.permission = Some(Permission::Block);
                self.reasons.push(format!("A policy changes this call, which cannot be done here. It wants: {input}"));
            } else if self.permission == Some(Permission::Allow) {
                // The approval was for the rewritten call.
                self.permission = None;
            }
        }
        match self.permission {
            Some(Permission::Allow) if !event.supports(EffectKind::Allow) => self.permission = None,
            Some(Permission::Ask) if !event.has_dialog() => self.permission = Some(Permission::Block),
            Some(Permission::Block) if event.kind.is_stop() && !event.supports(EffectKind::Block) => {
                self.permission = None;
                self.notices.append(&mut self.reasons);
            }
            _ => {}
        }
        if !event.supports(EffectKind::Redact) {
            self.output = None;
        }
    }
}

fn add_new(texts: &mut Vec<String>, others: Vec<String>) {
    for text in others {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
}
