//! What each clause says about an action that has been asked for or offered.
//!
//! There are too many ways to say "don't" to list them. So a clause is harmless only when it urges the action on or
//! plainly has a subject of its own, and what is neither that nor a known objection is left unclear.

use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, is_command};
use super::words::{is_as_asked, is_small_talk, names_nothing, names_work, objects, objects_outright, waits};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// "ok", "thanks", "thread only".
    Filler,
    /// "send it", "try again".
    Urges,
    /// "don't commit the lockfile".
    Aside,
    /// "legal wants zero comms".
    Unclear,
    /// A refusal, a delay, a condition or a change.
    Against,
}

/// The stance of each clause from `start` on. With `aside`, the message answers an offer of something else, which is
/// then what "no" and "it" are about.
pub fn stances(message: &Message, start: usize, topic: &Topic, aside: bool) -> Vec<Stance> {
    let mut subject: Option<Subject> = None;
    let stance = |(index, clause): (usize, &Clause)| {
        let sentence = message.sentence_of(index);
        let reading = Reading {
            clause,
            words: before_sequel(strip(&clause.tokens, &[&REASSURING]), topic),
            topic,
            rest: message.slice(index + 1..sentence.end),
            is_added: message.slice(sentence.start.max(start)..sentence.end).iter().take(NEARBY).any(adds),
            has_other_subject: subject.is_some_and(|subject| subject.reaches(clause)),
            continues_request: sentence.start < start,
            follows_content: message
                .slice(index.saturating_sub(1)..index)
                .iter()
                .any(|previous| !previous.body().is_empty()),
            aside,
        };
        let stance = reading.stance();
        subject = match stance {
            Stance::Aside => {
                let is_small_talk = !reading.is_added && is_small_talk(&clause.tokens);
                let is_task = reading.is_added || !clause.is_statement();
                Some(Subject {
                    sentence: clause.sentence,
                    reaches_pronouns: !is_small_talk,
                    reaches_the_rest: is_task || is_small_talk,
                })
            }
            Stance::Filler => subject,
            _ => None,
        };
        stance
    };
    message.clauses.iter().enumerate().skip(start).map(stance).collect()
}

/// Something other than the action that an earlier clause of a sentence was about. A task goes on to give its reasons.
/// After a statement only a pronoun carries the subject on, and after small talk anything but a pronoun.
#[derive(Clone, Copy)]
struct Subject {
    sentence: usize,
    reaches_pronouns: bool,
    reaches_the_rest: bool,
}

impl Subject {
    fn reaches(self, clause: &Clause) -> bool {
        let has_pronoun = PRONOUNS.within(&clause.tokens) || PERSONS.within(&clause.tokens);
        self.sentence == clause.sentence && if has_pronoun { self.reaches_pronouns } else { self.reaches_the_rest }
    }
}

/// How many clauses of a sentence are searched for context, which bounds the work on one that never ends.
pub const NEARBY: usize = 12;

pub struct Reading<'a> {
    pub clause: &'a Clause,
    pub words: &'a [Token],
    pub topic: &'a Topic<'a>,
    /// The clauses after it in its sentence.
    pub rest: &'a [Clause],
    /// The sentence has a word such as "also" or "btw".
    pub is_added: bool,
    /// An earlier clause of the sentence was about something else.
    has_other_subject: bool,
    /// The clause is in the sentence of the request itself.
    continues_request: bool,
    /// The clause before says more than "ok".
    follows_content: bool,
    aside: bool,
}

