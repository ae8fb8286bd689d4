//! Text to tokens, and lists of phrases to look for among them.

use std::ops::Range;

use super::lexicon::respell;
use crate::pattern::matcher::{Part, Role};
use crate::pattern::words::is_word_character;

/// A quotation mark with no partner within this many bytes is a stray one.
const LONGEST_QUOTE: usize = 4000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// The action's own text, whole.
    Payload {
        quoted: bool,
    },
    /// Any other quotation.
    Quote,
    /// A paste, a fenced block or a `>` line.
    Borrowed,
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
    /// A word in standard spelling; empty for the other kinds.
    pub text: String,
    pub range: Range<usize>,
    pub capitalised: bool,
    /// A quotation, or a word straight after a double quotation mark.
    pub is_quoted: bool,
    /// It is written as a path, a file's name or a name in code is.
    pub is_code: bool,
    /// Which part of a pattern matches here.
    pub role: Option<Role>,
}

impl Token {
    pub fn is(&self, word: &str) -> bool {
        self.text == word
    }

    pub fn is_in(&self, list: &List) -> bool {
        list.starts(std::slice::from_ref(self))
    }

    pub fn overlaps(&self, range: &Range<usize>) -> bool {
        self.range.start < range.end && range.start < self.range.end
    }
}

/// Phrases of one or more words.
pub struct List(pub &'static [&'static str]);

impl List {
    pub fn phrases(&self) -> &'static [&'static str] {
        self.0
    }

    /// How many tokens the longest phrase at the start takes.
    pub fn prefix(&self, tokens: &[Token]) -> Option<usize> {
        let first = tokens.first()?.text.as_str();
        let initial = first.as_bytes().first()?;
        let candidates = self.phrases().iter().filter(|phrase| phrase.as_bytes().first() == Some(initial));
        (candidates.filter(|phrase| phrase.starts_with(first)))
            .filter_map(|phrase| {
                let mut words = phrase.split(' ');
                words.try_fold(0, |taken, word| tokens.get(taken)?.is(word).then_some(taken + 1))
            })
            .max()
    }

    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.prefix(tokens).is_some()
    }

    pub fn ends(&self, tokens: &[Token]) -> bool {
        tails(tokens).any(|tail| self.prefix(tail) == Some(tail.len()))
    }

    pub fn within(&self, tokens: &[Token]) -> bool {
        tails(tokens).any(|tail| self.starts(tail))
    }
}

/// The tokens from each position on.
pub fn tails(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    (0..tokens.len()).map(|start| skip(tokens, start))
}

pub fn skip(tokens: &[Token], count: usize) -> &[Token] {
    tokens.get(count..).unwrap_or_default()
}

/// What is left once every leading phrase of these lists is gone.
pub fn strip<'t>(mut tokens: &'t [Token], lists: &[&List]) -> &'t [Token] {
    while let Some(length) = lists.iter().filter_map(|list| list.prefix(tokens)).max() {
        tokens = skip(tokens, length);
    }
    tokens
}

pub fn tokenise(text: &str, parts: &[Part]) -> Vec<Token> {
    let payloads = parts.iter().filter(|part| part.role == Role::Payload).flat_map(|part| &part.ranges);
    let mut payloads: Vec<_> = payloads.cloned().collect();
    payloads.sort_by_key(|range| range.start);
    let mut scanner = Scanner { text, payloads, tokens: Vec::new(), at: 0 };
    while let Some(character) = scanner.rest().chars().next() {
        scanner.step(character);
    }
    let mut tokens = scanner.tokens;
    for part in parts.iter().filter(|part| part.role != Role::Payload) {
        for range in &part.ranges {
            let first = tokens.partition_point(|token| token.range.end <= range.start);
            let covered = tokens.iter_mut().skip(first).take_while(|token| token.overlaps(range));
            covered.for_each(|token| token.role = token.role.or(Some(part.role)));
        }
    }
    tokens
}

