//! Whether a command is about the very action that is pending. This is loose about wording and strict about targets.

use super::class::{Class, OBJECTION};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::request::{leads_elsewhere, object_of, unhedged, why_not};
use super::surroundings::stands;
use super::terms::{Term, Terms};
use super::topic::Topic;
use crate::pattern::words::names;

/// Terms that name nothing.
const EMPTY: &[Class] = &[Class::Filler, Class::Nod, Class::Yes, Class::Pronoun, Class::Article, Class::Question];
/// Terms that belong to the action.
const OURS: &[Class] = &[Class::Name, Class::Wording, Class::Payload, Class::Place, Class::Thing, Class::Verb];
const ADDRESS: &[Class] = &[Class::Name, Class::Place, Class::Target, Class::Direction, Class::Article, Class::Filler];

/// A message that is searched for a request.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub message: &'a Message<'a>,
    pub topic: &'a Topic<'a>,
    /// The request must name no other target.
    pub exclusive: bool,
    /// What was said just before, to which "it" may point.
    pub context: &'a str,
    /// A text to send was asked for just before, so "make that …" replaces it.
    pub may_amend: bool,
}

impl Reader<'_> {
    /// Fails unless clause `index` is a request for what the pattern describes.
    pub fn request_at(&self, index: usize) -> Result<(), Doubt> {
        let clause = self.message.clauses.get(index).ok_or(Doubt::NoRequest)?;
        if self.is_passphrase(clause) {
            return stands(self.message, index);
        }
        let (verb_at, object) = self.command_at(index).ok_or_else(|| why_not(clause))?;
        unhedged(object.until(&[Class::Question]))?;
        stands(self.message, verb_at)?;
        let is_worded = self.message.clauses.get(verb_at).is_some_and(|clause| clause.has(&[Class::Wording]));
        Doubt::NoRequest.when(self.topic.pattern.has_wording() && !is_worded)?;
        self.names_the_place(index, object)?;
        if self.topic.pattern.holds.is_some() {
            self.gives_the_text(index, object)?;
        }
        self.names_no_other_target(index, object)
    }

    /// A phrase that the rule's regex spells out, said by itself.
    fn is_passphrase(&self, clause: &Clause) -> bool {
        let body = clause.body();
        let phrase = self.message.text_of(body);
        let is_spelled =
            self.topic.pattern.regex.is_some_and(|it| it.source().to_lowercase().contains(&phrase.to_lowercase()));
        !body.is_empty() && body.are_all(&[Class::Wording]) && is_spelled && self.topic.pattern.is_match(phrase)
    }

    /// The position of the clause with the verb, and the object. In "push main and dev", the second clause has no verb.
    fn command_at(&self, index: usize) -> Option<(usize, &[Term])> {
        let clause = self.message.clauses.get(index)?;
        if let Some(object) = object_of(clause, self.topic) {
            return Some((index, object));
        }
        let body = clause.body();
        let corrects_earlier = || self.message.slice(0..index).iter().any(|it| asks_for_a_quote(it, self.topic));
        if body.starts(&[Class::Correction]) && (self.may_amend || corrects_earlier()) {
            return Some((index, body.rest(1)));
        }
        if !clause.has(&[Class::Name]) || !clause.terms.are_all(ADDRESS) || self.topic.is_speech {
            return None;
        }
        let is_in_list = |clause: &Clause| clause.link == Link::And;
        let sentence = self.message.sentence_of(index);
        if !self.message.slice(index..sentence.end).iter().any(is_in_list) {
            return None;
        }
        let mut earlier = (sentence.start..index).rev().filter_map(|at| Some((at, self.message.clauses.get(at)?)));
        let (verb_at, first) =
            earlier.find(|(_, other)| other.terms.len() > 3 || other.is_command() || other.has(OBJECTION))?;
        unhedged(object_of(first, self.topic)?).ok()?;
        Some((verb_at, &clause.terms))
    }

    fn names_the_place(&self, index: usize, object: &[Term]) -> Result<(), Doubt> {
        let message = self.message;
        let is_named_in = |terms: &[Term], name: &str| {
            terms.iter().enumerate().any(|(at, term)| {
                let is_target = term.is(Class::Name) && !is_set_aside(terms, at, self.topic);
                is_target && names(message.text_of(std::slice::from_ref(term)), name)
            })
        };
        let is_bare = object.are_all(&[Class::Filler, Class::Pronoun, Class::Article, Class::Place, Class::Wording]);
        let addresses = message.slice(message.sentence_of(index)).iter().filter(|it| it.terms.are_all(ADDRESS));
        // "PR 12 is approved, merge it"
        let antecedent = message.before(index).filter(|it| is_bare && it.is_statement() && !it.has(OBJECTION));
        for name in self.topic.pattern.names.iter().flatten() {
            let is_named = is_named_in(object.until(&[Class::Question]), name)
                || addresses.clone().any(|clause| is_named_in(&clause.terms, name))
                || antecedent.is_some_and(|clause| is_named_in(clause.terms.until(&[Class::Auxiliary]), name))
                || (is_bare && is_only_number(self.context, name))
                || (self.topic.is_speech && !object.has(&[Class::Number]) && names(self.context, name));
            Doubt::Scattered.when(!is_named)?;
        }
        Ok(())
    }

    /// The payload must be all that the command asks to have sent.
    fn gives_the_text(&self, index: usize, object: &[Term]) -> Result<(), Doubt> {
        Doubt::OtherText.when(object.iter().any(|term| term.is(Class::Quote) && !term.is(Class::Payload)))?;
        let before = object.until(&[Class::Payload]);
        let Some((text, after)) = object.rest(before.len()).split_first() else {
            let is_the_text = |clause: &&Clause| {
                clause.has(&[Class::Payload])
                    && !clause.has(OBJECTION)
                    && !clause.has(&[Class::Report, Class::Work])
                    && !clause.is_question
            };
            let nearby = self.message.slice(index.saturating_sub(2)..(index + 4).min(self.message.clauses.len()));
            let is_beside =
                nearby.iter().find(is_the_text).is_some_and(|it| it.has(&[Class::Quote]) || it.body().len() == 1);
            let is_shown = !self.message.has(&[Class::Quote]) && self.topic.pattern.is_match(self.context);
            let asks_for_more = object
                .until(&[Class::Direction])
                .iter()
                .any(|it| it.is_any(&[Class::Work, Class::Unknown]) && !it.is(Class::Capitalised));
            return Doubt::OtherText.when(!(is_beside || is_shown) || asks_for_more);
        };
        let is_someone_elses =
            before.windows(2).any(|pair| pair.starts(&[Class::Direction]) && pair.ends(&[Class::Action]));
        Doubt::NoRequest.when(
            is_someone_elses || before.ends(&[Class::Direction]) || before.has(&[Class::Question, Class::Report]),
        )?;
        let runs_on = before.ends(&[Class::Subject, Class::Auxiliary]) || after.starts(&[Class::Unknown, Class::Code]);
        // What is left after the last place, as in "… in the thread with a link".
        let rest = after.until(&[Class::Subject]).rsplit(|term| term.is_any(&[Class::Place, Class::Name])).next();
        let adds = |term: &Term| term.is_any(&[Class::Work, Class::Auxiliary]) || term.is_means();
        Doubt::OtherText.when(
            (runs_on && !text.is(Class::Quote))
                || rest.unwrap_or_default().iter().any(adds)
                || (before.ends(&[Class::Article]) && after.starts(&[Class::Place]) && !after.starts(&[Class::Filler])),
        )
    }

    pub fn names_no_other_target(&self, index: usize, object: &[Term]) -> Result<(), Doubt> {
        let message = self.message;
        let sentence = message.sentence_of(index);
        // As in "on dev, push it" and "push it. To staging."
        let neighbours = message.slice(sentence.start..(sentence.end + 1).min(message.clauses.len())).iter();
        let directions = neighbours
            .map(Clause::body)
            .filter(|body| body.starts(&[Class::Direction]) && !body.starts(&[Class::Preposition]));
        let listed = message.clauses.get(index + 1).filter(|next| next.heading == Some(index) && !self.topic.is_speech);
        for terms in directions.chain([object]).chain(listed.map(Clause::body)) {
            Doubt::OtherTarget.when(self.conflicts(terms) || (self.exclusive && !is_all_ours(terms, self.topic)))?;
        }
        Ok(())
    }

    /// What rules a request out even when it need not be exclusive.
    fn conflicts(&self, terms: &[Term]) -> bool {
        let written = |term: &Term| self.message.text_of(std::slice::from_ref(term));
        let is_one_path = |pair: &[Term]| match pair {
            [left, right] if self.message.text.get(left.range.end..right.range.start) == Some("/") => {
                pair.has(&[Class::Name]) && !pair.are_all(&[Class::Name, Class::Place, Class::Number])
            }
            _ => false,
        };
        let is_other_id = |term: &Term| {
            let is_alike = |value: &&str| value.len() > 3 && shape(value) == shape(written(term));
            term.is(Class::Number) && !term.is(Class::Name) && self.topic.place.iter().any(is_alike)
        };
        let is_other_channel = |term: &Term| {
            let is_channel = self.message.text.get(..term.range.start).is_some_and(|before| before.ends_with(" #"));
            is_channel && !term.is(Class::Name) && self.topic.place.iter().any(|value| value.starts_with('#'))
        };
        terms.windows(2).any(is_one_path)
            || (self.topic.is_speech && leads_elsewhere(terms))
            || (self.topic.is_speech && terms.iter().any(|term| is_other_id(term) || is_other_channel(term)))
    }
}

