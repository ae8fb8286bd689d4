//! Whether what comes before a command keeps it from being a request.

use super::class::{Class, OBJECTION, OPENING};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::request::unhedged;
use super::terms::{Term, Terms};

/// Fails unless the command in clause `index` is the writer's own wish, for now.
pub fn stands(message: &Message, index: usize) -> Result<(), Doubt> {
    let sentence = message.sentence_of(index);
    let so_far = message.slice(sentence.start..index + 1);
    let clause = so_far.last().ok_or(Doubt::NoRequest)?;
    let following = message.slice(index + 1..sentence.end);

    let is_polite = so_far.iter().any(|clause| clause.opening().has(&[Class::Polite, Class::Offer]))
        || following.last().unwrap_or(clause).terms.ends(&[Class::Polite]);
    Doubt::Question.when(clause.is_question && !is_polite)?;
    Doubt::NoRequest.when(following.first().is_some_and(|next| is_joint_subject(clause, next)))?;
    Doubt::Alternative.when(message.clauses.iter().skip(index).take(2).any(|it| it.link == Link::Or))?;
    shares_no_other_subject(so_far)?;
    earlier_steps_allow(so_far)?;
    let goes_on = so_far.first().is_some_and(|first| first.link == Link::Then);
    let steps_start = if goes_on { message.sentence_of(sentence.start.wrapping_sub(1)).start } else { sentence.start };
    message.slice(steps_start..sentence.start).iter().try_for_each(sets_no_terms)?;
    let follows_a_task =
        message.slice(steps_start..index).iter().any(|step| step.body().starts(&[Class::Task, Class::Run]));
    Doubt::Conditional
        .when(message.before(index).is_some_and(|previous| is_premise(previous, clause, follows_a_task)))?;

    let earlier = message.slice(0..sentence.start);
    earlier.iter().try_for_each(frames_nothing)?;
    // A list under a title such as "Never", which has no colon.
    let title = earlier.iter().rfind(|other| !other.is_listed).filter(|_| clause.is_listed);
    Doubt::Negated.when(title.is_some_and(|title| title.terms.len() < 4 && title.has(&[Class::Negation])))?;

    let mut heading = clause.heading;
    while let Some(above) = heading.and_then(|at| message.clauses.get(at)) {
        introduces_requests(above)?;
        heading = above.heading;
    }
    Ok(())
}

/// "push and commit both fail"
fn is_joint_subject(clause: &Clause, next: &Clause) -> bool {
    clause.terms.len() == 1 && next.link == Link::And && next.terms.starts(&[Class::Task]) && next.is_statement()
}

/// After "but" or "so", only a condition or a dangling "do not" still reaches the request.
fn earlier_steps_allow(so_far: &[Clause]) -> Result<(), Doubt> {
    let Some((clause, earlier)) = so_far.split_last() else { return Ok(()) };
    let starts_afresh = clause.opening().has(&[Class::Filler, Class::Polite]);
    let mut is_set_apart = matches!(clause.link, Link::But | Link::So);
    for step in earlier.iter().rev() {
        let body = step.body();
        Doubt::Conditional.when(body.starts(&[Class::Condition]))?;
        // "Do not, for any reason, push"
        let dangles = body.len() < 4 && body.ends(&[Class::Negation]) && body.ends(&[Class::Stop]);
        Doubt::Negated.when(dangles && !starts_afresh)?;
        if !is_set_apart {
            sets_no_terms(step)?;
            Doubt::Reported.when(reports_a_command(step))?;
        }
        is_set_apart |= matches!(step.link, Link::But | Link::So);
    }
    Ok(())
}

/// "Sam said, …" and "Sam said to commit and …", but not "the footer says 2023".
fn reports_a_command(clause: &Clause) -> bool {
    let reported = clause.terms.rest(clause.terms.until(&[Class::Report]).len());
    let is_a_thing = reported.rest(1).after(&[Class::Preposition]).starts(&[Class::Article, Class::Number]);
    let is_a_sentence =
        reported.has(&[Class::Subject, Class::Auxiliary, Class::Pronoun, Class::Opener, Class::Heading]);
    !reported.is_empty() && (!is_a_thing || is_a_sentence)
}

