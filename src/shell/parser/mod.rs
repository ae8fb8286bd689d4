//! A recursive-descent parser for Bash, with byte spans and bounded depth and work.

mod commands;
mod redirects;
mod words;

use std::cell::Cell;
use std::rc::Rc;

use super::ast::List;
pub use words::decode_escapes;

/// How deep commands and expansions may nest in one text.
const MAX_DEPTH: usize = 32;

/// How many times over the text may be scanned ahead to tell `((` arithmetic from two subshells.
const LOOKAHEAD_PASSES: usize = MAX_DEPTH;

/// The tree is built before anything else is counted, and takes up to a kilobyte for each command, word and expansion.
const MAX_PIECES: usize = 100_000;
const MAX_BYTES: usize = 2 << 20;

/// The one error after which guessing at the text's calls is no use.
pub const TOO_LARGE: &str = "it has more than 2 MB or 100,000 commands, words and expansions";

type Parsed<T> = Result<T, String>;

pub fn parse(source: &Rc<str>) -> Parsed<List> {
    if source.len() > MAX_BYTES {
        return Err(TOO_LARGE.to_owned());
    }
    Parser::new(source, 0, &Cell::new(0)).whole()
}

struct Parser<'a> {
    source: &'a Rc<str>,
    at: usize,
    depth: usize,
    lookahead: usize,
    /// Shared with the parsers of the backticks and heredocs inside.
    pieces: &'a Cell<usize>,
    heredocs: Vec<redirects::Pending>,
    /// Inside `$(`, where a heredoc may end at `EOF)`.
    in_substitution: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Rc<str>, depth: usize, pieces: &'a Cell<usize>) -> Self {
        let lookahead = source.len().saturating_mul(LOOKAHEAD_PASSES);
        Parser { source, at: 0, depth, lookahead, pieces, heredocs: Vec::new(), in_substitution: false }
    }

    fn whole(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if self.peek().is_some() { Err(self.unexpected()) } else { Ok(list) }
    }

    fn count_piece(&self) -> Parsed<()> {
        self.pieces.set(self.pieces.get() + 1);
        if self.pieces.get() > MAX_PIECES { Err(TOO_LARGE.to_owned()) } else { Ok(()) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.count_piece()?;
        if self.depth >= MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn rest(&self) -> &'a str {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn since(&self, start: usize) -> &'a str {
        self.source.get(start..self.at).unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().find(|character| !wanted(character)).unwrap_or(self.rest().len());
        self.since(start)
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.rest()
            .strip_prefix(keyword)
            .is_some_and(|after| after.chars().next().is_none_or(ends_word) || after.starts_with("\\\n "))
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.missing(keyword)) }
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.missing(text)) }
    }

    /// Skips spaces, continued lines and a comment.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some('#') {
            self.take_while(|character| character != '\n');
        }
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.heredoc_bodies()?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn missing(&self, text: &str) -> String {
        format!("`{text}` is missing at byte {}", self.at)
    }

    fn unexpected(&self) -> String {
        match self.peek() {
            Some(character) => format!("`{}` is out of place at byte {}", character.escape_default(), self.at),
            None => "it ends too early".to_owned(),
        }
    }
}

fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

fn in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a variable could have this name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(in_name)
}
