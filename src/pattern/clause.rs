//! Clause patterns: words in any inflection, near each other in one English sentence.
//!
//! There is no parser. Word endings and neighbouring words stand in for one, and a shape that they do not settle is
//! no match.

use std::ops::Range;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inflection::{Form, form_of};
use super::words::tokens::{Kind, words_and_marks};
use crate::value::list::List;

/// How many words apart two parts may stand.
const NEAR: usize = 8;

/// The lists of `clause.toml`.
#[derive(Default, Deserialize)]
struct Grammar {
    determiners: Vec<String>,
    pronouns: Vec<String>,
    be: Vec<String>,
    present: Vec<String>,
    modals: Vec<String>,
    helpers: Vec<String>,
    joiners: Vec<String>,
    prepositions: Vec<String>,
    past_helpers: Vec<String>,
    perfect: Vec<String>,
    negations: Vec<String>,
    negative_ending: String,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| toml::from_str(include_str!("clause.toml")).unwrap_or_default());

/// Words in any inflection, near each other in one English sentence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clause {
    /// Nouns in dictionary form, any of which will do: `"tab"` also matches "tabs". A term may have several words.
    pub noun: List<String>,
    /// Verbs in dictionary form, any of which will do: `"close"` also matches "closed" and "closing".
    pub verb: List<String>,
    /// Adjectives, adverbs or particles, any of which will do.
    pub adj: List<String>,
    /// `true` demands "not", "n't" or "never" nearby. `false` does not rule one out.
    pub negated: bool,
    /// Whether the verb tells of something done or still to do.
    pub tense: Tense,
    /// The shapes that the verb's subject may take; any when left out.
    pub subject: List<Subject>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tense {
    /// Any form of the verb.
    #[default]
    Any,
    /// It happened: "closed the tab", "has been closed".
    Completed,
    /// It is yet to happen: "close the tab", "will be closed". Not when negated, unless `negated` is set.
    Prospective,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A command, a pronoun, or a passive: "close the tab", "I closed it", "the tab was closed".
    Unnamed,
    /// A named subject with an object: "the script closed the tab".
    Actor,
    /// A named subject with no object: "the tab closed".
    Passive,
}

impl Clause {
    pub fn validate(&self) -> Result<(), String> {
        let (nouns, verbs, adjectives) = (&self.noun, &self.verb, &self.adj);
        let shapes_verb = self.tense != Tense::Any || !self.subject.is_empty();
        let given = [!nouns.is_empty(), !verbs.is_empty(), !adjectives.is_empty(), self.negated, shapes_verb];
        let terms = || nouns.iter().chain(verbs.iter()).chain(adjectives.iter());
        let fault = if nouns.is_empty() && verbs.is_empty() {
            "a clause needs a `noun` or a `verb`"
        } else if terms().any(|term| words_of(term).is_empty()) {
            "every term of a clause needs at least one word"
        } else if shapes_verb && verbs.is_empty() {
            "`tense` and `subject` describe a verb, and this clause has no `verb`"
        } else if given.iter().filter(|&&is_given| is_given).count() == 1 && !terms().any(|t| words_of(t).len() > 1) {
            "a clause of one word matches too much: add another key, or use `matches`"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }

    pub fn is_match(&self, text: &str) -> bool {
        !self.find_all(text).is_empty()
    }

    /// The byte range of each match's verb, or of its noun when the clause has no verb.
    pub fn find_all(&self, text: &str) -> Vec<Range<usize>> {
        sentences(text).iter().flat_map(|words| self.find_in(words)).collect()
    }

    fn find_in(&self, words: &[Word]) -> Vec<Range<usize>> {
        let nouns = occurrences(words, &self.noun, false);
        let nouns: Vec<_> = nouns.into_iter().filter(|(_, form)| matches!(form, Form::Base | Form::S)).collect();
        let mut verbs = occurrences(words, &self.verb, true);
        verbs.retain(|(verb, form)| self.fits_verb(words, verb, *form));
        let adjectives = occurrences(words, &self.adj, false);
        let has_near = |terms: &List<String>, found: &[(Range<usize>, Form)], head: &Range<usize>| {
            terms.is_empty() || found.iter().any(|(at, _)| at != head && at.start.abs_diff(head.start) <= NEAR)
        };
        let heads = if self.verb.is_empty() { &nouns } else { &verbs };
        (heads.iter().map(|(head, _)| head))
            .filter(|head| self.verb.is_empty() || has_near(&self.noun, &nouns, head))
            .filter(|head| has_near(&self.adj, &adjectives, head))
            .filter(|head| !self.negated || has_negation_near(words, head.start))
            .filter_map(|head| Some(words.get(head.start)?.range.start..words.get(head.end - 1)?.range.end))
            .collect()
    }

    fn fits_verb(&self, words: &[Word], verb: &Range<usize>, form: Form) -> bool {
        let mut before = words.iter().take(verb.start).rev().peekable();
        // "the push" and "a closed tab" use the word as a noun and as an adjective.
        if before.peek().is_some_and(|word| word.is_in(&GRAMMAR.determiners)) {
            return false;
        }
        let is_helper = |word: &&Word| {
            word.is_negation() || [&GRAMMAR.be, &GRAMMAR.modals, &GRAMMAR.helpers].iter().any(|list| word.is_in(list))
        };
        let helpers: Vec<&Word> = std::iter::from_fn(|| before.next_if(is_helper)).collect();
        let helped_by = |list: &[String]| helpers.iter().any(|word| word.is_in(list));
        let past = form == Form::Past || helped_by(&GRAMMAR.past_helpers);
        let completed = past && !helped_by(&GRAMMAR.modals) && !helped_by(&GRAMMAR.present);
        let fits_tense = match self.tense {
            Tense::Any => true,
            Tense::Completed => completed,
            Tense::Prospective => {
                let missed = past && helped_by(&GRAMMAR.perfect);
                !completed && !missed && (self.negated || !has_negation_near(words, verb.start))
            }
        };
        let named = before.next().is_some_and(|word| {
            let bare = word.text.split('\'').next().unwrap_or_default();
            !word.ends_phrase
                && !word.is_in(&GRAMMAR.joiners)
                && !word.is_in(&GRAMMAR.pronouns)
                && !GRAMMAR.pronouns.iter().any(|pronoun| pronoun == bare)
        });
        let subject = if !named || (form == Form::Past && helped_by(&GRAMMAR.be)) {
            Subject::Unnamed
        } else if words
            .get(verb.end)
            .is_some_and(|next| !next.is_in(&GRAMMAR.prepositions) && !next.is_in(&GRAMMAR.joiners))
        {
            Subject::Actor
        } else {
            Subject::Passive
        };
        fits_tense && (self.subject.is_empty() || self.subject.contains(&subject))
    }
}

struct Word {
    text: String,
    range: Range<usize>,
    /// A comma or a colon follows.
    ends_phrase: bool,
}

impl Word {
    fn is_in(&self, list: &[String]) -> bool {
        list.contains(&self.text)
    }

