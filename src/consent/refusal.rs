//! Whether the user's newest words on an action plainly refuse it. Words that are merely unknown are no refusal.

use super::class::{Class, OPENING};
use super::message::{Clause, Link, Message};
use super::object::Reader;
use super::offer::chat_offer;
use super::stance::{Stance, stances};
use super::terms::Terms;
use super::topic::{Topic, Vocabulary};
use crate::history::{Conversation, Turn};
use crate::pattern::matcher::Matcher;

/// The sentence that refuses the action.
pub fn refusal<'c>(conversation: &'c Conversation, vocabulary: Vocabulary) -> Option<&'c str> {
    let pattern = Matcher { needs_verb: true, ..Matcher::default() };
    let topic = Topic::new(vocabulary, &pattern);
    let kind = vocabulary.action.map_or("", |action| &action.kind);
    for turn in conversation.turns.iter().rev() {
        let (question, text) = match turn {
            Turn::Said(said) => (said.after_agent.as_deref().unwrap_or_default(), said.evidence.quote.as_str()),
            Turn::Answer(answer) => (answer.question.as_str(), answer.evidence.quote.as_str()),
        };
        let message = Message::read(text, &topic);
        if let Some(last) = message.clauses.iter().rposition(|clause| clause.has(&[Class::Verb, Class::Mention])) {
            return forbids(&message, last, &topic, kind).then(|| message.sentence_text(last));
        }
        let is_no = |clause: &Clause| clause.body().are_all(&[Class::Negation, Class::Delay, Class::Filler]);
        if message.has(&[Class::Negation])
            && message.clauses.iter().all(is_no)
            && chat_offer(Message::of_agent(question, &topic), &topic, true).is_ok()
        {
            return Some(text);
        }
        // Anything that could be a go-ahead in other words is newer than any refusal.
        let is_other_work = stances(&message, 0, &topic).iter().all(|stance| *stance == Stance::Aside);
        if !is_other_work || message.has(&[Class::Yes, Class::Action, Class::Place, Class::Name, Class::Foreign]) {
            return None;
        }
    }
    None
}

/// "Don't push", "never commit or push to main", but not "don't push to staging" or "don't push until it passes".
fn forbids(message: &Message, index: usize, topic: &Topic, kind: &str) -> bool {
    let Some(clause) = message.clauses.get(index) else { return false };
    let is_prohibition = |clause: &Clause| {
        clause.terms.after(OPENING).after(&[Class::Subject, Class::Auxiliary]).starts(&[Class::Negation])
    };
    let before_verb = clause.terms.until(&[Class::Verb, Class::Mention]);
    let object = clause.terms.rest(before_verb.len() + 1).until(&[Class::Delay]);
    let is_negated = match message.before(index) {
        Some(previous) if before_verb.is_empty() => clause.link == Link::Or && is_prohibition(previous),
        _ => is_prohibition(clause) && before_verb.ends(&[Class::Negation]) && clause.has(&[Class::Verb]),
    };
    // "Do not wipe the data", for the kind `data.wipe`.
    let noun = message.text_of(object.after(&[Class::Article])).to_lowercase();
    let is_the_kinds_noun = kind.split(|it: char| !it.is_alphanumeric()).any(|word| word == noun);
    let reader = Reader { message, topic, exclusive: true, context: "", may_amend: false };
    let is_qualified =
        message.slice(message.sentence_of(index)).iter().any(|it| it.has(&[Class::Condition]) || it.is_question);
    is_negated
        && !is_qualified
        && !object.has(&[Class::Preposition])
        && (is_the_kinds_noun || reader.names_no_other_target(index, object).is_ok())
}
