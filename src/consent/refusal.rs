//! Whether the user's newest words on an action plainly refuse it. Words that are merely unknown are no refusal.

use super::class::{Class::*, OPENING};
use super::message::{Clause, Message};
use super::object::Reader;
use super::offer::chat_offer;
use super::stance::{Stance, stances};
use super::terms::Terms;
use super::topic::{Topic, Vocabulary, words_of};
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
        if let Some(last) = message.clauses.iter().rposition(|clause| clause.has(Verb | Mention)) {
            return forbids(&message, last, &topic, kind).then(|| message.sentence_text(last));
        }
        let is_no = |clause: &Clause| clause.body().are_all(Negation | Delay | Filler);
        let only_says_no = message.has(Negation) && message.clauses.iter().all(is_no);
        if only_says_no && chat_offer(Message::of_agent(question, &topic), &topic, true).is_ok() {
            return Some(text);
        }
        // Anything that could be a go-ahead in other words is newer than any refusal.
        let is_other_work = stances(&message, 0, &topic).iter().all(|stance| *stance == Stance::Aside);
        if !is_other_work || message.has(Yes | Action | Place | Name | Foreign) {
            return None;
        }
    }
    None
}

/// "Don't push", "never commit or push to main", but not "don't push to staging" or "don't push until it passes".
fn forbids(message: &Message, index: usize, topic: &Topic, kind: &str) -> bool {
    let Some(clause) = message.clauses.get(index) else { return false };
    let is_prohibition = |clause: &Clause| clause.after(OPENING).after(Subject | Auxiliary).starts(Negation);
    let before_verb = clause.until(Verb | Mention);
    let object = clause.rest(before_verb.len() + 1).until(Delay);
    let is_negated = match message.before(index) {
        Some(previous) if before_verb.is_empty() => clause.follows(Or) && is_prohibition(previous),
        _ => is_prohibition(clause) && before_verb.ends(Negation) && clause.has(Verb),
    };
    // "Do not wipe the data", for the kind `data.wipe`.
    let noun = message.text_of(object.after(Article)).to_lowercase();
    let is_the_kinds_noun = words_of(kind).any(|word| word == noun);
    let is_ours = is_the_kinds_noun || Reader::new(message, topic, true).names_no_other_target(index, object).is_ok();
    let is_qualified = message.slice(message.sentence_of(index)).iter().any(|it| it.has(Condition) || it.is_question);
    is_negated && is_ours && !is_qualified && !object.has(Preposition)
}
