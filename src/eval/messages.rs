//! Gathering what hooks say, without repeats and within a bound.

use crate::graph::Hook;

/// How many bytes of messages one hook renders for one event, repeats included.
const MOST_RENDERED: usize = 16_000;

pub fn add(texts: &mut Vec<String>, text: String) {
    if !text.trim().is_empty() && !texts.contains(&text) {
        texts.push(text);
    }
}

pub fn with_doubt(message: String, doubt: Option<&str>) -> String {
    match doubt {
        Some(cause) => format!("{message}\nThis rule might apply, and that could not be told: {cause}."),
        None => message,
    }
}

/// Keeps a hook that matches thousands of calls, files or items from flooding the agent.
pub struct RenderBudget {
    rendered: usize,
    /// How many texts there were before this hook's.
    earlier: usize,
}

impl RenderBudget {
    pub fn new(texts: &[String]) -> Self {
        Self { rendered: 0, earlier: texts.len() }
    }

    pub fn add(&mut self, texts: &mut Vec<String>, text: String) {
        self.rendered += text.len();
        add(texts, text);
    }

    /// True when the budget is spent. If the hook has been saying different things, the reader is told that there is more.
    pub fn stop_if_spent(&self, hook: &Hook, texts: &mut Vec<String>) -> bool {
        let is_spent = self.rendered >= MOST_RENDERED;
        if is_spent && texts.len() > self.earlier + 1 {
            add(texts, format!("Hook {} has more matches, which are left out.", hook.name));
        }
        is_spent
    }
}
