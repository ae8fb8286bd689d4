//! Whether later words withdraw a request.
//!
//! A refusal is about the request when it mentions the action, or names nothing at all ("don't", "cancel that"). One
//! with an object of its own ("don't commit the lockfile") is about that.

use super::doubt::puts_off;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, is_command, starts_with_verb};
use crate::pattern::inflection::Form;
use crate::pattern::matcher::Role;

/// How many clauses such as "oh" and "sorry" may stand before a message's first real one.
const OPENING: usize = 3;

/// The last clause that withdraws what came before it. With `aside`, the message answers a question about something
/// else, so that a bare "no" is about that.
pub fn last_take_back(message: &Message, topic: &Topic, aside: bool) -> Option<usize> {
    let holds_text =
        message.clauses.iter().flat_map(|clause| &clause.tokens).any(|token| token.role == Some(Role::Payload));
    let found = message.clauses.iter().enumerate().rfind(|&(index, clause)| {
        // In "skip the docs, they can wait" the second clause is still about the docs.
        let previous = index.checked_sub(1).and_then(|previous| message.clauses.get(previous));
        let explains = previous.is_some_and(|previous| {
            let body = previous.body();
            let refuses = [&STOPPING, &NEGATION, &DO_NOT, &DROPPING].iter().any(|list| list.starts(body));
            let gives_reason = refuses && !names_nothing(body) && clause.is_statement();
            let is_other_task = is_command(body)
                && !names_nothing(skip(body, 1))
                && !topic.is_mentioned(body)
                && !PRONOUNS.within(body);
            let is_new = ADDING.starts(&previous.tokens) && has_own_object(body, topic);
            let sets_subject = is_other_task || is_new || (CONDITION.starts(body) && ELSE.within(body));
            previous.sentence == clause.sentence
                && (gives_reason
                    || (sets_subject && PRONOUNS.within(&clause.tokens) && !FORWARD.within(&clause.tokens)))
        });
        let tokens = clause.tokens.as_slice();
        // After "Shall I email them too?", neither "email" nor "them" is about a reply on Slack.
        let is_other_venue = |token: &Token| token.is_in(&VENUES) && topic.venue.is_some_and(|own| !token.is(own));
        let may_be_ours = |token: &&Token| !(token.is_in(&PERSONS) || (aside && is_other_venue(token)));
        if (aside || explains) && !topic.is_mentioned(&tokens.iter().filter(may_be_ours).cloned().collect::<Vec<_>>()) {
            return calls_off(tokens, topic) || (aside && waits(tokens, topic));
        }
        if previous.is_some_and(|previous| goes_with_request(previous, clause, topic)) {
            return calls_off(tokens, topic) || REVIEW.within(tokens);
        }
        let opens_message =
            index <= OPENING && message.slice(0..index).iter().all(|earlier| names_nothing(&earlier.tokens));
        if only_adds(clause, message.clauses.get(index + 1), topic) {
            return false;
        }
        withdraws(clause, opens_message, topic)
            || (opens_message && overtakes(clause, topic))
            || retracts(clause, topic)
            || falls_to_someone_else(clause, topic)
            || restricts(clause)
            || adds_condition(message, index, topic)
            || replaces(clause, previous, topic)
            || (!holds_text && contradicts(clause, topic))
    });
    found.map(|(index, _)| index).filter(|&index| !insists(message, index, topic))
}

/// The "actually" of "actually, also run the linter".
fn only_adds(clause: &Clause, next: Option<&Clause>, topic: &Topic) -> bool {
    matches!(clause.tokens.as_slice(), [only] if only.is("actually"))
        && next.is_some_and(|next| ADDING.starts(&next.tokens) && has_own_object(next.body(), topic))
}

/// "Pull that back", "save it as a draft".
fn retracts(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let object = skip(body, 1);
    RETRACTING.starts(body)
        && !topic.owns(body)
        && !KEEPING_ON.starts(body)
        && PRONOUNS.starts(object)
        && strip(object, &[&EMPTY, &RETRACTED]).is_empty()
}

/// A message that opens with news, a fault in the text or another thing to do in its place.
fn overtakes(clause: &Clause, topic: &Topic) -> bool {
    let (tokens, body) = (clause.tokens.as_slice(), clause.body());
    let disputes = PARTICULARS.starts(strip(body, &[&DETERMINERS]))
        && [&FAULT, &SETBACKS, &NEGATION].iter().any(|list| list.within(body));
    let substitutes = matches!(tokens, [actually, just, ..] if actually.is("actually") && just.is("just"))
        && is_command(body)
        && !topic.is_mentioned(body);
    substitutes || (topic.is_speech() && (disputes || OVERTAKING.within(tokens)) && !ADDING.within(tokens))
}

/// "Kim is going to answer her."
pub fn falls_to_someone_else(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let will_act = |tail: &[Token]| {
        FUTURE.prefix(tail).is_some_and(|length| topic.verb_at(skip(tail, length), Form::Base).is_some())
    };
    let is_someone =
        !body.first().is_some_and(|subject| subject.is("you") || subject.is("i") || subject.is_in(&PRONOUNS));
    !clause.question && is_someone && !CONDITION.within(body) && tails(skip(body, 1)).any(will_act)
}