    fn is_negation(&self) -> bool {
        self.is_in(&GRAMMAR.negations) || self.text.ends_with(&GRAMMAR.negative_ending)
    }
}

fn has_negation_near(words: &[Word], at: usize) -> bool {
    words.iter().take(at + NEAR + 1).skip(at.saturating_sub(NEAR)).any(Word::is_negation)
}

/// A clause is also found inside quotations and pastes, as any other pattern is.
fn sentences(text: &str) -> Vec<Vec<Word>> {
    let mut sentences = vec![Vec::new()];
    for token in words_and_marks(text) {
        let written = token.text(text);
        match token.kind {
            Kind::Stop | Kind::QuestionMark | Kind::Newline => sentences.push(Vec::new()),
            Kind::Pause if written == ";" => sentences.push(Vec::new()),
            Kind::Word if written.contains(char::is_alphanumeric) => {
                let Some(sentence) = sentences.last_mut() else { continue };
                let mut start = token.range.start;
                for part in written.split(['-', '.']) {
                    let range = start..start + part.len();
                    start = range.end + 1;
                    let ends_phrase = text.get(range.end..).is_some_and(|rest| rest.starts_with([',', ':']));
                    sentence.push(Word { text: part.to_lowercase().replace('’', "'"), range, ends_phrase });
                }
            }
            _ => {}
        }
    }
    sentences
}

fn words_of(term: &str) -> Vec<Word> {
    sentences(term).into_iter().flatten().collect()
}

/// The word ranges where a term stands. A verb inflects its first word ("shut down"), anything else its last.
fn occurrences(words: &[Word], terms: &[String], is_verb: bool) -> Vec<(Range<usize>, Form)> {
    let mut found = Vec::new();
    for term in terms.iter().map(|term| words_of(term)).filter(|term| !term.is_empty()) {
        let inflected = if is_verb { 0 } else { term.len() - 1 };
        found.extend(words.windows(term.len()).enumerate().filter_map(|(start, window)| {
            let form = form_of(&window.get(inflected)?.text, &term.get(inflected)?.text)?;
            let mut pairs = window.iter().zip(&term).enumerate();
            let same = pairs.all(|(index, (word, wanted))| index == inflected || word.text == wanted.text);
            same.then_some((start..start + term.len(), form))
        }));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(extra: &str, matching: &[&str], others: &[&str]) {
        let clause: Clause = toml::from_str(&format!("noun = 'tab'\nverb = ['close', 'shut down']\n{extra}")).unwrap();
        assert_eq!(clause.validate(), Ok(()));
        assert_eq!(postcard::from_bytes::<Clause>(&postcard::to_stdvec(&clause).unwrap()).unwrap(), clause);
        matching.iter().for_each(|text| assert!(clause.is_match(text), "{extra}: {text}"));
        others.iter().for_each(|text| assert!(!clause.is_match(text), "{extra}: {text}"));
    }

    #[test]
    fn parts_inflect_and_share_a_sentence() {
        let others = ["close it. The tab stays", "the closed tab", "close the table"];
        check("", &["Close the tabs", "don't close the tab", "shutting down that tab"], &others);
        check("adj = 'idle'", &["close idle tabs"], &["close busy tabs"]);
        check("negated = true", &["don’t close the tab"], &["close the tab"]);
    }

    #[test]
    fn tenses() {
        let done = ["I closed the tab", "the tab has been closed"];
        let ahead = ["close the tab", "the tab will be closed"];
        check("tense = 'completed'", &done, &ahead);
        check("tense = 'prospective'", &ahead, &done);
        check("tense = 'prospective'", &[], &["don't close the tab", "you should have closed the tab"]);
    }

    #[test]
    fn subjects() {
        let unnamed = ["please close the tab", "I'll close the tab", "the tab was closed", "fine, close the tab"];
        check("subject = 'unnamed'", &unnamed, &["the script closed the tab", "the tab closed"]);
        check("subject = 'actor'", &["the script closed the tab"], &unnamed);
        check("subject = ['passive']", &["the tab closed"], &unnamed);
    }

    #[test]
    fn clauses_that_say_too_little_are_invalid() {
        let validate = |source| toml::from_str::<Clause>(source).unwrap().validate();
        for source in ["", "adj = 'old'", "noun = 'tab'", "noun = 'a'\ntense = 'completed'", "noun = 'a'\nverb = ''"] {
            assert!(validate(source).is_err(), "{source}");
        }
        assert_eq!(validate("noun = 'rate limit'"), Ok(()));
    }
}
