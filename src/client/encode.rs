//! From a reply to the JSON that a client honours.

use serde_json::Value;

use super::{claude, codex, copilot, cursor, gemini, opencode};
use crate::event::{Client, Event, Reply};

impl Client {
    /// `None` is silence. The exit status that goes with it is always 0.
    pub fn encode(self, event: &Event, reply: &Reply) -> Option<Value> {
        let mut reply = reply.clone();
        reply.fit_to(event);
        let encode = match self {
            Self::Claude => claude::reply::encode,
            Self::Codex => codex::reply::encode,
            Self::Gemini => gemini::reply::encode,
            Self::Copilot => copilot::reply::encode,
            Self::OpenCode => opencode::reply::encode,
            Self::Cursor => cursor::encode,
        };
        encode(event, &reply).finish()
    }
}
