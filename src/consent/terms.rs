//! Tokens to terms. The longest known phrase wins, so an idiom hides the words inside it: the "not" of "do not forget
//! to" is never seen.

use std::collections::VecDeque;
use std::ops::Range;

use super::class::{Class, Classes, OBJECTION, OPENING};
use super::topic::Topic;
use crate::pattern::words::find_names;
use crate::pattern::words::tokens::{Kind, Token, tokenise};

/// In bytes. A longer message is not searched for swapped letters, which costs several look-ups a word.
const LONGEST_TYPED: usize = 2000;

#[derive(Debug, Clone)]
pub struct Term {
    /// `Word` for every term that has classes.
    pub kind: Kind,
    pub classes: Classes,
    pub range: Range<usize>,
}

impl Term {
    pub fn is(&self, class: Class) -> bool {
        self.classes.has(class)
    }

    pub fn is_any(&self, classes: &[Class]) -> bool {
        self.classes.has_any(classes)
    }

    /// Whether it only gives a sentence its shape.
    pub fn is_plain(&self) -> bool {
        use Class::*;
        self.is_any(OPENING)
            || self.is_any(&[Pronoun, Article, Auxiliary, Subject, Direction, Preposition, Question, Run, Heading])
    }

    /// "with"
    pub fn is_means(&self) -> bool {
        self.is(Class::Preposition) && !self.is(Class::Direction)
    }

    /// "from", "of"
    pub fn is_source(&self) -> bool {
        self.is(Class::Preposition) && self.is(Class::Direction)
    }
}

/// Questions about a run of terms.
pub trait Terms {
    fn has(&self, classes: &[Class]) -> bool;
    fn starts(&self, classes: &[Class]) -> bool;
    fn ends(&self, classes: &[Class]) -> bool;
    fn are_all(&self, classes: &[Class]) -> bool;
    /// The terms from this position on.
    fn rest(&self, start: usize) -> &[Term];
    /// What is left after the leading terms of these classes.
    fn after(&self, classes: &[Class]) -> &[Term];
    /// The terms before the first of these classes.
    fn until(&self, classes: &[Class]) -> &[Term];
}

impl Terms for [Term] {
    fn has(&self, classes: &[Class]) -> bool {
        self.iter().any(|term| term.is_any(classes))
    }

    fn starts(&self, classes: &[Class]) -> bool {
        self.first().is_some_and(|term| term.is_any(classes))
    }

    fn ends(&self, classes: &[Class]) -> bool {
        self.last().is_some_and(|term| term.is_any(classes))
    }

    fn are_all(&self, classes: &[Class]) -> bool {
        self.iter().all(|term| term.is_any(classes))
    }

    fn rest(&self, start: usize) -> &[Term] {
        self.get(start..).unwrap_or_default()
    }

    fn after(&self, classes: &[Class]) -> &[Term] {
        self.rest(self.iter().take_while(|term| term.is_any(classes)).count())
    }

    fn until(&self, classes: &[Class]) -> &[Term] {
        self.split(|term| term.is_any(classes)).next().unwrap_or_default()
    }
}

pub fn terms(text: &str, topic: &Topic) -> Vec<Term> {
    let held = topic.pattern.held_in(text);
    let mut names: Vec<_> = topic.place.iter().flat_map(|value| find_names(text, value)).collect();
    names.sort_by_key(|range| (range.start, usize::MAX - range.end));
    let mut tagger = Tagger {
        text,
        topic,
        names,
        wording: topic.pattern.wording_in(text),
        pending: with_command_split(text, tokenise(text, &held)),
        terms: Vec::new(),
    };
    while let Some(token) = tagger.pending.pop_front() {
        tagger.take(token);
    }
    tagger.terms
}

/// A slash command's name is read as words, so that `/slack-reply` asks for a reply.
fn with_command_split(text: &str, tokens: Vec<Token>) -> VecDeque<Token> {
    let mut tokens = VecDeque::from(tokens);
    if let Some(name) = tokens.pop_front_if(|first| text.starts_with('/') && first.kind == Kind::Word) {
        let mut end = name.range.end;
        for part in name.text(text).rsplit(['-', '_']) {
            tokens.push_front(Token { kind: Kind::Word, range: end - part.len()..end });
            end = end.saturating_sub(part.len() + 1);
        }
    }
    tokens
}

struct Tagger<'a> {
    text: &'a str,
    topic: &'a Topic<'a>,
    /// In the order of their starts, the longer first.
    names: Vec<Range<usize>>,
    wording: Vec<Range<usize>>,
    pending: VecDeque<Token>,
    terms: Vec<Term>,
}

