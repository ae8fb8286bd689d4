//! What each clause says about an action that has been asked for or offered.
//!
//! There are too many ways to say "don't" to list them. So a clause is harmless only when it urges the action on or
//! plainly has a subject of its own, and what is neither that nor a known objection is left unclear.

mod action;
mod aside;

pub use self::action::falls_to_someone_else;
use super::lexicon::*;
use super::message::{Clause, Link, Message, from_the_verb};
use super::tokens::{Kind, List, Token, skip, strip, tails};
use super::topic::{Topic, is_command};
use super::words::{
    is_setback, is_small_talk, names_nothing, names_work, objects, objects_outright, points_back, waits,
};

/// How many clauses of a sentence are searched for context, which bounds the work on one that never ends.
const NEARBY: usize = 12;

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

/// The stance of each clause from `start` on. With `answers_an_offer`, the agent has just offered something else, which
/// is then what "no" and "it" are about.
pub fn stances(message: &Message, start: usize, topic: &Topic, answers_an_offer: bool) -> Vec<Stance> {
    let mut subject: Option<Subject> = None;
    let stance = |(index, clause): (usize, &Clause)| {
        let sentence = message.sentence_of(index);
        let rest = message.slice(index + 1..sentence.end.min(index + NEARBY));
        let previous = index.checked_sub(1).and_then(|previous| message.clauses.get(previous));
        let words = before_sequel(after_reassurance(&clause.tokens), rest, topic);
        let reading = Reading {
            clause,
            words,
            body: from_the_verb(words),
            topic,
            rest,
            is_added: message.slice(sentence.start.max(start)..sentence.end).iter().take(NEARBY).any(adds),
            has_other_subject: subject.is_some_and(|subject| subject.reaches(clause)),
            continues_request: sentence.start < start,
            previous,
            answers_an_offer,
        };
        let stance = reading.stance();
        subject = match stance {
            Stance::Aside => Some(Subject::of(&reading)),
            // Around a request, people ramble about more than work.
            Stance::Unclear if start > 0 && reading.is_calm_remark() => Some(Subject::of(&reading)),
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
    /// A question reaches into the next sentence, which may answer it.
    last_sentence: usize,
    reaches_pronouns: bool,
    reaches_the_rest: bool,
}

impl Subject {
    fn of(Reading { clause, is_added, .. }: &Reading) -> Self {
        let is_small_talk = !is_added && is_small_talk(&clause.tokens);
        let is_task = *is_added || !clause.is_statement();
        Self {
            last_sentence: clause.sentence + usize::from(clause.question),
            reaches_pronouns: !is_small_talk,
            reaches_the_rest: is_task || is_small_talk,
        }
    }

    fn reaches(self, clause: &Clause) -> bool {
        let has_pronoun = PRONOUNS.within(&clause.tokens) || PERSONS.within(&clause.tokens);
        clause.sentence <= self.last_sentence && if has_pronoun { self.reaches_pronouns } else { self.reaches_the_rest }
    }
}

/// One clause and its context.
struct Reading<'a> {
    clause: &'a Clause,
    /// The part of the clause that can take a stance.
    words: &'a [Token],
    /// The same from its verb on.
    body: &'a [Token],
    topic: &'a Topic<'a>,
    previous: Option<&'a Clause>,
    /// The next clauses of its sentence.
    rest: &'a [Clause],
    /// The sentence has a word such as "also" or "btw".
    is_added: bool,
    /// An earlier clause of the sentence was about something else.
    has_other_subject: bool,
    /// The clause is in the sentence of the request itself.
    continues_request: bool,
    answers_an_offer: bool,
}

impl Reading<'_> {
    fn stance(&self) -> Stance {
        if self.clause.is_cut {
            Stance::Against
        } else if self.words.is_empty() || self.is_next_step() {
            Stance::Aside
        } else if self.only_interjects() {
            Stance::Filler
        } else if self.calls_off() || self.corrects() || self.is_unreadable() {
            Stance::Against
        } else if self.urges() {
            Stance::Urges
        } else if self.checks_on_it() || self.keeps_the_text() {
            Stance::Filler
        } else if self.names_the_action() {
            self.about_the_action()
        } else if self.waits() || self.disputes_the_text() {
            Stance::Against
        } else if self.answers_an_offer || (self.has_other_subject && !self.starts_over()) {
            self.about_the_other_subject()
        } else if self.is_a_remedy() {
            Stance::Aside
        } else if names_nothing(self.words) {
            self.about_nothing()
        } else {
            self.about_something_else()
        }
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|token| token.is(word))
    }

    fn has_any(&self, lists: &[&List]) -> bool {
        lists.iter().any(|list| list.within(self.words))
    }

    fn is_made_of(&self, lists: &[&List]) -> bool {
        strip(self.words, lists).is_empty()
    }

    /// "Let me know when it's sent."
    fn asks_for_a_report(&self) -> bool {
        REPORT_BACK.starts(self.body) && !objects_outright(self.words, self.topic) && !self.has_any(&[&BEFOREHAND])
    }

    fn is_calm_remark(&self) -> bool {
        let is_loaded = self.has_any(&[&SETBACKS, &FAULT, &CONDITION, &OBLIGED]) || self.topic.is_echoed(self.words);
        !is_loaded && !self.names_the_action() && !points_back(self.words) && self.words.len() > 3
    }

    /// The "and then stop" that follows a request.
    fn is_next_step(&self) -> bool {
        let body = self.body;
        let halts = body.first().is_some_and(|verb| verb.is("stop") || verb.is("wait")) && !FIRST_PERSON.ends(body);
        halts && self.continues_request && matches!(self.clause.link, Link::And | Link::Then)
    }

    /// The "wait" of "wait, which branch am I on?". Before a push, though, that question is a reason to wait.
    fn only_interjects(&self) -> bool {
        let Some(next) = self.rest.first().map(Clause::body).filter(|next| names_work(next)) else { return false };
        let wonders = matches!(self.words, [wait] if wait.is("wait")) && ASKING.starts(next) && !is_setback(next);
        let is_unrelated = !self.topic.is_echoed(next) && !self.topic.is_mentioned(next);
        wonders && is_unrelated && self.topic.is_speech() && !self.continues_request
    }

    /// "Scratch that", but not "cancel that build" or "I changed my mind about the variable name".
    fn calls_off(&self) -> bool {
        tails(self.words).any(|tail| {
            let Some(object) = TAKE_BACK.prefix(tail).map(|length| skip(tail, length)) else { return false };
            let is_noun = tail.get(1).is_some_and(|that| that.is("that"))
                && object
                    .get(..object.len().min(2))
                    .is_some_and(|noun| names_work(noun) && !EMPTY.starts(noun) && !CONDITION.starts(noun));
            let leads_to_work =
                [&ABOUT, &STOPPING, &DO_NOT].iter().any(|list| list.starts(object)) && names_work(object);
            !(is_noun || leads_to_work) || self.names_the_action()
        })
    }

    /// "Actually" by itself, "instead" with no "of", "I mean …" and "actually just run the tests".
    fn corrects(&self) -> bool {
        let swaps = self.has("instead") && !self.has("of");
        let reconsiders = match self.words {
            [actually] => actually.is("actually"),
            [actually, next, ..] if actually.is("actually") => {
                next.is_in(&ONLY) || (!self.topic.is_speech() && is_command(self.body))
            }
            words => I_MEAN.starts(words),
        };
        !self.is_added && (swaps || (reconsiders && !self.urges()))
    }

    /// Words in another script may be a refusal.
    fn is_unreadable(&self) -> bool {
        let is_foreign = |token: &Token| token.kind == Kind::Word && !token.text.contains(|it: char| it.is_ascii());
        self.words.iter().all(is_foreign)
    }

    fn waits(&self) -> bool {
        let is_introduced = self.previous.is_some_and(|previous| AS_FOR.starts(&previous.tokens));
        let subject_waits =
            self.has_other_subject && (is_introduced || self.has("can") || self.clause.link == Link::Colon);
        !subject_waits && waits(self.words, self.topic)
    }

    /// A bare "no" or "stop" goes back to the action, where "ignore it" stays with the other subject.
    fn starts_over(&self) -> bool {
        let has_pronoun = self.has_any(&[&PRONOUNS, &PERSONS]);
        let is_bare = names_nothing(self.words) && !PRONOUNS.within(self.words) && !SUBJECTS.starts(self.words);
        // "Finish the refactor, I'll do the talking."
        let objects_anew = self.clause.is_statement()
            && !has_pronoun
            && !names_work(self.words)
            && self.has_any(&[&SELF, &OBLIGED, &STOPPED]);
        let takes_over =
            INTENTIONS.starts(self.words) && self.previous.is_some_and(|task| REPORT_BACK.starts(task.body()));
        // "Read the file but don't edit it."
        let forbidden = DO_NOT.prefix(self.words).map(|length| skip(self.words, length));
        let excepts = matches!(self.words, [not, the, ..] if not.is("not") && the.is_in(&ARTICLES));
        let limits_the_task = excepts || forbidden.is_some_and(|verb| CHORES.starts(verb) && !GOING.starts(verb));
        let plans =
            MAIN_CLAUSE.starts(self.words) && self.previous.is_some_and(|previous| is_small_talk(&previous.tokens));
        let turns = plans
            || takes_over
            || (self.clause.link == Link::But
                && !self.has("ignore")
                && !limits_the_task
                && !SHELVED.within(self.words))
            || CORRECTING.starts(self.words);
        self.clause.link != Link::Colon
            && (is_bare || objects_anew || turns || (self.comes_first() && !self.gives_a_reason()))
    }

    /// The second half of "skip the tests, they're broken" or "hold the push, I want to squash first".
    fn gives_a_reason(&self) -> bool {
        let needs_one = |previous: &Clause| objects(&previous.tokens, self.topic) || is_small_talk(&previous.tokens);
        self.clause.is_statement() && self.clause.link != Link::But && self.previous.is_some_and(needs_one)
    }

    fn about_the_other_subject(&self) -> Stance {
        // "Check the logs, it's still failing".
        let is_negative =
            if self.answers_an_offer { self.has_any(&[&SETBACKS, &FAULT]) } else { is_setback(self.words) };
        let is_bad_news =
            is_negative && self.clause.is_statement() && !self.clause.question && self.clause.link != Link::So;
        if self.stops_everything() {
            Stance::Against
        } else if is_bad_news && !self.is_added && (self.answers_an_offer || !self.gives_a_reason()) {
            Stance::Unclear
        } else {
            Stance::Aside
        }
    }

    /// "Stop" and "don't do any of it" reach past whatever else was just spoken of.
    fn stops_everything(&self) -> bool {
        let may_be_all = self.answers_an_offer && !self.has_any(&[&ROUTINE, &DETOURS]) && !names_work(self.words);
        let sweeps = EVERYTHING.within(self.words)
            && (may_be_all
                || names_nothing(self.words)
                || (STOPPING.starts(self.body) && EVERYTHING.starts(skip(self.body, 1))));
        let is_bare = names_nothing(self.words) && (HALT.ends(self.words) || self.clause.link == Link::And);
        let takes_priority = self.answers_an_offer && (self.comes_first() || self.narrows());
        takes_priority || ((sweeps || is_bare) && objects(self.words, self.topic))
    }

    /// A clause such as "not yet" or "ok" can only be about the action.
    fn about_nothing(&self) -> Stance {
        // "If not, open a PR."
        let is_a_task = |next: &Clause| {
            let body = next.body();
            names_work(&next.tokens) || (is_command(body) && (!PRONOUNS.ends(body) || self.topic.owns(body)))
        };
        let leads_to_a_task =
            self.body.first().is_some_and(|word| word.is("if")) && self.rest.first().is_some_and(is_a_task);
        // "Later, let's delete the flags."
        let is_work =
            |next: &Clause| is_command(next.body()) && names_work(&next.tokens) && !CONDITION.starts(next.body());
        let times_other_work = self.is_made_of(&[&OPENERS, &LATER])
            && LATER.within(self.words)
            && !self.continues_request
            && self.rest.iter().any(is_work);
        if leads_to_a_task || times_other_work || self.asks_for_a_report() {
            Stance::Filler
        } else if objects(self.words, self.topic)
            || FIRST.starts(self.words)
            || (self.has("afterwards") && self.rest.is_empty() && !self.continues_request)
        {
            Stance::Against
        } else if self.is_made_of(&[&OPENERS, &ASSENT, &NODS, &THANKS, &PRAISE, &AS_ASKED, &CONFIRMING])
            && !(self.clause.question && self.has("sure"))
        {
            Stance::Filler
        } else {
            Stance::Unclear
        }
    }
}

