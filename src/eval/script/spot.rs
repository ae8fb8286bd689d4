//! Where a value stands in a script.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Atom {
    Char(char),
    /// By its number.
    Hole(usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Quoting {
    #[default]
    None,
    Single,
    /// `$'…'`.
    Escaped,
    Double,
    Heredoc,
    /// One whose delimiter is quoted, so that nothing in it is expanded.
    LiteralHeredoc,
    Comment,
}

/// What a value may hold in a place where the script itself goes on to evaluate it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowed {
    #[default]
    Anything,
    /// Nothing that could end a string or call anything.
    PlainText,
    /// The same, and no space.
    PlainWord,
    Number,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spot {
    /// In the shell that reads the value.
    pub quoting: Quoting,
    /// In each shell around that one, from the inside out.
    pub around: Vec<Quoting>,
    pub allowed: Allowed,
    pub in_backticks: bool,
}

/// A literal heredoc with a hole in it, which must be made an ordinary one. The ranges count atoms.
pub struct LiteralHeredoc {
    pub delimiter: String,
    pub written: Range<usize>,
    pub body: Range<usize>,
}

#[derive(Default)]
pub struct Scanned {
    pub spots: BTreeMap<usize, Spot>,
    pub literal_heredocs: Vec<LiteralHeredoc>,
}