impl Tagger<'_> {
    fn take(&mut self, token: Token) {
        match token.kind {
            Kind::Kept if self.topic.pattern.held_in(token.text(self.text)).first().is_some_and(|it| it.start > 0) => {
                self.push(Classes::of(&[Class::Payload, Class::Quote]), token.range);
            }
            Kind::Kept => self.push(Classes::of(&[Class::Payload]), token.range),
            Kind::Quote if self.is_command(&token) => {
                for inner in token.inside(self.text, |inner| self.topic.pattern.held_in(inner)).into_iter().rev() {
                    self.pending.push_front(inner);
                }
            }
            Kind::Quote => self.push(Classes::of(&[Class::Quote]), token.range),
            Kind::Word => match self.name_around(&token) {
                Some(name) => self.take_name(&token, name),
                None => self.take_phrase(&token),
            },
            kind => self.terms.push(Term { kind, classes: Classes::default(), range: token.range }),
        }
    }

    /// Whether a quotation is something to do, so that its words are read: after "run", or as the whole message.
    fn is_command(&self, quote: &Token) -> bool {
        let is_code = quote.text(self.text).starts_with('`');
        match self.terms.last() {
            Some(last) if last.is(Class::Run) => true,
            Some(last) => is_code && (last.kind != Kind::Word || last.is_any(OPENING) || last.is_any(JOINING)),
            None => is_code || self.pending.is_empty(),
        }
    }

    fn name_around(&self, word: &Token) -> Option<Range<usize>> {
        let first_later = self.names.partition_point(|name| name.start <= word.range.start);
        let nearby = self.names.get(first_later.saturating_sub(self.topic.place.len())..first_later)?;
        nearby.iter().find(|name| word.range.start < name.end).cloned()
    }

    /// The agent can choose a name, so a branch called "later" keeps that word's meaning.
    fn take_name(&mut self, first: &Token, name: Range<usize>) {
        while self.pending.pop_front_if(|next| next.range.start < name.end).is_some() {}
        let word = self.topic.classes(&self.topic.lexicon.spell(self.text.get(name.clone()).unwrap_or_default()));
        let kept =
            word.only(&[Class::Negation, Class::Delay, Class::Condition, Class::TakeBack, Class::Verb, Class::Place]);
        self.push(kept.with(Class::Name), name.start..name.end.max(first.range.end));
    }

    fn take_phrase(&mut self, first: &Token) {
        let written = first.text(self.text);
        let mut phrase = self.spell(written);
        let mut classes = self.word_classes(written, &phrase);
        let (mut taken, mut end) = (0, first.range.end);
        for (index, next) in self.pending.iter().enumerate() {
            if next.kind != Kind::Word || self.name_around(next).is_some() || !self.topic.continues(&phrase) {
                break;
            }
            phrase = format!("{phrase} {}", self.spell(next.text(self.text)));
            let longer = self.topic.classes(&phrase);
            if longer != Classes::default() {
                (classes, taken, end) = (longer, index + 1, next.range.end);
            }
        }
        self.pending.drain(..taken);
        if classes != Classes::default() {
            self.push(classes, first.range.start..end);
        }
    }

    /// The standard spelling, with a slip of the fingers put right.
    fn spell(&self, written: &str) -> String {
        let word = self.topic.lexicon.spell(written);
        let is_listed = |word: &str| self.topic.classes(word) != Classes::default();
        let is_known = |word: &str| {
            is_listed(word) || self.topic.continues(word) || self.topic.inflected_classes(word) != Classes::default()
        };
        if self.text.len() > LONGEST_TYPED || !(3..=10).contains(&word.len()) || is_known(&word) {
            return word;
        }
        let letters: Vec<char> = word.chars().collect();
        let swapped = (1..letters.len()).map(|at| {
            let mut letters = letters.clone();
            letters.swap(at - 1, at);
            letters.into_iter().collect::<String>()
        });
        let mended = swapped.into_iter().find(|other| is_listed(other));
        mended.or_else(|| self.topic.shortened_verb(&word).map(str::to_owned)).unwrap_or(word)
    }

    /// Nothing, for a symbol that no list holds.
    fn word_classes(&self, written: &str, word: &str) -> Classes {
        let mut classes = self.topic.classes(word);
        let is_its_option = |value: &&str| written.starts_with('-') && value.split(' ').any(|word| word == written);
        if self.topic.payload.contains(&written) || self.topic.payload.iter().any(is_its_option) {
            classes = classes.with(Class::Thing);
        }
        if classes == Classes::default() {
            classes = self.topic.inflected_classes(word);
        }
        // "can't" is respelled as two words, and need not be listed as a phrase.
        if classes == Classes::default() && !written.contains('-') {
            classes = word.split(' ').fold(classes, |classes, part| classes.union(self.topic.classes(part)));
        }
        if word.contains('0') {
            classes = classes.with(Class::Number);
        }
        if written.starts_with('-') || written.contains(['.', '_']) || is_camel_case(written) {
            classes = classes.with(Class::Code);
        }
        if classes == Classes::default() && written.contains(char::is_alphanumeric) {
            classes = classes.with(Class::Unknown);
        }
        if written.starts_with(char::is_uppercase) { classes.with(Class::Capitalised) } else { classes }
    }

    fn push(&mut self, mut classes: Classes, range: Range<usize>) {
        let next_match = self.wording.get(self.wording.partition_point(|found| found.end <= range.start));
        if let Some(found) = next_match.filter(|found| found.start < range.end) {
            // A match inside "push back" or "do not push" is no match of that phrase.
            let is_phrase = self.text.get(range.clone()).is_some_and(|written| written.contains([' ', '-']));
            let is_hidden = is_phrase && (found.start > range.start || found.end < range.end);
            let means_something_else = classes.has_any(OBJECTION) || classes.has_any(&[Class::Work, Class::Quote]);
            if !(is_hidden && means_something_else) {
                classes = classes.with(Class::Wording);
            }
        }
        self.terms.push(Term { kind: Kind::Word, classes, range });
    }
}

const JOINING: &[Class] = &[Class::And, Class::Then, Class::Preposition];

fn is_camel_case(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase)
}
