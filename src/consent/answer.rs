//! Whether an answer says yes.

use super::class::{Class, OBJECTION, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::request::{leads_elsewhere, object_of, unhedged};
use super::stance::{Stance, stances};
use super::terms::{Term, Terms};
use super::topic::Topic;
use crate::history::{Answer, Choice};

/// Fails unless the picks and the typed words together are a yes.
pub fn approval(answer: &Answer, topic: &Topic) -> Result<(), Doubt> {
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
    if answer.chosen.is_empty() {
        return agreement(&Message::read(&answer.typed, topic), topic);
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
    Doubt::Refused.when(label.clauses.iter().any(|clause| objects(&clause.terms)))?;
    let effect = description.clauses.first().map_or(&[][..], Clause::body);
    unhedged(effect)?;
    Doubt::Refused.when(objects(effect) || label.has(&[Class::First]) || description.has(&[Class::First]))?;

    let any_acts = |message: &Message| message.clauses.iter().any(|clause| acts(clause, topic));
    let is_other_task =
        |terms: &[Term]| terms.starts(&[Class::Task, Class::Inflected]) && !terms.starts(&[Class::Run, Class::Retry]);
    let is_elsewhere = topic.is_speech && label.clauses.iter().map(Clause::body).chain([effect]).any(leads_elsewhere);
    let Some(first) = label.clauses.first().filter(|_| !is_elsewhere) else { return Ok(Pick::Other) };
    if topic.is_speech && is_other_task(effect) && !any_acts(&description) && !description.has(OWN) {
        return Ok(Pick::Other);
    }
    if any_acts(&label)
        || (first.terms.starts(&[Class::Yes, Class::Nod]) && !label.clauses.iter().any(|it| is_other_task(it.body())))
    {
        return Ok(Pick::Yes);
    }
    if is_other_task(first.body()) && topic.is_known() && !(topic.is_speech && any_acts(&description)) {
        return Ok(Pick::Other);
    }
    if first.has(&[Class::Name, Class::Payload]) {
        Ok(Pick::Yes)
    } else if any_acts(&description) {
        Ok(Pick::Described)
    } else if first.terms.starts(&[Class::Direction, Class::Task]) || description.has(OWN) {
        Ok(Pick::Way)
    } else {
        Ok(Pick::Other)
    }
}

/// Whether the clause says that the action is done: "Post it", "Posts now", "Run it".
pub fn acts(clause: &Clause, topic: &Topic) -> bool {
    let body = clause.body().after(&[Class::Subject, Class::Pronoun, Class::Auxiliary]);
    let is_bare = body.rest(1).are_all(&[Class::Pronoun, Class::Filler]);
    object_of(clause, topic).is_some()
        || body.starts(&[Class::Verb, Class::Mention, Class::Retry])
        || (body.starts(&[Class::Run, Class::Carrier]) && is_bare && !body.starts(&[Class::Stop]))
}

/// The action's own verb is no objection, even when it is "drop".
pub fn objects(terms: &[Term]) -> bool {
    let is_carried = terms.has(&[Class::Place, Class::Name]);
    terms.iter().any(|term| {
        term.is_any(OBJECTION)
            && !term.is_any(&[Class::Verb, Class::Mention])
            && !(is_carried && term.is(Class::Carrier))
    })
}

/// Fails unless typed words open with a yes, and hold no reservation.
pub fn agreement(reply: &Message, topic: &Topic) -> Result<(), Doubt> {
    unreserved(reply, topic)?;
    let stances = stances(reply, 0, topic);
    let is_yes = |clause: &Clause| clause.opening().has(&[Class::Yes]) || (acts(clause, topic) && !clause.is_question);
    let agrees =
        reply.clauses.iter().zip(&stances).take_while(|(_, it)| **it != Stance::Aside).any(|(it, _)| is_yes(it));
    // "OK" is also a way to start any sentence, and "I'm good" declines.
    let only_nods = stances.iter().all(|stance| *stance == Stance::Filler)
        && reply.has(&[Class::Nod, Class::Yes])
        && !reply.has(&[Class::Subject])
        && !reply.clauses.iter().any(|it| it.body().starts(&[Class::Place]));
    Doubt::NoApproval.when(!agrees && !only_nods)
}

/// Fails on anything but agreement, a remark, or the next thing to do.
fn unreserved(reply: &Message, topic: &Topic) -> Result<(), Doubt> {
    Doubt::NoApproval.when(!reply.borrowed.is_empty())?;
    for (clause, stance) in reply.clauses.iter().zip(stances(reply, 0, topic)) {
        let body = clause.body();
        let is_next_step = matches!(clause.link, Link::And | Link::Then | Link::So) || clause.sentence > 0;
        match stance {
            Stance::Against => return Err(Doubt::Refused),
            Stance::Filler | Stance::Urges => {
                Doubt::Question.when(clause.is_question && !clause.has(&[Class::Polite]))?
            }
            Stance::Aside => {
                Doubt::Conditional.when(clause.has(&[Class::Condition]) && clause.link != Link::Then)?;
                let stands_apart = is_next_step || clause.has(&[Class::Aside]) || body.starts(&[Class::Negation]);
                let narrows =
                    body.starts(&[Class::Direction, Class::Delay]) || matches!(clause.link, Link::Or | Link::But);
                Doubt::NoApproval.when(narrows || !stands_apart)?;
            }
            Stance::Unclear
                if (clause.link == Link::Then || acts(clause, topic) && !topic.is_speech) && !objects(body) => {}
            Stance::Unclear => {
                Doubt::NoApproval.when(!clause.is_statement() || clause.has(OBJECTION) || clause.link == Link::But)?
            }
            Stance::Unread => return Err(Doubt::Unread),
        }
    }
    Ok(())
}
