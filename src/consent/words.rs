//! What a run of words holds, apart from where it stands.

use super::doubt::puts_off;
use super::lexicon::*;
use super::tokens::{Token, strip, tails};
use super::topic::Topic;
use crate::pattern::inflection::form_of;
use crate::pattern::matcher::Role;

/// Any refusal, delay, condition, fault or change.
pub fn objects(words: &[Token], topic: &Topic) -> bool {
    objects_outright(words, topic) || [&CONDITION, &SELF].iter().any(|list| list.within(words))
}

/// The same without the words that a question about progress may hold.
pub fn objects_outright(words: &[Token], topic: &Topic) -> bool {
    stops(words, topic)
        || [&NEGATION, &DROPPING, &REVIEW, &FAULT, &CHANGE].iter().any(|list| list.within(words))
        || tails(words).any(|tail| BEFORE_YOU.starts(tail))
        || puts_off(words)
}

/// A verb such as "cancel" or "hold", unless it is the action's own or starts a phrase like "keep going".
pub fn stops(words: &[Token], topic: &Topic) -> bool {
    tails(words).any(|tail| STOPPING.starts(tail) && !topic.owns(tail) && !KEEPING_ON.starts(tail))
}

pub fn is_setback(words: &[Token]) -> bool {
    NEGATION.within(words) || SETBACKS.within(words)
}

/// Whether the words say only where: "in C042", "channel C042".
pub fn is_address(words: &[Token]) -> bool {
    let is_name = |token: &Token| token.role == Some(Role::Name);
    words.iter().any(is_name) && words.split(is_name).all(|between| strip(between, &[&ADDRESS]).is_empty())
}

/// Whether the words add nothing to the verb before them.
pub fn is_as_asked(words: &[Token]) -> bool {
    words.split(|token| token.role.is_some()).all(|between| strip(between, &[&AS_ASKED]).is_empty())
}

/// Whether an "it" or "that" stands for something said before, and not for a noun near it.
pub fn points_back(words: &[Token]) -> bool {
    tails(words).take_while(|tail| !tail.first().is_some_and(is_work)).any(|tail| match tail {
        [it, ..] if it.is("it") => true,
        [pronoun, next, ..] if pronoun.is_in(&PRONOUNS) => {
            let next = std::slice::from_ref(next);
            (names_nothing(next) || FINITE.starts(next) || DIRECTIONS.starts(next) || RETRACTED.starts(next))
                && !names_work(tail.get(..3).unwrap_or_default())
        }
        [pronoun] => pronoun.is_in(&PRONOUNS),
        _ => false,
    })
}

/// "Heading to lunch", but not "ask me after lunch".
pub fn is_small_talk(words: &[Token]) -> bool {
    SMALL_TALK.within(words) && ![&CONDITION, &REVIEW].iter().any(|list| list.within(words))
}

pub fn names_work(words: &[Token]) -> bool {
    words.iter().any(is_work)
}

/// A word of the trade, or one shaped like a file's or a function's name.
fn is_work(token: &Token) -> bool {
    let initial = token.text.as_bytes().first();
    let mut listed = WORK.phrases().iter().filter(|word| word.as_bytes().first() == initial);
    token.role.is_none()
        && !token.is_quoted
        && (token.is_code || listed.any(|word| form_of(&token.text, word).is_some()))
}

pub fn names_nothing(words: &[Token]) -> bool {
    strip(words, &[&EMPTY, &NEGATION, &STOPPING, &DELAY, &CONDITION, &FAULT, &CHANGE, &SELF, &DROPPING]).is_empty()
}

/// "Wait for my go", but not "wait for me before merging" or "the docs can wait".
pub fn waits(words: &[Token], topic: &Topic) -> bool {
    let Some(wait) = words.iter().position(|token| token.is("wait") && token.role.is_none()) else { return false };
    let (before, after) = words.split_at_checked(wait).unwrap_or_default();
    let other = tails(after).find(|tail| tail.first().is_some_and(|first| first.is("before")));
    let subject = strip(before, &[&OPENERS, &POLITE, &NEGATION, &OBLIGED]);
    let is_a_thing =
        ARTICLES.starts(subject) && subject.last().is_some_and(|can| can.is("can")) && !topic.is_mentioned(subject);
    let is_other = (!names_nothing(subject) && (is_a_thing || ELSE.starts(subject) || names_work(subject)))
        || (after.get(1).is_some_and(|next| next.is("with")) && names_work(after));
    !is_other
        && !NEGATION.ends(before)
        && other
            .is_none_or(|other| topic.is_mentioned(other) || names_nothing(strip(other, &[&CONDITION, &EMPTY, &ELSE])))
}

/// "clear it with Amara", "ask Amara", "get Amara's ok"
pub fn consults_someone(tokens: &[Token]) -> bool {
    let leads_to_person = |token: &Token| matches!(token.text.as_str(), "from" | "with" | "by" | "past");
    let owns = |token: &Token| {
        token.text.ends_with("'s") || ["my", "his", "her", "their", "an"].iter().any(|word| token.is(word))
    };
    let gets_approval = matches!(tokens, [get, .., last] if get.is("get") && ["approved", "reviewed", "review"].iter().any(|word| last.is(word)));
    gets_approval
        || tails(tokens).any(|tail| match tail {
            [word, next, ..] => {
                word.is("ask") || (leads_to_person(word) && next.capitalised) || (owns(word) && next.is_in(&VERDICTS))
            }
            _ => false,
        })
}

pub fn is_past(tokens: &[Token]) -> bool {
    let is_past =
        |token: &Token| token.text.ends_with("ed") || ["was", "were", "did", "had"].iter().any(|word| token.is(word));
    tokens.iter().take_while(|token| !token.is_in(&CONDITION)).any(is_past) && !REPORTING.within(tokens)
}
