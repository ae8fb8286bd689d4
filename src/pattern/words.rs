//! Whole names and verbatim text. Both are case-sensitive, and an empty term matches nothing.

pub mod pastes;
pub mod tokens;

use std::ops::Range;

use self::tokens::is_word_character;

/// Whether the text has the term as a whole name: `com.x` is not named by `com.x.helper` or `old-com.x`.
pub fn names(text: &str, term: &str) -> bool {
    find_names(text, term).next().is_some()
}

/// Whether the text has the term as whole words, however either is spaced.
pub fn holds(text: &str, term: &str) -> bool {
    find_held(text, term).next().is_some()
}

/// The byte ranges where [`names`] holds, overlapping ones included.
pub fn find_names<'a>(text: &'a str, term: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    starts(text, term).map(|start| start..start + term.len()).filter(|range| {
        let joins = |character: char| is_word_character(character) || character == '-';
        let mut after = text.get(range.end..).unwrap_or_default().chars();
        let continues = match after.next() {
            Some('.') => after.next().is_some_and(is_word_character),
            next => next.is_some_and(joins),
        };
        !continues && !before(text, range.start).is_some_and(|previous| joins(previous) || previous == '.')
    })
}

/// The byte ranges where [`holds`] holds, overlapping ones included.
pub fn find_held<'a>(text: &'a str, term: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let pieces = || term.split(is_space).filter(|piece| !piece.is_empty());
    let first = pieces().next().unwrap_or_default();
    starts(text, first).filter(|&start| !before(text, start).is_some_and(is_word_character)).filter_map(move |start| {
        let mut rest = text.get(start + first.len()..)?;
        for piece in pieces().skip(1) {
            rest = rest.strip_prefix(is_space)?.trim_start_matches(is_space).strip_prefix(piece)?;
        }
        (!rest.starts_with(is_word_character)).then(|| start..text.len() - rest.len())
    })
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

fn before(text: &str, offset: usize) -> Option<char> {
    text.get(..offset)?.chars().next_back()
}

/// Where each occurrence starts. `match_indices` would skip one that overlaps the previous.
fn starts<'a>(text: &'a str, term: &'a str) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let step = term.chars().next()?.len_utf8();
        let start = from + text.get(from..)?.find(term)?;
        from = start + step;
        Some(start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees(vectors: &str, matches: fn(&str, &str) -> bool) {
        let rows: Vec<serde_json::Value> = serde_json::from_str(vectors).unwrap();
        assert_eq!(rows.len(), 60);
        for row in rows {
            assert_eq!(matches(row["text"].as_str().unwrap(), row["term"].as_str().unwrap()), row["matches"], "{row}");
        }
    }

    #[test]
    fn names_agrees_with_the_vectors() {
        agrees(include_str!("../../tests/data/vectors/names.json"), names);
    }

    #[test]
    fn holds_agrees_with_the_vectors() {
        agrees(include_str!("../../tests/data/vectors/holds.json"), holds);
    }

    #[test]
    fn ranges_are_in_the_text_as_written() {
        assert_eq!(find_held("é a \n b, a b", "a b").collect::<Vec<_>>(), [3..8, 10..13]);
        assert_eq!(find_names("main, mains, main.", "main").collect::<Vec<_>>(), [0..4, 13..17]);
    }
}
