//! `[[wording]]` in its compiled form: sorted lines of text, which are searched where they lie.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::class::{Class, Classes};
use crate::pattern::words::tokens::{Kind, tokenise};

const MOST_ALTERNATIVES: usize = 1000;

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
    #[serde(borrow)]
    pub phrases: Table<'b>,
}

impl<'b> Lexicon<'b> {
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
            '-' if plain.ends_with(char::is_alphanumeric) => plain.push(' '),
            '0'..='9' if plain.ends_with('0') => {}
            '0'..='9' => plain.push('0'),
            other => plain.push(other),
        }
    }
    plain
}

/// Phrases as they were written, each with one of its classes.
type Entries = Vec<(String, Classes)>;

#[derive(Default)]
pub struct LexiconBuilder {
    phrases: Entries,
    respellings: BTreeMap<String, String>,
    actions: Vec<ActionDraft>,
}

struct ActionDraft {
    name: String,
    is_speech: bool,
    phrases: Entries,
}

impl LexiconBuilder {
    pub fn add(&mut self, phrase: &str, classes: &[Class]) {
        self.phrases.push((phrase.to_owned(), Classes::of(classes)));
    }

    pub fn respell(&mut self, word: &str, standard: &str) {
        let words: Vec<String> = standard.split_whitespace().map(plain_spelling).collect();
        self.respellings.insert(plain_spelling(word), words.join(" "));
    }

    /// Entries with the same name add up.
    pub fn add_action(&mut self, name: &str, is_speech: bool, phrases: Vec<(String, Class)>) {
        let phrases = phrases.into_iter().map(|(phrase, class)| (phrase, Classes::of(&[class])));
        match self.actions.iter_mut().find(|action| action.name == name) {
            Some(action) => {
                action.is_speech |= is_speech;
                action.phrases.extend(phrases);
            }
            None => self.actions.push(ActionDraft { name: name.to_owned(), is_speech, phrases: phrases.collect() }),
        }
    }

    /// The bytes that [`Lexicon::open`] reads.
    pub fn finish(self) -> Result<Vec<u8>, postcard::Error> {
        let respellings: String = self.respellings.iter().map(|(word, new)| format!("{word}\t{new}\n")).collect();
        let speller = Lexicon { respellings: Table(&respellings), ..Lexicon::default() };
        let phrases = table_text(&self.phrases, &speller);
        let tables: Vec<String> = self.actions.iter().map(|action| table_text(&action.phrases, &speller)).collect();
        let actions = self.actions.iter().zip(&tables).map(|(action, table)| ActionWords {
            name: &action.name,
            is_speech: action.is_speech,
            phrases: Table(table),
        });
        postcard::to_stdvec(&Lexicon { phrases: Table(&phrases), actions: actions.collect(), ..speller })
    }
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

#[derive(Debug, thiserror::Error)]
pub enum PhraseError {
    #[error("braces must come in pairs, and cannot be nested")]
    Braces,
    #[error("this stands for more than {MOST_ALTERNATIVES} phrases")]
    TooMany,
    #[error("a phrase needs at least one word")]
    NoWord,
}

/// The phrases that `{can,could} you` stands for.
pub fn alternatives(written: &str) -> Result<Vec<String>, PhraseError> {
    let mut phrases = vec![String::new()];
    let mut rest = written;
    while !rest.is_empty() {
        let (choices, after): (Vec<&str>, _) = match rest.strip_prefix('{') {
            Some(inside) => {
                let (choices, after) = inside.split_once('}').ok_or(PhraseError::Braces)?;
                (choices.split(',').collect(), after)
            }
            None => {
                let (plain, after) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
                (vec![plain], after)
            }
        };
        if choices.iter().any(|choice| choice.contains(['{', '}'])) {
            return Err(PhraseError::Braces);
        }
        if phrases.len() * choices.len() > MOST_ALTERNATIVES {
            return Err(PhraseError::TooMany);
        }
        phrases =
            phrases.iter().flat_map(|start| choices.iter().map(move |choice| format!("{start}{choice}"))).collect();
        rest = after;
    }
    let has_a_word = |phrase: &String| tokenise(phrase, &[]).iter().any(|token| token.kind == Kind::Word);
    if phrases.iter().all(has_a_word) { Ok(phrases) } else { Err(PhraseError::NoWord) }
}
