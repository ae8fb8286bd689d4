//! Whether what comes before a command keeps it from being a request.

use super::class::{Class::*, Classes, GRAMMAR, OBJECTION, OPENING};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::request::unhedged;
use super::terms::{Term, Terms};

/// Fewer terms than this have no room for an object of their own, and so may be about the request.
const FRAGMENT: usize = 4;

/// Fails unless the command in clause `index` is the writer's own wish, for now.
pub fn is_own_wish(message: &Message, index: usize) -> Result<(), Doubt> {
    let sentence = message.sentence_of(index);
    let so_far = message.slice(sentence.start..index + 1);
    let clause = so_far.last().ok_or(Doubt::NoRequest)?;
    let following = message.slice(index + 1..sentence.end);

    let is_polite = so_far.iter().any(|clause| clause.opening().has(Polite | Offer))
        || following.last().unwrap_or(clause).ends(Polite);
    Doubt::Question.when(clause.is_question && !is_polite)?;
    // "push and commit both fail"
    let shares_a_verb = |next: &Clause| next.follows(And) && next.starts(Task) && next.is_statement();
    Doubt::NoRequest.when(clause.len() == 1 && following.first().is_some_and(shares_a_verb))?;
    Doubt::Alternative.when(message.clauses.iter().skip(index).take(2).any(|it| it.follows(Or)))?;
    shares_no_other_subject(so_far)?;
    earlier_steps_allow(so_far)?;
    let goes_on = so_far.first().is_some_and(|first| first.follows(Then));
    let steps_start = if goes_on { message.sentence_of(sentence.start.wrapping_sub(1)).start } else { sentence.start };
    message.slice(steps_start..sentence.start).iter().try_for_each(sets_no_condition)?;
    let follows_a_task = message.slice(steps_start..index).iter().any(|step| step.body().starts(Task | Run));
    Doubt::Conditional.when(message.before(index).is_some_and(|it| is_premise(it, clause, follows_a_task)))?;

    let earlier = message.slice(0..sentence.start);
    earlier.iter().try_for_each(frames_nothing)?;
    // A list under a title such as "Never", which has no colon.
    let title = earlier.iter().rfind(|other| !other.is_listed).filter(|_| clause.is_listed);
    Doubt::Negated.when(title.is_some_and(|title| (1..FRAGMENT).contains(&title.since(Negation).len())))?;

    let mut heading = clause.heading;
    while let Some(above) = heading.and_then(|at| message.clauses.get(at)) {
        introduces_requests(above)?;
        heading = above.heading;
    }
    Ok(())
}

/// After "but" or "so", only a condition or a dangling "do not" still reaches the request.
fn earlier_steps_allow(so_far: &[Clause]) -> Result<(), Doubt> {
    let Some((clause, earlier)) = so_far.split_last() else { return Ok(()) };
    let starts_afresh = clause.opening().has(Filler | Polite);
    let mut is_set_apart = clause.follows(But | So);
    for step in earlier.iter().rev() {
        let body = step.body();
        Doubt::Conditional.when(body.starts(Condition))?;
        // "Do not, for any reason, push"
        let dangles = body.len() < FRAGMENT && body.ends(Prohibition);
        Doubt::Negated.when(dangles && !starts_afresh)?;
        if !is_set_apart {
            sets_no_condition(step)?;
            Doubt::Reported.when(reports_a_command(step))?;
        }
        is_set_apart |= step.follows(But | So);
    }
    Ok(())
}

/// "Sam said, …" and "Sam said to commit and …", but not "the footer says 2023".
fn reports_a_command(clause: &Clause) -> bool {
    let reported = clause.since(Report);
    let is_a_thing = reported.rest(1).after(Preposition).starts(Article | Number);
    let is_a_sentence = reported.has(Subject | Auxiliary | Pronoun | Opener | Heading);
    !reported.is_empty() && (!is_a_thing || is_a_sentence)
}

