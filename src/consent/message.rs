//! A message as a row of clauses, each knowing how it joins the one before.

use std::ops::Range;

use super::idiom::without_idioms;
use super::lexicon::*;
use super::tokens::{Kind, Token, strip, tokenise};
use super::topic::starts_with_verb;
use crate::pattern::matcher::{Part, Role};

/// In words. Some rules cost the square of a clause's length.
const LONGEST_CLAUSE: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The message's first clause, or nothing but a sentence's end.
    None,
    Pause,
    Colon,
    And,
    /// Also the next item of a numbered list.
    Then,
    But,
    /// "so", "because" and "since": what follows stands on its own.
    So,
    Or,
}

#[derive(Debug, Clone)]
pub struct Clause {
    /// Never empty, and without punctuation.
    pub tokens: Vec<Token>,
    pub link: Link,
    pub sentence: usize,
    /// The sentence ends in a question mark.
    pub question: bool,
    /// The clause whose colon introduces this one, in the same sentence or an earlier one.
    pub heading: Option<usize>,
    /// It ran past `LONGEST_CLAUSE` and has lost its end, so it neither asks for anything nor is harmless.
    pub is_cut: bool,
}

impl Clause {
    /// The clause from its verb on, if it is a request.
    pub fn body(&self) -> &[Token] {
        from_the_verb(&self.tokens)
    }

    pub fn is_statement(&self) -> bool {
        let body = self.body();
        let is_past = |token: &Token| token.text.ends_with("ed") || token.is_in(&REPORTING);
        SUBJECTS.starts(strip(body, &[&DELAY, &SUPPOSING]))
            || FINITE.within(body)
            || (!starts_with_verb(body) && body.get(1..3).is_some_and(|verb| SEEMING.starts(verb)))
            || (!starts_with_verb(body) && body.iter().skip(1).any(is_past))
    }
}

pub fn from_the_verb(words: &[Token]) -> &[Token] {
    strip(words, &[&OPENERS, &POLITE, &ASSENT, &NODS])
}

#[derive(Debug, Default)]
pub struct Message {
    pub clauses: Vec<Clause>,
    /// Pastes, fences and `>` lines.
    pub borrowed: Vec<Range<usize>>,
}

impl Message {
    pub fn parse(text: &str, parts: &[Part], is_speech: bool) -> Self {
        let tokens = without_idioms(&tokenise(text, parts), is_speech);
        let mut builder = Builder::default();
        for (index, token) in tokens.iter().enumerate() {
            let previous = index.checked_sub(1).and_then(|previous| tokens.get(previous));
            builder.take(text, token, previous, tokens.get(index + 1));
        }
        builder.end_sentence(false);
        builder.message
    }

    /// The indexes of the clauses that share a sentence with this one.
    pub fn sentence_of(&self, index: usize) -> Range<usize> {
        let sentence = self.clauses.get(index).map_or(usize::MAX, |clause| clause.sentence);
        let start = self.clauses.partition_point(|clause| clause.sentence < sentence);
        start..self.clauses.partition_point(|clause| clause.sentence <= sentence)
    }

    pub fn slice(&self, range: Range<usize>) -> &[Clause] {
        self.clauses.get(range).unwrap_or_default()
    }

    /// The clause and the token where a match starts.
    pub fn locate(&self, range: &Range<usize>) -> Option<(usize, usize)> {
        let ends_before = |clause: &Clause| clause.tokens.last().is_some_and(|last| last.range.end <= range.start);
        let index = self.clauses.partition_point(ends_before);
        Some((index, self.clauses.get(index)?.tokens.iter().position(|token| token.overlaps(range))?))
    }

    /// The bytes of the sentence around a clause.
    pub fn span(&self, index: usize) -> Option<Range<usize>> {
        let clauses = self.slice(self.sentence_of(index));
        Some(clauses.first()?.tokens.first()?.range.start..clauses.last()?.tokens.last()?.range.end)
    }
}

#[derive(Default)]
struct Builder {
    message: Message,
    open: Vec<Token>,
    link: Option<Link>,
    sentence: usize,
    heading: Option<Heading>,
}

#[derive(Clone, Copy)]
struct Heading {
    clause: usize,
    reach: Reach,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Line,
    Paragraph,
    /// Nothing marks where someone else's words end.
    Message,
}

impl Builder {
    fn take(&mut self, text: &str, token: &Token, previous: Option<&Token>, next: Option<&Token>) {
        let next_is = |kind| next.is_some_and(|next| next.kind == kind);
        let starts_line = previous.is_none_or(|previous| previous.kind == Kind::Newline);
        match token.kind {
            Kind::Word
                if starts_line
                    && token.text.parse::<u8>().is_ok()
                    && (next_is(Kind::Stop) || next_is(Kind::Pause))
                    && token.role.is_none() =>
            {
                self.link = Some(Link::Then);
            }
            Kind::Word => match conjunction(token, next) {
                Some(link) => self.end_clause(link),
                None => {
                    if self.lacks_comma_before(token) {
                        self.end_clause(Link::Pause);
                    }
                    self.open.push(token.clone());
                }
            },
            Kind::Payload { .. } | Kind::Quote => {
                self.open.push(token.clone());
                let inside =
                    text.get(token.range.clone()).unwrap_or_default().trim_end_matches(['"', '”', '\'', '’', '`']);
                if inside.ends_with(['.', '!', '?']) && next.is_some_and(|next| next.capitalised && next.role.is_none())
                {
                    self.end_sentence(false);
                }
            }
            Kind::Borrowed => {
                self.end_sentence(false);
                self.heading = None;
                self.message.borrowed.push(token.range.clone());
            }
            Kind::Pause => self.end_clause(Link::Pause),
            Kind::Colon => self.start_heading(if next_is(Kind::Newline) { Reach::Paragraph } else { Reach::Line }),
            Kind::Stop => self.end_sentence(false),
            Kind::QuestionMark => self.end_sentence(true),
            Kind::Newline => self.end_line(previous, starts_line),
        }
    }

