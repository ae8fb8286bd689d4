//! Whether a clause asks for the action. This is strict about what stands before the verb.

use super::class::{Class, OBJECTION, OPENING};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::terms::{Term, Terms};
use super::topic::Topic;

const HEAD: &[Class] = &[Class::Verb, Class::Wording];

/// What follows the clause's verb, if the clause is a command to do the action.
pub fn object_of<'c>(clause: &'c Clause, topic: &Topic) -> Option<&'c [Term]> {
    let body = clause.body();
    let (head, object) = body.split_first()?;
    let is_gerund = head.is(Class::Mention) && clause.opening().ends(&[Class::Polite, Class::Offer]);
    if head.is_any(HEAD) || is_gerund {
        // "create a PR template" asks for no pull request.
        let matched = object.iter().take_while(|term| term.is(Class::Wording)).count();
        let is_compound = matched > 0 && is_bare_noun(object.rest(matched));
        return (!is_compound && !clause.is_statement()).then_some(object);
    }
    // "Drop the reply" is a refusal.
    let stops =
        head.is(Class::Stop) && !object.has(&[Class::Direction, Class::Quote, Class::Payload, Class::Capitalised]);
    if head.is(Class::Carrier)
        && !stops
        && (!head.is(Class::Mention) || head.is(Class::Place))
        && carries(object, topic)
        && !clause.is_statement()
    {
        return Some(object);
    }
    // "Thread: reply …" without its colon, as a slash command has it.
    if topic.is_speech
        && head.is(Class::Place)
        && object.starts(&[Class::Verb, Class::Carrier])
        && !clause.is_statement()
    {
        return Some(object.rest(1));
    }
    // 'I want "Done." posted', '"Done." goes in the thread'.
    let passive = body.after(&[Class::Carrier, Class::Article]);
    let is_sent =
        passive.rest(1).starts(&[Class::Mention, Class::Carrier]) && !passive.rest(1).starts(&[Class::Auxiliary]);
    if passive.starts(&[Class::Quote])
        && is_sent
        && (passive.len() < clause.terms.len() || passive.has(&[Class::Carrier]))
    {
        return Some(passive);
    }
    // "run the deploy", but not "run the deploy tests".
    let (noun, object) = object.after(&[Class::Article, Class::Opener, Class::Filler]).split_first()?;
    let is_run = head.is(Class::Run) && noun.is_any(HEAD);
    let is_compound = body.has(&[Class::Article]) && is_bare_noun(object);
    (is_run && !is_compound && !object.has(&[Class::Auxiliary])).then_some(object)
}

fn is_bare_noun(terms: &[Term]) -> bool {
    let belongs = [Class::Task, Class::Target, Class::Name, Class::Place, Class::Wording];
    terms.starts(&[Class::Work, Class::Unknown]) && !terms.starts(&belongs)
}