/// A condition added as an afterthought: "that is for after the release", "CI has to be green though".
fn restricts(clause: &Clause) -> bool {
    let tokens = clause.tokens.as_slice();
    let is_for = IT_IS.prefix(tokens).and_then(|length| tokens.get(length)).is_some_and(|next| next.is("for"));
    let is_limited = IT_IS.starts(tokens) && (is_for || tokens.iter().any(|token| token.is("only")));
    let is_owed = OBLIGED.within(tokens) && !NEGATION.within(tokens) && !FIRST_PERSON.starts(tokens);
    let comes_before = tails(tokens).any(|tail| BEFORE_YOU.starts(tail) && names_nothing(tail));
    (is_limited && CONDITION.within(tokens))
        || (is_owed && tokens.last().is_some_and(|last| last.is("though")))
        || (comes_before && REVIEW.within(tokens))
}

/// "No, just send it": the "no" is to whatever the agent proposed instead.
fn insists(message: &Message, index: usize, topic: &Topic) -> bool {
    let Some([no, next, ..]) = message.clauses.get(index..) else { return false };
    let body = next.body();
    let repeats =
        |length| PRONOUNS.starts(skip(body, length)) && strip(skip(body, length), &[&EMPTY, &FOLLOWERS]).is_empty();
    index == 0
        && matches!(no.tokens.as_slice(), [only] if only.is("no"))
        && !next.question
        && topic.verb_at(body, Form::Base).is_some_and(repeats)
        && !body.iter().any(|token| token.is("me") || token.is("draft"))
}

/// Whether no part of a later message has a known shape. It could be an idiom, or another language, for "stop".
pub fn is_obscure(message: &Message, topic: &Topic) -> bool {
    let is_plain = |clause: &Clause| {
        let body = strip(clause.body(), &[&TOOLS]);
        let commands = is_command(body)
            || body.first().is_some_and(|verb| verb.is("wait"))
            || NEGATION.starts(body)
            || STOPPING.starts(body)
            || topic.owns(body);
        let asks = clause.question || ASKING.starts(body);
        commands || asks || clause.is_statement() || ADDING.within(&clause.tokens) || topic.is_mentioned(body)
    };
    let is_filler = |clause: &&Clause| strip(&clause.tokens, &[&OPENERS, &ASSENT, &NODS, &PRAISE, &EMPTY]).is_empty();
    let mut content = message.clauses.iter().filter(|clause| !is_filler(clause)).peekable();
    content.peek().is_some() && !content.any(is_plain)
}

fn calls_off(tokens: &[Token], topic: &Topic) -> bool {
    TAKE_BACK.within(tokens) || (DROPPING.within(tokens) && !has_own_object(tokens, topic))
}

/// Whether the words are about "the" something, and not about the action or "that".
pub fn has_own_object(tokens: &[Token], topic: &Topic) -> bool {
    let is_object = |tail: &[Token]| {
        matches!(tail, [the, _, ..] if the.is("the")) && !names_nothing(tail.get(..2).unwrap_or_default())
    };
    tails(tokens).any(is_object)
        && !topic.is_mentioned(tokens)
        && !topic.is_echoed(tokens)
        && !PRONOUNS.within(tokens)
        && !FORWARD.within(tokens)
}

/// The step after a request ("… and then stop"), or the reason for it ("…, they have not heard from us").
fn goes_with_request(previous: &Clause, clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body();
    let follows = previous.sentence == clause.sentence && previous.tokens.iter().any(|token| token.role.is_some());
    let is_step = matches!(clause.link, Link::And | Link::Then)
        && body.first().is_some_and(|verb| verb.is("stop") || verb.is("wait"))
        && !FIRST_PERSON.within(body);
    let is_reason = (SUBJECTS.starts(body) || clause.link == Link::So)
        && clause.link != Link::But
        && !names_nothing(body)
        && ![&PRONOUNS, &WISHES, &CONDITION, &OWN_HAND].iter().any(|list| list.within(body))
        && !tells_it_is_done(clause, topic)
        && !tails(body).any(|tail| topic.owns(tail) && !VENUES.starts(tail));
    follows && (is_step || is_reason)
}

/// The same action with another text or in another place: "actually say Thursday", "post it in #ops".
fn replaces(clause: &Clause, previous: Option<&Clause>, topic: &Topic) -> bool {
    let body = clause.body();
    let Some(rest) = topic.verb_at(body, Form::Base).map(|length| skip(body, length)) else { return false };
    let adds = ADDING.within(&clause.tokens) || matches!(clause.link, Link::And | Link::Then);
    let is_ours = |token: &Token| matches!(token.role, Some(Role::Name | Role::Payload));
    let differs = |words: &[Token]| !strip(words, &[&EMPTY, &AUDIENCE, &FOLLOWERS, &REMOTES]).is_empty();
    if adds || rest.iter().any(is_ours) || REPORT_BACK.starts(body) || !differs(rest) {
        return false;
    }
    let corrects =
        CORRECTING.starts(&clause.tokens) || previous.is_some_and(|previous| CORRECTING.ends(&previous.tokens));
    if !PRONOUNS.starts(rest) {
        return corrects || (previous.is_none() && matches!(rest, [text] if text.kind == Kind::Quote));
    }
    // A person's name may be one more way to say the same place.
    let mut destination = rest.iter().skip_while(|token| !["to", "in", "into", "on"].iter().any(|word| token.is(word)));
    destination.any(|token| {
        differs(std::slice::from_ref(token))
            && (corrects || !token.capitalised || token.text.contains(|letter: char| letter.is_ascii_digit()))
    })
}