/// In "tests pass, then push" and "tests green? push", nobody is told to make them pass.
fn is_premise(previous: &Clause, request: &Clause, follows_a_task: bool) -> bool {
    let body = previous.body();
    let is_part_of_a_task = follows_a_task && !previous.is_statement() && !previous.is_question;
    if body.is_empty() || body.starts(Task | Run) || is_part_of_a_task {
        // "Get Kim's OK, then push"
        let seeks_a_yes = body.len() > 2 && body.ends(Yes | Nod) && !body.ends(Filler);
        return seeks_a_yes && request.follows(Then);
    }
    if request.follows(Pause) {
        // "After that job ends, push", "should Kim agree, push"
        return (previous.follows(Then) && !request.is_listed)
            || (body.starts(Auxiliary) && body.rest(1).starts(Capitalised));
    }
    let is_a_result = request.follows(Then) && !request.is_listed && (previous.is_statement() || body.ends(Yes | Nod));
    is_a_result || (request.link.is_empty() && previous.is_question && body.len() < FRAGMENT && !body.starts(Question))
}

/// In "I'll commit and push" and "don't commit and push", the last verb belongs to what came before the first.
fn shares_no_other_subject(so_far: &[Clause]) -> Result<(), Doubt> {
    for [previous, clause] in so_far.array_windows().rev() {
        let body = previous.after(OPENING);
        let ends_in_verb = body.ends(Task) && !body.rest(body.len().saturating_sub(3)).has(Article);
        let is_joined = clause.follows(And) || (clause.follows(Pause | Then) && ends_in_verb);
        if !is_joined || clause.opening().has(Opener | Polite | Yes) {
            break;
        }
        let governs_verb = |governors: Classes| {
            let governor = body.iter().position(|term| term.is_but_not(governors, Task));
            let governed = body.rest(governor.unwrap_or(body.len()) + 1);
            governed.after(Auxiliary | Filler | Opener).starts(Task | Run)
        };
        Doubt::Negated.when(governs_verb(Negation.into()))?;
        let is_governed = governs_verb(Subject | Auxiliary | Question | Change);
        // "… so that the workflow runs on pull requests and push"
        let is_in_a_purpose = previous.follows(So) && body.ends(Place);
        Doubt::NoRequest.when(is_governed || is_in_a_purpose || ends_in_an_infinitive(body))?;
    }
    Ok(())
}

/// "make the button commit", "write a script to build", "it supports pull", but not "do a quick commit".
fn ends_in_an_infinitive(body: &[Term]) -> bool {
    let [first, .., before_last, last] = body else { return false };
    let is_noun = before_last.is(Article | Heading | Opener | Filler | Task | Run);
    let is_governed = last.is(Thing) || !first.is(Task | Run) || before_last.is(Direction | Inflected);
    last.is(Task) && !is_noun && is_governed
}

/// A step before the request must not be a wait, a condition or a supposition.
fn sets_no_condition(clause: &Clause) -> Result<(), Doubt> {
    let body = clause.body();
    let is_only_a_time = clause.has(Delay) && !clause.is_listed && !clause.is_command() && !clause.is_statement();
    Doubt::PutOff.when(body.starts(Delay) || is_only_a_time)?;
    let has_own_condition = body.has(Work) || clause.heading.is_some() || clause.is_listed;
    Doubt::Conditional.when(body.starts(Condition) || (body.has(Condition) && !has_own_condition))?;
    Doubt::Supposed.when(body.starts(Supposition))?;
    Doubt::Unread.when(clause.has(ForeignObjection))
}

/// "Imagine this.", "Don't do any of the following."
fn frames_nothing(clause: &Clause) -> Result<(), Doubt> {
    let is_of_this = clause.body().starts(Pronoun) && clause.body().rest(1).starts(Auxiliary) && clause.len() < 6;
    Doubt::PutOff.when(is_of_this && clause.has(Delay))?;
    Doubt::Supposed.when(clause.has(Ahead) && (clause.body().has(OBJECTION) || clause.has(Report)))
}

/// "Next steps:" introduces the user's own requests. "Steps to reproduce:" and "Dana:" do not.
fn introduces_requests(heading: &Clause) -> Result<(), Doubt> {
    unhedged(heading)?;
    let is_plain = heading.are_all(OPENING | GRAMMAR | Verb | Name | Place | Payload | Target | Number);
    Doubt::Reported.when(!is_plain || heading.has(Report))
}
