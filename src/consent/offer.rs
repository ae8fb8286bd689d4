//! Whether what a yes was given to is the action.

use std::ops::Range;

use super::answer::{Pick, acts, agreement, approval, has_objection, read_option};
use super::class::{Class::*, GRAMMAR, OPENING, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Message};
use super::object::Reader;
use super::request::{object_of, unhedged};
use super::stance::survives_own_message;
use super::terms::Terms;
use super::topic::Topic;
use crate::history::{Answer, Choice};
use crate::pattern::words::{holds, names};

/// The agent's last question or offer, if the message ends with it or soon after.
pub fn closing_question(agent: &Message) -> Option<Range<usize>> {
    let index = agent.clauses.iter().rposition(|clause| clause.is_question || clause.opening().has(Offer))?;
    let (question, last) = (agent.clauses.get(index)?, agent.clauses.last()?);
    let end = question.last()?.range.end;
    // A remark may follow a question, but not an offer that asks nothing.
    let is_near_the_end = last.sentence <= question.sentence + usize::from(question.is_question);
    (is_near_the_end && agent.borrowed.iter().all(|block| block.start < end)).then(|| agent.sentence_of(index))
}

/// Whether it asks for nothing but approval.
fn is_plain(clause: &Clause) -> bool {
    clause.are_all(OPENING | GRAMMAR | OWN | Retry | LooseVerb)
}

/// Fails when any command in the message is aimed elsewhere.
fn same_target(message: &Message, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let mut commands = message.clauses.iter().enumerate().filter_map(|(at, it)| Some((at, object_of(it, topic)?)));
    commands.try_for_each(|(at, object)| Reader::new(message, topic, exclusive).names_no_other_target(at, object))
}

/// Fails when the message quotes something to send, and the action would send something else.
fn same_text(message: &Message, topic: &Topic) -> Result<(), Doubt> {
    let shows_it = topic.payload.is_empty() || topic.payload.iter().any(|payload| holds(message.text, payload));
    Doubt::OtherText.when(topic.is_speech && !shows_it && message.has(Quote))
}

/// Fails unless the reply is a yes, to an offer of what the pattern describes.
pub fn chat_approval(agent: Message, reply: &str, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let reply = Message::read(reply, topic);
    agreement(&reply, topic)?;
    // "OK" only takes note of "I can push it".
    let is_asked = agent.slice(closing_question(&agent).unwrap_or_default()).iter().any(|clause| clause.is_question);
    Doubt::NoApproval.when(!is_asked && !reply.has(Yes | Verb | Retry | Run))?;
    same_target(&reply, topic, exclusive || !topic.is_speech)?;
    chat_offer(agent, topic, exclusive)
}

/// Fails unless the agent's message ends by offering what the pattern describes.
pub fn chat_offer(mut message: Message, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let question = closing_question(&message).ok_or(Doubt::OtherQuestion)?;
    Doubt::Alternative.when(message.before(question.start).is_some_and(|previous| previous.is_question))?;
    same_text(&message, topic)?;
    if topic.pattern.matches_anything() && !topic.pattern.needs_verb {
        return Ok(());
    }
    // The agent's "Push to main?" is an offer.
    message.clauses.iter_mut().for_each(|clause| clause.is_question = false);
    let (offered, asked) = (Reader::new(&message, topic, exclusive), message.slice(question.clone()));
    Doubt::Alternative.when(asked.iter().any(|clause| clause.follows(Or)))?;
    survives_own_message(&message, question.end - 1, topic)?;
    if asked.iter().any(|clause| clause.has(Verb | Matched | LooseVerb | Mention)) {
        let verdicts = question.rev().map(|at| offered.request_at(at).and(survives_own_message(&message, at, topic)));
        return verdicts.reduce(Result::or).unwrap_or(Err(Doubt::OtherQuestion));
    }
    // "Continue?" offers the plan, or the command, that stands above it.
    Doubt::OtherQuestion.when(!asked.iter().all(|clause| is_plain(clause) && !clause.has(Question)))?;
    let above = message.sentence_of(question.start.wrapping_sub(1));
    let is_announced = message.slice(above.clone()).iter().any(|clause| clause.has(Offer | Heading));
    let is_listed = |at: usize| message.clauses.get(at).is_some_and(|clause| clause.is_listed);
    let mut plan = (0..question.start).rev().take_while(|at| is_listed(*at) || (is_announced && above.contains(at)));
    Doubt::OtherQuestion
        .when(!plan.any(|at| offered.request_at(at).is_ok()) && !shows_command(&offered, question.start))
}