    /// "no just the reply", and the "no wait" that runs on from a quotation.
    fn lacks_comma_before(&self, word: &Token) -> bool {
        match self.open.as_slice() {
            [no] if no.is("no") => ["just", "leave", "skip", "forget"].iter().any(|verb| word.is(verb)),
            [text] if text.kind == (Kind::Payload { quoted: true }) && !word.is_in(&FINITE) => {
                [&SPEAK, &OPENERS].iter().any(|list| word.is_in(list))
            }
            [.., last] if last.role == Some(Role::Payload) => {
                last.kind == (Kind::Payload { quoted: true }) && word.is_in(&ADDING)
            }
            [.., last] => last.kind == Kind::Quote && word.is_in(&CORRECTING),
            [] => false,
        }
    }

    fn end_line(&mut self, last: Option<&Token>, blank: bool) {
        let dangles = |last: &Token| last.kind == Kind::Pause || last.is_in(&DANGLING);
        if last.is_some_and(dangles) {
            return;
        }
        if CORRESPONDENCE.within(&self.open)
            && self.open.iter().any(|token| token.is("from"))
            && !starts_with_verb(&self.open)
        {
            self.start_heading(Reach::Message);
        } else if POINTERS.ends(&self.open) && (REPORTING.within(&self.open) || NEGATION.within(&self.open)) {
            self.start_heading(Reach::Paragraph);
        }
        self.end_sentence(false);
        let clauses = self.message.clauses.len();
        self.heading = self.heading.filter(|heading| match heading.reach {
            Reach::Line => false,
            Reach::Paragraph => !blank || heading.clause + 1 == clauses,
            Reach::Message => true,
        });
    }

    fn start_heading(&mut self, reach: Reach) {
        let reported = reach == Reach::Message || (reach == Reach::Paragraph && REPORTING.within(&self.open));
        // In "next steps (after review):" the bracket has already ended the clause.
        let had_words = !self.open.is_empty()
            || self
                .message
                .clauses
                .last()
                .is_some_and(|last| last.sentence == self.sentence && self.link == Some(Link::Pause));
        self.end_clause(Link::Colon);
        if had_words {
            let clause = self.message.clauses.len() - 1;
            let outer = self.heading.map(|heading| heading.reach).filter(|&outer| outer != Reach::Line);
            self.heading =
                Some(Heading { clause, reach: if reported { Reach::Message } else { outer.unwrap_or(reach) } });
        }
    }

    fn end_clause(&mut self, next: Link) {
        if self.open.is_empty() {
            // In ", and then" the last word counts, but no punctuation hides a word.
            if self.link.is_none_or(|link| link != Link::Or) && !matches!(next, Link::Pause | Link::Colon) {
                self.link = Some(next);
            }
            return;
        }
        let is_cut = self.open.len() > LONGEST_CLAUSE;
        self.open.truncate(LONGEST_CLAUSE);
        self.message.clauses.push(Clause {
            is_cut,
            tokens: std::mem::take(&mut self.open),
            link: self.link.replace(next).unwrap_or(Link::None),
            sentence: self.sentence,
            question: false,
            heading: self.heading.map(|heading| heading.clause),
        });
    }

    fn end_sentence(&mut self, question: bool) {
        self.end_clause(Link::Pause);
        let sentence = self.sentence;
        if self.message.clauses.last().is_some_and(|clause| clause.sentence == sentence) {
            let own = self.message.clauses.iter_mut().rev().take_while(|clause| clause.sentence == sentence);
            own.for_each(|clause| clause.question = question);
            self.sentence += 1;
            self.link = None;
        }
    }
}

fn conjunction(token: &Token, next: Option<&Token>) -> Option<Link> {
    // "Dana and Tom" and "main and dev" are one thing.
    let joins_names = || next.is_some_and(|next| next.role == Some(Role::Name) || (next.capitalised && !next.is("i")));
    match token.text.as_str() {
        _ if token.role.is_some() => None,
        "and" | "plus" if !joins_names() => Some(Link::And),
        "then" => Some(Link::Then),
        "but" | "although" | "however" => Some(Link::But),
        "so" if next.is_some_and(|next| next.kind == Kind::Word && !next.is("fast") && !next.is("long")) => {
            Some(Link::So)
        }
        "since" if next.is_some_and(|next| next.is_in(&DELAY)) => None,
        "because" | "since" => Some(Link::So),
        "or" => Some(Link::Or),
        _ => None,
    }
}
