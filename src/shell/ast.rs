//! The shape of a parsed command line. It keeps only what decides which calls happen, and with which words.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub type List = Vec<Statement>;

/// Pipelines joined by `&&` and `||`.
pub struct Statement {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    First,
    And,
    Or,
}

pub struct Pipeline {
    pub joint: Joint,
    pub negated: bool,
    pub timed: bool,
    pub pipes_errors: bool,
    pub commands: Vec<Command>,
}

impl Pipeline {
    pub fn of(joint: Joint, commands: Vec<Command>) -> Pipeline {
        Pipeline { joint, negated: false, timed: false, pipes_errors: false, commands }
    }
}

pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
    /// The text that spans point into. Backticks and heredocs have their own, since escapes come off first.
    pub source: Rc<str>,
    pub span: Range<usize>,
}

pub enum Kind {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    Subshell(List),
    Group(List),
    If {
        arms: Vec<Arm>,
        otherwise: List,
    },
    /// The subject and the patterns, and the lists of which one may run.
    Case {
        words: Vec<Word>,
        branches: Vec<List>,
    },
    /// Also `until`, and zsh's `repeat`.
    While {
        test: List,
        body: List,
    },
    /// `for` and `select`. No `values` means the positional parameters.
    For {
        name: String,
        values: Option<Vec<Word>>,
        body: List,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// `[[ … ]]` and `(( … ))`, which start nothing but their substitutions.
    Test(Vec<Word>),
}

/// The `if` or one `elif`.
pub struct Arm {
    pub test: List,
    pub body: List,
}

pub struct Assignment {
    pub name: String,
    pub appends: bool,
    pub value: Word,
}

pub struct Redirect {
    pub descriptor: Option<u32>,
    pub target: Target,
    pub span: Range<usize>,
}

pub enum Target {
    Read(Word),
    Write(Word),
    Append(Word),
    ReadWrite(Word),
    /// `>&word`: a descriptor if the word is a number or `-`, else a file.
    Duplicate(Word),
    HereString(Word),
    /// Filled in when the parser reaches the end of the line.
    Heredoc(Rc<OnceCell<Vec<Part>>>),
}

pub struct Word {
    pub parts: Vec<Part>,
    pub span: Range<usize>,
}

impl Word {
    /// The text of a word that has no quoting or expansion.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }
}

pub enum Part {
    /// Unquoted text, in which wildcards, braces and `~` are live.
    Bare(String),
    Quoted(String),
    Variable(Variable),
    Substitution {
        body: List,
        quoted: bool,
        shown: String,
    },
    Process {
        body: List,
        is_output: bool,
        shown: String,
    },
    /// Arithmetic, or a parameter expansion whose value is not worked out.
    Computed {
        inner: Vec<Part>,
        shown: String,
    },
    Array(Vec<Word>),
}

/// `$name`, `${name}`, `${name[2]}`, `${name:-fallback}`, `${name:?}` or zsh's `$name:h`.
#[derive(Default)]
pub struct Variable {
    pub name: String,
    /// What stands between the brackets, unless it asks for every element.
    pub subscript: Option<String>,
    pub quoted: bool,
    pub fallback: Option<Vec<Part>>,
    /// The shell stops if it is empty.
    pub required: bool,
    /// Text is trimmed or replaced in it, as in `${name%/}`, which leaves an empty one empty.
    pub edited: bool,
    /// The letters of zsh's path modifiers.
    pub modifiers: String,
    pub shown: String,
}
