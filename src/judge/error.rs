//! Why a service gave no answer, sorted by what to do about it.

use std::time::Duration;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum JudgeError {
    /// Another try would end the same way.
    #[error("{0}")]
    Final(String),
    /// Worth another try, after the wait that the service asked for, if it named one.
    #[error("{cause}")]
    Transient { cause: String, wait: Option<Duration> },
    /// Worth another try with a shorter prompt.
    #[error("the evidence and the action are too long for the model")]
    TooLong,
    #[error("timed out")]
    TimedOut,
    #[error("not installed")]
    NotInstalled,
}

pub const MALFORMED: &str = "the reply is not a verdict";

impl JudgeError {
    /// A hosted model may do better at once.
    pub fn malformed() -> Self {
        Self::Transient { cause: MALFORMED.into(), wait: Some(Duration::ZERO) }
    }
}
