//! The environment that the providers of facts read and pass on.

use std::time::Duration;

use crate::sys::program::{self, Failure, Output, Run};

pub fn home() -> String {
    std::env::home_dir().map(|home| home.to_string_lossy().into_owned()).unwrap_or_default()
}

pub fn variable(name: &str) -> Option<String> {
    // The standard library may panic on a name that no variable can have.
    (!name.is_empty() && !name.contains(['=', '\0'])).then(|| std::env::var(name).ok()).flatten()
}

/// This process's environment with some changes. The default has none.
#[derive(Debug, Clone, Default)]
pub struct Environment {
    changes: Vec<(String, Option<String>)>,
}

impl Environment {
    /// An environment with no variables.
    pub fn cleared() -> Self {
        Self { changes: std::env::vars_os().filter_map(|(name, _)| Some((name.into_string().ok()?, None))).collect() }
    }

    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.changes.push((name.to_owned(), Some(value.into())));
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.changes.push((name.to_owned(), None));
        self
    }

    /// An empty variable counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        let change = self.changes.iter().rfind(|(changed, _)| changed == name);
        change.map_or_else(|| std::env::var(name).ok(), |(_, value)| value.clone()).filter(|value| !value.is_empty())
    }

    pub fn run(&self, argv: &[&str], timeout: Duration) -> Result<Output, Failure> {
        let argv: Vec<String> = argv.iter().map(|&word| word.to_owned()).collect();
        program::run(&Run { argv: &argv, timeout, env: self.changes.clone(), ..Run::default() })
    }
}