/// "Don't forget the reply" and "don't worry about the lint" refuse nothing, but "don't worry about the reply" does.
fn after_reassurance(tokens: &[Token]) -> &[Token] {
    if names_work(tokens) { strip(tokens, &[&REMINDING, &REASSURING]) } else { strip(tokens, &[&REMINDING]) }
}

/// The words up to an "after you post" that puts other work after the action, and so takes the action for granted.
fn before_sequel<'t>(tokens: &'t [Token], rest: &[Clause], topic: &Topic) -> &'t [Token] {
    let is_sequel = |tail: &[Token]| match strip(skip(tail, 1), &[&CONFIRMING]) {
        [verb] => AFTER.starts(tail) && topic.is_own_verb(verb),
        [verb, object] => AFTER.starts(tail) && topic.is_own_verb(verb) && object.is_in(&PRONOUNS),
        _ => false,
    };
    let lead = tails(tokens).position(is_sequel).and_then(|at| tokens.get(..at));
    let work_follows = rest.first().is_some_and(|next| names_work(&next.tokens));
    lead.filter(|lead| names_work(lead) || (work_follows && lead.is_empty())).unwrap_or(tokens)
}

fn adds(clause: &Clause) -> bool {
    let (first, last) = (clause.tokens.first(), clause.tokens.last());
    ADDING.within(&clause.tokens)
        || first.is_some_and(|first| first.is("afterwards"))
        || last.is_some_and(|last| last.is("too"))
}
