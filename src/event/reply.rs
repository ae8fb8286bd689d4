//! The one JSON object that answers an event.

use serde_json::{Map, Value, json};

use super::EventKind;

/// Across hooks, the greatest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permission {
    Allow,
    Ask,
    Block,
}

/// The default is silence, which leaves Claude Code's own permission flow alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub permission: Option<Permission>,
    /// Why the call is blocked or asked about.
    pub reasons: Vec<String>,
    /// The whole tool input, after rewrites.
    pub rewritten: Option<Value>,
    /// The whole response of the tool, after secrets were masked.
    pub output: Option<Value>,
    /// For the agent, or for the user where the host takes no context.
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

    /// `None` is silence. Absent fields are left out, because Claude Code discards a deny that has a `null` in it.
    pub fn to_json(&self, event: EventKind) -> Option<Value> {
        let mut top = Map::new();
        let mut specific = Map::new();
        let reason = Value::from(self.reasons.join("\n\n"));
        match (event, self.permission) {
            (EventKind::PreToolUse, permission) => {
                if let Some(permission) = permission {
                    let word = match permission {
                        Permission::Allow => "allow",
                        Permission::Ask => "ask",
                        Permission::Block => "deny",
                    };
                    specific.insert("permissionDecision".into(), word.into());
                    specific
                        .extend((permission != Permission::Allow).then(|| ("permissionDecisionReason".into(), reason)));
                }
                specific.extend(self.updated_input().filter(|_| !self.is_blocked()));
            }
            (EventKind::PermissionRequest, Some(Permission::Block)) => {
                specific.insert("decision".into(), json!({"behavior": "deny", "message": reason}));
            }
            (EventKind::PermissionRequest, Some(Permission::Allow)) => {
                let decision = std::iter::once(("behavior".into(), "allow".into())).chain(self.updated_input());
                specific.insert("decision".into(), Value::Object(decision.collect()));
            }
            (EventKind::Stop | EventKind::SubagentStop | EventKind::ConfigChange, Some(Permission::Block)) => {
                top.extend([("decision".into(), "block".into()), ("reason".into(), reason)]);
            }
            (EventKind::PostToolUse, _) => {
                specific.extend(self.output.clone().map(|output| ("updatedToolOutput".into(), output)));
            }
            _ => {}
        }
        let mut for_user = self.notices.clone();
        if !event.takes_context() {
            for_user.extend(self.context.iter().cloned());
        } else if !self.context.is_empty() {
            specific.insert("additionalContext".into(), self.context.join("\n\n").into());
        }
        if !specific.is_empty() {
            let named = std::iter::once(("hookEventName".into(), event.name().into())).chain(specific);
            top.insert("hookSpecificOutput".into(), Value::Object(named.collect()));
        }
        if !for_user.is_empty() {
            top.insert("systemMessage".into(), for_user.join("\n").into());
        }
        (!top.is_empty()).then_some(Value::Object(top))
    }

    fn updated_input(&self) -> Option<(String, Value)> {
        self.rewritten.clone().map(|input| ("updatedInput".into(), input))
    }
}