/// Whether the code block just before clause `index` holds the command.
fn shows_command(agent: &Reader, index: usize) -> bool {
    let Some(block) = agent.message.borrowed.last() else { return false };
    let commands = agent.message.text.get(block.clone()).unwrap_or_default().trim_matches(['`', '~']);
    let commands = Message::read(commands, agent.topic);
    let introduces_it = |it: &Clause| it.iter().all(|term| term.range.end <= block.start) && !has_objection(it);
    agent.message.before(index).is_none_or(introduces_it)
        && (0..commands.clauses.len())
            .any(|at| Reader::new(&commands, agent.topic, agent.exclusive).request_at(at).is_ok())
}

fn text_of(option: &Choice) -> String {
    format!("{}\n{}", option.label, option.description)
}

/// Fails unless the answer is a yes, to what the pattern describes.
pub fn dialog_approval(answer: &Answer, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    approval(answer, topic)?;
    let (chosen, others): (Vec<_>, Vec<_>) = answer.options.iter().partition(|it| answer.chosen.contains(&it.label));
    let picked = chosen.into_iter().map(text_of).chain([answer.typed.clone()]).collect::<Vec<_>>().join("\n");
    let approved = format!("{}\n{picked}", answer.question);

    // An option that was only shown approves nothing.
    Doubt::OtherOption.when(!topic.pattern.is_match(&format!("{}\n{approved}", answer.context())))?;
    for other in others.into_iter().filter(|option| read_option(option, topic).is_ok_and(|it| it != Pick::Other)) {
        let mut wanted = topic.pattern.names.iter().flatten().chain(&topic.payload);
        Doubt::OtherOption.when(wanted.any(|name| names(&text_of(other), name) && !names(&picked, name)))?;
    }
    let approved = Message::of_agent(&approved, topic);
    same_text(&approved, topic).and(same_target(&approved, topic, exclusive))?;
    yes_is_to_the_action(answer, &Message::read(&picked, topic), topic)
}

/// `picked` is the text of the chosen options, and what was typed.
fn yes_is_to_the_action(answer: &Answer, picked: &Message, topic: &Topic) -> Result<(), Doubt> {
    let (pattern, question) = (topic.pattern, Message::of_agent(&answer.question, topic));
    let last = question.clauses.iter().rposition(|clause| clause.is_question);
    let asked = question.slice(last.map_or(0..usize::MAX, |last| question.sentence_of(last)));
    let says_so = |words: &Message| words.clauses.iter().any(|it| acts(it, topic) && it.has(Verb | Mention));
    if says_so(picked) {
        // "Post" means what "Post it tomorrow?" or "Once it is done, post it?" meant.
        let is_hedged = |it: &Clause| it.since(Verb).has(Delay | Condition) || it.body().starts(Delay | Condition);
        return match asked {
            [only] if !only.since(Verb).has(Condition) => object_of(only, topic).map_or(Ok(()), unhedged),
            _ => Doubt::Conditional.when(asked.iter().any(|clause| is_hedged(clause) && !clause.follows(Or))),
        };
    }
    // A bare yes means whatever the question meant, and the first option may show what that is: "Yes: post it".
    let is_typed = answer.chosen.is_empty();
    Doubt::OtherQuestion.when(asked.iter().any(|clause| has_objection(clause) || (is_typed && clause.follows(Or))))?;
    let shows_it =
        |it: &Choice| read_option(it, topic) == Ok(Pick::Yes) && says_so(&Message::read(&text_of(it), topic));
    let is_offered = asked.iter().chain(&picked.clauses).any(|clause| acts(clause, topic))
        || (is_typed && answer.options.first().is_some_and(shows_it))
        || (asked.iter().all(is_plain) && question.has(Verb | Matched));
    let only_asks_approval = asked.iter().all(is_plain) && (!topic.is_speech || question.has(Quote));
    let any_yes_will_do =
        only_asks_approval || pattern.matches_anything() || !topic.is_known || pattern.is_match(picked.text);
    Doubt::OtherQuestion.when(!is_offered && (pattern.needs_verb || !any_yes_will_do))
}