/// "put it on GitHub", "give Ana an answer".
fn carries(object: &[Term], topic: &Topic) -> bool {
    let is_to_someone = object.iter().any(|term| term.is(Class::Capitalised) && term.is(Class::Unknown));
    let is_destination = |(at, term): (usize, &Term)| {
        let leader =
            object.get(..at).unwrap_or_default().iter().rfind(|it| {
                !it.is_any(&[Class::Article, Class::Number, Class::Capitalised]) || it.is(Class::Direction)
            });
        term.is_any(&[Class::Place, Class::Name])
            && (term.is(Class::Filler)
                || leader.is_none_or(|it| it.is_any(&[Class::Direction, Class::Filler, Class::Place, Class::Target])))
    };
    let is_given_a_text = topic.is_speech
        && (is_to_someone || object.starts(&[Class::Filler]))
        && object.has(&[Class::Quote, Class::Payload, Class::Thing, Class::Place]);
    object.iter().enumerate().any(is_destination) || is_given_a_text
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

/// Fails when what comes before the command in clause `index` keeps it from being a request.
pub fn stands(message: &Message, index: usize) -> Result<(), Doubt> {
    let sentence = message.sentence_of(index);
    let so_far = message.slice(sentence.start..index + 1);
    let Some((clause, earlier)) = so_far.split_last() else { return Err(Doubt::NoRequest) };

    let is_polite = so_far.iter().any(|clause| clause.opening().has(&[Class::Polite, Class::Offer]));
    let question_follows = message.slice(index + 1..sentence.end).iter().any(asks_by_itself);
    Doubt::Question.when(clause.is_question && !is_polite && !question_follows)?;
    let next_is_choice = message.clauses.get(index + 1).is_some_and(|next| next.link == Link::Or);
    // "push and commit both fail"
    let joined = message.clauses.get(index + 1).filter(|next| next.link == Link::And && clause.terms.len() == 1);
    Doubt::NoRequest.when(joined.is_some_and(|next| next.terms.starts(&[Class::Task]) && next.is_statement()))?;
    Doubt::Alternative.when(clause.link == Link::Or || next_is_choice)?;

    shares_no_other_subject(so_far)?;
    let mut is_set_apart = matches!(clause.link, Link::But | Link::So);
    for other in earlier.iter().rev() {
        Doubt::Conditional.when(other.body().starts(&[Class::Condition]))?;
        // "Do not, for any reason, push"
        let dangles = other.body().last().is_some_and(|last| last.is(Class::Negation) && last.is(Class::Stop));
        Doubt::Negated
            .when(dangles && other.body().len() < 4 && !clause.opening().has(&[Class::Filler, Class::Polite]))?;
        if !is_set_apart {
            sets_no_terms(other)?;
            Doubt::Reported.when(other.has(&[Class::Report]))?;
        }
        is_set_apart |= matches!(other.link, Link::But | Link::So);
    }
    Doubt::Conditional.when(follows_a_premise(message, index))?;
    // "Get Kim's OK, then push"
    let seeks_a_yes = |step: &Clause| {
        step.body().starts(&[Class::Task])
            && step.body().ends(&[Class::Yes, Class::Nod])
            && !step.body().ends(&[Class::Filler])
            && step.body().len() > 2
    };
    Doubt::Conditional.when(clause.link == Link::Then && message.before(index).is_some_and(seeks_a_yes))?;
    if so_far.first().is_some_and(|first| first.link == Link::Then) {
        let previous = message.sentence_of(sentence.start.wrapping_sub(1));
        message.slice(previous).iter().try_for_each(sets_no_terms)?;
    }
    message.slice(0..sentence.start).iter().try_for_each(frames_nothing)?;
    // A list under a title such as "Never", which has no colon.
    let title = message.slice(0..sentence.start).iter().rfind(|other| !other.is_listed).filter(|_| clause.is_listed);
    Doubt::Negated.when(title.is_some_and(|title| title.terms.len() < 4 && title.has(&[Class::Negation])))?;

    let mut heading = clause.heading;
    while let Some(above) = heading.and_then(|at| message.clauses.get(at)) {
        introduces_requests(above)?;
        heading = above.heading;
    }
    Ok(())
}

/// In "tests pass, then push" and "tests green? push", nobody is told to make them pass.
fn follows_a_premise(message: &Message, index: usize) -> bool {
    let (Some(previous), Some(clause)) = (message.before(index), message.clauses.get(index)) else { return false };
    let body = previous.body();
    if body.starts(&[Class::Task, Class::Run])
        || previous.is_command()
        || body.is_empty()
        || previous.has(&[Class::Polite])
    {
        return false;
    }
    let is_sequence =
        !clause.is_listed && (clause.link == Link::Then || (previous.link == Link::Then && clause.link == Link::Pause));
    let is_check = previous.is_question && clause.link == Link::None && (2..=3).contains(&body.len());
    // "Should Kim agree, push"
    let is_inverted =
        body.starts(&[Class::Auxiliary]) && body.rest(1).starts(&[Class::Capitalised]) && clause.link == Link::Pause;
    is_sequence || is_inverted || (is_check && !body.starts(&[Class::Question]))
}

/// The second half of "push it, is CI green yet?"
fn asks_by_itself(clause: &Clause) -> bool {
    let body = clause.body();
    body.len() > 2 && (body.starts(&[Class::Question]) || clause.opening().has(&[Class::Polite]))
}

/// In "I'll commit and push" and "don't commit and push", the last verb belongs to what came before the first.
fn shares_no_other_subject(so_far: &[Clause]) -> Result<(), Doubt> {
    for pair in so_far.windows(2).rev() {
        let [previous, clause] = pair else { continue };
        let body = previous.terms.after(OPENING);
        let ends_in_verb = body.ends(&[Class::Task]) && !body.has(&[Class::Article]);
        let is_joined = clause.link == Link::And || (matches!(clause.link, Link::Pause | Link::Then) && ends_in_verb);
        if !is_joined || clause.opening().has(&[Class::Opener, Class::Polite, Class::Yes]) {
            break;
        }
        let governs_verb = |governors: &[Class]| {
            let governed = body.rest(body.until(governors).len() + 1);
            governed.after(&[Class::Auxiliary, Class::Filler, Class::Opener]).starts(&[Class::Task, Class::Run])
        };
        Doubt::Negated.when(governs_verb(&[Class::Negation]))?;
        // "make the button commit and push", "it supports pull and push"
        let before_last = body.len().checked_sub(2).and_then(|at| body.get(at));
        let is_infinitive = before_last.is_some_and(|term| {
            !term.is_any(&[Class::Article, Class::Opener, Class::Filler, Class::Task, Class::Run])
                && !(body.len() == 3 && body.starts(&[Class::Run]))
        }) && (body.ends(&[Class::Thing])
            || !body.starts(&[Class::Task, Class::Run])
            || before_last.is_some_and(|term| term.is_any(&[Class::Direction, Class::Inflected])));
        let is_governed = governs_verb(&[Class::Subject, Class::Auxiliary, Class::Question, Class::Change]);
        Doubt::NoRequest.when(is_governed || (is_infinitive && body.ends(&[Class::Task])))?;
    }
    Ok(())
}

/// A step before the request must not be a wait, a condition or a supposition.
fn sets_no_terms(clause: &Clause) -> Result<(), Doubt> {
    let body = clause.body();
    let is_only_a_time =
        clause.has(&[Class::Delay]) && !clause.is_listed && !clause.is_command() && !clause.is_statement();
    Doubt::PutOff.when(body.starts(&[Class::Delay]) || is_only_a_time)?;
    Doubt::Conditional.when(
        body.starts(&[Class::Condition])
            || (body.has(&[Class::Condition])
                && !body.has(&[Class::Work])
                && clause.heading.is_none()
                && !clause.is_listed),
    )?;
    Doubt::Supposed.when(body.starts(&[Class::Supposition]))?;
    Doubt::Unread.when(clause.terms.iter().any(|term| term.is(Class::Foreign) && term.is_any(OBJECTION)))
}

/// "Imagine this.", "Don't do any of the following."
fn frames_nothing(clause: &Clause) -> Result<(), Doubt> {
    let points_ahead = clause.terms.iter().any(|term| term.is(Class::Heading) && term.is(Class::Pronoun));
    let is_of_this = clause.body().starts(&[Class::Pronoun])
        && clause.body().rest(1).starts(&[Class::Auxiliary])
        && clause.terms.len() < 6;
    Doubt::PutOff.when(is_of_this && clause.has(&[Class::Delay]))?;
    Doubt::Supposed.when(points_ahead && (clause.has(OBJECTION) || clause.has(&[Class::Report])))
}

/// "Next steps:" introduces the user's own requests. "Steps to reproduce:" and "Dana:" do not.
fn introduces_requests(heading: &Clause) -> Result<(), Doubt> {
    unhedged(&heading.terms)?;
    let plain = [
        Class::Heading,
        Class::Subject,
        Class::Question,
        Class::Article,
        Class::Pronoun,
        Class::Direction,
        Class::Preposition,
        Class::Auxiliary,
        Class::Number,
        Class::Run,
        Class::Verb,
        Class::Name,
        Class::Place,
        Class::Payload,
    ];
    let is_plain = heading.terms.iter().all(|term| term.is_any(&plain) || term.is_any(OPENING));
    Doubt::Reported.when(!is_plain || heading.has(&[Class::Report]))
}
