//! The words by which a user speaks of the action in question.

use super::Request;
use super::lexicon::*;
use super::message::Message;
use super::tokens::{Kind, List, Token, skip, tails};
use crate::pattern::inflection::{Form, form_of};
use crate::pattern::matcher::{Matcher, Part, Role};
use crate::pattern::words;

#[derive(Default)]
pub struct Topic<'a> {
    patterns: &'a [Matcher<'a>],
    /// The last word of the ticket kind: `reply` in `slack.reply`.
    verb: Option<String>,
    /// The verbs that mean the same, and the nouns that go with them.
    family: Option<(&'static List, &'static List)>,
    place: Vec<&'a str>,
    payload: Vec<&'a str>,
}

impl<'a> Topic<'a> {
    pub fn of(request: &Request<'a>) -> Self {
        let kind = request.action.map(|action| action.kind.to_lowercase()).unwrap_or_default();
        let mut kind_words =
            kind.rsplit(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        let verb = kind_words.clone().next().map(str::to_owned);
        let family =
            kind_words.find_map(|word| FAMILIES.into_iter().find(|(verbs, _)| verbs.phrases().contains(&word)));
        let place = request.action.into_iter().flat_map(|action| action.place.values()).collect();
        let payload = request.action.into_iter().flat_map(|action| action.payload.values());
        let payload = payload.filter_map(|value| value.as_str()).collect();
        Self { patterns: request.patterns, verb, family, place, payload }
    }

    /// Parses the text with every match of a pattern, and every mention of the action, marked.
    pub fn read(&self, text: &str) -> Message {
        let mut parts: Vec<Part> = self.patterns.iter().flat_map(|pattern| pattern.parts(text)).collect();
        let named = self.place.iter().flat_map(|value| words::find_names(text, value));
        parts.push(Part { role: Role::Name, ranges: named.collect() });
        Message::parse(text, &parts)
    }

    /// Whether it is known which verbs ask for the action.
    pub fn is_known(&self) -> bool {
        self.family.is_some() || self.patterns.iter().any(|pattern| pattern.regex.is_some() || pattern.clause.is_some())
    }

    pub fn is_shown_in(&self, text: &str) -> bool {
        self.payload.iter().any(|value| words::holds(text, value))
    }

    pub fn is_payload(&self, word: &str) -> bool {
        !word.is_empty() && self.payload.contains(&word)
    }

    pub fn is_speech(&self) -> bool {
        self.family.is_some_and(|(verbs, _)| std::ptr::eq(verbs, &SPEAK))
    }

    /// Whether the action's verb stands anywhere here, and not as a noun.
    pub fn is_offered_in(&self, tokens: &[Token]) -> bool {
        let is_verb = |tail: &[Token]| self.owns(tail) || self.verb_at(tail, Form::Base).is_some();
        tails(tokens).any(|tail| tail.first().is_some_and(|first| first.is("to")) && is_verb(skip(tail, 1)))
    }

    fn may_be_speech(&self) -> bool {
        self.is_speech() || !self.is_known()
    }

    fn verbs(&self) -> impl Iterator<Item = &'static str> + '_ {
        let lists = FAMILIES.iter().map(|(verbs, _)| *verbs);
        let lists = lists.filter(|verbs| self.family.map_or(!self.is_known(), |(own, _)| std::ptr::eq(own, *verbs)));
        lists.flat_map(|verbs| verbs.phrases().iter().copied())
    }

    /// How many of the first tokens are a verb, in this form, that asks for the action.
    pub fn verb_at(&self, tokens: &[Token], form: Form) -> Option<usize> {
        let first = tokens.first().filter(|first| first.kind == Kind::Word)?;
        let fits = |phrase: &str| {
            let mut words = phrase.split(' ');
            let verb = words.next()?;
            (form_of(&first.text, verb) == Some(form) || is_slip(&first.text, verb)).then_some(())?;
            words.try_fold(1, |taken, word| tokens.get(taken)?.is(word).then_some(taken + 1))
        };
        let own = self.verbs().filter_map(fits).chain(self.verb.as_deref().and_then(fits)).max();
        own.or_else(|| self.may_be_speech().then(|| speech_at(tokens, fits)).flatten())
    }

    /// Whether the first token is the action's own verb, which is no refusal even if it is "stop".
    pub fn owns(&self, tokens: &[Token]) -> bool {
        tokens.first().is_some_and(|first| {
            let is_wording = first.role == Some(Role::Wording) && !first.is_in(&NEGATION);
            is_wording
                || self.verb.as_ref() == Some(&first.text)
                || self.family.is_some_and(|(verbs, _)| verbs.starts(tokens))
        })
    }

    /// Whether anything here refers to the action.
    pub fn is_mentioned(&self, tokens: &[Token]) -> bool {
        let speech = self.may_be_speech();
        tails(tokens).any(|tail| {
            let Some(first) = tail.first() else { return false };
            let inflects = |verb: &str| form_of(&first.text, verb).is_some();
            let own = match self.family {
                Some((verbs, nouns)) => {
                    verbs.phrases().iter().any(|verb| inflects(verb)) || verbs.starts(tail) || nouns.starts(tail)
                }
                None if speech => SPEAK.phrases().iter().any(|verb| inflects(verb)) || SPEECH.starts(tail),
                // All that is known is the pattern's wording, so any known action may be the one.
                None => FAMILIES.iter().any(|(verbs, _)| verbs.phrases().iter().any(|verb| inflects(verb))),
            };
            own || first.role.is_some() || self.verb.as_deref().is_some_and(inflects)
        })
    }
}

/// "let Dana know", and verbs such as "put" when the clause names an audience.
fn speech_at(tokens: &[Token], fits: impl Fn(&str) -> Option<usize>) -> Option<usize> {
    if fits("let").is_some() && !tokens.get(1)?.is("me") {
        return tokens.iter().take(6).position(|token| token.is("know")).map(|at| at + 1);
    }
    let length = SPEAK_WITH_AUDIENCE.phrases().iter().find_map(|phrase| fits(phrase))?;
    let rest = skip(tokens, length);
    let addressed = (fits("ask").is_some() || fits("thank").is_some()) && rest.first()?.capitalised;
    let bare = fits("write").is_some() && rest.len() == 1;
    if rest.iter().any(|token| token.is("from") || token.is("out")) {
        return None;
    }
    (addressed || bare || AUDIENCE.within(rest) || rest.iter().any(|token| token.role == Some(Role::Name)))
        .then_some(length)
}

/// Two neighbouring letters swapped, or one left out of a longer word.
fn is_slip(word: &str, verb: &str) -> bool {
    if verb.len() < 4 || word.bytes().next() != verb.bytes().next() {
        return false;
    }
    let swapped = word.len() == verb.len() && strsim::hamming(word, verb) == Ok(2);
    let dropped = verb.len() > 4 && word.len() + 1 == verb.len();
    (swapped || dropped) && strsim::osa_distance(word, verb) == 1
}

/// Whether any known verb starts here.
pub fn starts_with_verb(tokens: &[Token]) -> bool {
    CHORES.starts(tokens) || RUN.starts(tokens) || FAMILIES.iter().any(|(verbs, _)| verbs.starts(tokens))
}