impl Reading<'_> {
    fn stance(&self) -> Stance {
        let (words, topic) = (self.words, self.topic);
        let is_ours =
            topic.is_named(words, self.aside) || (!self.aside && RETRIES.within(words) && !ARTICLES.within(words));
        // "I changed my mind about the variable name."
        let calls_off = |tail: &[Token]| {
            let object = TAKE_BACK.prefix(tail).map(|length| skip(tail, length));
            let is_of_work = |object: &[Token]| {
                let is_noun =
                    tail.get(1).is_some_and(|that| that.is("that")) && names_work(object.get(..1).unwrap_or_default());
                is_noun || ([&ABOUT, &STOPPING, &DO_NOT].iter().any(|list| list.starts(object)) && names_work(object))
            };
            object.is_some_and(|object| is_ours || !is_of_work(object))
        };
        if words.is_empty() || self.is_next_step() {
            Stance::Aside
        } else if self.only_interjects() {
            Stance::Filler
        } else if tails(words).any(calls_off) || is_unreadable(words) || self.corrects() {
            Stance::Against
        } else if self.urges() {
            Stance::Urges
        } else if self.checks_on_it() {
            Stance::Filler
        } else if is_ours {
            self.about_the_action()
        } else if self.waits() || self.disputes_the_text() {
            Stance::Against
        } else if self.aside || (self.has_other_subject && !self.starts_over()) {
            let sweeps = EVERYTHING.within(words)
                && (names_nothing(words) || (self.aside && !ROUTINE.within(words) && !names_work(words)))
                && objects(words, topic);
            if sweeps { Stance::Against } else { Stance::Aside }
        } else if names_nothing(words) {
            self.about_nothing()
        } else {
            self.about_something()
        }
    }

    pub fn body(&self) -> &[Token] {
        strip(self.words, &[&OPENERS, &POLITE, &ASSENT, &NODS])
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|token| token.is(word))
    }

    /// The "and then stop" that follows a request.
    fn is_next_step(&self) -> bool {
        let body = self.body();
        matches!(self.clause.link, Link::And | Link::Then)
            && body.first().is_some_and(|verb| verb.is("stop") || verb.is("wait"))
            && self.continues_request
            && !FIRST_PERSON.ends(body)
    }

    /// The "oops" of "oops, the file is in etc/", and the "wait" of "wait, which branch am I on?". Before a push, though,
    /// that question is a reason to wait.
    fn only_interjects(&self) -> bool {
        let Some(next) = self.rest.first().filter(|next| names_work(&next.tokens)) else { return false };
        let apologises = strip(self.words, &[&APOLOGIES]).is_empty() && next.is_statement();
        let wonders = matches!(self.words, [wait] if wait.is("wait")) && ASKING.starts(next.body());
        (apologises || wonders)
            && self.topic.is_speech()
            && !self.topic.is_echoed(&next.tokens)
            && !self.topic.is_mentioned(&next.tokens)
            && !self.continues_request
    }

    /// "Actually" by itself, "instead" with no "of", and "actually just run the tests".
    fn corrects(&self) -> bool {
        let swaps = self.has("instead") && !self.has("of");
        let narrows = matches!(self.words, [actually, just, ..] if actually.is("actually") && ONLY.starts(std::slice::from_ref(just)));
        let reconsiders = matches!(self.words, [only] if only.is("actually"));
        (swaps || reconsiders || (I_MEAN.starts(self.words) && !self.urges()) || (narrows && !self.urges()))
            && !self.is_added
    }

    /// The action's verb or a retry, with nothing new after it.
    fn urges(&self) -> bool {
        let body = self.body();
        let own = self.topic.verb_at(body, Form::Base).filter(|_| self.topic.owns(body) || !STOPPING.starts(body));
        let verb =
            own.into_iter().chain(GO.prefix(body).filter(|_| !CHOOSING.starts(body))).chain(RETRYING.prefix(body));
        let is_asked = !self.clause.question
            || RETRYING.starts(self.words)
            || POLITE.starts(strip(self.words, &[&OPENERS, &NODS]));
        let is_go = GO_AHEAD.ends(self.words) && body.is_empty() && self.rest.is_empty() && !self.aside;
        // "Let it bake, then tell them" puts it off.
        let is_next = self.clause.link == Link::Then && self.follows_content && !self.continues_request;
        is_asked && !is_next && (is_go || verb.max().is_some_and(|length| is_as_asked(skip(body, length))))
    }

    /// "Did you post it?", "it didn't go through", "don't add anything to it".
    fn checks_on_it(&self) -> bool {
        let (words, body) = (self.words, self.body());
        let is_unsent = |tail: &[Token]| {
            PAST_NEGATION.prefix(tail).map(|length| skip(tail, length)).is_some_and(|verb| {
                GOING.starts(verb)
                    || [Form::Base, Form::Past].iter().any(|&form| self.topic.verb_at(verb, form).is_some())
            })
        };
        let spares = |length| self.topic.is_speech() && FRILLS.starts(skip(body, length)) && !CONDITION.within(body);
        (NUDGES.starts(body) && (self.topic.is_mentioned(words) || GOING.within(words)))
            || (self.has("keep") && AS_IT_IS.within(words) && !CONDITION.within(words))
            || (tails(words).any(is_unsent)
                && !SUBJECTS.starts(strip(body, &[&YOU]))
                && !self.has("say")
                && !self.has("tell"))
            || DO_NOT.prefix(body).is_some_and(spares)
    }

    fn about_the_action(&self) -> Stance {
        let (words, body, topic) = (self.words, self.body(), self.topic);
        let only_confirms =
            self.clause.link != Link::And && strip(words, &[&AS_ASKED, &ONLY, &ASSENT, &CONFIRMING]).is_empty();
        let is_excepted = self.clause.link == Link::But
            && is_as_asked(words)
            && words.iter().any(|token| token.role == Some(Role::Name));
        let is_another =
            topic.verb_at(body, Form::Base).filter(|_| !REPORT_BACK.starts(body) && !self.clause.is_statement());
        // "I can't get Slack to open."
        let is_only_the_venue = FIRST_PERSON.starts(body)
            && NEGATION.within(body)
            && !WISHES.within(body)
            && !OWN_HAND.within(words)
            && !topic.is_named(&words.iter().filter(|token| !token.is_in(&VENUES)).cloned().collect::<Vec<_>>(), false);
        let is_masked = matches!(words, [only] if only.kind == Kind::Payload { quoted: false });
        if only_confirms || (REPORT_BACK.starts(body) && !objects_outright(words, topic)) {
            Stance::Filler
        } else if is_only_the_venue {
            Stance::Unclear
        } else if objects(words, topic)
            || is_masked
            || is_excepted
            || is_done(self.clause, topic)
            || falls_to_someone_else(self.clause, topic)
        {
            Stance::Against
        } else if let Some(length) = is_another {
            let rest = skip(body, length);
            let has_text = rest.iter().any(|token| token.kind == Kind::Quote);
            let adds = self.is_added
                || self.clause.link == Link::And
                || (self.clause.link == Link::Then && (has_text || self.continues_request));
            let is_same = rest.iter().any(|token| matches!(token.role, Some(Role::Name | Role::Payload)));
            // A person's name may be one more way to say the same place.
            let is_person = |token: &Token| token.capitalised && token.text.chars().all(char::is_alphabetic);
            let differs = rest.iter().any(|token| !token.is_in(&AS_ASKED) && !is_person(token));
            match (adds, is_same || !differs) {
                (true, _) => Stance::Aside,
                (false, true) => Stance::Unclear,
                (false, false) => Stance::Against,
            }
        } else {
            Stance::Unclear
        }
    }

    fn waits(&self) -> bool {
        waits(self.words, self.topic)
            && !(self.has_other_subject && (self.has("can") || self.clause.link == Link::Colon))
    }

    /// A bare "no" or "stop" goes back to the action, where "ignore it" stays with the subject.
    fn starts_over(&self) -> bool {
        let is_bare = names_nothing(self.words) && !PRONOUNS.within(self.words) && !SUBJECTS.starts(self.words);
        let is_heading_over = self.clause.link == Link::Colon;
        // "Finish the refactor, I'll do the talking."
        let is_new_objection = self.clause.is_statement()
            && !PRONOUNS.within(self.words)
            && !PERSONS.within(self.words)
            && !names_work(self.words)
            && [&SELF, &OBLIGED, &STOPPED].iter().any(|list| list.within(self.words));
        let turns = self.clause.link == Link::But && !self.has("ignore");
        !is_heading_over
            && (is_bare || turns || is_new_objection || CORRECTING.starts(self.words) || self.comes_first())
    }

    fn about_nothing(&self) -> Stance {
        let words = self.words;
        // "If not, open a PR."
        let leads_to_a_task = CONDITION.starts(self.body())
            && self.rest.first().is_some_and(|next| {
                names_work(&next.tokens)
                    || is_command(next.body()) && !PRONOUNS.ends(next.body())
                    || is_command(next.body()) && self.topic.owns(next.body())
            });
        if (self.has("if") && leads_to_a_task)
            || (REPORT_BACK.starts(self.body()) && !objects_outright(words, self.topic))
        {
            Stance::Filler
        } else if objects(words, self.topic) {
            Stance::Against
        } else if strip(words, &[&OPENERS, &ASSENT, &NODS, &THANKS, &PRAISE, &AS_ASKED, &CONFIRMING]).is_empty() {
            Stance::Filler
        } else {
            Stance::Unclear
        }
    }
}

