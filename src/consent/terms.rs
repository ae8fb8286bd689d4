//! Tokens to terms. The longest known phrase wins, so an idiom hides the words inside it: the "not" of "do not forget
//! to" is never seen.

use std::collections::VecDeque;
use std::ops::Range;

use super::class::{AnyOf, Class::*, Classes, OBJECTION};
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
    pub fn is(&self, classes: impl AnyOf) -> bool {
        self.classes.intersects(classes)
    }

    pub fn is_but_not(&self, classes: impl AnyOf, others: impl AnyOf) -> bool {
        self.is(classes) && !self.is(others)
    }
}

/// Questions about a run of terms.
pub trait Terms: AsRef<[Term]> {
    fn has(&self, classes: impl AnyOf) -> bool {
        self.as_ref().iter().any(|term| term.is(classes))
    }

    fn has_but_not(&self, classes: impl AnyOf, others: impl AnyOf) -> bool {
        self.as_ref().iter().any(|term| term.is_but_not(classes, others))
    }

    fn starts(&self, classes: impl AnyOf) -> bool {
        self.as_ref().first().is_some_and(|term| term.is(classes))
    }

    fn ends(&self, classes: impl AnyOf) -> bool {
        self.as_ref().last().is_some_and(|term| term.is(classes))
    }

    fn are_all(&self, classes: impl AnyOf) -> bool {
        self.as_ref().iter().all(|term| term.is(classes))
    }

    /// The terms from this position on.
    fn rest(&self, start: usize) -> &[Term] {
        self.as_ref().get(start..).unwrap_or_default()
    }

    /// What is left after the leading terms of these classes.
    fn after(&self, classes: impl AnyOf) -> &[Term] {
        self.rest(self.as_ref().iter().take_while(|term| term.is(classes)).count())
    }

    /// The terms before the first of these classes.
    fn until(&self, classes: impl AnyOf) -> &[Term] {
        self.as_ref().split(|term| term.is(classes)).next().unwrap_or_default()
    }

    /// The terms from the first of these classes on.
    fn since(&self, classes: impl AnyOf) -> &[Term] {
        self.rest(self.until(classes).len())
    }
}

impl Terms for [Term] {}

