//! Gathering `[[wording]]` entries into a lexicon.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Compiler;
use super::diagnostic::At;
use crate::consent::{ActionWords, Class, Classes, Lexicon};
use crate::graph::Node;
use crate::pattern::glob::alternatives;
use crate::pattern::words::tokens::{Kind, tokenise};
use crate::syntax::wording::{ActionWording, Wording};
use crate::syntax::{List, Policy};

/// The first is the one language that is listed in full.
const SHIPPED: [&str; 2] =
    [include_str!("../../policies/wording/en.toml"), include_str!("../../policies/wording/short_answers.toml")];

static SHIPPED_ONLY: LazyLock<Result<Vec<u8>, String>> = LazyLock::new(|| lexicon(&[]));

impl Compiler<'_> {
    /// Empty when nothing reads the user's words, so that such policies stay small.
    pub(super) fn wording(&mut self) -> Result<Vec<u8>, String> {
        let mut entries = Vec::new();
        for (file, unit) in self.units.iter().enumerate() {
            for (at, entry) in At::root(file).items("wording", &unit.policy.wording) {
                self.check_wording(entry, &at);
                entries.push(entry);
            }
            for (at, kind) in At::root(file).items("tickets", &unit.policy.tickets) {
                self.check_phrases("verbs", &kind.verbs, &at);
            }
        }
        let reads_words = self.nodes.all().iter().any(|node| matches!(node, Node::Said(_) | Node::Answered(_)));
        // Later words can also take back an `allow CODE`.
        let has_codes = |policy: &Policy| {
            policy.overrides.is_written()
                || policy.hook.iter().any(|hook| hook.confirm == Some(true) || hook.ask.is_some())
        };
        if !reads_words && self.lowered_kinds.is_empty() && !self.units.iter().any(|unit| has_codes(&unit.policy)) {
            return postcard::to_stdvec(&Lexicon::default()).map_err(|error| error.to_string());
        }
        if entries.is_empty() { SHIPPED_ONLY.clone() } else { lexicon(&entries) }
    }

    fn check_wording(&mut self, entry: &Wording, at: &At) {
        for (key, _, phrases) in word_lists(entry) {
            self.check_phrases(key, phrases, at);
        }
        for (key, _, phrases) in grammar_lists(entry) {
            self.check_phrases(key, phrases, &at.key("grammar"));
        }
        for (at, action) in at.items("action", &entry.action) {
            for (key, _, phrases) in action_lists(action) {
                self.check_phrases(key, phrases, &at);
            }
        }
    }

    fn check_phrases(&mut self, key: &str, phrases: &List<String>, at: &At) {
        for (at, phrase) in at.items(key, phrases) {
            let has_a_word = |text: &String| tokenise(text, &[]).iter().any(|token| token.kind == Kind::Word);
            let problem = match alternatives(phrase) {
                Ok(phrases) if phrases.iter().all(has_a_word) => continue,
                Ok(_) => "a phrase needs at least one word".to_owned(),
                Err(error) => error.to_string(),
            };
            self.report.error("bad_phrase", problem, &at, "not a usable phrase");
        }
    }
}

fn lexicon(added: &[&Wording]) -> Result<Vec<u8>, String> {
    #[derive(Deserialize)]
    struct File {
        wording: Vec<Wording>,
    }
    let mut shipped = Vec::new();
    for text in SHIPPED {
        shipped.extend(toml::from_str::<File>(text).map_err(|error| error.to_string())?.wording);
    }
    let entries = || shipped.iter().chain(added.iter().copied());
    let respellings =
        entries().flat_map(|entry| entry.respell.iter().map(|(word, standard)| (word, standard.as_str())));
    let mut lexicon = Lexicon::new(&respellings.collect::<Vec<_>>());
    let mut phrases = Vec::new();
    let mut actions: Vec<&ActionWording> = Vec::new();
    for entry in entries() {
        let language = entry.language.split(['-', '_']).next().unwrap_or_default();
        let is_foreign = shipped.first().is_some_and(|first| !first.language.eq_ignore_ascii_case(language));
        let mark = if is_foreign { Class::Foreign.into() } else { Classes::EMPTY };
        phrases.extend(classed(word_lists(entry).into_iter().chain(grammar_lists(entry)), mark));
        for action in entry.action.iter() {
            let verbs = std::iter::once(&action.name).chain(action.verbs.iter());
            phrases.extend(verbs.map(|verb| (verb.as_str(), mark | Class::Task | Class::Action)));
            actions.push(action);
        }
    }
    lexicon.phrases = lexicon.table(&phrases);
    for action in &actions {
        if lexicon.actions.iter().all(|known| known.name != action.name) {
            lexicon.actions.push(action_words(&action.name, &actions, &lexicon));
        }
    }
    postcard::to_stdvec(&lexicon).map_err(|error| error.to_string())
}

