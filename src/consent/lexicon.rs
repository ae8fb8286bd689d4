//! `[[wording]]` in its compiled form: sorted lines of text, which are searched where they lie.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::class::{Class, Classes};
use crate::pattern::glob::alternatives;
use crate::pattern::words::tokens::{Kind, tokenise};

/// Lines of `key`, a tab and `value`, sorted by key.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Table<'b>(#[serde(borrow)] Cow<'b, str>);

impl Table<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.lines_from(key).lines().next()?.strip_prefix(key)?.strip_prefix('\t')
    }

    pub fn classes(&self, phrase: &str) -> Classes {
        Classes::from_bits_truncate(self.get(phrase).and_then(|bits| u64::from_str_radix(bits, 16).ok()).unwrap_or(0))
    }

    /// Whether a longer phrase starts with these words.
    pub fn continues(&self, words: &str) -> bool {
        let start = format!("{words} ");
        self.lines_from(&start).starts_with(&start)
    }

    /// The text from the first line that does not sort before `key`.
    fn lines_from(&self, key: &str) -> &str {
        let bytes = self.0.as_bytes();
        let (mut low, mut high) = (0, bytes.len());
        while low < high {
            let (before, after) = bytes.split_at(low.midpoint(high));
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
#[serde(bound(deserialize = "'de: 'b"))]
pub struct Lexicon<'b> {
    pub phrases: Table<'b>,
    pub actions: Vec<ActionWords<'b>>,
    respellings: Table<'b>,
}

/// The words of one `[[wording.action]]`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ActionWords<'b> {
    pub name: &'b str,
    pub is_speech: bool,
    pub moves: bool,
    pub phrases: Table<'b>,
}

impl<'b> Lexicon<'b> {
    /// One with no phrases yet. Each pair is a word and its standard spelling.
    pub fn new(respellings: &[(&str, &str)]) -> Self {
        let sorted: BTreeMap<_, _> = respellings.iter().map(|(old, new)| (plain(old), plain(new))).collect();
        let lines = sorted.iter().map(|(old, new)| format!("{old}\t{new}\n"));
        Self { respellings: Table(lines.collect()), ..Self::default() }
    }

    pub fn open(bytes: &'b [u8]) -> Result<Self, postcard::Error> {
        postcard::from_bytes(bytes)
    }

    /// A phrase that `check` refuses is left out.
    pub fn table(&self, entries: &[(&str, Classes)]) -> Table<'b> {
        let mut merged: BTreeMap<String, Classes> = BTreeMap::new();
        for (written, classes) in entries {
            for phrase in alternatives(written).unwrap_or_default() {
                let words = tokenise(&phrase, &[]).into_iter().filter(|token| token.kind == Kind::Word);
                let words: Vec<String> = words.map(|word| self.spell(word.text(&phrase))).collect();
                let known = merged.entry(words.join(" ")).or_insert(*classes);
                // A word that the main language has too keeps only its meaning there.
                if known.contains(Class::Foreign) == classes.contains(Class::Foreign) {
                    *known |= *classes;
                } else if known.contains(Class::Foreign) {
                    *known = *classes;
                }
            }
        }
        Table(merged.iter().map(|(phrase, classes)| format!("{phrase}\t{:x}\n", classes.bits())).collect())
    }

    /// A written word as the tables spell it, which may take several words.
    pub(super) fn spell(&self, word: &str) -> String {
        let word = plain(word);
        self.respellings.get(&word).map_or(word, str::to_owned)
    }
}

/// Lower case, with hyphens as spaces, and `0` for every run of digits.
fn plain(word: &str) -> String {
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
