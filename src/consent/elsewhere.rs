//! Whether the user asked for, or approved, another place or another text than the action's.

use super::lexicon::*;
use super::message::Message;
use super::tokens::{Kind, Token, skip, strip, tails};
use super::topic::Topic;
use crate::pattern::matcher::{Part, Role};
use crate::pattern::words;

/// The kinds of name that can be told from ordinary words, so that two of one kind can be compared.
#[derive(PartialEq)]
enum Shape {
    Address,
    Channel,
    Timestamp,
    Id,
}

fn shape(name: &str) -> Option<Shape> {
    let is_long = name.len() >= 8 && name.contains(|letter: char| letter.is_ascii_digit());
    let made_of = |allowed: fn(char) -> bool| is_long && name.chars().all(allowed);
    if name.contains('@') {
        Some(Shape::Address)
    } else if name.starts_with('#') {
        Some(Shape::Channel)
    } else if made_of(|letter| letter.is_ascii_digit() || letter == '.') {
        (name.matches('.').count() == 1).then_some(Shape::Timestamp)
    } else {
        made_of(|letter| letter.is_ascii_digit() || letter.is_ascii_uppercase()).then_some(Shape::Id)
    }
}

/// Whether the message leaves out one of the place's values, and names something else of the same shape.
pub fn names_another_place(message: &Message, text: &str, topic: &Topic) -> bool {
    let unnamed = topic.place.iter().filter(|value| !words::names(text, value));
    let missing: Vec<Shape> = unnamed.filter_map(|value| shape(value)).collect();
    let tokens = message.clauses.iter().flat_map(|clause| &clause.tokens);
    // "Over in Discord, …", with no word of the action's own service or place.
    let is_own = |token: &Token| token.role == Some(Role::Name) || topic.venue.is_none_or(|own| token.is(own));
    let is_a_forum = |token: &Token| token.is_in(&FORUMS) && (token.capitalised || !token.is("teams"));
    let is_foreign = topic.is_speech() && tokens.clone().any(is_a_forum) && !tokens.clone().any(is_own);
    let mut own_words = tokens.filter(|token| token.kind == Kind::Word && token.role.is_none());
    is_foreign
        || own_words.any(|token| {
            let marked = text.get(..token.range.start).is_some_and(|before| before.ends_with('#'));
            let has_domain = text.get(token.range.end..).is_some_and(|after| after.starts_with('@'));
            let written = text.get(token.range.start - usize::from(marked)..token.range.end + usize::from(has_domain));
            written.and_then(shape).is_some_and(|shape| missing.contains(&shape))
        })
}

/// Whether a request to speak sends the text to a file, to the user, or to another service.
pub fn leads_out_of_the_conversation(request: &[Token], topic: &Topic) -> bool {
    let is_ours = |token: &Token| token.role == Some(Role::Name) || topic.venue.is_some_and(|venue| token.is(venue));
    let leads_out = |tail: &[Token]| {
        let object = strip(skip(tail, 1), &[&DETERMINERS]);
        let is_foreign = topic.venue.is_some() && VENUES.starts(object) && !SPEECH.starts(skip(object, 1));
        let is_the_user = matches!(tail, [to, me, ..] if to.is("to") && me.is("me"));
        let is_no_chat = tails(object).take(3).any(|noun| ELSEWHERE.starts(noun) && !SPEECH.within(skip(noun, 1)));
        is_the_user || (TOWARDS.starts(tail) && (is_foreign || is_no_chat))
    };
    topic.is_speech() && (REHEARSAL.within(request) || (!request.iter().any(is_ours) && tails(request).any(leads_out)))
}

/// Whether what the user approved quotes a text to send, and nowhere the action's own.
pub fn quotes_another_text(approved: &str, topic: &Topic) -> bool {
    let held = topic.payload.iter().flat_map(|text| words::find_held(approved, text)).collect();
    let message = Message::parse(approved, &[Part { role: Role::Payload, ranges: held }], true);
    let is_quoted =
        |token: &Token| token.is_quoted && !topic.place.iter().any(|value| value.eq_ignore_ascii_case(&token.text));
    let shows_it = message.clauses.iter().flat_map(|clause| &clause.tokens).any(|token| token.role.is_some());
    let mut own = message.clauses.iter().filter(|clause| !REPORTING.within(&clause.tokens));
    topic.is_speech() && !topic.payload.is_empty() && !shows_it && own.any(|clause| clause.tokens.iter().any(is_quoted))
}
