//! Whether what a yes was given to is the action.

use std::ops::Range;

use super::answer::{Pick, acts, agreement, objects, read_option};
use super::class::{Class, OWN};
use super::doubt::Doubt;
use super::message::{Clause, Link, Message};
use super::object::Reader;
use super::request::{object_of, unhedged};
use super::stance::left_standing;
use super::terms::Terms;
use super::topic::Topic;
use crate::history::{Answer, Choice};
use crate::pattern::words::{holds, names};

/// The agent's last question or offer, if the message ends with it or soon after.
pub fn closing_question(agent: &Message) -> Option<Range<usize>> {
    let asks = |clause: &Clause| clause.is_question || clause.opening().has(&[Class::Offer]);
    let index = agent.clauses.iter().rposition(asks)?;
    let (question, last) = (agent.clauses.get(index)?, agent.clauses.last()?);
    let end = question.terms.last()?.range.end;
    // A remark may follow a question, but not an offer that asks nothing.
    let last_sentence = question.sentence + usize::from(question.is_question);
    let is_near_the_end = last.sentence <= last_sentence && agent.borrowed.iter().all(|block| block.start < end);
    is_near_the_end.then(|| agent.sentence_of(index))
}

/// Whether it asks for nothing but approval.
fn is_plain(clause: &Clause) -> bool {
    clause.terms.iter().all(|term| term.is_plain() || term.is_any(OWN) || term.is_any(&[Class::Retry, Class::Carrier]))
}

fn reader<'a>(message: &'a Message<'a>, topic: &'a Topic<'a>, exclusive: bool) -> Reader<'a> {
    Reader { message, topic, exclusive, context: message.text, may_amend: false }
}

/// Fails when any command in the text is aimed elsewhere.
fn same_target(text: &str, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let message = Message::of_agent(text, topic);
    for (index, clause) in message.clauses.iter().enumerate() {
        if let Some(object) = object_of(clause, topic) {
            reader(&message, topic, exclusive).names_no_other_target(index, object)?;
        }
    }
    Ok(())
}

/// Fails when the text quotes something to send, and the action would send something else.
fn same_text(text: &str, topic: &Topic) -> Result<(), Doubt> {
    let shows_it = topic.payload.iter().any(|payload| holds(text, payload));
    Doubt::OtherText.when(
        topic.is_speech && !topic.payload.is_empty() && !shows_it && Message::read(text, topic).has(&[Class::Quote]),
    )
}

/// Fails unless the reply is a yes, to an offer of what the pattern describes.
pub fn chat_approval(agent: &str, reply: &str, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let words = Message::read(reply, topic);
    agreement(&words, topic)?;
    // "OK" only takes note of "I can push it".
    let agent = Message::of_agent(agent, topic);
    let is_asked = agent.slice(closing_question(&agent).unwrap_or_default()).iter().any(|clause| clause.is_question);
    Doubt::NoApproval.when(!is_asked && !words.has(&[Class::Yes, Class::Verb, Class::Retry, Class::Run]))?;
    same_target(reply, topic, exclusive || !topic.is_speech)?;
    chat_offer(agent, topic, exclusive)
}

/// Fails unless the agent's message ends by offering what the pattern describes.
pub fn chat_offer(mut message: Message, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let question = closing_question(&message).ok_or(Doubt::OtherQuestion)?;
    Doubt::Alternative.when(message.before(question.start).is_some_and(|previous| previous.is_question))?;
    same_text(message.text, topic)?;
    if topic.pattern.matches_anything() && !topic.pattern.needs_verb {
        return Ok(());
    }
    // The agent's "Push to main?" is an offer.
    for clause in &mut message.clauses {
        clause.is_question = false;
    }
    let offered = reader(&message, topic, exclusive);
    let asked = message.slice(question.clone());
    Doubt::Alternative.when(asked.iter().any(|clause| clause.link == Link::Or))?;
    left_standing(&message, question.end - 1, topic)?;
    if asked.iter().any(|clause| clause.has(&[Class::Verb, Class::Wording, Class::Carrier, Class::Mention])) {
        let verdicts = question.map(|index| offered.request_at(index));
        return verdicts.min_by_key(Result::is_err).unwrap_or(Err(Doubt::OtherQuestion));
    }
    // "Continue?" offers the plan, or the command, that stands above it.
    Doubt::OtherQuestion.when(!asked.iter().all(is_plain) || asked.iter().any(|it| it.has(&[Class::Question])))?;
    let sentence_before = message.sentence_of(question.start.wrapping_sub(1));
    let is_announced = message.slice(sentence_before.clone()).iter().any(|it| it.has(&[Class::Offer, Class::Heading]));
    let is_in_plan = |at: &usize| {
        (is_announced && sentence_before.contains(at)) || message.clauses.get(*at).is_some_and(|it| it.is_listed)
    };
    let mut plan = (0..question.start).rev().take_while(is_in_plan);
    Doubt::OtherQuestion
        .when(!plan.any(|index| offered.request_at(index).is_ok()) && !offers_command(offered, question.start))
}