struct Scanner<'a> {
    text: &'a str,
    /// In order of their starts.
    payloads: Vec<Range<usize>>,
    tokens: Vec<Token>,
    at: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn step(&mut self, character: char) {
        let rest = self.rest();
        let width = character.len_utf8();
        let spaced = rest.chars().nth(1).is_none_or(char::is_whitespace);
        if let Some(length) = self.borrowed() {
            return self.push(Kind::Borrowed, length);
        }
        if let Some(length) = self.payload_at(self.at) {
            return self.push(Kind::Payload { quoted: false }, length);
        }
        if let Some(length) = self.arrow_to_thread() {
            self.word(length);
            return self.tokens.last_mut().into_iter().for_each(|arrow| arrow.text = "to".to_owned());
        }
        if let Some((kind, length)) = self.quotation(character) {
            return self.push(kind, length);
        }
        match character {
            _ if is_word_character(character) => self.word(word_length(rest)),
            '\n' => self.push(Kind::Newline, width),
            '-' | '=' if rest.get(1..2) == Some(">") => self.word(2),
            '?' | '？' => self.push(Kind::QuestionMark, width),
            '.' if rest.starts_with("..") => self.push(Kind::Pause, rest.len() - rest.trim_start_matches('.').len()),
            '.' if rest.chars().nth(1).is_some_and(is_word_character) => self.at += width,
            '.' | '!' | '。' => self.push(Kind::Stop, width),
            ':' if !rest.chars().nth(1).is_some_and(|next| next.is_ascii_digit() || next == '/') => {
                self.push(Kind::Colon, width);
            }
            ',' | ';' | '(' | ')' | '—' | '–' | '…' | '←' => self.push(Kind::Pause, width),
            '+' | '&' if spaced && self.tokens.last().is_some_and(|last| last.kind == Kind::Word) => self.word(width),
            '-' | '>' if spaced => self.push(Kind::Pause, width),
            _ if !character.is_ascii() && respell(character.encode_utf8(&mut [0; 4])).is_some() => self.word(width),
            _ => self.at += width,
        }
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let role = matches!(kind, Kind::Payload { .. }).then_some(Role::Payload);
        self.tokens.push(Token {
            kind,
            text: String::new(),
            range: self.at..self.at + length,
            capitalised: false,
            is_quoted: kind == Kind::Quote,
            is_code: false,
            role,
        });
        self.at += length;
    }

    fn word(&mut self, length: usize) {
        let written = self.rest().get(..length).unwrap_or_default();
        let lower = written.to_lowercase().replace('’', "'");
        let endings = [("n't", "not"), ("'ll", "will"), ("'re", "are"), ("'ve", "have"), ("'d", "would"), ("'m", "am")];
        let contracted =
            || endings.iter().find_map(|(ending, word)| Some(format!("{} {word}", lower.strip_suffix(ending)?)));
        let expanded = respell(&lower).map(str::to_owned).or_else(contracted).unwrap_or(lower);
        let (range, capitalised) = (self.at..self.at + length, written.starts_with(char::is_uppercase));
        let is_quoted = self.text.get(..self.at).is_some_and(|before| before.ends_with(['"', '“']));
        let is_camel_case = written.starts_with(char::is_lowercase) && written.contains(char::is_uppercase);
        let is_folder = self.rest().get(length..).is_some_and(|after| after == "/" || after.starts_with("/ "));
        let is_code =
            is_camel_case || is_folder || (written.contains(['_', '.']) && written.contains(char::is_alphabetic));
        for word in expanded.split(' ') {
            let text = word.to_owned();
            self.tokens.push(Token {
                kind: Kind::Word,
                text,
                range: range.clone(),
                capitalised,
                is_quoted,
                is_code,
                role: None,
            });
        }
        self.at += length;
    }

    /// The length of the arrow in: "Done." -> thread.
    fn arrow_to_thread(&self) -> Option<usize> {
        self.tokens.last().filter(|last| last.kind == Kind::Payload { quoted: true })?;
        let arrow = ["->", "<-", "→", "←"].into_iter().find(|arrow| self.rest().starts_with(arrow))?;
        let place = self.rest().get(arrow.len()..)?.trim_start();
        ["thread", "slack", "the thread"].iter().any(|word| place.starts_with(word)).then_some(arrow.len())
    }

    fn payload_at(&self, start: usize) -> Option<usize> {
        let found = self.payloads.get(self.payloads.partition_point(|range| range.start < start))?;
        (found.start == start).then_some(found.len())
    }

    /// The length of a paste, a fence or a `>` line that starts here. One that is never closed takes all the rest.
    fn borrowed(&self) -> Option<usize> {
        let rest = self.rest();
        if let Some(tag) = rest.strip_prefix("<pasted_content") {
            // The last closing tag, since pasted text can hold one of its own.
            let closing = format!("</pasted_content{}>", tag.split('>').next().unwrap_or_default());
            return Some(rest.rfind(&closing).map_or(rest.len(), |start| start + closing.len()));
        }
        if rest.starts_with("```") || rest.starts_with("~~~") {
            let inside = rest.trim_start_matches(['`', '~']);
            let fence = rest.strip_suffix(inside)?;
            return Some(inside.find(fence).map_or(rest.len(), |start| start + 2 * fence.len()));
        }
        let starts_line = || self.tokens.last().is_none_or(|token| token.kind == Kind::Newline);
        (rest.starts_with('>') && starts_line()).then(|| rest.find('\n').unwrap_or(rest.len()))
    }

    fn quotation(&self, opening: char) -> Option<(Kind, usize)> {
        let closing: &[char] = match opening {
            '"' | '“' | '„' => &['"', '”', '“'],
            '\'' | '‘' => &['\'', '’'],
            '`' => &['`'],
            '«' => &['»'],
            '「' => &['」'],
            _ => return None,
        };
        if self.text.get(..self.at)?.ends_with(is_word_character) {
            return None;
        }
        let rest = self.rest();
        let inside = rest.get(opening.len_utf8()..)?;
        if let Some(length) = self.payload_at(self.at + opening.len_utf8())
            && let Some(after) = inside.get(length..)?.trim_start_matches(['.', ',']).strip_prefix(closing)
        {
            return Some((Kind::Payload { quoted: true }, rest.len() - after.len()));
        }
        let (end, after) = inside.char_indices().take_while(|(at, _)| *at < LONGEST_QUOTE).find_map(|(at, _)| {
            let after = inside.get(at..)?.strip_prefix(closing)?;
            (!after.starts_with(is_word_character)).then_some((at, after))
        })?;
        // Marks around one word, as in `main`, only set it off.
        let quoted = inside.get(..end)?;
        quoted.contains(char::is_whitespace).then_some((Kind::Quote, rest.len() - after.len()))
    }
}

/// A word keeps its inner dots and apostrophes.
fn word_length(text: &str) -> usize {
    let ends = |&(at, character): &(usize, char)| {
        let joins = || text.get(at + character.len_utf8()..).is_some_and(|next| next.starts_with(is_word_character));
        !(is_word_character(character) || (matches!(character, '.' | '\'' | '’') && joins()))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}