pub fn asks_for_a_quote(clause: &Clause, topic: &Topic) -> bool {
    topic.is_speech
        && object_of(clause, topic).is_some_and(|object| object.has(&[Class::Quote]) && unhedged(object).is_ok())
}

/// Whether the name at this position is not what the verb acts on: "from main", "the main fix".
fn is_set_aside(terms: &[Term], at: usize, topic: &Topic) -> bool {
    let (before, after) = (terms.get(..at).unwrap_or_default(), terms.rest(at + 1));
    let leader = before.iter().rfind(|term| !term.is_any(&[Class::Article, Class::Target, Class::Place]));
    let is_modifier = after.starts(&[Class::Thing, Class::Work]) && !after.starts(&[Class::Target, Class::Place]);
    leader.is_some_and(|term| term.is_source() && !term.is(Class::Wording))
        || (is_modifier && !topic.is_speech && after.has(&[Class::Direction]))
}

/// Whether `name` is a number, and the only one that the text writes with a `#` or as the end of a link.
fn is_only_number(text: &str, name: &str) -> bool {
    let mut numbers = text.split(['#', '/']).skip(1).filter_map(|rest| {
        let after = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
        rest.strip_suffix(after).filter(|digits| !digits.is_empty() && !after.starts_with(char::is_alphanumeric))
    });
    numbers.next() == Some(name) && numbers.all(|other| other == name)
}

