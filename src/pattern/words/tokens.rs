//! Text as words and punctuation.

use std::ops::Range;

use unicode_general_category::{GeneralCategory, get_general_category};

use super::pastes::paste_at;

/// A quotation mark with no partner within this many bytes is a stray one.
const LONGEST_QUOTE: usize = 4000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also a symbol that may stand for a word, such as `&` or an emoji.
    Word,
    /// One of the ranges that the caller asked to have kept whole, with any quotation marks around it.
    Kept,
    /// A quotation of several words, with its marks.
    Quote,
    /// A paste, a fenced or indented block, a `>` line, a shell's `$` line, or a line that Git passes on from a server.
    Borrowed,
    /// The bullet or number that starts a list item.
    Item,
    /// A comma, dash, bracket or semicolon.
    Pause,
    Colon,
    Stop,
    QuestionMark,
    Newline,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

impl Token {
    pub fn text<'t>(&self, text: &'t str) -> &'t str {
        text.get(self.range.clone()).unwrap_or_default()
    }

    /// The tokens between a quotation's marks.
    pub fn inside(&self, text: &str, kept_in: impl Fn(&str) -> Vec<Range<usize>>) -> Vec<Token> {
        let mut inner = self.text(text).chars();
        let start = self.range.start + inner.next().map_or(0, char::len_utf8);
        inner.next_back();
        let shift = |token: Token| Token { range: token.range.start + start..token.range.end + start, ..token };
        tokenise(inner.as_str(), &kept_in(inner.as_str())).into_iter().map(shift).collect()
    }
}

/// `_`, or a Unicode letter or number. Combining marks are not, although `char::is_alphanumeric` takes some.
pub fn is_word_character(character: char) -> bool {
    use GeneralCategory::*;
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    let category = get_general_category(character);
    matches!(category, UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter)
        || matches!(category, DecimalNumber | LetterNumber | OtherNumber)
}

/// `kept` must be in the order of their starts.
pub fn tokenise(text: &str, kept: &[Range<usize>]) -> Vec<Token> {
    scan(text, kept, |cursor| cursor.token())
}

/// Every word, those inside quotations and pastes too.
pub fn words_and_marks(text: &str) -> Vec<Token> {
    scan(text, &[], |cursor| cursor.word_or_mark())
}

fn scan(text: &str, kept: &[Range<usize>], token_at: impl Fn(&Cursor) -> Option<(Kind, usize)>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while let Some((before, rest)) = text.split_at_checked(at)
        && let Some(first) = rest.chars().next()
    {
        let starts_line = tokens.last().is_none_or(|last| last.kind == Kind::Newline);
        let cursor = Cursor { before, rest, first, starts_line, kept };
        match token_at(&cursor) {
            Some((kind, length)) => {
                tokens.push(Token { kind, range: at..at + length });
                at += length;
            }
            None => at += first.len_utf8(),
        }
    }
    tokens
}

struct Cursor<'a> {
    before: &'a str,
    rest: &'a str,
    first: char,
    starts_line: bool,
    kept: &'a [Range<usize>],
}

