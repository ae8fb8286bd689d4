//! Whether later words withdraw a request.
//!
//! A refusal is about the request when it mentions the action, or names nothing at all ("don't", "cancel that"). One
//! with an object of its own ("don't commit the lockfile") is about that.

use super::doubt::puts_off;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, starts_with_verb};
use crate::pattern::inflection::Form;

/// The last clause that withdraws what came before it. With `aside`, the message answers a question about something
/// else, so that a bare "no" is about that.
pub fn last_take_back(message: &Message, topic: &Topic, aside: bool) -> Option<usize> {
    let found = message.clauses.iter().enumerate().rfind(|&(index, clause)| {
        // In "skip the docs, they can wait" the second clause is still about the docs.
        let previous = index.checked_sub(1).and_then(|previous| message.clauses.get(previous));
        let explains = previous.is_some_and(|previous| {
            let body = previous.body();
            let refuses = STOPPING.starts(body) || NEGATION.starts(body) || DO_NOT.starts(body);
            previous.sentence == clause.sentence && refuses && !names_nothing(body) && clause.is_statement()
        });
        let tokens = clause.tokens.as_slice();
        if (aside || explains) && !topic.is_mentioned(tokens) {
            return TAKE_BACK.within(tokens) || (aside && waits(tokens, topic));
        }
        withdraws(clause, index == 0, topic) || adds_condition(message, index, topic)
    });
    found.map(|(index, _)| index)
}

/// Whether no part of a later message has a known shape. It could be an idiom, or another language, for "stop".
pub fn is_obscure(message: &Message, topic: &Topic) -> bool {
    let is_plain = |clause: &Clause| {
        let body = strip(clause.body(), &[&TOOLS]);
        let commands = starts_with_verb(body) || NEGATION.starts(body) || STOPPING.starts(body) || topic.owns(body);
        let asks = clause.question || ASKING.starts(body);
        commands || asks || clause.is_statement() || ADDING.within(&clause.tokens) || topic.is_mentioned(body)
    };
    let is_filler = |clause: &&Clause| strip(&clause.tokens, &[&OPENERS, &ASSENT, &NODS, &PRAISE, &EMPTY]).is_empty();
    let mut content = message.clauses.iter().filter(|clause| !is_filler(clause)).peekable();
    content.peek().is_some() && !content.any(is_plain)
}

/// "Noor just replied": there may be nothing left to do.
fn tells_it_is_done(clause: &Clause, topic: &Topic) -> bool {
    let is_past = |tail: &[Token]| {
        topic.verb_at(tail, Form::Past).is_some()
            && !tail.first().is_some_and(|verb| verb.is("said") || verb.is("asked"))
    };
    let is_plain = !clause.question && !NEGATION.within(&clause.tokens) && !starts_with_verb(clause.body());
    is_plain && tails(skip(clause.body(), 1)).any(is_past)
}

/// Whether the agent's message ends in a question that has nothing to do with the action.
pub fn asks_about_something_else(agent: &str, topic: &Topic) -> bool {
    let message = topic.read(agent);
    let question = message.slice(message.sentence_of(message.clauses.len().saturating_sub(1)));
    question.iter().all(|clause| clause.question && !topic.is_mentioned(&clause.tokens))
        && question.iter().any(|clause| !names_nothing(strip(&clause.tokens, &[&OFFERS])))
}

