//! The `runs` condition.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::List;

/// A shell call. Each key takes a list and means any of it; option order is free.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Runs {
    /// The program and its leading operands, such as `git push`.
    pub command: List<String>,
    /// One of these options is given.
    pub flags: List<String>,
    /// None of these options is given.
    pub without: List<String>,
    /// An operand after the command fits one of these globs.
    pub args: List<String>,
    /// The output of one of these commands reaches the call, through a pipe or a substitution.
    pub fed_by: List<String>,
    /// The call runs the output of one of these commands as shell text or code.
    pub code_from: List<String>,
    /// Also sees calls on another machine or in a container, as given to `ssh` or `docker exec`.
    pub remote: bool,
}

impl Runs {
    pub fn command(command: &str) -> Self {
        Self { command: List::one(command.to_owned()), ..Self::default() }
    }
}