pub fn terms(text: &str, topic: &Topic) -> Vec<Term> {
    let mut names: Vec<_> = topic.names.iter().flat_map(|value| find_names(text, value)).collect();
    names.sort_by_key(|range| (range.start, usize::MAX - range.end));
    let mut pending = VecDeque::from(tokenise(text, &topic.pattern.held_in(text)));
    // A slash command's name is read as words, so that `/slack-reply` asks for a reply.
    if let Some(name) = pending.pop_front_if(|first| text.starts_with('/') && first.kind == Kind::Word) {
        let mut end = name.range.end;
        for part in name.text(text).rsplit(['-', '_']) {
            pending.push_front(Token { kind: Kind::Word, range: end - part.len()..end });
            end = end.saturating_sub(part.len() + 1);
        }
    }
    let mut tagger = Tagger { text, topic, names, wording: topic.pattern.wording_in(text), pending, terms: Vec::new() };
    while let Some(token) = tagger.pending.pop_front() {
        tagger.take(token);
    }
    tagger.terms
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
        let (written, pattern) = (token.text(self.text), self.topic.pattern);
        // A quotation is something to do after "run", or as the whole message, and then its words are read.
        let is_command = self.terms.last().map_or(self.pending.is_empty(), |last| last.is(Run));
        match token.kind {
            Kind::Kept if pattern.held_in(written).first().is_some_and(|it| it.start > 0) => {
                self.push(Payload | Quote, token.range)
            }
            Kind::Kept => self.push(Payload.into(), token.range),
            Kind::Quote if is_command => {
                for inner in token.inside(self.text, |inner| pattern.held_in(inner)).into_iter().rev() {
                    self.pending.push_front(inner);
                }
            }
            Kind::Quote => self.push(Quote.into(), token.range),
            Kind::Word if let Some(name) = self.name_around(&token) => self.take_name(&token, name),
            Kind::Word => self.take_phrase(&token),
            kind => self.terms.push(Term { kind, classes: Classes::EMPTY, range: token.range }),
        }
    }

    fn name_around(&self, word: &Token) -> Option<Range<usize>> {
        let first_later = self.names.partition_point(|name| name.start <= word.range.start);
        let nearby = self.names.get(first_later.saturating_sub(self.topic.names.len())..first_later)?;
        nearby.iter().find(|name| word.range.start < name.end).cloned()
    }

    /// The agent can choose a name, so a branch called "later" keeps that word's meaning.
    fn take_name(&mut self, first: &Token, name: Range<usize>) {
        while self.pending.pop_front_if(|next| next.range.start < name.end).is_some() {}
        let word = self.topic.classes(&self.topic.lexicon.spell(self.text.get(name.clone()).unwrap_or_default()));
        let kept = word & (Negation | Delay | Condition | TakeBack | Verb | Place);
        self.push(kept | Name, name.start..name.end.max(first.range.end));
    }

    fn take_phrase(&mut self, first: &Token) {
        let mut phrase = self.spell(first);
        let mut classes = self.word_classes(first.text(self.text), &phrase);
        let (mut taken, mut end) = (0, first.range.end);
        for (index, next) in self.pending.iter().enumerate() {
            if next.kind != Kind::Word || self.name_around(next).is_some() || !self.topic.continues(&phrase) {
                break;
            }
            phrase = format!("{phrase} {}", self.spell(next));
            let longer = self.topic.classes(&phrase);
            if !longer.is_empty() {
                (classes, taken, end) = (longer, index + 1, next.range.end);
            }
        }
        self.pending.drain(..taken);
        if !classes.is_empty() {
            self.push(classes, first.range.start..end);
        }
    }

    /// The standard spelling, with two swapped letters put right.
    fn spell(&self, token: &Token) -> String {
        let (topic, word) = (self.topic, self.topic.lexicon.spell(token.text(self.text)));
        let is_listed = |word: &String| !topic.classes(word).is_empty();
        let is_known = || is_listed(&word) || topic.continues(&word) || !topic.inflected_classes(&word).is_empty();
        if self.text.len() > LONGEST_TYPED || !(3..=10).contains(&word.len()) || is_known() {
            return word;
        }
        let swapped_at = |at: usize| {
            let mut letters: Vec<char> = word.chars().collect();
            letters.swap(at - 1, at);
            String::from_iter(letters)
        };
        (1..word.chars().count()).map(swapped_at).find(is_listed).unwrap_or(word)
    }

    /// Nothing, for a symbol that no list holds.
    fn word_classes(&self, written: &str, word: &str) -> Classes {
        let mut classes = self.topic.classes(word);
        let is_its_option = |value: &&str| written.starts_with('-') && value.split(' ').any(|word| word == written);
        if self.topic.payload.contains(&written) || self.topic.payload.iter().any(is_its_option) {
            classes |= Thing;
        }
        if classes.is_empty() {
            classes = self.topic.inflected_classes(word);
        }
        // "can't" is respelled as two words, and need not be listed as a phrase.
        if classes.is_empty() && !written.contains('-') {
            classes = word.split(' ').map(|part| self.topic.classes(part)).collect();
        }
        let is_camel_case = written.starts_with(char::is_lowercase) && written.contains(char::is_uppercase);
        classes.set(Number, word.contains('0'));
        classes.set(Code, written.starts_with('-') || written.contains(['.', '_']) || is_camel_case);
        classes.set(Unknown, classes.is_empty() && written.contains(char::is_alphanumeric));
        classes.set(Capitalised, written.starts_with(char::is_uppercase));
        classes
    }

    fn push(&mut self, mut classes: Classes, range: Range<usize>) {
        let next_match = self.wording.get(self.wording.partition_point(|found| found.end <= range.start));
        if let Some(found) = next_match.filter(|found| found.start < range.end) {
            // A match inside "push back" or "do not push" is no match of that phrase.
            let is_phrase = self.text.get(range.clone()).is_some_and(|written| written.contains([' ', '-']));
            let is_hidden = is_phrase && (found.start > range.start || found.end < range.end);
            classes.set(Matched, !(is_hidden && classes.intersects(OBJECTION | Work | Quote)));
        }
        classes.set(Additive, classes.contains(Aside | Filler));
        classes.set(Prohibition, classes.contains(Negation | Stop));
        classes.set(Ahead, classes.contains(Heading | Pronoun));
        classes.set(ForeignObjection, classes.contains(Foreign) && classes.intersects(OBJECTION));
        classes.set(Source, classes.contains(Direction | Preposition));
        self.terms.push(Term { kind: Kind::Word, classes, range });
    }
}
