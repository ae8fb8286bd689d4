//! Whether a request names a target besides the action's own, as "push main to staging" does for a push to `main`.

use super::doubt::Doubt;
use super::lexicon::*;
use super::message::{Link, Message};
use super::tokens::{Kind, Token, skip};
use super::topic::Topic;
use crate::pattern::matcher::Role;

/// Fails when the request in clause `index` may be aimed elsewhere. Any word that is not known to be harmless counts.
pub fn check_request(text: &str, message: &Message, index: usize, topic: &Topic) -> Result<(), Doubt> {
    let tokens = message.clauses.get(index).map_or(&[][..], |clause| &clause.tokens);
    let start = tokens.iter().position(|token| token.role.is_some()).unwrap_or_default();
    // Quoted commands are one token each, and have targets of their own.
    for quote in tokens.iter().filter(|token| token.kind == Kind::Quote && token.role.is_some()) {
        let mut inside = text.get(quote.range.clone()).unwrap_or_default().chars();
        (_, _) = (inside.next(), inside.next_back());
        check_text(inside.as_str(), topic)?;
    }
    Doubt::OtherTarget.when(names_another(skip(tokens, start), topic))?;

    // As in "on dev, push it" and "push it. To staging."
    let sentence = message.sentence_of(index);
    for (other, clause) in message.clauses.iter().enumerate().take(sentence.end + 1).skip(sentence.start) {
        let goes_on = other == index + 1 && matches!(clause.link, Link::Colon | Link::Or);
        let directs = other != index && (goes_on || DIRECTIONS.starts(&clause.tokens));
        Doubt::OtherTarget.when(directs && names_another(&clause.tokens, topic))?;
    }
    Ok(())
}

/// The same for every request in the text.
pub fn check_text(text: &str, topic: &Topic) -> Result<(), Doubt> {
    let message = topic.read(text);
    let has_wording = |tokens: &[Token]| tokens.iter().any(|token| token.role == Some(Role::Wording));
    let mut requests = message.clauses.iter().enumerate().filter(|(_, clause)| has_wording(&clause.tokens));
    requests.try_for_each(|(index, _)| check_request(text, &message, index, topic))
}

fn names_another(tokens: &[Token], topic: &Topic) -> bool {
    let is_known = |token: &Token| {
        token.role.is_some() || token.is_in(&MANNER) || token.is_in(&TARGETS) || topic.is_payload(&token.text)
    };
    let mut phrases = tokens.split(|token| token.role.is_none() && token.is_in(&DIRECTIONS));
    let object = phrases.next().unwrap_or_default();
    // Before a named destination, "the typo fix" is only what travels, though "the dev branch" is still a target.
    let mut rest = object.iter().skip_while(|token| token.role.is_some());
    let is_cargo = phrases.clone().flatten().any(|token| token.role == Some(Role::Name))
        && rest.next().is_some_and(|first| first.is_in(&DETERMINERS))
        && !rest.any(|token| token.is_in(&TARGETS));
    // With nothing after it, the "on" of "push on" makes another verb.
    let is_plain = |phrase: &[Token]| !phrase.is_empty() && phrase.iter().all(is_known);
    !((is_cargo || object.iter().all(is_known)) && phrases.all(is_plain))
}