impl Cursor<'_> {
    /// The kind and length of the token that starts here, if any does.
    fn token(&self) -> Option<(Kind, usize)> {
        if let Some(length) = self.borrowed() {
            return Some((Kind::Borrowed, length));
        }
        if let Some(length) = self.kept_at(self.before.len()) {
            return Some((Kind::Kept, length));
        }
        if let Some(length) = self.list_marker() {
            return Some((Kind::Item, length));
        }
        self.quotation().or_else(|| self.word_or_mark())
    }

    fn word_or_mark(&self) -> Option<(Kind, usize)> {
        let next = self.rest.chars().nth(1);
        let is_spaced = next.is_none_or(char::is_whitespace);
        let is_doubled = next == Some(self.first);
        let option = self
            .rest
            .strip_prefix("--")
            .or(self.rest.strip_prefix('-'))
            .filter(|it| it.starts_with(char::is_alphabetic));
        if let Some(name) = option {
            return Some((Kind::Word, self.rest.len() - name.len() + word_length(name)));
        }
        let kind = match self.first {
            _ if is_unspaced_script(self.first) => Kind::Word,
            _ if is_word_character(self.first) => return Some((Kind::Word, word_length(self.rest))),
            '-' | '=' if next == Some('>') => return Some((Kind::Word, 2)),
            '&' | '+' => return Some((Kind::Word, if is_doubled { 2 } else { 1 })),
            '.' if is_doubled => return Some((Kind::Pause, self.rest.len() - self.rest.trim_start_matches('.').len())),
            '.' if next.is_some_and(is_word_character) || self.before.ends_with(' ') => return None,
            ':' if next == Some('/') => return None,
            '\n' => Kind::Newline,
            '?' | '？' => Kind::QuestionMark,
            '.' | '!' | '。' | '！' => Kind::Stop,
            ':' | '：' => Kind::Colon,
            ',' | ';' | '(' | ')' | '—' | '–' | '…' | '←' | '，' | '、' => Kind::Pause,
            '-' | '>' if is_spaced => Kind::Pause,
            '→' => Kind::Word,
            other if get_general_category(other) == GeneralCategory::OtherSymbol => Kind::Word,
            _ => return None,
        };
        Some((kind, self.first.len_utf8()))
    }

    fn kept_at(&self, start: usize) -> Option<usize> {
        let found = self.kept.get(self.kept.partition_point(|range| range.start < start))?;
        (found.start == start && !found.is_empty()).then_some(found.len())
    }

    /// A fence that is never closed takes all the rest.
    fn borrowed(&self) -> Option<usize> {
        if let Some(paste) = paste_at(self.rest) {
            return Some(paste.length);
        }
        if self.rest.starts_with("```") || self.rest.starts_with("~~~") {
            let inside = self.rest.trim_start_matches(['`', '~']);
            let fence = self.rest.strip_suffix(inside)?;
            return Some(inside.find(fence).map_or(self.rest.len(), |start| start + 2 * fence.len()));
        }
        let is_marked = [">", "$ ", "% ", "❯", "remote: "].iter().any(|mark| self.rest.starts_with(mark));
        let is_code = self.before.ends_with("\n    ") && self.first.is_alphabetic();
        let is_quoted_line = self.starts_line && (is_marked || is_code);
        is_quoted_line.then(|| self.rest.find('\n').unwrap_or(self.rest.len()))
    }

    fn list_marker(&self) -> Option<usize> {
        if !self.starts_line {
            return None;
        }
        let after = match self.first {
            '0'..='9' => self.rest.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix(['.', ')'])?,
            _ => self.rest.strip_prefix(['-', '*', '•'])?,
        };
        after.starts_with(' ').then(|| self.rest.len() - after.len())
    }

    fn quotation(&self) -> Option<(Kind, usize)> {
        let closing: &[char] = match self.first {
            '"' | '“' | '„' => &['"', '”', '“'],
            '\'' | '‘' => &['\'', '’'],
            '`' => &['`'],
            '«' => &['»'],
            '「' => &['」'],
            _ => return None,
        };
        if self.before.ends_with(is_word_character) {
            return None;
        }
        let inside = self.rest.strip_prefix(self.first)?;
        if let Some(length) = self.kept_at(self.before.len() + self.first.len_utf8())
            && let Some(after) = inside.get(length..)?.trim_start_matches(['.', ',']).strip_prefix(closing)
        {
            return Some((Kind::Kept, self.rest.len() - after.len()));
        }
        let mut nearby = inside.char_indices().take_while(|(at, _)| *at < LONGEST_QUOTE);
        let (quoted, after) = nearby.find_map(|(at, _)| {
            let (quoted, rest) = inside.split_at_checked(at)?;
            let after = rest.strip_prefix(closing)?;
            (!after.starts_with(is_word_character)).then_some((quoted, after))
        })?;
        // Marks around one word, as in `main`, only set it off.
        let is_sentence =
            quoted.contains(char::is_whitespace) || (quoted.len() > 2 && quoted.ends_with(['.', '!', '?']));
        is_sentence.then_some((Kind::Quote, self.rest.len() - after.len()))
    }
}

/// Chinese and Japanese put no spaces between words, so each character is read as one.
fn is_unspaced_script(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// A word keeps its inner dots, hyphens and apostrophes, and a time of day its colon.
fn word_length(text: &str) -> usize {
    let is_letter = |character| is_word_character(character) && !is_unspaced_script(character);
    let ends_word = |&(at, character): &(usize, char)| {
        let after = text.get(at + character.len_utf8()..).unwrap_or_default();
        match character {
            '.' | '-' | '\'' | '’' => !after.starts_with(is_letter),
            ':' => !after.starts_with(|digit: char| digit.is_ascii_digit()),
            other => !is_letter(other),
        }
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}
