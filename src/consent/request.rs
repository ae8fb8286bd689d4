//! Whether a clause is a command to do the action. This is strict about what stands before the verb.

use super::class::Class;
use super::doubt::Doubt;
use super::message::{Clause, Link};
use super::terms::{Term, Terms};
use super::topic::Topic;

const HEAD: &[Class] = &[Class::Verb, Class::Wording];
/// What a loose verb may carry.
const LOAD: &[Class] = &[Class::Pronoun, Class::Article, Class::Filler, Class::Thing, Class::Place];

/// What follows the clause's verb, if the clause is a command to do the action.
pub fn object_of<'c>(clause: &'c Clause, topic: &Topic) -> Option<&'c [Term]> {
    let (head, object) = clause.body().split_first()?;
    let is_gerund = head.is(Class::Mention) && clause.opening().has(&[Class::Polite, Class::Offer]);
    if head.is_any(HEAD) || is_gerund {
        // "create a PR template" asks for no pull request.
        let is_compound = object.starts(&[Class::Wording]) && is_bare_noun(object.after(&[Class::Wording]));
        return (!is_compound && !clause.is_statement()).then_some(object);
    }
    if is_loose_command(head, object, topic) && !clause.is_statement() {
        return Some(object);
    }
    let other_shape = if topic.is_speech { text_to_send(clause) } else { held_command(clause).or(wanted_done(clause)) };
    other_shape.or_else(|| object_of_run(clause.body()))
}

/// "put it on GitHub", "give Ana an answer", but not "drop the reply".
fn is_loose_command(head: &Term, object: &[Term], topic: &Topic) -> bool {
    let is_refusal =
        head.is(Class::Stop) && !object.has(&[Class::Direction, Class::Quote, Class::Payload, Class::Capitalised]);
    if !head.is(Class::Carrier) || head.is(Class::Mention) || is_refusal {
        return false;
    }
    if topic.is_speech {
        let is_to_someone = object.starts(&[Class::Filler])
            || object.iter().any(|term| term.is(Class::Capitalised) && term.is(Class::Unknown));
        return has_destination(object) || is_to_someone;
    }
    // "Put it on a branch" sends nothing anywhere, and "put a note on GitHub" sends something else.
    let way = object.after(LOAD).until(&[Class::Subject]);
    let is_a_way = way.are_all(&[Class::Direction, Class::Article, Class::Place, Class::Name, Class::Filler]);
    is_a_way && way.has(&[Class::Place]) && !way.has(&[Class::Target, Class::Preposition])
}

fn has_destination(object: &[Term]) -> bool {
    let mut may_follow = true;
    for term in object {
        if term.is_any(&[Class::Place, Class::Name]) && (may_follow || term.is(Class::Filler)) {
            return true;
        }
        let leads_on = term.is_any(&[Class::Direction, Class::Filler, Class::Place, Class::Target]);
        may_follow = leads_on || (may_follow && term.is_any(&[Class::Article, Class::Number, Class::Capitalised]));
    }
    false
}

/// `/thread-say …`, 'I want "Done." posted', '"Done." goes in the thread'.
fn text_to_send(clause: &Clause) -> Option<&[Term]> {
    let body = clause.body();
    if body.starts(&[Class::Place]) && body.rest(1).starts(&[Class::Verb, Class::Carrier]) && !clause.is_statement() {
        return Some(body.rest(2));
    }
    let text = body.after(&[Class::Carrier, Class::Article]);
    let is_sent = text.rest(1).starts(&[Class::Mention, Class::Carrier]) && !text.rest(1).starts(&[Class::Auxiliary]);
    let is_wanted = text.len() < clause.terms.len() || text.has(&[Class::Carrier]);
    (text.starts(&[Class::Quote]) && is_sent && is_wanted).then_some(text)
}

/// "get it pushed", and the agent's "do you want it pushed?"
fn wanted_done(clause: &Clause) -> Option<&[Term]> {
    let is_wanted = clause.body().starts(&[Class::Carrier]) || clause.opening().ends(&[Class::Offer]);
    let (done, object) = clause.body().rest(1).after(LOAD).split_first()?;
    // "the pushed commits"
    let is_adjective = object.starts(&[Class::Thing, Class::Work, Class::Target, Class::Unknown]);
    (is_wanted && done.is(Class::Mention) && done.is(Class::Inflected) && !is_adjective).then_some(object)
}

/// A command that the action holds word for word is asked for by "run", or by being all that is said.
fn held_command(clause: &Clause) -> Option<&[Term]> {
    let command = clause.body().after(&[Class::Run, Class::Opener]);
    let is_alone = clause.sentence == 0 && clause.link == Link::None && clause.terms.len() == 1;
    (command.starts(&[Class::Payload]) && (clause.body().starts(&[Class::Run]) || is_alone)).then_some(command)
}

/// "run the deploy", but not "run the deploy tests".
fn object_of_run(body: &[Term]) -> Option<&[Term]> {
    let (noun, object) = body.rest(1).after(&[Class::Article, Class::Opener, Class::Filler]).split_first()?;
    let is_compound = body.has(&[Class::Article]) && is_bare_noun(object);
    (body.starts(&[Class::Run]) && noun.is_any(HEAD) && !is_compound && !object.has(&[Class::Auxiliary]))
        .then_some(object)
}

fn is_bare_noun(terms: &[Term]) -> bool {
    let belongs = [Class::Task, Class::Target, Class::Name, Class::Place, Class::Wording];
    terms.starts(&[Class::Work, Class::Unknown]) && !terms.starts(&belongs)
}

/// "in the readme", "to my drafts".
pub fn leads_elsewhere(terms: &[Term]) -> bool {
    let leads = |(at, term): (usize, &Term)| {
        term.is(Class::Direction) && terms.rest(at + 1).iter().take(3).any(|next| next.is(Class::Elsewhere))
    };
    terms.iter().enumerate().any(leads)
}

/// Fails when the words negate, put off, condition or merely suppose.
pub fn unhedged(terms: &[Term]) -> Result<(), Doubt> {
    Doubt::Negated.when(terms.has(&[Class::Negation, Class::TakeBack]))?;
    Doubt::PutOff.when(terms.has(&[Class::Delay]))?;
    Doubt::Conditional.when(terms.has(&[Class::Condition]))?;
    Doubt::Supposed.when(terms.has(&[Class::Supposition]))
}

/// Why a clause that speaks of the action is no command.
pub fn why_not(clause: &Clause) -> Doubt {
    match unhedged(&clause.terms) {
        Err(doubt) => doubt,
        Ok(()) if clause.has(&[Class::Report]) => Doubt::Reported,
        Ok(()) if clause.is_question => Doubt::Question,
        Ok(()) => Doubt::NoRequest,
    }
}
