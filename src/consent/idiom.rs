//! Phrases that hold a negation, a condition or a delay, and hedge nothing.

use super::lexicon::*;
use super::tokens::{Kind, List, Token, skip, strip};
use super::topic::starts_with_verb;

/// Replaces each with one harmless word: "ok" where it agrees, "afterwards" where it points at an earlier step, and
/// otherwise "anyway", which is no yes.
pub fn without_idioms(mut tokens: &[Token], is_speech: bool) -> Vec<Token> {
    let mut kept = Vec::with_capacity(tokens.len());
    while let Some(first) = tokens.first() {
        let phrases =
            [IDIOMS.prefix(tokens), standing_alone(&COURTESIES, tokens), one_time(tokens), left_waiting(tokens)];
        let neutral = phrases.into_iter().flatten().next().or_else(|| waiver(tokens, is_speech));
        let idioms =
            [(neutral, "anyway"), (AGREEING.prefix(tokens), "ok"), (standing_alone(&AFTER_THAT, tokens), "afterwards")];
        let idiom = idioms.into_iter().filter_map(|(length, word)| Some((length?, word))).max_by_key(|idiom| idiom.0);
        match idiom.filter(|&(length, _)| tokens.iter().take(length).all(|token| token.role.is_none())) {
            Some((length, word)) => {
                kept.push(Token { text: word.to_owned(), ..first.clone() });
                tokens = skip(tokens, length);
            }
            None => {
                kept.push(first.clone());
                tokens = skip(tokens, 1);
            }
        }
    }
    kept
}

fn standing_alone(phrases: &List, tokens: &[Token]) -> Option<usize> {
    let length = phrases.prefix(tokens)?;
    let after = skip(tokens, length);
    let is_done_with = tokens.get(length - 1)?.is_in(&DONE) && after.first().is_some_and(|next| next.is("with"));
    let stands_alone = is_done_with || after.first().is_none_or(|next| next.kind != Kind::Word);
    let is_complete = tokens.get(length - 1)?.is_in(&SPARE_TIME) && starts_with_verb(after);
    // In "after this deploy" the next word is a noun.
    let is_a_request = starts_with_action(after)
        && after.get(1).is_some_and(|object| !object.is_in(&FINITE) && object.kind != Kind::Pause);
    let is_a_task = (starts_with_verb(after) || DELEGATE.starts(after))
        && [&ARTICLES, &DIRECTIONS].iter().any(|list| list.starts(skip(after, 1)));
    (stands_alone || is_complete || starts_anew(after) || is_a_request || is_a_task).then_some(length)
}

/// "Don't leave Kim hanging", "let's not keep support waiting".
fn left_waiting(tokens: &[Token]) -> Option<usize> {
    let length = NOT_LEAVING.prefix(tokens)?;
    let person = skip(tokens, length).iter().take(4).position(|token| token.is("hanging") || token.is("waiting"))?;
    Some(length + person + 1)
}

/// The "once" of "Allow once".
fn one_time(tokens: &[Token]) -> Option<usize> {
    let closes = tokens.get(1).is_none_or(|next| next.kind == Kind::Stop);
    (tokens.first()?.is("once") && closes).then_some(1)
}

fn waiver(tokens: &[Token], is_speech: bool) -> Option<usize> {
    let (rest, waived) = match WAIVERS.prefix(tokens) {
        Some(length) => {
            let rest = skip(tokens, length);
            (rest, FORMALITIES.prefix(rest).or(EXTRAS.prefix(rest)).or(FRILLS.prefix(rest).filter(|_| is_speech))?)
        }
        None if tokens.first()?.is("no") => (skip(tokens, 1), EXTRAS.prefix(skip(tokens, 1))?),
        None => return None,
    };
    let after = strip(skip(rest, waived), &[&WAIVER_ENDS]);
    let length = tokens.len() - after.len();
    let ends = |next: &Token| match next.kind {
        Kind::Word => ["and", "but", "so", "then"].iter().any(|word| next.is(word)),
        kind => !matches!(kind, Kind::Payload { .. } | Kind::Quote),
    };
    // In "do not draft reply …" the last word is a noun, which it cannot be after "me".
    let runs_on = starts_with_action(after) && tokens.get(length - 1)?.is("me");
    (after.first().is_none_or(ends) || starts_anew(after) || runs_on).then_some(length)
}

fn starts_anew(tokens: &[Token]) -> bool {
    [&OPENERS, &POLITE, &SUBJECTS].iter().any(|list| list.starts(tokens))
}

fn starts_with_action(tokens: &[Token]) -> bool {
    FAMILIES.iter().any(|(verbs, _)| verbs.starts(tokens))
}
