//! Whether matched words are a request: a command, a permission or a polite question, with nothing that hedges it.
//!
//! The shape has to be recognised, so unknown wording and other languages grant nothing.

use std::ops::Range;

use super::doubt::{Doubt, puts_off, unhedged};
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::take_back::waits;
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, starts_with_verb};
use crate::pattern::inflection::{Form, form_of};
use crate::pattern::matcher::{Part, Role};

/// Only the last matches in a message are weighed, which bounds the work on a very long one.
const MOST_MATCHES: usize = 16;
/// How far back a sentence that frames the request is looked for, in clauses.
const PREFACE: usize = 40;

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

    fn clause(&self, index: usize) -> Result<&Clause, Doubt> {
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
            self.after_verb(next)
                .is_some_and(|rest| PRONOUNS.starts(rest) && FOLLOWERS.starts(skip(rest, 1)) == (rest.len() > 1))
        };
        next.filter(|(_, next)| points_back(next)).map_or(index, |(next, _)| next)
    }

    /// Fails when the clause or its surroundings hedge it.
    pub fn stands(&self, index: usize) -> Result<(), Doubt> {
        let clause = self.clause(index)?;
        let body = self.body(clause).0;
        unhedged(&unmatched(body))?;
        Doubt::NoRequest.when(body.iter().any(|token| token.is("myself") || token.is("ourselves")))?;
        if self.voice == Voice::User && clause.question {
            let sentence = self.message.slice(self.message.sentence_of(index));
            let is_polite = |clause: &Clause| POLITE.starts(strip(&clause.tokens, &[&OPENERS, &NODS, &ASSENT]));
            let polite = self.message.slice(self.message.sentence_of(index).start..index + 1).iter().any(is_polite);
            let is_tag = |last: &Clause| last.body().is_empty() && !last.tokens.iter().any(|token| token.is("right"));
            Doubt::Question.when(!polite && !sentence.last().is_some_and(is_tag))?;
        }
        self.check_headings(clause)?;
        self.check_earlier(index)?;
        self.check_later(index)?;
        self.check_preface(index)
    }

    /// What a colon introduces is the user's own request only under a plain heading, such as "two things:".
    fn check_headings(&self, clause: &Clause) -> Result<(), Doubt> {
        let mut next = clause.heading.filter(|_| self.voice == Voice::User);
        while let Some(index) = next {
            let heading = self.clause(index)?;
            let sentence = self.message.slice(self.message.sentence_of(index).start..index + 1);
            sentence.iter().try_for_each(|clause| unhedged(clause.body()))?;
            let rest = strip(heading.body(), &[&HEADINGS, &OPENERS, &HEADING_GLUE]);
            let plain = rest.iter().all(|token| {
                token.role == Some(Role::Name) || token.text.parse::<u8>().is_ok() || token.is_in(&AUDIENCE)
            });
            Doubt::Reported.when(!plain && self.after_verb(heading).is_none())?;
            next = heading.heading;
        }
        Ok(())
    }

    fn check_earlier(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let mut following = self.clause(index)?;
        // In "I will commit and push" the first clause's subject, negation or purpose carries over.
        let mut carries = true;
        Doubt::Alternative.when(following.link == Link::Or)?;
        for earlier in self.message.slice(start..index).iter().rev().take(PREFACE) {
            let body = self.body(earlier).0;
            let restarts = self.body(following).0.len() < following.tokens.len();
            let joined = matches!(following.link, Link::And | Link::Then);
            Doubt::Conditional
                .when(CONDITION.starts(body) || (CONDITION.within(body) && following.link != Link::So))?;
            Doubt::Supposed.when(SUPPOSING.within(body) && following.link != Link::So)?;
            Doubt::Reported.when(REPORTING.ends(body) || ATTRIBUTION.starts(body))?;
            carries &= !matches!(following.link, Link::So | Link::But) && (joined || !restarts);
            if carries && !body.is_empty() {
                let own_request = POLITE.starts(&following.tokens)
                    || following.tokens.first().is_some_and(|first| first.is("please"));
                if joined && (following.link == Link::Then || !own_request) {
                    unhedged(body)?;
                    Doubt::Conditional.when(VERIFYING.starts(body))?;
                    Doubt::NoRequest.when(!is_plain_command(body))?;
                }
                Doubt::NoRequest.when(INTENTIONS.within(body) || has_purpose(body))?;
                carries = joined || is_plain_command(body);
            }
            let sets_a_time = puts_off(body)
                && !earlier.is_statement()
                && !body.iter().all(|token| token.is("wait") || token.is("no"));
            Doubt::PutOff.when(sets_a_time || REVIEW.within(body))?;
            following = earlier;
        }
        Ok(())
    }

    fn check_later(&self, index: usize) -> Result<(), Doubt> {
        let end = self.message.sentence_of(index).end;
        for later in self.message.slice(index + 1..end).iter().take(PREFACE) {
            let body = later.body();
            Doubt::Alternative.when(later.link == Link::Or)?;
            match later.link {
                Link::So => break,
                Link::But => {
                    Doubt::PutOff.when(puts_off(body) || later.tokens.iter().any(|token| token.is("first")))?;
                    Doubt::Conditional
                        .when([&CONDITION, &REVIEW, &VERIFYING].iter().any(|list| list.within(&later.tokens)))?;
                }
                Link::And | Link::Then => {
                    let reports_back = REPORT_BACK.starts(body) || later.is_statement() && SUBJECTS.starts(body);
                    Doubt::Conditional.when(CONDITION.within(body) && !CONDITION.starts(body) && !reports_back)?;
                    if reports_back || CONDITION.starts(body) {
                        break;
                    }
                }
                _ => {
                    let body = if body.first().is_some_and(|first| first.is("only")) { skip(body, 1) } else { body };
                    Doubt::Conditional.when(CONDITION.starts(body))?;
                    Doubt::Reported.when(ATTRIBUTION.starts(body) || (REPORTING.ends(body) && body.len() <= 4))?;
                    Doubt::Supposed.when(SUPPOSING.starts(body))?;
                    Doubt::PutOff.when(puts_off(body) && !later.is_statement() && !starts_with_verb(body))?;
                }
            }
        }
        Ok(())
    }

    /// Earlier sentences: "Don't do any of this yet.", or "Wait for my go." before "Then push."
    fn check_preface(&self, index: usize) -> Result<(), Doubt> {
        let start = self.message.sentence_of(index).start;
        let Some(last) = start.checked_sub(1).filter(|_| self.voice == Voice::User) else { return Ok(()) };
        for earlier in self.message.slice(start.saturating_sub(PREFACE)..start) {
            let tokens = &earlier.tokens;
            Doubt::Supposed.when(FRAMING.within(tokens))?;
            let is_ours = self.topic.is_mentioned(tokens) || tokens.iter().filter(|token| token.is("do")).count() > 1;
            Doubt::Negated.when(NEGATION.within(tokens) && FORWARD.within(tokens) && is_ours)?;
        }
        let previous = self.message.slice(self.message.sentence_of(last));
        let first = self.clause(start)?;
        let follows_on = first.link == Link::Then
            || first.tokens.first().is_some_and(|first| first.is("please") || first.is("afterwards"));
        for clause in previous {
            let body = clause.body();
            Doubt::PutOff.when(body.len() > 1 && waits(body, self.topic))?;
            Doubt::Conditional.when(previous.len() == 1 && CONDITION.starts(body) && !clause.question)?;
            let comes_first =
                REVIEW.within(body) || VERIFYING.starts(body) || INTENTIONS.within(body) || puts_off(body);
            Doubt::Conditional.when(follows_on && comes_first)?;
        }
        Ok(())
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

/// The policy's own wording and the place's names are not the user's hedges, unless they negate.
fn unmatched(tokens: &[Token]) -> Vec<Token> {
    // A regex such as `push.*main` covers words that it did not choose, so only a match's ends are its own.
    let is_inner = |at: usize| {
        let is_wording =
            |at: Option<usize>| at.and_then(|at| tokens.get(at)).is_some_and(|token| token.role == Some(Role::Wording));
        is_wording(at.checked_sub(1)) && is_wording(Some(at + 1))
    };
    let blank = |(at, token): (usize, &Token)| {
        let own = token.role.is_some() && !token.is_in(&NEGATION) && !is_inner(at);
        Token { text: if own { String::new() } else { token.text.clone() }, ..token.clone() }
    };
    tokens.iter().enumerate().map(blank).collect()
}

/// The request inside "have a subagent reply …".
fn delegated(body: &[Token]) -> Option<&[Token]> {
    let rest = skip(body, DELEGATE.prefix(body)?);
    let agent = rest.iter().take(4).position(|token| token.is_in(&DELEGATES))?;
    let rest = skip(rest, agent + 1);
    Some(if rest.first()?.is("to") { skip(rest, 1) } else { rest })
}

/// "fix the lint", but not "write a script that lints" or "explain how to lint".
fn is_plain_command(body: &[Token]) -> bool {
    starts_with_verb(strip(body, &[&TOOLS])) && !embeds(skip(body, 1)) && !has_purpose(body) && !CAUSING.starts(body)
}

/// Whether the words open a clause of their own.
fn embeds(tokens: &[Token]) -> bool {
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
fn has_purpose(tokens: &[Token]) -> bool {
    tails(tokens).any(|tail| matches!(tail, [to, next, ..] if to.is("to") && next.role.is_none() && !next.is("slack") && starts_with_verb(skip(tail, 1))))
}

/// Whether the words say something about what precedes them, as "failed" does in "push to main failed".
fn is_predicate(tokens: &[Token]) -> bool {
    let own = tokens.iter().take_while(|token| !token.is_in(&SUBJECTS));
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