fn withdraws(clause: &Clause, opens_message: bool, topic: &Topic) -> bool {
    let tokens = clause.tokens.as_slice();
    if TAKE_BACK.within(tokens) || waits(tokens, topic) || is_unreadable(tokens) {
        return true;
    }
    // Payload text is masked, and "never mind" could be both the payload and the user's next words.
    if matches!(tokens, [only] if only.kind == Kind::Payload { quoted: false }) {
        return opens_message;
    }
    let has = |word| tokens.iter().any(|token| token.is(word));
    if (has("actually") && tokens.len() == 1 || has("instead") && !has("of")) && !has("also") {
        return true;
    }
    let needless = has("need")
        && (opens_message || has("no"))
        && tokens.iter().all(|token| token.is("need") || names_nothing(std::slice::from_ref(token)));
    let mentioned = topic.is_mentioned(tokens);
    if REVIEW.within(tokens)
        && (mentioned || !has("before"))
        && (mentioned || has("first") || !REPORT_BACK.within(tokens))
    {
        return true;
    }
    let disputes = opens_message && IT_IS.within(tokens) && (NEGATION.within(tokens) || FAULT.within(tokens));
    let drops_it =
        tails(tokens).any(|tail| STOPPING.starts(tail) && tail.len() == 2 && PRONOUNS.ends(tail) && !topic.owns(tail));
    if disputes || drops_it || tells_it_is_done(clause, topic) {
        return true;
    }
    if !(mentioned || needless || names_nothing(tokens)) || (ELSE.within(tokens) && !CHANGE.within(tokens)) {
        return false;
    }
    let negated = tails(tokens).enumerate().any(|(at, tail)| {
        // "it did not send" reports a failure.
        let reports = at.checked_sub(1).is_some_and(|at| PAST_NEGATION.starts(skip(tokens, at)))
            && !REPORTING.within(tail)
            && !has("ask")
            && !has("say")
            && !has("want");
        NEGATION.starts(tail) && !reports
    });
    let stopped = tails(tokens).any(|tail| STOPPING.starts(tail) && !topic.owns(tail) && !KEEPING_ON.starts(tail));
    let reports_back = REPORT_BACK.starts(clause.body());
    let conditional = CONDITION.within(tokens) && !reports_back && !CONDITION.starts(clause.body())
        || tails(tokens).any(|tail| BEFORE_YOU.starts(tail));
    let taken_over = SELF.within(tokens) && !reports_back;
    negated || stopped || conditional || taken_over || puts_off(tokens) || FAULT.within(tokens) || CHANGE.within(tokens)
}

/// "Wait for my go", but not "wait for me before merging" when the action is not a merge.
pub fn waits(tokens: &[Token], topic: &Topic) -> bool {
    let Some(wait) = tokens.iter().position(|token| token.is("wait") && token.role.is_none()) else { return false };
    let other = tails(skip(tokens, wait)).find(|tail| tail.first().is_some_and(|first| first.is("before")));
    other.is_none_or(|other| topic.is_mentioned(other) || names_nothing(other))
}

/// A sentence that is only a condition: "But only once Lena agrees."
fn adds_condition(message: &Message, index: usize, topic: &Topic) -> bool {
    let sentence = message.sentence_of(index);
    let Some(clause) = message.clauses.get(index) else { return false };
    let body = clause.body();
    let only = body.first().is_some_and(|first| first.is("only") || first.is("not"));
    let body = skip(body, usize::from(only));
    let has_main_clause = || {
        let mut later = message.slice(index + 1..sentence.end).iter();
        later.any(|later| !names_nothing(&later.tokens)) || REPORT_BACK.within(body) || MAIN_CLAUSE.within(body)
    };
    let comes_first = clause.tokens.iter().any(|token| token.is("first"))
        && (clause.link == Link::But || clause.tokens.last().is_some_and(|last| last.is("first")))
        && (starts_with_verb(body) || clause.is_statement() || VERIFYING.starts(body))
        && topic.verb_at(body, Form::Base).is_none();
    comes_first
        || (CONDITION.starts(body) && (only || (index == sentence.start && !clause.question && !has_main_clause())))
}

fn names_nothing(tokens: &[Token]) -> bool {
    strip(tokens, &[&EMPTY, &NEGATION, &STOPPING, &DELAY, &CONDITION, &FAULT, &CHANGE, &SELF]).is_empty()
}

/// Words in another script may be a refusal.
fn is_unreadable(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| token.kind == Kind::Word && !token.text.contains(|letter: char| letter.is_ascii()))
}
