//! Whether matched words are a request: a command, a permission or a polite question, with nothing that hedges it.
//!
//! The shape has to be recognised, so unknown wording and other languages grant nothing.

use std::ops::Range;

use super::doubt::{Doubt, unhedged};
use super::elsewhere::names_another_place;
use super::lexicon::*;
use super::message::{Clause, Message};
use super::tokens::{Kind, List, Token, skip, strip, tails};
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
    /// The user's last message asked for another text to be sent, so "make that …" asks for this one.
    pub amends: bool,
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
        if role == Role::Wording && others.is_empty() && self.is_watchword(clause) {
            return self.check_surroundings(index).map(|()| index);
        }
        let verb = match role {
            Role::Payload => self.governor(index),
            Role::Name if self.is_subject(clause, at) => self.pointing_back(index).unwrap_or(index),
            _ => index,
        };
        self.stands(verb)?;
        Doubt::OtherPlace.when(names_another_place(self.message, self.text, self.topic))?;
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
            Role::Name if verb != index => {
                let rest = self.after_verb(self.clause(verb)?).unwrap_or_default();
                Doubt::Scattered.when(!strip(rest, &[&MANNER]).is_empty())?;
            }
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

    /// Whether the clause is just a phrase that the policy spells out, which then needs no shape of a request.
    fn is_watchword(&self, clause: &Clause) -> bool {
        let body = self.body(clause).0;
        let written =
            body.first().zip(body.last()).and_then(|(first, last)| self.text.get(first.range.start..last.range.end));
        let unquoted = written.map(|words| words.trim_matches(['"', '“', '”', '\'', '`']));
        let is_spelled = unquoted.is_some_and(|words| self.topic.spells(words));
        is_spelled && !clause.question && body.iter().all(|token| token.role == Some(Role::Wording))
    }

    /// Whether the clause is a statement about the name, as in "PR 12 is approved".
    fn is_subject(&self, clause: &Clause, at: usize) -> bool {
        let after = skip(&clause.tokens, at).iter().find(|token| token.role.is_none() && !token.is_in(&THINGS));
        let before = clause.tokens.get(..at).unwrap_or_default();
        strip(before, &[&OPENERS, &DETERMINERS, &TOOLS, &THINGS]).is_empty()
            && after.is_some_and(|verb| verb.is_in(&FINITE))
    }

    pub fn clause(&self, index: usize) -> Result<&Clause, Doubt> {
        self.message.clauses.get(index).ok_or(Doubt::NoRequest)
    }

    /// The clause from its verb on, and the form that the verb must take.
    pub fn body<'c>(&self, clause: &'c Clause) -> (&'c [Token], Form) {
        let mut body = clause.tokens.as_slice();
        let asking = if self.voice == Voice::User { &POLITE } else { &OFFERS };
        body = self.after_slash_command(body);
        if body.last().is_some_and(|last| last.is("please")) {
            body = strip(body, &[&CAN_WE]);
        }
        // The policy's own wording may be an opener, as "go ahead" and "approved" are.
        while let Some(length) = [&OPENERS, asking, &ASSENT, &NODS].iter().filter_map(|list| list.prefix(body)).max()
            && body.iter().take(length).all(|token| token.role != Some(Role::Wording))
            && [&RUN, &GOING_BACK].iter().all(|verbs| verbs.prefix(body).is_none_or(|verb| verb <= length))
            && !(body.first().is_some_and(|verb| verb.is("confirm"))
                && self.voice == Voice::User
                && self.topic.verb_at(body, Form::Base).is_some())
        {
            body = skip(body, length);
        }
        let opening = clause.tokens.get(..clause.tokens.len() - body.len()).unwrap_or_default();
        let form = match opening {
            [.., r#if, you] if r#if.is("if") && you.is("you") => Form::Past,
            _ if BEFORE_A_GERUND.within(opening) => Form::Ing,
            _ => Form::Base,
        };

        match self.delegated(body) {
            Some([that, rest @ ..]) if that.is("that") || that.is("which") => (rest, Form::S),
            Some(rest) => (rest, form),
            // "I can't reach Slack. You reply …"
            None if YOU.starts(body)
                && !clause.question
                && !self.says_early(&REVIEW)
                && self.topic.is_speech()
                && SPEAK.starts(skip(body, 1)) =>
            {
                (skip(body, 1), form)
            }
            None => (body, form),
        }
    }

    fn says_early(&self, list: &List) -> bool {
        self.message.clauses.iter().take(MOST_MATCHES).any(|clause| list.within(&clause.tokens))
    }

    /// The arguments of a slash command, unless its name says to do something else with them.
    fn after_slash_command<'c>(&self, words: &'c [Token]) -> &'c [Token] {
        let name_end = self.text.strip_prefix('/').and_then(|rest| rest.find(' ')).unwrap_or_default();
        let (name, arguments) = words.split_at(words.partition_point(|token| token.range.start <= name_end));
        let is_neutral = !(starts_with_verb(name) || DELAY.within(name) || DEFERRING.within(name));
        let asks = name_end > 0 && is_neutral && self.topic.verb_at(arguments, Form::Base).is_some();
        if asks { arguments } else { words }
    }

    /// The request inside "have a subagent reply …" or "spawn an agent and have it reply …".
    fn delegated<'c>(&self, body: &'c [Token]) -> Option<&'c [Token]> {
        let rest = skip(body, DELEGATE.prefix(body)?);

        let named = rest.iter().take(5).position(|token| token.is_in(&DELEGATES));
        let agent = named.or_else(|| (rest.first()?.is("it") && self.says_early(&DELEGATES)).then_some(0))?;
        let rest = strip(skip(rest, agent + 1), &[&DELEGATES]);
        Some(if rest.first()?.is("to") { skip(rest, 1) } else { rest })
    }

    /// What follows the clause's verb, when that verb asks for the action.
    pub fn after_verb<'c>(&self, clause: &'c Clause) -> Option<&'c [Token]> {
        let (body, form) = self.body(clause);
        // With anything but "in the thread" after the text, "only" would restrict when or where to send it.
        let adds_nothing = |after: &[Token]| {
            after.last().is_none_or(|last| last.is("thread")) && strip(after, &[&ADDRESS, &DETERMINERS]).is_empty()
        };
        let merely = matches!(body, [only, _, text, after @ ..]
            if only.is("only") && text.role == Some(Role::Payload) && adds_nothing(after));
        let body = if (merely || body.first()?.is("do")) && self.topic.verb_at(skip(body, 1), form).is_some() {
            skip(body, 1)
        } else {
            body
        };
        // "/thread-say …" and "thread reply: …", when they are all that the message holds.
        let is_compound = self.message.clauses.len() <= 3
            && self.topic.is_speech()
            && body.first().is_some_and(|noun| noun.is("thread"))
            && SPEAK.starts(skip(body, 1));
        let body = skip(body, usize::from(is_compound));
        let runs_it = |&length: &usize| match self.topic.is_speech() {
            true => body.iter().take(length).any(|token| token.is("with")),
            false => self.topic.is_run_by(skip(body, length)),
        };
        let other_verb = || {
            RUN.prefix(body)
                .filter(runs_it)
                .or(AMENDING.prefix(body).filter(|_| self.amends))
                .or(self.passive(body))
                .or(GOING_BACK
                    .prefix(body)
                    .filter(|_| self.topic.is_speech() && body.iter().take(6).any(|token| token.is("with"))))
                .or(SHIPPING.prefix(body).filter(|_| self.topic.is_speech()))
        };
        let rest = skip(
            body,
            self.topic
                .verb_at(body, form)
                .or_else(other_verb)
                .or_else(|| self.topic.noun_request(&clause.tokens, body))?,
        );
        // "tell me" asks for an answer, and "would you say" for an opinion.
        let opinion = body.first()?.is("say") && clause.tokens.iter().any(|token| token.is("would"));
        (!opinion && !rest.first().is_some_and(|next| next.is("me") || next.is("us"))).then_some(rest)
    }

    /// Whether the clause is a request to send some other quoted text.
    pub fn asks_for_a_quote(&self, index: usize) -> bool {
        let rest = self.clause(index).ok().and_then(|clause| self.after_verb(clause));
        rest.is_some_and(|rest| rest.iter().any(|token| token.kind == Kind::Quote)) && self.stands(index).is_ok()
    }

    /// Whether "make that …" comes straight after such a request, in the same message.
    pub fn corrects_itself(&self) -> bool {
        let clauses = &self.message.clauses;
        let amendment = clauses.iter().position(|clause| AMENDING.starts(clause.body())).unwrap_or_default();
        let has_content = |clause: &Clause| !strip(&clause.tokens, &[&CORRECTING, &HESITATIONS]).is_empty();
        let request = self.message.slice(0..amendment).iter().rposition(has_content);
        request.is_some_and(|index| self.asks_for_a_quote(index))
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
        } else if ASSENT.starts(matched) && lead.last().is_some_and(|last| last.is("is") || last.is("are")) {
            // "The plan is approved."
            ![&REPORTING, &ASKING, &WISHES, &SUBJECTS].iter().any(|list| list.within(lead)) && !starts_with_verb(lead)
        } else {
            // Wording that is no verb, such as "production", is the object of one.
            let acts = FAMILIES.iter().any(|(verbs, _)| verbs.starts(lead)) || self.after_verb(clause).is_some();
            runs || (known_form.is_none() && acts && !AWAY.ends(lead) && !embeds(lead))
        };
        if !asks || matched.len() > body.len() {
            return Err(why_not(clause));
        }
        let after: Vec<Token> = matched.iter().skip_while(|token| token.overlaps(range)).cloned().collect();
        // In "run the deploy tests" and "deploy scripts live in ops" the wording only describes the next word.
        let goes_on = |word: &Token| {
            word.kind != Kind::Word
                || word.role.is_some()
                || word.is_in(&FOLLOWERS)
                || word.is_in(&REMOTES)
                || word.is_in(&THINGS)
        };
        let describes = match after.as_slice() {
            [noun, ..] if DETERMINERS.ends(lead) && runs => !goes_on(noun),
            [noun, verb, ..] => noun.text.ends_with('s') && !goes_on(noun) && !goes_on(verb),
            _ => false,
        };
        Doubt::NoRequest.when(describes || is_predicate(&after) || has_purpose(lead))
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
        let closes = next.is_none_or(|next| {
            next.kind != Kind::Word || next.role.is_some() || next.is_in(&FOLLOWERS) || next.is_in(&THINGS)
        });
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
pub fn is_predicate(tokens: &[Token]) -> bool {
    let own =
        tails(tokens).take_while(|tail| !SUBJECTS.starts(tail) && !POLITE.starts(tail)).filter_map(|tail| tail.first());
    own.take_while(|token| !token.is("here")).any(|token| token.role.is_none() && token.is_in(&FINITE))
}

pub fn why_not(clause: &Clause) -> Doubt {
    if REPORTING.within(&clause.tokens) {
        Doubt::Reported
    } else if ASKING.starts(clause.body()) || FINITE.starts(clause.body()) {
        Doubt::Question
    } else {
        Doubt::NoRequest
    }
}
