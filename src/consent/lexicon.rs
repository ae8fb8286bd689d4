//! `[[wording]]` in its compiled form: sorted lines of text, which are searched where they lie.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::class::{Class, Classes};
use crate::pattern::glob::alternatives;
use crate::pattern::words::tokens::{Kind, tokenise};

/// Lines of `key`, a tab and `value`, sorted by key.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Table<'b>(pub &'b str);

impl<'b> Table<'b> {
    pub fn get(self, key: &str) -> Option<&'b str> {
        let line = self.lines_from(key).lines().next()?;
        line.strip_prefix(key)?.strip_prefix('\t')
    }

    pub fn classes(self, phrase: &str) -> Classes {
        Classes(self.get(phrase).and_then(|bits| u64::from_str_radix(bits, 16).ok()).unwrap_or_default())
    }

    /// Whether a longer phrase starts with these words.
    pub fn continues(self, words: &str) -> bool {
        let start = format!("{words} ");
        self.lines_from(&start).starts_with(&start)
    }

    pub fn starting_with(self, start: &str) -> impl Iterator<Item = &'b str> {
        let lines = self.lines_from(start).lines().take_while(move |line| line.starts_with(start));
        lines.filter_map(|line| line.split('\t').next())
    }

    /// The text from the first line that does not sort before `key`.
    fn lines_from(self, key: &str) -> &'b str {
        let bytes = self.0.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let (before, after) = bytes.split_at(low + (high - low) / 2);
            let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
            if bytes.get(start..).unwrap_or_default() < key.as_bytes() {
                low = memchr::memchr(b'\n', after).map_or(bytes.len(), |newline| before.len() + newline + 1);
            } else {
                high = start;
            }
        }
        self.0.get(low..).unwrap_or_default()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Lexicon<'b> {
    #[serde(borrow)]
    pub(super) phrases: Table<'b>,
    #[serde(borrow)]
    respellings: Table<'b>,
    #[serde(borrow)]
    pub(super) actions: Vec<ActionWords<'b>>,
}

/// The words of one `[[wording.action]]`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ActionWords<'b> {
    pub name: &'b str,
    pub is_speech: bool,
    pub moves: bool,
    #[serde(borrow)]
    pub phrases: Table<'b>,
}

impl<'b> Lexicon<'b> {
    /// The bytes that [`Lexicon::open`] reads.
    pub fn compile(
        phrases: &Entries,
        respellings: &[(&str, &str)],
        actions: &[ActionEntries],
    ) -> Result<Vec<u8>, postcard::Error> {
        let sorted: BTreeMap<_, _> =
            respellings.iter().map(|(old, new)| (plain_spelling(old), plain_spelling(new))).collect();
        let respellings: String = sorted.iter().map(|(old, new)| format!("{old}\t{new}\n")).collect();
        let speller = Lexicon { respellings: Table(&respellings), ..Lexicon::default() };
        let phrases = table_text(phrases, &speller);
        let tables: Vec<String> = actions.iter().map(|action| table_text(&action.phrases, &speller)).collect();
        let actions = actions.iter().zip(&tables).map(|(action, table)| ActionWords {
            name: &action.name,
            is_speech: action.is_speech,
            moves: action.moves,
            phrases: Table(table),
        });
        postcard::to_stdvec(&Lexicon { phrases: Table(&phrases), actions: actions.collect(), ..speller })
    }

    pub fn open(bytes: &'b [u8]) -> Result<Self, postcard::Error> {
        postcard::from_bytes(bytes)
    }

    /// A written word as the tables spell it, which may take several words.
    pub(super) fn spell(&self, word: &str) -> String {
        let plain = plain_spelling(word);
        self.respellings.get(&plain).map_or(plain, str::to_owned)
    }

    pub(super) fn spell_phrase(&self, phrase: &str) -> String {
        let words = tokenise(phrase, &[]).into_iter().filter(|token| token.kind == Kind::Word);
        words.map(|word| self.spell(word.text(phrase))).collect::<Vec<_>>().join(" ")
    }
}

/// Lower case, with hyphens as spaces, and `0` for every run of digits.
fn plain_spelling(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for character in word.chars().flat_map(char::to_lowercase) {
        match character {
            '’' => plain.push('\''),
            '\t' | '\n' => plain.push(' '),
            '-' if plain.ends_with(char::is_alphanumeric) => plain.push(' '),
            '0'..='9' if plain.ends_with('0') => {}
            '0'..='9' => plain.push('0'),
            other => plain.push(other),
        }
    }
    plain
}

/// Phrases as they were written, each with some of its classes.
pub type Entries = Vec<(String, Classes)>;

/// One action's words as they were written.
pub struct ActionEntries {
    pub name: String,
    pub is_speech: bool,
    pub moves: bool,
    pub phrases: Entries,
}

/// The text of a [`Table`] of classes. A phrase that `check` refuses is left out.
pub(super) fn table_text(entries: &[(String, Classes)], speller: &Lexicon) -> String {
    let mut merged: BTreeMap<String, Classes> = BTreeMap::new();
    for (written, classes) in entries {
        for phrase in alternatives(written).unwrap_or_default() {
            let known = merged.entry(speller.spell_phrase(&phrase)).or_insert(*classes);
            // A word that the main language has too keeps only its meaning there.
            if known.has(Class::Foreign) == classes.has(Class::Foreign) {
                *known = known.union(*classes);
            } else if known.has(Class::Foreign) {
                *known = *classes;
            }
        }
    }
    merged.iter().map(|(phrase, classes)| format!("{phrase}\t{:x}\n", classes.0)).collect()
}