/// Whether the code block just before clause `index` holds the command.
fn offers_command(agent: Reader, index: usize) -> bool {
    let Some(block) = agent.message.borrowed.last() else { return false };
    let previous_end = agent.message.before(index).and_then(|clause| clause.terms.last()).map(|term| term.range.end);
    let commands = agent.message.text.get(block.clone()).unwrap_or_default().trim_matches(['`', '~']);
    let commands = Message::read(commands, agent.topic);
    let is_introduced_plainly = agent.message.before(index).is_none_or(|clause| !objects(&clause.terms));
    previous_end.is_none_or(|end| end <= block.start)
        && is_introduced_plainly
        && (0..commands.clauses.len()).any(|at| reader(&commands, agent.topic, agent.exclusive).request_at(at).is_ok())
}

fn text_of(option: &Choice) -> String {
    format!("{}\n{}", option.label, option.description)
}

/// Fails unless what an approving answer approved is what the pattern describes.
pub fn dialog_offers(answer: &Answer, topic: &Topic, exclusive: bool) -> Result<(), Doubt> {
    let pattern = topic.pattern;
    let (chosen, others): (Vec<_>, Vec<_>) = answer.options.iter().partition(|it| answer.chosen.contains(&it.label));
    let picked: Vec<String> = chosen.into_iter().map(text_of).chain([answer.typed.clone()]).collect();
    let picked = picked.join("\n");
    let approved = format!("{}\n{picked}", answer.question);

    // An option that was only shown approves nothing.
    Doubt::OtherOption.when(!pattern.is_match(&format!("{}\n{approved}", answer.context())))?;
    for other in others.into_iter().filter(|option| read_option(option, topic).is_ok_and(|it| it != Pick::Other)) {
        let mut wanted = pattern.names.iter().flatten().chain(&topic.payload);
        Doubt::OtherOption.when(wanted.any(|name| names(&text_of(other), name) && !names(&picked, name)))?;
    }
    same_text(&approved, topic)?;
    same_target(&approved, topic, exclusive)?;
    yes_is_to_the_action(answer, &picked, topic)
}

/// `picked` is the text of the chosen options, and what was typed.
fn yes_is_to_the_action(answer: &Answer, picked: &str, topic: &Topic) -> Result<(), Doubt> {
    let pattern = topic.pattern;
    let question = Message::of_agent(&answer.question, topic);
    let last = question.clauses.iter().rposition(|clause| clause.is_question);
    let asked = question.slice(last.map_or(0..question.clauses.len(), |last| question.sentence_of(last)));
    let says_so =
        |words: &Message| words.clauses.iter().any(|it| acts(it, topic) && it.has(&[Class::Verb, Class::Mention]));
    let picked_words = Message::read(picked, topic);
    if says_so(&picked_words) {
        // "Post" means what "Post it tomorrow?" meant.
        let [only] = asked else { return Ok(()) };
        return object_of(only, topic).map_or(Ok(()), unhedged);
    }

    // A bare yes means whatever the question meant.
    let is_a_choice = answer.chosen.is_empty() && asked.iter().any(|clause| clause.link == Link::Or);
    Doubt::OtherQuestion.when(is_a_choice || asked.iter().any(|clause| objects(&clause.terms)))?;
    let is_anything =
        !pattern.needs_verb && (pattern.matches_anything() || !topic.is_known() || pattern.is_match(picked));
    // "Yes: post it" shows what the question offers.
    let first_option = answer.options.first().filter(|_| answer.chosen.is_empty());
    let is_offered = asked.iter().chain(&picked_words.clauses).any(|clause| acts(clause, topic))
        || first_option
            .is_some_and(|it| read_option(it, topic) == Ok(Pick::Yes) && says_so(&Message::read(&text_of(it), topic)));
    let only_asks_approval = asked.iter().all(is_plain)
        && (question.has(&[Class::Verb, Class::Wording])
            || (!pattern.needs_verb && (!topic.is_speech || question.has(&[Class::Quote]))));
    Doubt::OtherQuestion.when(!(is_anything || is_offered || only_asks_approval))
}
