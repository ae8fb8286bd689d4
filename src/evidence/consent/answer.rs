//! Whether an answer says yes.

use super::doubt::{Doubt, puts_off, unhedged};
use super::elsewhere::leads_out_of_the_conversation;
use super::lexicon::*;
use super::message::{Clause, Link, Message};
use super::stance::{Stance, falls_to_someone_else, stances};
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::{Topic, is_command, starts_with_verb};
use super::words::{is_as_asked, is_setback, is_small_talk};
use crate::evidence::Answer;
use crate::pattern::inflection::Form;

/// Fails unless the picks and the typed words together are a yes.
pub fn approval(answer: &Answer, topic: &Topic) -> Result<(), Doubt> {
    let mut picked = false;
    for label in &answer.chosen {
        let position = answer.options.iter().position(|option| option.label == *label);
        let description = position.and_then(|at| answer.options.get(at)).map_or("", |option| &option.description);
        picked |= option_approves(label, description, position.is_none_or(|at| at + 1 == answer.options.len()), topic)?;
    }
    Doubt::NoApproval.when(!answer.chosen.is_empty() && !picked)?;
    // The number that picked an option says nothing more.
    let number = |character: char| picked && character.is_ascii_digit();
    reply_approves(&topic.read(answer.typed.trim_start_matches(number)), picked, &answer.question, topic)
}

/// Fails on a refusal; `false` for a label that is neither that nor a yes.
pub fn option_approves(label: &str, description: &str, is_last: bool, topic: &Topic) -> Result<bool, Doubt> {
    let shows_it = topic.is_shown_in(description);
    let (label, description) = (topic.read(label), topic.read(description));
    label.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    let effect = description.clauses.first().map_or(&[][..], |clause| &clause.tokens);
    Doubt::PutOff.when(puts_off(effect))?;
    Doubt::Refused.when(
        (NEGATION.starts(effect) && !EXTRAS.starts(skip(effect, 1)))
            || (STOPPING.starts(effect) && !acts(effect, topic)),
    )?;

    let Some(first) = label.clauses.first() else { return Ok(false) };
    if REPORT_BACK.starts(first.body()) || (!shows_it && describes_something_else(&description, topic)) {
        return Ok(false);
    }
    let agrees = ASSENT.starts(&first.tokens) || NODS.starts(&first.tokens);
    let other_verb = label.clauses.iter().any(|clause| starts_with_verb(clause.body()))
        && !label.clauses.iter().any(|clause| acts(clause.body(), topic));
    if (agrees && !other_verb)
        || (does_it(&description, topic) && (topic.is_speech() || !other_verb))
        || label.clauses.iter().any(|clause| acts(clause.body(), topic))
    {
        return Ok(true);
    }
    // A label such as "In thread" picks a way to do it. By custom the way out comes last.
    description.clauses.iter().try_for_each(|clause| unreserved(clause, topic))?;
    let names_it = first.tokens.iter().any(|token| token.role.is_some());
    let described = description.clauses.first().is_some_and(|clause| {
        acts(clause.body(), topic)
            || topic.verb_at(clause.body(), Form::S).is_some()
            || clause.tokens.iter().any(|token| token.role.is_some())
    });
    let is_a_way = ADDRESS.starts(&first.tokens) || described || shows_it;
    Ok(!(other_verb && topic.is_known()) && (names_it || (!is_last && (is_a_way || other_verb))))
}

/// Whether a yes with this description does another thing: "Merge the code only", "Write it to reply.txt".
fn describes_something_else(description: &Message, topic: &Topic) -> bool {
    let Some(effect) = description.clauses.first().map(|clause| strip(clause.body(), &[&ACTORS])) else { return false };
    let acts = |clause: &Clause| {
        let body = strip(clause.body(), &[&ACTORS]);
        (acts(body, topic) && !STOPPING.starts(body))
            || RUN.starts(body)
            || (SPEAK_WITH_AUDIENCE.starts(body) && is_as_asked(skip(body, 1)))
            || topic.verb_at(body, Form::S).is_some()
            || GOING.starts(body)
    };
    let is_a_task = starts_with_verb(effect)
        || effect
            .first()
            .is_some_and(|verb| verb.text.strip_suffix('s').is_some_and(|stem| CHORES.phrases().contains(&stem)));
    let is_own = description.clauses.iter().any(acts) || effect.iter().any(|token| token.role.is_some());
    let objects = [&TAKE_BACK, &STOPPED, &EMBELLISHED].iter().any(|list| list.within(effect))
        || effect.last().is_some_and(|last| last.is("first"));
    objects
        || (!NEGATION.starts(effect) && leads_out_of_the_conversation(effect, topic))
        || (topic.is_speech() && !is_own && (is_a_task || YOU.starts(effect)))
}

/// Whether an option's description says that the action is done, and nothing else: "Posts it now".
pub fn does_it(description: &Message, topic: &Topic) -> bool {
    let [only] = description.clauses.as_slice() else { return false };
    let body = strip(only.body(), &[&ACTORS]);
    let verbs = [Form::Base, Form::S].map(|form| topic.verb_at(body, form));
    let verb = verbs.into_iter().chain([GOING.prefix(body).filter(|_| topic.is_speech())]).max().flatten();
    verb.is_some_and(|length| is_as_asked(skip(body, length)))
}