/// Words that dispute the text to send: "the deploy actually failed", "change Friday to Monday".
fn contradicts(clause: &Clause, topic: &Topic) -> bool {
    let (tokens, body) = (clause.tokens.as_slice(), clause.body());
    let instructs = is_command(body) || DO_NOT.starts(body) || STOPPING.starts(body) || WAIVERS.starts(body);
    let disputes = !instructs && [&NEGATION, &FAULT, &SETBACKS].iter().any(|list| list.within(tokens));
    (disputes || CHANGE.starts(body)) && !ADDING.within(tokens) && topic.is_echoed(tokens)
}

/// "Noor just replied": there may be nothing left to do.
fn tells_it_is_done(clause: &Clause, topic: &Topic) -> bool {
    let is_past = |tail: &[Token]| {
        topic.verb_at(tail, Form::Past).is_some()
            && !tail.first().is_some_and(|verb| verb.is("said") || verb.is("asked"))
    };
    let is_plain = !clause.question
        && !REPORT_BACK.starts(clause.body())
        && !NEGATION.within(&clause.tokens)
        && !starts_with_verb(clause.body());
    is_plain && tails(skip(clause.body(), 1)).any(is_past)
}

/// Whether the agent's message ends in a question that has nothing to do with the action.
pub fn asks_about_something_else(agent: &str, topic: &Topic) -> bool {
    let message = topic.read(agent);
    let question = message.slice(message.sentence_of(message.clauses.len().saturating_sub(1)));
    let is_extra =
        |clause: &Clause| BESIDES.within(&clause.tokens) || clause.tokens.last().is_some_and(|last| last.is("too"));
    question.iter().all(|clause| clause.question && (is_extra(clause) || !topic.is_mentioned(&clause.tokens)))
        && question.iter().any(|clause| !names_nothing(strip(&clause.tokens, &[&OFFERS])))
}

fn withdraws(clause: &Clause, opens_message: bool, topic: &Topic) -> bool {
    let tokens = clause.tokens.as_slice();
    if calls_off(tokens, topic) || waits(tokens, topic) || is_unreadable(tokens) {
        return true;
    }
    if NUDGES.starts(clause.body()) && topic.is_mentioned(tokens) {
        return false;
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
    let disputes =
        opens_message && IT_IS.within(tokens) && [&NEGATION, &FAULT, &CHANGE].iter().any(|list| list.within(tokens));
    let claims = has("leave") && tokens.last().is_some_and(|last| last.is("me")) && !has_own_object(tokens, topic);
    let drops_it =
        tails(tokens).any(|tail| STOPPING.starts(tail) && tail.len() == 2 && PRONOUNS.ends(tail) && !topic.owns(tail));
    let body = clause.body();
    let amends = opens_message
        && topic.is_speech()
        && (AMENDING.starts(body) || (CHANGE.starts(body) && PRONOUNS.starts(skip(body, 1))));
    if disputes || claims || amends || drops_it || tells_it_is_done(clause, topic) {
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
    // In "the docs can wait" and "wait with the release" it is something else that waits.
    let around = |offset: isize, word| {
        wait.checked_add_signed(offset).and_then(|at| tokens.get(at)).is_some_and(|token| token.is(word))
    };
    let is_other = (around(-1, "can") || around(1, "with")) && has_own_object(tokens, topic);
    let is_waived = around(-1, "not") && around(-2, "do");
    !is_other && !is_waived && other.is_none_or(|other| topic.is_mentioned(other) || names_nothing(other))
}

/// A sentence that is only a condition: "But only once Lena agrees."
fn adds_condition(message: &Message, index: usize, topic: &Topic) -> bool {
    let sentence = message.sentence_of(index);
    let Some(clause) = message.clauses.get(index) else { return false };
    let body = clause.body();
    let only = body.first().is_some_and(|first| first.is("only") || first.is("not"));
    let body = skip(body, usize::from(only));
    // In "once Lena agrees we can send it" the main clause is the request itself.
    let starts_other_task = |tail: &[Token]| {
        let task = MAIN_CLAUSE.prefix(tail).map(|length| skip(tail, length));
        task.is_some_and(|task| is_command(task) && !names_nothing(task) && !topic.is_mentioned(task))
    };
    let has_main_clause = || {
        let mut later = message.slice(index + 1..sentence.end).iter();
        later.any(|later| !names_nothing(&later.tokens))
            || [&REPORT_BACK, &ELSE].iter().any(|list| list.within(body))
            || tails(body).any(starts_other_task)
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
