//! Whether matched words are a request: a command, a permission or a polite question, with nothing that hedges it.
//!
//! The shape has to be recognised, so unknown wording and other languages grant nothing.

use std::ops::Range;

use super::doubt::{Doubt, unhedged};
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, starts_with_verb};
use crate::pattern::inflection::{Form, form_of};
use crate::pattern::matcher::{Part, Role};

/// Only the last matches in a message are weighed, which bounds the work on a very long one.
const MOST_MATCHES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// "Push to main."
    User,
    /// "Shall I push to main?"
    Agent,
}

pub struct Reader<'a> {
    pub message: &'a Message,
    pub topic: &'a Topic<'a>,
    pub voice: Voice,
    pub text: &'a str,
}

/// A match, and the last clause of its request or the reason that it is none.
pub type Reading = (Range<usize>, Result<usize, Doubt>);

impl Reader<'_> {
    /// Reads each match of the first part, newest first. The other parts must belong to the same request.
    pub fn readings(&self, parts: &[Part]) -> Vec<Reading> {
        let Some((anchor, others)) = parts.split_first() else { return Vec::new() };
        let ranges = anchor.ranges.iter().rev().take(MOST_MATCHES);
        ranges.map(|range| (range.clone(), self.read(anchor.role, range, others))).collect()
    }

    fn read(&self, role: Role, range: &Range<usize>, others: &[Part]) -> Result<usize, Doubt> {
        Doubt::Borrowed.when(self.message.borrowed.iter().any(|borrowed| borrowed.contains(&range.start)))?;
        let (index, at) = self.message.locate(range).ok_or(Doubt::NoRequest)?;
        let clause = self.clause(index)?;
        let verb = if role == Role::Payload { self.governor(index) } else { index };
        self.stands(verb)?;
        if verb != index {
            unhedged(&clause.tokens)?;
            self.check_later(index)?;
        }
        if verb > index {
            Doubt::Question.when(clause.question && self.clause(verb)?.sentence != clause.sentence)?;
            self.check_earlier(index)?;
        }
        match role {
            Role::Wording => self.check_wording(clause, at, range)?,
            Role::Payload => self.check_payload(self.clause(verb)?, clause, at)?,
            Role::Name => {
                self.after_verb(clause).ok_or_else(|| why_not(clause))?;
                self.check_name(clause, at)?;
            }
        }
        for part in others {
            let mut places = part.ranges.iter().rev().take(MOST_MATCHES).filter_map(|range| self.message.locate(range));
            Doubt::Scattered.when(!places.any(|(other, at)| self.belongs(part.role, other, at, verb)))?;
        }
        Ok(index.max(verb))
    }

    pub fn clause(&self, index: usize) -> Result<&Clause, Doubt> {
        self.message.clauses.get(index).ok_or(Doubt::NoRequest)
    }

    /// The clause from its verb on, and the form that the verb must take.
    pub fn body<'c>(&self, clause: &'c Clause) -> (&'c [Token], Form) {
        let mut body = clause.tokens.as_slice();
        let asking = if self.voice == Voice::User { &POLITE } else { &OFFERS };
        // The policy's own wording may be an opener, as "go ahead" and "approved" are.
        while let Some(length) = [&OPENERS, asking, &ASSENT, &NODS].iter().filter_map(|list| list.prefix(body)).max()
            && body.iter().take(length).all(|token| token.role != Some(Role::Wording))
        {
            body = skip(body, length);
        }
        let opening = clause.tokens.iter().take(clause.tokens.len() - body.len());
        let gerund = opening.into_iter().any(|token| token.is("mind") || token.is("approve"));
        (delegated(body).unwrap_or(body), if gerund { Form::Ing } else { Form::Base })
    }

    /// What follows the clause's verb, when that verb asks for the action.
    pub fn after_verb<'c>(&self, clause: &'c Clause) -> Option<&'c [Token]> {
        let (body, form) = self.body(clause);
        let body = if body.first()?.is("do") && self.topic.verb_at(skip(body, 1), form).is_some() {
            skip(body, 1)
        } else {
            body
        };
        let run = || {
            RUN.prefix(body).filter(|_| !self.topic.is_speech() || body.iter().take(2).any(|token| token.is("with")))
        };
        let rest = skip(body, self.topic.verb_at(body, form).or_else(run)?);
        // "tell me" asks for an answer, and "would you say" for an opinion.
        let opinion = body.first()?.is("say") && clause.tokens.iter().any(|token| token.is("would"));
        (!opinion && !rest.first().is_some_and(|next| next.is("me") || next.is("us"))).then_some(rest)
    }

    /// The clause whose verb takes the payload: its own, `send this:` before it, or `post that` after it.
    fn governor(&self, index: usize) -> usize {
        let Ok(clause) = self.clause(index) else { return index };
        if self.after_verb(clause).is_some() {
            return index;
        }
        let rest = strip(&clause.tokens, &[&INTRODUCERS, &DETERMINERS]);
        if rest.first().is_some_and(|first| first.role == Some(Role::Payload)) {
            let previous = index.checked_sub(1).filter(|_| matches!(clause.link, Link::None | Link::Pause));
            let takes_it = |&other: &usize| {
                self.clause(other).ok().and_then(|other| self.after_verb(other)).is_some_and(|rest| {
                    !rest.iter().any(|token| token.kind == Kind::Quote || token.role == Some(Role::Payload))
                })
            };
            if let Some(found) = clause.heading.into_iter().chain(previous).find(takes_it) {
                return found;
            }
        }
        let mut later = self.message.clauses.iter().enumerate().skip(index + 1).take(3);
        let next = later.find(|(_, next)| !next.body().is_empty());
        let points_back = |next: &Clause| {
            let Some(rest) = self.after_verb(next) else { return false };
            let rest =
                skip(rest, usize::from(rest.first().is_some_and(|first| first.is("exactly") || first.is("just"))));
            PRONOUNS.starts(rest) && (rest.len() == 1 || FOLLOWERS.starts(skip(rest, 1)))
        };
        next.filter(|(_, next)| points_back(next)).map_or(index, |(next, _)| next)
    }

    fn check_wording(&self, clause: &Clause, at: usize, range: &Range<usize>) -> Result<(), Doubt> {
        let (body, form) = self.body(clause);
        let matched = skip(&clause.tokens, at);
        let first = matched.first().ok_or(Doubt::NoRequest)?;
        let lead = body.get(..body.len().saturating_sub(matched.len())).unwrap_or_default();
        let runs = RUN.prefix(lead).is_some_and(|length| strip(skip(lead, length), &[&DETERMINERS, &TOOLS]).is_empty());
        let known_form = FAMILIES
            .iter()
            .flat_map(|(verbs, _)| verbs.phrases())
            .chain(CHORES.phrases())
            .find_map(|verb| form_of(&first.text, verb));
        let asks = if first.kind != Kind::Word {
            runs && first.kind == Kind::Quote
        } else if strip(lead, &[&TOOLS]).is_empty() {
            known_form.map_or(form == Form::Ing || !first.text.ends_with("ing"), |known| known == form)
        } else {
            // Wording that is no verb, such as "production", is the object of one.
            let acts = FAMILIES.iter().any(|(verbs, _)| verbs.starts(lead)) || self.after_verb(clause).is_some();
            runs || (known_form.is_none() && acts && !AWAY.ends(lead) && !embeds(lead))
        };
        if !asks || matched.len() > body.len() {
            return Err(why_not(clause));
        }
        let after: Vec<Token> = matched.iter().skip_while(|token| token.overlaps(range)).cloned().collect();
        Doubt::NoRequest.when(is_predicate(&after) || has_purpose(lead))
    }

    fn check_payload(&self, verb: &Clause, clause: &Clause, at: usize) -> Result<(), Doubt> {
        let rest = self.after_verb(verb).ok_or_else(|| why_not(clause))?;
        let (before, from) = clause.tokens.split_at_checked(at).ok_or(Doubt::NoRequest)?;
        let Some((Token { kind: Kind::Payload { quoted }, .. }, after)) = from.split_first() else {
            return Err(Doubt::Fragment);
        };
        let own = std::ptr::eq(verb, clause);
        let between = if own { rest.get(..rest.len().saturating_sub(from.len())).unwrap_or_default() } else { rest };
        Doubt::Reported.when(embeds(between) || (!own && REPORTING.within(before) && !INTRODUCERS.ends(before)))?;
        Doubt::NoRequest.when(AWAY.ends(before) || before.last().is_some_and(|last| last.is("to")))?;
        Doubt::NoRequest.when(ELSEWHERE.within(rest) && self.topic.is_speech())?;
        Doubt::NoRequest.when(own && is_predicate(after))?;
        let goes_on = |next: &Token| {
            next.capitalised
                || next.kind != Kind::Word
                || next.role.is_some()
                || next.is_in(&FOLLOWERS)
                || next.is_in(&SUBJECTS)
                || next.is_in(&OPENERS)
        };
        Doubt::PutOff.when(own && OCCASIONS.within(rest))?;
        Doubt::NoRequest.when(own && !after.first().is_none_or(goes_on))?;
        if !quoted {
            let opens = |last: &Token| {
                (own && between.is_empty()) || last.is_in(&INTRODUCERS) || last.capitalised || last.role.is_some()
            };
            let closes = |next: &Token| next.is_in(&FOLLOWERS) || next.role.is_some();
            Doubt::Fragment.when(!before.last().is_none_or(opens) || !after.first().is_none_or(closes))?;
        }
        Ok(())
    }

    /// The name is what the request acts on, and not its source or a word that happens to be spelled the same.
    fn check_name(&self, clause: &Clause, at: usize) -> Result<(), Doubt> {
        let (before, from) = clause.tokens.split_at_checked(at).ok_or(Doubt::NoRequest)?;
        let name = from.first().ok_or(Doubt::NoRequest)?;
        let in_path = self.text.get(..name.range.start).is_some_and(|text| text.ends_with('/'));
        Doubt::Scattered
            .when(in_path && !before.last().is_some_and(|last| last.role.is_some() || last.is_in(&REMOTES)))?;
        let lead_length = before
            .iter()
            .rposition(|token| !token.is_in(&DETERMINERS) && !token.is_in(&REMOTES) && token.role != Some(Role::Name));
        let lead = before.get(..lead_length.map_or(0, |last| last + 1)).unwrap_or_default();
        let body = self.body(clause).0;
        let between = skip(body.get(..body.len().saturating_sub(from.len())).unwrap_or_default(), 1);
        let next = from.iter().find(|token| token.role != Some(Role::Name));
        let closes = next.is_none_or(|next| next.kind != Kind::Word || next.role.is_some() || next.is_in(&FOLLOWERS));
        Doubt::Scattered
            .when(AWAY.ends(lead) || embeds(between) || has_purpose(between) || !closes || is_predicate(from))
    }

    /// Whether another part's match belongs to the request in clause `verb`.
    fn belongs(&self, role: Role, index: usize, at: usize, verb: usize) -> bool {
        let (Ok(clause), Ok(request)) = (self.clause(index), self.clause(verb)) else { return false };
        let kind = clause.tokens.get(at).map(|token| token.kind);
        match role {
            Role::Wording => index == verb,
            Role::Payload => {
                matches!(kind, Some(Kind::Payload { .. }))
                    && (index == verb || clause.heading == Some(verb))
                    && unhedged(&clause.tokens).is_ok()
            }
            Role::Name => {
                // As in: in C042, reply "done".
                let is_address = clause.sentence == request.sentence
                    && index.abs_diff(verb) == 1
                    && strip(clause.body(), &[&ADDRESS]).first().is_some_and(|first| first.role == Some(Role::Name))
                    && unhedged(&clause.tokens).is_ok();
                (index == verb || is_address) && self.check_name(clause, at).is_ok()
            }
        }
    }
}

