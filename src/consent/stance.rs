//! What a clause says about a request that was made before it.

use super::class::{Class, OBJECTION, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::request::{leads_elsewhere, object_of};
use super::terms::{Term, Terms};
use super::topic::Topic;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// A nod, or thanks.
    Filler,
    /// It asks for the action again.
    Urges,
    /// It is about something else.
    Aside,
    Against,
    /// No word of it is known, so it may be a refusal in another language.
    Unread,
    Unclear,
}

/// What gives a clause a subject other than the action.
const OTHER_SUBJECT: &[Class] = &[Class::Work, Class::Target, Class::Code, Class::Elsewhere];
const HARMLESS: &[Class] = &[
    Class::Pronoun,
    Class::Auxiliary,
    Class::Filler,
    Class::Nod,
    Class::Yes,
    Class::Article,
    Class::Place,
    Class::Name,
    Class::Run,
    Class::Direction,
];
const NAMES_THE_ACT: &[Class] = &[Class::Verb, Class::Mention, Class::Payload, Class::Wording];
const SUBSTANCE: &[Class] = &[Class::Unknown, Class::Work, Class::Target, Class::Code, Class::Elsewhere, Class::Quote];

/// The stance of each clause from `start` on. Once one has brought up other work, "it" may be that work.
pub fn stances(message: &Message, start: usize, topic: &Topic) -> Vec<Stance> {
    let mut has_moved_on = false;
    let mut stances = Vec::new();
    for (index, clause) in message.clauses.iter().enumerate().skip(start) {
        let is_new_news = start == 0 && clause.has(&[Class::Fault]);
        let may_concern_it = clause.body().has(OWN) || clause.has(&[Class::Quote, Class::First]) || is_new_news;
        let stance = match stance(message, index, topic) {
            Stance::Against | Stance::Unclear if has_moved_on && !may_concern_it && !is_retraction(clause) => {
                if topic.is_speech { Stance::Aside } else { Stance::Unclear }
            }
            stance => stance,
        };
        has_moved_on |= stance == Stance::Aside && clause.has(SUBSTANCE);
        stances.push(stance);
    }
    stances
}

/// A refusal with nothing of its own to be about.
fn is_retraction(clause: &Clause) -> bool {
    let may_be_of_other_work = clause.has(&[Class::Pronoun]) && !clause.body().starts(&[Class::Delay]);
    let is_bare = !clause.has(SUBSTANCE) && !may_be_of_other_work && !clause.is_statement();
    clause.has(&[Class::TakeBack, Class::Foreign]) || (is_bare && clause.link != Link::Colon && clause.has(OBJECTION))
}

fn stance(message: &Message, index: usize, topic: &Topic) -> Stance {
    let Some(clause) = message.clauses.get(index) else { return Stance::Unclear };
    let body = clause.body();
    if clause.terms.iter().any(|term| term.is(Class::TakeBack) || (term.is(Class::Foreign) && term.is_any(OBJECTION))) {
        return Stance::Against;
    }
    if let Some(object) = object_of(clause, topic).filter(|object| !object.is_empty() || !body.starts(&[Class::Stop])) {
        return repeated(clause, object);
    }
    let is_redirected = topic.is_speech && body.starts(&[Class::Direction]) && leads_elsewhere(body);
    let replaces_it = clause.opening().has(&[Class::Change]) && clause.is_command() && !clause.has(&[Class::Aside]);
    if is_redirected || replaces_it || puts_something_first(clause) {
        return Stance::Against;
    }
    if body.are_all(HARMLESS) && !body.has(OBJECTION) && !body.has(&[Class::Retry, Class::Target]) {
        return Stance::Filler;
    }
    if clause.is_unread() && !matches!(clause.link, Link::And | Link::So) {
        return Stance::Unread;
    }
    if is_next_task(clause) {
        return Stance::Aside;
    }
    if body.after(&[Class::Supposition]).starts(&[Class::Condition, Class::Delay]) {
        return if leads_to_other_work(message, index) { Stance::Aside } else { Stance::Against };
    }
    if body.has(OBJECTION) { objection(clause, topic) } else { remark(clause, topic) }
}

