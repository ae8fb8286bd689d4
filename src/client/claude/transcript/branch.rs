//! Telling the conversation that stands from what was rewound.
//!
//! A rewind removes nothing: the next line just takes the parent of the rewound prompt. Parallel calls and hook output
//! are off the chain of parents too, but never follow a prompt that is. So between a line and its parent, everything
//! from the first prompt on is rewound, and the rest stands.

use std::io;
use std::path::Path;

use memchr::memmem::Finder;

use super::lines::Backward;
use crate::client::claude::record::{Line, Parent, Speech};

/// How far to look for a parent once a whole-file search for another has failed.
const SEARCH_IN_BROKEN_FILE: u64 = 4 << 20;

enum Next {
    /// No line has named a parent, so the next one is on the chain.
    Any,
    Parent(String),
    /// The chain has reached its start.
    Nothing,
}

/// What is known of the lines between one on the chain and its parent.
#[derive(Clone, Copy, PartialEq)]
enum Between {
    Unexamined,
    /// The parent's line is not in the file, which is no rewind.
    ParentLost,
    NoPrompt,
    /// The offset of the first prompt.
    RewoundFrom(u64),
}

/// Follows the chain of parents while a file is read backwards.
pub struct Branch<'a> {
    path: &'a Path,
    next: Next,
    between: Between,
    broken: bool,
}

impl<'a> Branch<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, next: Next::Any, between: Between::Unexamined, broken: false }
    }

    /// Whether everything older was rewound.
    pub fn has_ended(&self) -> bool {
        matches!(self.next, Next::Nothing)
    }

    /// Takes the next older line and says whether it stands. Gaps are common, so one is looked into only for a line
    /// that `matters`; any other line in it is taken to stand.
    pub fn step_back(&mut self, offset: u64, line: &Line, matters: bool) -> io::Result<bool> {
        let uuid = line.uuid.name();
        if uuid.is_empty() || line.is_sidechain.is_true() {
            return Ok(!self.has_ended());
        }
        match &self.next {
            Next::Nothing => return Ok(false),
            Next::Parent(parent) if parent != uuid => {
                if self.between == Between::Unexamined && matters {
                    self.between = self.examine(parent, offset, line)?;
                }
                match self.between {
                    Between::RewoundFrom(start) => return Ok(offset < start),
                    Between::Unexamined | Between::NoPrompt => return Ok(true),
                    // The chain goes on from here.
                    Between::ParentLost => self.broken = true,
                }
            }
            Next::Parent(_) | Next::Any => {}
        }
        self.between = Between::Unexamined;
        self.next = match line.parent() {
            Parent::Line(parent) => Next::Parent(parent.to_owned()),
            Parent::Start => Next::Nothing,
            Parent::Unknown => Next::Any,
        };
        Ok(true)
    }

    fn examine(&self, parent: &str, offset: u64, line: &Line) -> io::Result<Between> {
        let Some(parent_offset) = self.find(parent, offset)? else { return Ok(Between::ParentLost) };
        let mut between = if Speech::is_sent(line) { Between::RewoundFrom(offset) } else { Between::NoPrompt };
        let mut lines = Backward::new(self.path, offset);
        while let Some((start, bytes)) = lines.previous()?.filter(|(start, _)| *start > parent_offset) {
            if Line::with(bytes, Speech::is_sent) == Some(true) {
                between = Between::RewoundFrom(start);
            }
        }
        Ok(between)
    }

    fn find(&self, uuid: &str, before: u64) -> io::Result<Option<u64>> {
        let floor = if self.broken { before.saturating_sub(SEARCH_IN_BROKEN_FILE) } else { 0 };
        let finder = Finder::new(uuid);
        let mut lines = Backward::new(self.path, before);
        while let Some((start, bytes)) = lines.previous()?.filter(|(start, _)| *start >= floor) {
            if finder.find(bytes).is_some() && Line::with(bytes, |line| line.uuid.name() == uuid) == Some(true) {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }
}