/// The request inside "have a subagent reply …".
fn delegated(body: &[Token]) -> Option<&[Token]> {
    let rest = skip(body, DELEGATE.prefix(body)?);
    let agent = rest.iter().take(4).position(|token| token.is_in(&DELEGATES))?;
    let rest = skip(rest, agent + 1);
    Some(if rest.first()?.is("to") { skip(rest, 1) } else { rest })
}

/// Whether the words open a clause of their own.
pub fn embeds(tokens: &[Token]) -> bool {
    let is_relative = |tail: &[Token]| match tail {
        [noun, that, verb, ..] if that.is("that") && !noun.is_in(&FOLLOWERS) && !starts_with_verb(tail) => {
            verb.text.ends_with('s') || starts_with_verb(skip(tail, 2))
        }
        _ => false,
    };
    let reports = |tail: &[Token]| {
        REPORTING.starts(tail) && !(tail.len() == 1 && tokens.iter().rev().nth(1).is_some_and(|word| word.is("that")))
    };
    ASKING.within(tokens) || FINITE.within(tokens) || tails(tokens).any(|tail| is_relative(tail) || reports(tail))
}

/// "… to build", whose "and push" is part of the purpose.
pub fn has_purpose(tokens: &[Token]) -> bool {
    tails(tokens).any(|tail| match tail {
        [to, next, ..] if to.is("to") => next.role.is_none() && !next.is("slack") && starts_with_verb(skip(tail, 1)),
        _ => false,
    })
}

/// Whether the words say something about what precedes them, as "failed" does in "push to main failed".
fn is_predicate(tokens: &[Token]) -> bool {
    let own = tokens.iter().take_while(|token| !token.is_in(&SUBJECTS) && !token.is("here"));
    own.into_iter().any(|token| token.role.is_none() && token.is_in(&FINITE))
}

fn why_not(clause: &Clause) -> Doubt {
    if REPORTING.within(&clause.tokens) {
        Doubt::Reported
    } else if ASKING.starts(clause.body()) || FINITE.starts(clause.body()) {
        Doubt::Question
    } else {
        Doubt::NoRequest
    }
}
