//! The words by which a user speaks of the action in question.

use super::class::{Class, Classes};
use super::lexicon::{ActionWords, Lexicon, Table, table_text};
use crate::pattern::inflection::{Form, stems};
use crate::pattern::matcher::Matcher;
use crate::ticket::Action;

/// Where the words for an action come from.
#[derive(Debug, Clone, Copy)]
pub struct Vocabulary<'a> {
    pub lexicon: &'a Lexicon<'a>,
    pub action: Option<&'a Action>,
    /// The kind's `verbs`.
    pub verbs: &'a [String],
    /// The tool's name and its command, which tell the action when the kind's name does not.
    pub call: &'a str,
}

pub struct Topic<'a> {
    pub lexicon: &'a Lexicon<'a>,
    pub pattern: &'a Matcher<'a>,
    pub place: Vec<&'a str>,
    /// The payload's strings.
    pub payload: Vec<&'a str>,
    /// Whether the action is to say something.
    pub is_speech: bool,
    /// Whether it takes its object somewhere.
    pub moves: bool,
    /// The kind's own verbs, and the words of its name, as the text of a [`Table`].
    own: String,
    actions: Vec<&'a ActionWords<'a>>,
    takes_synonyms: bool,
    /// Whether the kind or the tool names the service on which it speaks.
    has_venue: bool,
}

impl<'a> Topic<'a> {
    pub fn new(vocabulary: Vocabulary<'a>, pattern: &'a Matcher<'a>) -> Self {
        let Vocabulary { lexicon, action, verbs, .. } = vocabulary;
        let name = action.map_or("", |action| &action.kind).to_lowercase();
        let name: Vec<&str> = words_of(&name).collect();
        let named_verb = name.iter().rfind(|word| lexicon.phrases.classes(word).has(Class::Task)).or(name.last());
        let own_verbs: Vec<&str> = if verbs.is_empty() {
            named_verb.into_iter().copied().collect()
        } else {
            verbs.iter().map(String::as_str).collect()
        };

        let mut actions: Vec<_> = own_verbs.iter().filter_map(|verb| action_of(lexicon, verb)).collect();
        if actions.is_empty() && verbs.is_empty() {
            actions = guessed_actions(vocabulary, pattern, &own_verbs);
        }
        let mut own: Vec<_> = own_verbs.iter().map(|verb| ((*verb).to_owned(), Classes::of(&[Class::Verb]))).collect();
        let tool = vocabulary.call.split(' ').next().unwrap_or_default();
        let is_venue = |word: &&str| lexicon.phrases.classes(&lexicon.spell(word)).has(Class::Elsewhere);
        let is_speech = actions.iter().any(|action| action.is_speech);
        let venues: Vec<&str> =
            name.iter().copied().chain(words_of(tool)).filter(|word| is_speech && is_venue(word)).collect();
        own.extend(venues.iter().map(|venue| ((*venue).to_owned(), Classes::of(&[Class::Place]))));

        let payload = action.into_iter().flat_map(|action| action.payload.values());
        Self {
            lexicon,
            pattern,
            place: action.into_iter().flat_map(|action| action.place.values()).collect(),
            payload: payload.filter_map(|value| value.as_str()).collect(),
            is_speech,
            moves: actions.iter().any(|action| action.moves),
            has_venue: !venues.is_empty(),
            own: table_text(&own, lexicon),
            actions,
            takes_synonyms: verbs.is_empty(),
        }
    }

    /// Whether it is known which words ask for the action.
    pub fn is_known(&self) -> bool {
        !self.actions.is_empty() || !self.takes_synonyms || self.pattern.has_wording()
    }

