//! Whether an answer says yes.

use super::class::{Class::*, OBJECTION, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::request::{leads_elsewhere, object_of, unhedged};
use super::stance::{Stance, stances};
use super::terms::{Term, Terms};
use super::topic::Topic;
use crate::history::{Answer, Choice};

/// Fails unless the picks and the typed words together are a yes.
pub fn approval(answer: &Answer, topic: &Topic) -> Result<(), Doubt> {
    if answer.chosen.is_empty() {
        return agreement(&Message::read(&answer.typed, topic), topic);
    }
    // Beside "Post", an option called "Detailed" posts something else.
    let has_plain_yes = answer.options.iter().any(|option| read_option(option, topic) == Ok(Pick::Yes));
    let mut is_approved = false;
    for label in &answer.chosen {
        let unlisted = Choice { label: label.clone(), ..Choice::default() };
        let option = answer.options.iter().find(|option| option.label == *label).unwrap_or(&unlisted);
        // A label such as "In thread" picks a way to do it. By custom the way out comes last.
        let may_be_a_way = answer.options.last().is_some_and(|last| last.label != *label);
        is_approved |= match read_option(option, topic)? {
            Pick::Yes => true,
            Pick::Described => !has_plain_yes,
            Pick::Way => may_be_a_way,
            Pick::Other => false,
        };
    }
    Doubt::NoApproval.when(!is_approved)?;
    // The number that picked an option says nothing more.
    let notes = answer.typed.trim_start_matches(|digit: char| digit.is_ascii_digit());
    unreserved(&Message::read(notes, topic), topic)
}

#[derive(PartialEq, Eq)]
pub enum Pick {
    Yes,
    /// Only its description says that the action is done.
    Described,
    Way,
    Other,
}

/// Fails on a refusal.
pub fn read_option(option: &Choice, topic: &Topic) -> Result<Pick, Doubt> {
    let (label, description) = (Message::read(&option.label, topic), Message::read(&option.description, topic));
    Doubt::Refused.when(label.clauses.iter().any(|clause| has_objection(clause)))?;
    let effect = description.clauses.first().map_or(&[][..], Clause::body);
    unhedged(effect)?;
    Doubt::Refused.when(has_objection(effect) || label.has(First) || description.has(First))?;

    let any_acts = |message: &Message| message.clauses.iter().any(|clause| acts(clause, topic));
    let is_other_task = |terms: &[Term]| terms.starts(Task | Inflected) && !terms.starts(Run | Retry);
    let describes_it = any_acts(&description);
    let is_elsewhere = label.clauses.iter().map(Clause::body).chain([effect]).any(leads_elsewhere);
    let says_something_else = is_elsewhere || (is_other_task(effect) && !describes_it && !description.has(OWN));
    let Some(first) = label.clauses.first() else { return Ok(Pick::Other) };
    let is_yes = first.starts(Yes | Nod) && !label.clauses.iter().any(|it| is_other_task(it.body()));
    Ok(match first {
        _ if topic.is_speech && says_something_else => Pick::Other,
        _ if is_yes || any_acts(&label) => Pick::Yes,
        _ if is_other_task(first.body()) && topic.is_known && !(topic.is_speech && describes_it) => Pick::Other,
        _ if first.has(Name | Payload) => Pick::Yes,
        _ if describes_it => Pick::Described,
        _ if first.starts(Direction | Task) || description.has(OWN) => Pick::Way,
        _ => Pick::Other,
    })
}

/// Whether the clause says that the action is done: "Post it", "Posts now", "Run it".
pub fn acts(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body().after(Subject | Pronoun | Auxiliary);
    let does_it = body.starts(Run | LooseVerb) && !body.starts(Stop) && body.rest(1).are_all(Pronoun | Filler);
    does_it || body.starts(Verb | Mention | Retry) || object_of(clause, topic).is_some()
}

/// The action's own verb is no objection, even when it is "drop".
pub fn has_objection(terms: &[Term]) -> bool {
    terms.has_but_not(OBJECTION, if terms.has(Place | Name) { Verb | Mention | LooseVerb } else { Verb | Mention })
}

/// Fails unless typed words open with a yes, and hold no reservation.
pub fn agreement(reply: &Message, topic: &Topic) -> Result<(), Doubt> {
    unreserved(reply, topic)?;
    let stances = stances(reply, 0, topic);
    let is_yes = |clause: &Clause| clause.opening().has(Yes) || (acts(clause, topic) && !clause.is_question);
    let on_topic = stances.iter().take_while(|stance| **stance != Stance::Aside).count();
    // "OK" is also a way to start any sentence, and "I'm good" declines.
    let only_nods =
        stances.iter().all(|stance| *stance == Stance::Filler) && reply.has(Nod | Yes) && !reply.has(Subject | Place);
    Doubt::NoApproval.when(!reply.slice(0..on_topic).iter().any(is_yes) && !only_nods)
}

/// Fails on anything but agreement, a remark, or the next thing to do.
fn unreserved(reply: &Message, topic: &Topic) -> Result<(), Doubt> {
    Doubt::NoApproval.when(!reply.borrowed.is_empty())?;
    for (clause, stance) in reply.clauses.iter().zip(stances(reply, 0, topic)) {
        let body = clause.body();
        match stance {
            Stance::Against => return Err(Doubt::Refused),
            Stance::Filler | Stance::Urges => Doubt::Question.when(clause.is_question && !clause.has(Polite))?,
            Stance::Aside => {
                Doubt::Conditional.when(clause.has(Condition) && !clause.follows(Then))?;
                let is_next_step = clause.follows(And | Then | So) || clause.sentence > 0;
                let stands_apart = is_next_step || clause.has(Aside) || body.starts(Negation);
                let narrows = body.starts(Direction | Delay) || clause.follows(Or | But);
                Doubt::NoApproval.when(narrows || !stands_apart)?;
            }
            Stance::Unclear => {
                let goes_on = (clause.follows(Then) || acts(clause, topic) && !topic.is_speech) && !has_objection(body);
                let is_a_remark = clause.is_statement() && !clause.has(OBJECTION) && !clause.follows(But);
                Doubt::NoApproval.when(!goes_on && !is_a_remark)?;
            }
            Stance::Unread => return Err(Doubt::Unread),
        }
    }
    Ok(())
}
