//! What the caller of `settle` does to the world.

use super::sources::Invocation;
use crate::ticket::{Change, Commit};

pub trait Effects {
    fn commit(&self, changes: &[Change]) -> Result<Commit, String>;
    fn run(&self, invocation: &Invocation) -> Finished;
}

#[derive(Clone)]
pub enum Finished {
    /// Or it was started in the background.
    Succeeded,
    /// It succeeded, and programs that it left running were ended.
    LeftPrograms,
    Failed {
        status: i32,
        output: String,
    },
    /// It could not start, or ran past its time-out.
    Unfinished(String),
}