/// Whether the words start with the action's verb, or with a verb for doing anything.
pub fn acts(body: &[Token], topic: &Topic) -> bool {
    let body = if topic.owns(body) { body } else { strip(body, &[&TOOLS]) };
    topic.owns(body) || topic.verb_at(body, Form::Base).is_some() || GO.starts(body)
}

/// Fails on any refusal, delay, condition, question or wish for a change.
fn unreserved(clause: &Clause, topic: &Topic) -> Result<(), Doubt> {
    let tokens = strip(&clause.tokens, &[&ASSENT, &OK]);
    let stops = tails(tokens).any(|tail| STOPPING.starts(tail) && !topic.owns(tail) && !KEEPING_ON.starts(tail));
    Doubt::Refused.when(
        stops || NEGATION.within(tokens) || TAKE_BACK.within(tokens) || DROPPING.within(tokens) || FAULT.within(tokens),
    )?;
    unhedged(tokens)?;
    Doubt::PutOff.when(tokens.iter().any(|token| token.is("first")) || SELF.within(tokens))?;
    Doubt::Refused.when(falls_to_someone_else(clause, topic))?;
    Doubt::Question.when(clause.question || ASKING.starts(tokens))?;
    Doubt::Qualified
        .when(CHANGE.within(tokens) || EMBELLISHED.within(tokens) || matches!(clause.link, Link::But | Link::Or))
}

/// Typed words must hold a yes, unless a pick gave it, and nothing that could be more than a remark.
pub fn reply_approves(reply: &Message, picked: bool, question: &str, topic: &Topic) -> Result<(), Doubt> {
    Doubt::NoApproval.when(!reply.borrowed.is_empty())?;
    let mut words = reply.clauses.iter().flat_map(|clause| &clause.tokens);
    Doubt::OtherText.when(topic.is_speech() && words.any(|token| token.is_quoted && token.role.is_none()))?;
    if picked && only_compliments(reply) {
        return Ok(());
    }
    let question = topic.read(question);
    let asked =
        |token: &Token| question.clauses.iter().flat_map(|clause| &clause.tokens).any(|word| word.is(&token.text));
    let (mut agreed, mut nodded) = (picked, false);
    for (clause, stance) in reply.clauses.iter().zip(stances(reply, 0, topic, false)) {
        let body = clause.body();
        // After a yes, a bare phrase such as "to staging" narrows it, where another task leaves it alone.
        let is_apart = clause.is_statement()
            || DO_NOT.starts(body)
            || is_small_talk(body)
            || REPORT_BACK.starts(body)
            || (is_command(body) && (picked || clause.link != Link::Pause))
            || ADDING.within(&clause.tokens)
            || (clause.question && picked);
        if stance == Stance::Urges && clause.link != Link::Or && !RETRYING.starts(body) {
            agreed = true;
            continue;
        } else if stance == Stance::Aside && agreed && is_apart && !DIRECTIONS.starts(body) {
            continue;
        }
        unreserved(clause, topic)?;
        Doubt::Qualified.when(stance == Stance::Against && clause.is_statement())?;
        let acting = acts(body, topic);
        let mut rest = skip(body, usize::from(acting));
        // Words from the question only repeat it.
        while let Some(first) = rest.first() {
            let harmless = [&ASSENT, &NODS, &PRAISE, &EMPTY].iter().filter_map(|list| list.prefix(rest)).max();
            let repeats = first.role.is_some() || (acting && first.kind == Kind::Word && asked(first));
            let Some(length) = harmless.or(repeats.then_some(1)) else { break };
            rest = skip(rest, length);
        }
        let opening = clause.tokens.get(..clause.tokens.len() - body.len()).unwrap_or_default();
        if rest.is_empty() {
            agreed |= acting || ASSENT.within(opening) || ASSENT.ends(body);
            nodded |=
                NODS.within(opening) && strip(body, &[&THANKS]).is_empty() || NODS.ends(body) && PRONOUNS.starts(body);
        } else {
            let adds = matches!(clause.link, Link::And | Link::Then | Link::So)
                || opening.iter().any(|token| token.is("also"));
            let remarks = (clause.is_statement() || THANKS.starts(&clause.tokens))
                && !WISHES.within(&clause.tokens)
                && !is_setback(body);
            let is_next_step = clause.link == Link::Then;
            Doubt::Qualified.when(!is_next_step && !clause.is_statement() && topic.is_mentioned(body))?;
            Doubt::Qualified
                .when(topic.is_speech() && !is_next_step && EMBELLISHING.starts(body) && !CODE.within(body))?;
            Doubt::NoApproval.when(!agreed || (acting && !is_next_step) || !(adds || remarks))?;
        }
    }
    Doubt::NoApproval.when(!agreed && !nodded)
}

/// "Nice, short and clear." Without the "nice", the same words may be asking for that.
fn only_compliments(note: &Message) -> bool {
    let praises = |clause: &Clause| strip(&clause.tokens, &[&NODS, &THANKS, &COMPLIMENTS, &LIKING]).is_empty();
    let pleads = |clause: &Clause| clause.tokens.iter().any(|token| token.is("please"));
    let applauds = |clause: &Clause| strip(&clause.tokens, &[&APPLAUSE, &LIKING]).is_empty();
    note.clauses.iter().any(applauds) && note.clauses.iter().all(|clause| praises(clause) && !pleads(clause))
}