/// "First, get a review", "make sure that CI is green", but not "… and make sure that it arrives".
fn puts_something_first(clause: &Clause) -> bool {
    clause.has(&[Class::First])
        && (clause.terms.ends(&[Class::First]) || !matches!(clause.link, Link::And | Link::Then))
}

/// "… and then retarget the PR", however it goes on.
fn is_next_task(clause: &Clause) -> bool {
    let is_task = clause.body().starts(&[Class::Task]) && !clause.body().starts(OBJECTION);
    matches!(clause.link, Link::And | Link::Then)
        && is_task
        && clause.has(SUBSTANCE)
        && !clause.has(NAMES_THE_ACT)
        && !clause.has(&[Class::First])
}

/// Whether the words name other work. A commit or a release is too near to a push to count.
fn has_other_subject(terms: &[Term], topic: &Topic) -> bool {
    terms.iter().any(|term| {
        term.is_any(OTHER_SUBJECT)
            && !term.is_any(OWN)
            && !term.is(Class::Filler)
            && (topic.is_speech || !term.is(Class::Action))
    })
}

fn is_small_talk(term: &Term) -> bool {
    term.is(Class::Aside) && !term.is(Class::Filler)
}

fn mentions(body: &[Term], topic: &Topic) -> bool {
    let is_about_place =
        body.iter().any(|term| term.is_any(OWN) && !term.is_any(&[Class::Filler, Class::Pronoun, Class::Article]));
    body.has(NAMES_THE_ACT) || (is_about_place && (topic.is_speech || !has_other_subject(body, topic)))
}

/// An objection is harmless only when it is plainly about something else.
fn objection(clause: &Clause, topic: &Topic) -> Stance {
    let body = clause.body();
    // "fyi" introduces bad news as well as small talk.
    let body = if body.has(&[Class::Fault]) { body.after(&[Class::Heading]) } else { body };
    if body.first().is_some_and(is_small_talk) && !body.has(&[Class::Negation, Class::Stop]) {
        return Stance::Aside;
    }
    let forbidden = body.after(&[Class::Negation]);
    let forbids_a_task = topic.is_speech && forbidden.len() < body.len() && forbidden.starts(&[Class::Action]);
    let is_other = has_other_subject(body, topic) || forbids_a_task || body.iter().any(is_small_talk);
    let other_words = body
        .iter()
        .filter(|term| {
            term.is_any(SUBSTANCE) || (term.is_any(&[Class::Task, Class::Action]) && !term.is_any(OBJECTION))
        })
        .count();
    // "That is for after the release"
    let is_of_it = points_back(body.get(..2).unwrap_or(body)) && body.starts(&[Class::Pronoun]);
    let sets_terms = is_of_it && body.has(&[Class::Condition, Class::Delay]);
    if mentions(body, topic) || other_words == 0 || sets_terms || (points_back(body) && !is_other && other_words == 1) {
        return Stance::Against;
    }
    let is_bad_news = clause.is_statement() && !clause.is_question && (body.has(&[Class::Fault]) || !topic.is_speech);
    if is_other && !is_bad_news && !body.rest(1).iter().any(|term| term.is(Class::Change) && !term.is(Class::Task)) {
        Stance::Aside
    } else {
        Stance::Unclear
    }
}