/// Entries with the same name add up.
fn action_words<'w>(name: &'w str, actions: &[&ActionWording], lexicon: &Lexicon<'w>) -> ActionWords<'w> {
    let named = || actions.iter().filter(|action| action.name == name);
    let mut phrases = classed(named().flat_map(|action| action_lists(action)), Classes::EMPTY);
    phrases.push((name, Class::Verb.into()));
    ActionWords {
        name,
        is_speech: named().any(|action| action.speech),
        moves: named().any(|action| action.moves),
        phrases: lexicon.table(&phrases),
    }
}

fn classed<'w>(lists: impl Iterator<Item = Listed<'w>>, mark: Classes) -> Vec<(&'w str, Classes)> {
    lists.flat_map(|(_, class, phrases)| phrases.iter().map(move |phrase| (phrase.as_str(), mark | class))).collect()
}

/// A list's key, the class of its phrases, and the phrases.
type Listed<'w> = (&'static str, Class, &'w List<String>);

fn word_lists(entry: &Wording) -> [Listed<'_>; 21] {
    [
        ("yes", Class::Yes, &entry.yes),
        ("nod", Class::Nod, &entry.nod),
        ("opener", Class::Opener, &entry.opener),
        ("polite", Class::Polite, &entry.polite),
        ("offer", Class::Offer, &entry.offer),
        ("filler", Class::Filler, &entry.filler),
        ("negation", Class::Negation, &entry.negation),
        ("delay", Class::Delay, &entry.delay),
        ("condition", Class::Condition, &entry.condition),
        ("supposition", Class::Supposition, &entry.supposition),
        ("report", Class::Report, &entry.report),
        ("take_back", Class::TakeBack, &entry.take_back),
        ("stop", Class::Stop, &entry.stop),
        ("change", Class::Change, &entry.change),
        ("correction", Class::Correction, &entry.correction),
        ("fault", Class::Fault, &entry.fault),
        ("question", Class::Question, &entry.question),
        ("retry", Class::Retry, &entry.retry),
        ("aside", Class::Aside, &entry.aside),
        ("other_work", Class::Work, &entry.other_work),
        ("elsewhere", Class::Elsewhere, &entry.elsewhere),
    ]
}

fn grammar_lists(entry: &Wording) -> [Listed<'_>; 17] {
    let grammar = &entry.grammar;
    [
        ("subject", Class::Subject, &grammar.subject),
        ("auxiliary", Class::Auxiliary, &grammar.auxiliary),
        ("pronoun", Class::Pronoun, &grammar.pronoun),
        ("article", Class::Article, &grammar.article),
        ("direction", Class::Direction, &grammar.direction),
        ("preposition", Class::Preposition, &grammar.preposition),
        ("and", Class::And, &grammar.and),
        ("then", Class::Then, &grammar.then),
        ("but", Class::But, &grammar.but),
        ("or", Class::Or, &grammar.or),
        ("so", Class::So, &grammar.so),
        ("first", Class::First, &grammar.first),
        ("only", Class::Only, &grammar.only),
        ("task", Class::Task, &grammar.task),
        ("run", Class::Run, &grammar.run),
        ("target", Class::Target, &grammar.target),
        ("heading", Class::Heading, &grammar.heading),
    ]
}

fn action_lists(action: &ActionWording) -> [Listed<'_>; 5] {
    [
        ("verbs", Class::Verb, &action.verbs),
        ("loose_verbs", Class::LooseVerb, &action.loose_verbs),
        ("things", Class::Thing, &action.things),
        ("places", Class::Place, &action.places),
        ("reasons", Class::Filler, &action.reasons),
    ]
}