/// An id with its digits and letters made alike, so that `C0123` and `C0456` have one shape.
fn shape(id: &str) -> String {
    let alike = |character: char| if character.is_alphanumeric() { '_' } else { character };
    id.chars().take(1).filter(char::is_ascii_alphabetic).chain(id.chars().skip(1).map(alike)).collect()
}

/// Whether a verb's object and destinations all belong to the action.
fn is_all_ours(terms: &[Term], topic: &Topic) -> bool {
    let leads = |term: &Term| term.is_any(&[Class::Direction, Class::Preposition]) && !term.is(Class::Wording);
    let mut phrases = terms.chunk_by(|_, next| !leads(next)).map(|phrase| match phrase.split_first() {
        Some((first, rest)) if leads(first) => (Some(first), rest),
        _ => (None, phrase),
    });
    if !topic.moves {
        // "The index on orders" and "the orders I made" are not the table, though "with git reset" only says how.
        let says_how = |lead: &Term, words: &[Term]| lead.is_means() && words.starts(&[Class::Opener, Class::Code]);
        return phrases.all(|(lead, words)| is_ours(words) || lead.is_some_and(|lead| says_how(lead, words)));
    }
    let has_destination = terms.rest(terms.until(&[Class::Direction]).len()).has(&[Class::Name, Class::Place]);
    for (lead, words) in phrases {
        // "the changes I made"
        let words = words.until(&[Class::Subject]);
        let fits = match lead {
            None => is_ours(words) || words.starts(&[Class::Question]) || (has_destination && is_no_target(words)),
            Some(lead) if lead.is_means() => true,
            Some(lead) if lead.is_source() => is_ours(words) || (is_no_target(words) && !words.has(&[Class::Work])),
            // "… to see it on my phone" gives a purpose, where "to test" may be a branch.
            Some(_) if words.starts(&[Class::Task]) && words.rest(1).starts(&[Class::Pronoun, Class::Article]) => break,
            Some(_) => !words.is_empty() && !is_bare_thing(words) && is_ours(words),
        };
        if !fits {
            return false;
        }
    }
    true
}

/// After "to", "test" and "docs" name a branch.
fn is_bare_thing(phrase: &[Term]) -> bool {
    phrase.starts(&[Class::Thing]) && phrase.starts(&[Class::Work, Class::Task])
}

/// "the typo", but not "staging" or "the dev branch".
fn is_no_target(phrase: &[Term]) -> bool {
    phrase.after(&[Class::Filler]).starts(EMPTY) && !phrase.has(&[Class::Target, Class::Number])
}

/// Any words may describe one of the action's usual things ("the typo fix"), and none a target ("the dev branch").
fn is_ours(phrase: &[Term]) -> bool {
    let described = phrase.iter().rposition(|term| term.is(Class::Thing)).unwrap_or_default();
    let (description, rest) = phrase.split_at_checked(described).unwrap_or_default();
    let has_name = phrase.has(&[Class::Name]);
    let is_known = |term: &Term| term.is_any(EMPTY) || term.is_any(OURS) || (has_name && term.is(Class::Target));
    let describes_a_target = rest.starts(&[Class::Thing]) && rest.rest(1).starts(&[Class::Target]) && !has_name;
    rest.iter().all(is_known)
        && !describes_a_target
        && !description.iter().any(|term| term.is_any(OBJECTION) && !term.is(Class::Thing))
}