/// Before any action but speech, a statement about the work may be a reason to stop: "that migration drops a table".
fn remark(clause: &Clause, topic: &Topic) -> Stance {
    let body = clause.body();
    if body.has(&[Class::Retry]) {
        return Stance::Urges;
    }
    // "Kim will answer"
    if body.windows(2).any(|pair| pair.starts(&[Class::Auxiliary]) && pair.ends(&[Class::Verb])) {
        return Stance::Against;
    }
    let has_subject =
        has_other_subject(body, topic) && !(topic.is_speech && (body.starts(&[Class::Elsewhere]) || points_back(body)));
    let is_other = if clause.is_question || body.starts(&[Class::Question]) {
        has_subject || (body.has(SUBSTANCE) && !points_back(body))
    } else if topic.is_speech {
        has_subject
            || (body.starts(&[Class::Task, Class::Run])
                && !points_back(body)
                && !body.has(&[Class::Quote, Class::Thing]))
    } else {
        clause.is_command() && (has_subject || (body.has(&[Class::Unknown]) && !points_back(body)))
    };
    if body.iter().any(is_small_talk) || (is_other && !mentions(body, topic)) { Stance::Aside } else { Stance::Unclear }
}

/// A second command with the action's verb repeats the first, adds to it, or replaces it.
fn repeated(clause: &Clause, object: &[Term]) -> Stance {
    let is_the_same = |term: &Term| term.is_any(OWN) || !term.is_any(SUBSTANCE);
    if object.has(OBJECTION) {
        Stance::Against
    } else if object.iter().all(is_the_same) {
        Stance::Urges
    } else if matches!(clause.link, Link::And | Link::Then) || clause.has(&[Class::Aside]) {
        Stance::Aside
    } else {
        Stance::Unclear
    }
}

/// "If lint complains, fix it" and "… and wait for CI" set no terms for the request before them.
fn leads_to_other_work(message: &Message, index: usize) -> bool {
    let rest = message.slice(index..message.sentence_of(index).end);
    let Some((clause, following)) = rest.split_first() else { return false };
    let goes_ahead = |other: &Clause| other.has(NAMES_THE_ACT) || other.has(&[Class::Yes]);
    let is_other_work = |other: &Clause| {
        other.is_command()
            || (other.body().starts(&[Class::Stop, Class::Question]) && !other.body().starts(&[Class::Negation]))
            || other.has(&[Class::Aside])
    };
    // "Tomorrow we tidy the schema", "when I am back we can talk".
    let main_part = clause.body().rest(if clause.body().starts(&[Class::Condition]) { 2 } else { 1 });
    let main_part = main_part
        .rest(main_part.until(&[Class::Subject, Class::Opener, Class::Polite, Class::Change, Class::Aside]).len());
    let has_own_task = main_part.has(OTHER_SUBJECT) || main_part.has(&[Class::Task, Class::Aside]);
    let is_next_step = matches!(clause.link, Link::And | Link::Then) || clause.heading.is_some();
    let leads_on =
        is_next_step || (clause.link == Link::None && has_own_task) || following.first().is_some_and(is_other_work);
    clause.link != Link::But && leads_on && !goes_ahead(clause) && !following.first().is_some_and(goes_ahead)
}

/// Whether an "it" or "that" stands for something said before, and not for a noun after it.
pub fn points_back(terms: &[Term]) -> bool {
    terms
        .iter()
        .enumerate()
        .any(|(at, term)| term.is(Class::Pronoun) && !(term.is(Class::Article) && terms.rest(at + 1).starts(SUBSTANCE)))
}

/// Fails when the rest of a request's own message withdraws it. People ramble around a request, so a clause that is
/// merely unclear does not.
pub fn left_standing(message: &Message, request: usize, topic: &Topic) -> Result<(), Doubt> {
    let rest = message.slice(request + 1..message.clauses.len());
    let names_a_venue = |clause: &Clause| topic.is_speech && clause.has(&[Class::Elsewhere]) && !clause.is_statement();
    for (index, (clause, stance)) in rest.iter().zip(stances(message, request + 1, topic)).enumerate() {
        let is_label = rest.get(index + 1).is_some_and(|next| next.link == Link::Colon);
        match stance {
            Stance::Against => return Err(Doubt::TakenBack),
            Stance::Unread if !is_label && clause.heading.is_none() => return Err(Doubt::Unread),
            Stance::Unclear if clause.link == Link::But || (clause.link == Link::Pause && names_a_venue(clause)) => {
                return Err(Doubt::Overtaken);
            }
            _ => {}
        }
    }
    Ok(())
}