    /// A quick test that spares a long paste the full reading: whether it holds a verb's words at all.
    pub fn may_be_asked_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let tables = self.actions.iter().map(|action| action.phrases).chain([Table(&self.own)]);
        let mut verbs = tables.flat_map(|table| table.starting_with("")).filter(|it| self.classes(it).has(Class::Verb));
        self.is_speech || verbs.any(|verb| verb.split(' ').all(|word| text.contains(word)))
    }

    pub fn continues(&self, words: &str) -> bool {
        let mut tables = self.actions.iter().map(|action| action.phrases);
        self.lexicon.phrases.continues(words)
            || Table(&self.own).continues(words)
            || tables.any(|it| it.continues(words))
    }

    pub fn classes(&self, phrase: &str) -> Classes {
        let mut classes = Classes::default();
        for action in &self.actions {
            classes = classes.union(action.phrases.classes(phrase));
        }
        if classes.has(Class::Filler) {
            // A reason for this action is no refusal of it.
            return classes;
        }
        if !self.takes_synonyms {
            // A synonym that the kind leaves out does not ask for the action, but can still refuse it.
            classes = if classes.has(Class::Verb) { classes.with(Class::Mention) } else { classes };
            classes = classes.without(&[Class::Verb, Class::Carrier]);
        }
        classes = classes.union(Table(&self.own).classes(phrase)).union(self.lexicon.phrases.classes(phrase));
        if classes.has(Class::Place) {
            classes.without(&[Class::Elsewhere])
        } else if classes.has(Class::Elsewhere) && self.has_venue {
            // "Email it" asks for no reply on Slack.
            classes.without(&[Class::Verb])
        } else {
            classes
        }
    }

    /// The verb of which this is a spelling with one letter left out.
    pub fn shortened_verb(&self, word: &str) -> Option<&'a str> {
        let initial = word.get(..1).filter(|_| word.len() > 4)?;
        let mut phrases = self.actions.iter().flat_map(|action| action.phrases.starting_with(initial));
        phrases.find(|verb| {
            verb.len() == word.len() + 1 && strsim::levenshtein(verb, word) == 1 && self.classes(verb).has(Class::Verb)
        })
    }

    /// What a word is as a form of a listed one.
    pub fn inflected_classes(&self, word: &str) -> Classes {
        let mut classes = Classes::default();
        for (stem, form) in stems(word) {
            let listed = self.classes(&stem);
            if form == Form::S {
                let nouns = [Class::Work, Class::Target, Class::Thing, Class::Place, Class::Elsewhere, Class::Heading];
                classes = classes.union(listed.only(&nouns));
            }
            if listed.has_any(&[Class::Verb, Class::Mention]) {
                classes = classes.with(Class::Mention);
            }
            if form == Form::Ing && listed.has(Class::Carrier) {
                classes = classes.with(Class::Carrier).with(Class::Mention);
            }
            if form != Form::Ing && listed.has_any(&[Class::Verb, Class::Task, Class::Run, Class::Stop]) {
                classes = classes.union(listed.only(&[Class::Work, Class::Stop, Class::Action])).with(Class::Inflected);
            }
        }
        classes
    }
}

fn words_of(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn action_of<'a>(lexicon: &'a Lexicon<'a>, verb: &str) -> Option<&'a ActionWords<'a>> {
    let named = lexicon.actions.iter().find(|action| action.name == verb);
    named.or_else(|| lexicon.actions.iter().find(|action| action.phrases.classes(verb).has(Class::Verb)))
}

/// For a kind with no verb in its name: speech if a rule looks for a text, or else the action that the call spells.
fn guessed_actions<'a>(vocabulary: Vocabulary<'a>, pattern: &Matcher, own_verbs: &[&str]) -> Vec<&'a ActionWords<'a>> {
    let lexicon = vocabulary.lexicon;
    if pattern.holds.is_some() {
        return lexicon.actions.iter().filter(|action| action.is_speech).collect();
    }
    if own_verbs.iter().any(|verb| lexicon.phrases.classes(verb).has(Class::Task)) {
        return Vec::new();
    }
    let call = vocabulary.call.to_lowercase();
    let named = words_of(&call).find_map(|word| lexicon.actions.iter().find(|action| action.name == word));
    named.or_else(|| words_of(&call).find_map(|word| action_of(lexicon, word))).into_iter().collect()
}