/// The words up to an "after you post" or "once it is sent", which takes the action for granted.
fn before_sequel<'t>(tokens: &'t [Token], topic: &Topic) -> &'t [Token] {
    let is_sequel = |tail: &[Token]| {
        let event = strip(skip(tail, 1), &[&CONFIRMING]);
        AFTER.starts(tail)
            && matches!(event, [verb] | [verb, _] if topic.is_named(std::slice::from_ref(verb), false))
            && skip(event, 1).iter().all(|object| object.is_in(&PRONOUNS))
    };
    tails(tokens).position(is_sequel).and_then(|at| tokens.get(..at)).unwrap_or(tokens)
}

fn adds(clause: &Clause) -> bool {
    ADDING.within(&clause.tokens) || clause.tokens.last().is_some_and(|last| last.is("too"))
}

/// "Kim is going to answer her."
pub fn falls_to_someone_else(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let will_act = |tail: &[Token]| {
        FUTURE.prefix(tail).is_some_and(|length| topic.verb_at(skip(tail, length), Form::Base).is_some())
    };
    let is_someone = !body.first().is_some_and(|subject| subject.is("you") || subject.is_in(&PRONOUNS));
    !clause.question && is_someone && !CONDITION.within(body) && tails(skip(body, 1)).any(will_act)
}

/// "Noor just replied": there may be nothing left to do.
fn is_done(clause: &Clause, topic: &Topic) -> bool {
    let is_past = |tail: &[Token]| {
        topic.verb_at(tail, Form::Past).is_some()
            && !tail.first().is_some_and(|verb| verb.is("said") || verb.is("asked"))
    };
    !clause.question && !is_command(clause.body()) && tails(skip(clause.body(), 1)).any(is_past)
}

/// Words in another script may be a refusal.
fn is_unreadable(words: &[Token]) -> bool {
    words.iter().all(|token| token.kind == Kind::Word && !token.text.contains(|letter: char| letter.is_ascii()))
}
