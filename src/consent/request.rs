//! Whether a clause is a command to do the action. This is strict about what stands before the verb.

use super::class::Class::*;
use super::doubt::Doubt;
use super::message::Clause;
use super::terms::{Term, Terms};
use super::topic::Topic;

/// What follows the clause's verb, if the clause is a command to do the action.
pub fn object_of<'c>(clause: &'c Clause, topic: &Topic) -> Option<&'c [Term]> {
    let (head, object) = clause.body().split_first()?;
    let is_gerund = head.is(Mention) && clause.opening().has(Polite | Offer);
    if head.is(Verb | Matched) || is_gerund {
        // "create a PR template" asks for no pull request.
        let is_compound = object.starts(Matched) && is_bare_noun(object.after(Matched));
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
    let is_refusal = head.is(Stop) && !object.has(Direction | Quote | Payload | Capitalised);
    if !head.is(LooseVerb) || head.is(Mention) || is_refusal {
        return false;
    }
    if topic.is_speech {
        let is_to_someone = object.starts(Filler) || object.iter().any(|term| term.is(Capitalised) && term.is(Unknown));
        return has_destination(object) || is_to_someone;
    }
    // "Put it on a branch" sends nothing anywhere, and "put a note on GitHub" sends something else.
    let way = object.after(Pronoun | Article | Filler | Thing | Place).until(Subject);
    let is_a_way = way.are_all(Direction | Article | Place | Name | Filler);
    is_a_way && way.has(Place) && !way.has(Target | Preposition)
}

fn has_destination(object: &[Term]) -> bool {
    let mut may_follow = true;
    for term in object {
        if term.is(Place | Name) && (may_follow || term.is(Filler)) {
            return true;
        }
        let leads_on = term.is(Direction | Filler | Place | Target);
        may_follow = leads_on || (may_follow && term.is(Article | Number | Capitalised));
    }
    false
}

/// `/thread-say …`, 'I want "Done." posted', '"Done." goes in the thread'.
fn text_to_send(clause: &Clause) -> Option<&[Term]> {
    let body = clause.body();
    if body.starts(Place) && body.rest(1).starts(Verb | LooseVerb) && !clause.is_statement() {
        return Some(body.rest(2));
    }
    let text = body.after(LooseVerb | Article);
    let is_sent = text.rest(1).starts(Mention | LooseVerb) && !text.rest(1).starts(Auxiliary);
    let is_wanted = text.len() < clause.len() || text.has(LooseVerb);
    (text.starts(Quote) && is_sent && is_wanted).then_some(text)
}

/// "get it pushed", and the agent's "do you want it pushed?"
fn wanted_done(clause: &Clause) -> Option<&[Term]> {
    let is_wanted = clause.body().starts(LooseVerb) || clause.opening().ends(Offer);
    let (done, object) = clause.body().rest(1).after(Pronoun | Article | Filler | Thing | Place).split_first()?;
    // "the pushed commits"
    let is_adjective = object.starts(Thing | Work | Target | Unknown);
    (is_wanted && done.is(Mention) && done.is(Inflected) && !is_adjective).then_some(object)
}

/// A command that the action holds word for word is asked for by "run", or by being all that is said.
fn held_command(clause: &Clause) -> Option<&[Term]> {
    let command = clause.body().after(Run | Opener);
    let is_alone = clause.sentence == 0 && clause.link.is_empty() && clause.len() == 1;
    (command.starts(Payload) && (clause.body().starts(Run) || is_alone)).then_some(command)
}

/// "run the deploy", but not "run the deploy tests".
fn object_of_run(body: &[Term]) -> Option<&[Term]> {
    let (noun, object) = body.rest(1).after(Article | Opener | Filler).split_first()?;
    let is_compound = body.has(Article) && is_bare_noun(object);
    (body.starts(Run) && noun.is(Verb | Matched) && !is_compound && !object.has(Auxiliary)).then_some(object)
}

fn is_bare_noun(terms: &[Term]) -> bool {
    terms.first().is_some_and(|first| first.is_but_not(Work | Unknown, Task | Target | Name | Place | Matched))
}

/// "in the readme", "to my drafts".
pub fn leads_elsewhere(terms: &[Term]) -> bool {
    terms.split(|term| term.is(Direction)).skip(1).any(|place| place.iter().take(3).any(|term| term.is(Elsewhere)))
}

/// Fails when the words negate, put off, condition or merely suppose.
pub fn unhedged(terms: &[Term]) -> Result<(), Doubt> {
    Doubt::Negated.when(terms.has(Negation | TakeBack))?;
    Doubt::PutOff.when(terms.has(Delay))?;
    Doubt::Conditional.when(terms.has(Condition))?;
    Doubt::Supposed.when(terms.has(Supposition))
}

/// Why a clause that speaks of the action is no command.
pub fn why_not(clause: &Clause) -> Doubt {
    match unhedged(clause) {
        Err(doubt) => doubt,
        Ok(()) if clause.has(Report) => Doubt::Reported,
        Ok(()) if clause.is_question => Doubt::Question,
        Ok(()) => Doubt::NoRequest,
    }
}
