//! Brace expansion: `a{b,c}` and `{1..3}`.

use std::borrow::Cow;

use super::walker::Walker;
use crate::shell::ast::Part;

/// A longer run of numbers is one gap.
const LONGEST_SEQUENCE: u64 = 64;

/// A part of a word, with unquoted text cut at each brace and comma.
#[derive(Clone)]
pub enum Token<'a> {
    Bare(Cow<'a, str>),
    Part(&'a Part),
    /// A sequence too long to spell out.
    Sequence(String),
}

pub fn tokens(parts: &[Part]) -> Vec<Token<'_>> {
    parts
        .iter()
        .map(|part| if let Part::Bare(text) = part { Token::Bare(text.into()) } else { Token::Part(part) })
        .collect()
}

impl Walker<'_> {
    pub(super) fn expand_braces<'a>(&mut self, parts: &'a [Part]) -> Vec<Vec<Token<'a>>> {
        if !parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{'))) {
            return vec![tokens(parts)];
        }
        let mut done = Vec::new();
        let mut pending = vec![cut(parts)];
        while let Some(word) = pending.pop() {
            let Some((open, close, choices)) = first_group(&word) else {
                done.push(join(word));
                continue;
            };
            if self.spend(word.len() * choices.len() * 8).is_none() {
                break;
            }
            let (before, after) = (word.get(..open).unwrap_or_default(), word.get(close + 1..).unwrap_or_default());
            pending.extend(choices.iter().rev().map(|choice| [before, choice, after].concat()));
        }
        done
    }
}

fn cut(parts: &[Part]) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for part in parts {
        let Part::Bare(text) = part else {
            tokens.push(Token::Part(part));
            continue;
        };
        for piece in text.split_inclusive(['{', ',', '}']) {
            let (plain, mark) = piece.split_at(piece.trim_end_matches(['{', ',', '}']).len());
            tokens
                .extend([plain, mark].into_iter().filter(|text| !text.is_empty()).map(|text| Token::Bare(text.into())));
        }
    }
    tokens
}

fn join(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::new();
    for token in tokens {
        match (joined.last_mut(), token) {
            (Some(Token::Bare(last)), Token::Bare(text)) => last.to_mut().push_str(&text),
            (_, token) => joined.push(token),
        }
    }
    joined
}

/// The leftmost group that expands: where it opens and closes, and what it offers.
fn first_group<'a>(word: &[Token<'a>]) -> Option<(usize, usize, Vec<Vec<Token<'a>>>)> {
    let mut open_groups: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<Vec<usize>> = None;
    for (index, token) in word.iter().enumerate() {
        let Token::Bare(text) = token else { continue };
        match (text.as_ref(), open_groups.last_mut()) {
            ("{", _) => open_groups.push(vec![index]),
            (",", Some(marks)) => marks.push(index),
            ("}", Some(marks)) => {
                marks.push(index);
                let expands = marks.len() > 2 || sequence(word.get(marks.first()? + 1..index)?).is_some();
                let is_leftmost = first.as_ref().is_none_or(|first| marks.first() < first.first());
                let closed = open_groups.pop();
                if expands && is_leftmost {
                    first = closed;
                }
            }
            _ => {}
        }
    }
    let marks = first?;
    let (open, close) = (*marks.first()?, *marks.last()?);
    let listed = || {
        marks
            .iter()
            .zip(marks.iter().skip(1))
            .filter_map(|(from, to)| word.get(from + 1..*to))
            .map(<[_]>::to_vec)
            .collect()
    };
    Some((open, close, sequence(word.get(open + 1..close)?).unwrap_or_else(listed)))
}

fn sequence<'a>(inside: &[Token]) -> Option<Vec<Vec<Token<'a>>>> {
    let [Token::Bare(text)] = inside else { return None };
    let (from, to) = text.split_once("..")?;
    let items: Vec<String> = match (from.parse::<i64>(), to.parse::<i64>(), from.as_bytes(), to.as_bytes()) {
        (Ok(first), Ok(last), ..) if first.abs_diff(last) < LONGEST_SEQUENCE => {
            let width = if from.starts_with('0') { from.len().min(20) } else { 0 };
            (first.min(last)..=first.max(last)).map(|number| format!("{number:0width$}")).collect()
        }
        (Ok(_), ..) => return Some(vec![vec![Token::Sequence(format!("{{{text}}}"))]]),
        (.., &[first], &[last]) if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
            (first.min(last)..=first.max(last)).map(|letter| char::from(letter).to_string()).collect()
        }
        _ => return None,
    };
    let descends = items.first().is_some_and(|first| first != from);
    let mut items: Vec<_> = items.into_iter().map(|item| vec![Token::Bare(item.into())]).collect();
    if descends {
        items.reverse();
    }
    Some(items)
}
