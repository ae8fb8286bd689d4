//! What a clause says about a request that was made before it.

use super::class::{Class::*, NAMES_THE_ACT, OBJECTION, OTHER_TOPIC, OWN, SUBSTANCE};
use super::doubt::Doubt;
use super::message::{Clause, Message};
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

/// The stance of each clause from `start` on. Once one has brought up other work, "it" may be that work.
pub fn stances(message: &Message, start: usize, topic: &Topic) -> Vec<Stance> {
    let (mut stances, mut has_moved_on) = (Vec::new(), false);
    for (index, clause) in message.clauses.iter().enumerate().skip(start) {
        let is_news_since_the_request = start == 0 && clause.has(Fault);
        let may_concern_it = clause.body().has(OWN) || clause.has(Quote | First) || is_news_since_the_request;
        let following = message.clauses.get(index + 1).filter(|next| next.sentence == clause.sentence);
        let stance = match stance(clause, following, topic) {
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
    let may_be_of_other_work = clause.has(Pronoun) && !clause.body().starts(Delay);
    let is_bare = !clause.has(SUBSTANCE) && !may_be_of_other_work && !clause.is_statement();
    clause.has(TakeBack | Foreign) || (is_bare && !clause.follows(Colon) && clause.has(OBJECTION))
}

/// `following` is the next clause of its sentence.
fn stance(clause: &Clause, following: Option<&Clause>, topic: &Topic) -> Stance {
    let body = clause.body();
    if clause.has(TakeBack | ForeignObjection) {
        return Stance::Against;
    }
    if let Some(object) = object_of(clause, topic).filter(|object| !object.is_empty() || !body.starts(Stop)) {
        return repeated(clause, object);
    }
    let is_redirected = topic.is_speech && body.starts(Direction) && leads_elsewhere(body);
    let replaces_it = clause.opening().has(Change) && clause.is_command() && !clause.has(Aside);
    // "First, get a review", "make sure that CI is green", but not "… and make sure that it arrives".
    let puts_something_first = clause.has(First) && (clause.ends(First) || !clause.follows(And | Then));
    if is_redirected || replaces_it || puts_something_first {
        return Stance::Against;
    }
    let harmless = Pronoun | Auxiliary | Filler | Nod | Yes | Article | Place | Name | Run | Direction;
    if body.are_all(harmless) && !body.has(OBJECTION | Retry | Target) {
        return Stance::Filler;
    }
    if clause.is_unread() && !clause.follows(And | So) {
        return Stance::Unread;
    }
    // "… and then retarget the PR", however it goes on.
    let is_next_task = clause.follows(And | Then) && body.starts(Task) && !body.starts(OBJECTION);
    if is_next_task && clause.has(SUBSTANCE) && !clause.has(NAMES_THE_ACT | First) {
        return Stance::Aside;
    }
    if body.after(Supposition).starts(Condition | Delay) {
        return if leads_to_other_work(clause, following) { Stance::Aside } else { Stance::Against };
    }
    if body.has(OBJECTION) { objection(clause, topic) } else { remark(clause, topic) }
}

/// Whether the words name other work. A commit or a release is too near to a push to count.
fn has_other_topic(terms: &[Term], topic: &Topic) -> bool {
    terms.has_but_not(OTHER_TOPIC, if topic.is_speech { OWN | Filler } else { OWN | Filler | Action })
}

fn mentions(body: &[Term], topic: &Topic) -> bool {
    let is_about_place = body.has_but_not(OWN, Filler | Pronoun | Article);
    body.has(NAMES_THE_ACT) || (is_about_place && (topic.is_speech || !has_other_topic(body, topic)))
}

/// An objection is harmless only when it is plainly about something else.
fn objection(clause: &Clause, topic: &Topic) -> Stance {
    let body = clause.body();
    // "fyi" introduces bad news as well as small talk.
    let body = if body.has(Fault) { body.after(Heading) } else { body };
    if body.starts(Aside) && !body.starts(Additive) && !body.has(Negation | Stop) {
        return Stance::Aside;
    }
    let forbidden = body.after(Negation);
    let forbids_a_task = topic.is_speech && forbidden.len() < body.len() && forbidden.starts(Action);
    let is_other = has_other_topic(body, topic) || forbids_a_task || body.has_but_not(Aside, Additive);
    let other_words = body.iter().filter(|it| it.is(SUBSTANCE) || it.is_but_not(Task | Action, OBJECTION)).count();
    // "That is for after the release"
    let is_of_it = points_back(body.get(..2).unwrap_or(body)) && body.starts(Pronoun);
    let sets_a_condition = is_of_it && body.has(Condition | Delay);
    let is_only_of_it = other_words == 0 || (other_words == 1 && points_back(body) && !is_other);
    if mentions(body, topic) || is_only_of_it || sets_a_condition {
        return Stance::Against;
    }
    let is_bad_news = clause.is_statement() && !clause.is_question && (body.has(Fault) || !topic.is_speech);
    if is_other && !is_bad_news && !body.rest(1).has_but_not(Change, Task) { Stance::Aside } else { Stance::Unclear }
}

/// Before any action but speech, a statement about the work may be a reason to stop: "that migration drops a table".
fn remark(clause: &Clause, topic: &Topic) -> Stance {
    let body = clause.body();
    if body.has(Retry) {
        return Stance::Urges;
    }
    // "Kim will answer"
    if body.windows(2).any(|pair| pair.starts(Auxiliary) && pair.ends(Verb)) {
        return Stance::Against;
    }
    let has_subject =
        has_other_topic(body, topic) && !(topic.is_speech && (body.starts(Elsewhere) || points_back(body)));
    let is_other = if clause.is_question || body.starts(Question) {
        has_subject || (body.has(SUBSTANCE) && !points_back(body))
    } else if topic.is_speech {
        has_subject || (body.starts(Task | Run) && !points_back(body) && !body.has(Quote | Thing))
    } else {
        clause.is_command() && (has_subject || (body.has(Unknown) && !points_back(body)))
    };
    if body.has_but_not(Aside, Additive) || (is_other && !mentions(body, topic)) {
        Stance::Aside
    } else {
        Stance::Unclear
    }
}

/// A second command with the action's verb repeats the first, adds to it, or replaces it.
fn repeated(clause: &Clause, object: &[Term]) -> Stance {
    if object.has(OBJECTION) {
        Stance::Against
    } else if !object.has_but_not(SUBSTANCE, OWN) {
        Stance::Urges
    } else if clause.follows(And | Then) || clause.has(Aside) {
        Stance::Aside
    } else {
        Stance::Unclear
    }
}

/// "If lint complains, fix it" and "… and wait for CI" set no condition for the request before them.
fn leads_to_other_work(clause: &Clause, following: Option<&Clause>) -> bool {
    let goes_ahead = |other: &Clause| other.has(NAMES_THE_ACT | Yes);
    let stops_or_asks = |it: &Clause| it.body().starts(Stop | Question) && !it.body().starts(Negation);
    let is_other_work = |it: &Clause| !it.follows(And) && (it.is_command() || it.has(Aside) || stops_or_asks(it));
    // "Tomorrow we tidy the schema", "when I am back we can talk".
    let main_part = clause.body().rest(if clause.body().starts(Condition) { 2 } else { 1 });
    let has_own_task = main_part.since(Subject | Opener | Polite | Change | Aside).has(OTHER_TOPIC | Task | Aside);
    let is_next_step = clause.follows(And | Then) || clause.heading.is_some();
    let leads_on = is_next_step || (clause.link.is_empty() && has_own_task) || following.is_some_and(is_other_work);
    !clause.follows(But) && leads_on && !goes_ahead(clause) && !following.is_some_and(goes_ahead)
}

/// Whether an "it" or "that" stands for something said before, and not for a noun after it.
pub fn points_back(terms: &[Term]) -> bool {
    let is_an_article = |at: usize| terms.rest(at).starts(Article) && terms.rest(at + 1).starts(SUBSTANCE);
    terms.iter().enumerate().any(|(at, term)| term.is(Pronoun) && !is_an_article(at))
}

/// Fails when the rest of a request's own message withdraws it. People ramble around a request, so a clause that is
/// merely unclear does not.
pub fn survives_own_message(message: &Message, request: usize, topic: &Topic) -> Result<(), Doubt> {
    let rest = message.slice(request + 1..message.clauses.len());
    let names_a_venue = |clause: &Clause| topic.is_speech && clause.has(Elsewhere) && !clause.is_statement();
    for (index, (clause, stance)) in rest.iter().zip(stances(message, request + 1, topic)).enumerate() {
        let is_label = rest.get(index + 1).is_some_and(|next| next.follows(Colon));
        let narrows = clause.follows(But) || (clause.follows(Pause) && names_a_venue(clause));
        Doubt::TakenBack.when(stance == Stance::Against)?;
        Doubt::Unread.when(stance == Stance::Unread && !is_label && clause.heading.is_none())?;
        Doubt::Overtaken.when(stance == Stance::Unclear && narrows)?;
    }
    Ok(())
}