/// In "tests pass, then push" and "tests green? push", nobody is told to make them pass.
fn is_premise(previous: &Clause, request: &Clause, follows_a_task: bool) -> bool {
    let body = previous.body();
    let is_part_of_a_task = follows_a_task && !previous.is_statement() && !previous.is_question;
    if body.is_empty() || body.starts(&[Class::Task, Class::Run]) || is_part_of_a_task {
        // "Get Kim's OK, then push"
        let seeks_a_yes = body.len() > 2 && body.ends(&[Class::Yes, Class::Nod]) && !body.ends(&[Class::Filler]);
        return seeks_a_yes && request.link == Link::Then;
    }
    match request.link {
        Link::Then => !request.is_listed && (previous.is_statement() || body.ends(&[Class::Yes, Class::Nod])),
        // "After that job ends, push", "should Kim agree, push"
        Link::Pause => {
            (previous.link == Link::Then && !request.is_listed)
                || (body.starts(&[Class::Auxiliary]) && body.rest(1).starts(&[Class::Capitalised]))
        }
        Link::None => previous.is_question && body.len() < 4 && !body.starts(&[Class::Question]),
        _ => false,
    }
}

/// In "I'll commit and push" and "don't commit and push", the last verb belongs to what came before the first.
fn shares_no_other_subject(so_far: &[Clause]) -> Result<(), Doubt> {
    for pair in so_far.windows(2).rev() {
        let [previous, clause] = pair else { continue };
        let body = previous.terms.after(OPENING);
        let ends_in_verb = body.ends(&[Class::Task]) && !body.rest(body.len().saturating_sub(3)).has(&[Class::Article]);
        let is_joined = clause.link == Link::And || (matches!(clause.link, Link::Pause | Link::Then) && ends_in_verb);
        if !is_joined || clause.opening().has(&[Class::Opener, Class::Polite, Class::Yes]) {
            break;
        }
        let governs_verb = |governors: &[Class]| {
            let governor = body.iter().position(|term| term.is_any(governors) && !term.is(Class::Task));
            let governed = body.rest(governor.unwrap_or(body.len()) + 1);
            governed.after(&[Class::Auxiliary, Class::Filler, Class::Opener]).starts(&[Class::Task, Class::Run])
        };
        Doubt::Negated.when(governs_verb(&[Class::Negation]))?;
        let is_governed = governs_verb(&[Class::Subject, Class::Auxiliary, Class::Question, Class::Change]);
        // "… so that the workflow runs on pull requests and push"
        let is_in_a_purpose = previous.link == Link::So && body.ends(&[Class::Place]);
        Doubt::NoRequest.when(is_governed || is_in_a_purpose || ends_in_an_infinitive(body))?;
    }
    Ok(())
}

/// "make the button commit", "write a script to build", "it supports pull", but not "do a quick commit".
fn ends_in_an_infinitive(body: &[Term]) -> bool {
    let [first, .., before_last, last] = body else { return false };
    let is_noun =
        before_last.is_any(&[Class::Article, Class::Heading, Class::Opener, Class::Filler, Class::Task, Class::Run]);
    let is_governed = last.is(Class::Thing)
        || !first.is_any(&[Class::Task, Class::Run])
        || before_last.is_any(&[Class::Direction, Class::Inflected]);
    last.is(Class::Task) && !is_noun && is_governed
}

/// A step before the request must not be a wait, a condition or a supposition.
fn sets_no_terms(clause: &Clause) -> Result<(), Doubt> {
    let body = clause.body();
    let is_only_a_time =
        clause.has(&[Class::Delay]) && !clause.is_listed && !clause.is_command() && !clause.is_statement();
    Doubt::PutOff.when(body.starts(&[Class::Delay]) || is_only_a_time)?;
    let has_own_terms = body.has(&[Class::Work]) || clause.heading.is_some() || clause.is_listed;
    Doubt::Conditional.when(body.starts(&[Class::Condition]) || (body.has(&[Class::Condition]) && !has_own_terms))?;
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
    Doubt::Supposed.when(points_ahead && (clause.body().has(OBJECTION) || clause.has(&[Class::Report])))
}

/// "Next steps:" introduces the user's own requests. "Steps to reproduce:" and "Dana:" do not.
fn introduces_requests(heading: &Clause) -> Result<(), Doubt> {
    unhedged(&heading.terms)?;
    let of_the_action = [Class::Verb, Class::Name, Class::Place, Class::Payload, Class::Target, Class::Number];
    let is_plain = heading.terms.iter().all(|term| term.is_plain() || term.is_any(&of_the_action));
    Doubt::Reported.when(!is_plain || heading.has(&[Class::Report]))
}
