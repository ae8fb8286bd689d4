//! The parser's place in the text, and its limits.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::shell::ast::Part;

/// How deep commands and expansions may nest in one text.
const MAX_DEPTH: usize = 32;

/// How many times over the text may be scanned ahead to tell `((` arithmetic from two subshells.
const LOOKAHEAD_PASSES: usize = MAX_DEPTH;

/// The tree is built before anything else is counted, and takes up to a kilobyte for each command, word and expansion.
const MAX_PIECES: usize = 100_000;
pub const MAX_BYTES: usize = 2 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    /// The one error after which guessing at the text's calls is no use.
    #[error("it has more than 2 MB or 100,000 commands, words and expansions")]
    TooLarge,
    #[error("it nests more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("`{text}` is missing at byte {at}")]
    Missing { text: &'static str, at: usize },
    #[error("`{}` is out of place at byte {at}", character.escape_default())]
    OutOfPlace { character: char, at: usize },
    #[error("it ends too early")]
    EndsEarly,
}

pub type Parsed<T> = Result<T, ParseError>;

/// A heredoc whose body starts after the next newline.
pub struct PendingHeredoc {
    pub delimiter: String,
    pub quoted: bool,
    pub strips_tabs: bool,
    pub body: Rc<OnceCell<Vec<Part>>>,
}

pub struct Parser<'a> {
    pub source: &'a Rc<str>,
    pub at: usize,
    pub depth: usize,
    pub lookahead: usize,
    /// Shared with the parsers of the backticks and heredocs inside.
    pub pieces: &'a Cell<usize>,
    pub heredocs: Vec<PendingHeredoc>,
    /// Inside `$(`, where a heredoc may end at `EOF)`.
    pub in_substitution: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Rc<str>, depth: usize, pieces: &'a Cell<usize>) -> Self {
        let lookahead = source.len().saturating_mul(LOOKAHEAD_PASSES);
        Parser { source, at: 0, depth, lookahead, pieces, heredocs: Vec::new(), in_substitution: false }
    }

    pub fn count_piece(&self) -> Parsed<()> {
        self.pieces.set(self.pieces.get() + 1);
        if self.pieces.get() > MAX_PIECES { Err(ParseError::TooLarge) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.count_piece()?;
        if self.depth >= MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn rest(&self) -> &'a str {
        self.source.get(self.at..).unwrap_or_default()
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.source.get(start..self.at).unwrap_or_default()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().find(|character| !wanted(character)).unwrap_or(self.rest().len());
        self.since(start)
    }

    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.rest()
            .strip_prefix(keyword)
            .is_some_and(|after| after.chars().next().is_none_or(ends_word) || after.starts_with("\\\n "))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &'static str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.missing(keyword)) }
    }

    pub fn expect(&mut self, text: &'static str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.missing(text)) }
    }

    /// Skips spaces, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some('#') {
            self.take_while(|character| character != '\n');
        }
    }

    pub fn missing(&self, text: &'static str) -> ParseError {
        ParseError::Missing { text, at: self.at }
    }

    pub fn unexpected(&self) -> ParseError {
        match self.peek() {
            Some(character) => ParseError::OutOfPlace { character, at: self.at },
            None => ParseError::EndsEarly,
        }
    }
}

pub fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

pub fn in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a variable could have this name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(in_name)
}

/// Where a run of parts stands, which decides what ends it and what is special in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    None,
    Double,
    Heredoc,
    Parameter {
        quoted: bool,
    },
    /// Arithmetic and extended globs, up to the `)` that balances.
    Parentheses,
}

impl Quoting {
    pub fn is_quoted(self) -> bool {
        matches!(self, Quoting::Double | Quoting::Heredoc | Quoting::Parameter { quoted: true })
    }
}
