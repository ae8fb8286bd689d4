//! Claude Code's version, and what our lines need of it.

use std::fmt;
use std::time::Duration;

use crate::sys::program::{self, Run};

/// Before this, `args` is dropped.
pub const READS_ARGS: Version = Version { major: 2, minor: 1, patch: 139 };
/// Before this, `onFailure` is ignored.
pub const FAILS_CLOSED: Version = Version { major: 2, minor: 1, patch: 295 };
/// Before this, there is no `PreSkillShellCommand`, and its key in the settings opens a warning dialog.
pub const REPORTS_SKILL_COMMANDS: Version = Version { major: 2, minor: 1, patch: 332 };

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    major: u32,
    minor: u32,
    patch: u32,
}

impl Version {
    /// From a hook's `AI_AGENT`, such as `claude-code_2-1-358_harness`.
    pub fn of_agent(agent: &str) -> Option<Self> {
        Self::parse(agent.strip_prefix("claude-code_")?.split('_').next()?, '-')
    }

    /// Asks the `claude` on `PATH`.
    pub fn installed() -> Option<Self> {
        let argv = ["claude", "--version"].map(String::from);
        let output = program::run(&Run { argv: &argv, timeout: TIMEOUT, ..Run::default() }).ok()?;
        Self::parse(output.stdout.split_whitespace().next()?, '.')
    }

    fn parse(text: &str, separator: char) -> Option<Self> {
        let mut numbers = text.split(separator).map(str::parse);
        Some(Self { major: numbers.next()?.ok()?, minor: numbers.next()?.ok()?, patch: numbers.next()?.ok()? })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
