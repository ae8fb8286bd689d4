//! What a rule is looking for, and the words by which a user speaks of it.

use super::class::{Class::*, Classes};
use super::lexicon::{ActionWords, Lexicon, Table};
use crate::pattern::inflection::{Form, stems};
use crate::pattern::matcher::Matcher;
use crate::ticket;

#[derive(Debug, Clone, Copy)]
pub struct Sought<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub pattern: &'a Matcher<'a>,
    /// `false` is the literal reading: pastes are included, and every answer counts.
    pub strict: bool,
    /// A short reply to the question that ended the agent's message is an answer too.
    pub chat: bool,
    /// The request must name no target besides the action's own.
    pub exclusive: bool,
    pub lifetime: Lifetime,
    /// The ids of the turns that a use or a revocation has spent.
    pub spent: &'a [String],
}

/// What ends a request, besides its use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Lifetime {
    /// Later words that are not plainly harmless.
    #[default]
    UntilDoubted,
    /// Those, and any new task.
    Task,
    /// Only words against the action. Use does not end it either.
    Standing,
}

/// Where the words for an action come from.
#[derive(Debug, Clone, Copy)]
pub struct Vocabulary<'a> {
    pub lexicon: &'a Lexicon<'a>,
    pub action: Option<&'a ticket::Action>,
    /// The kind's `verbs`.
    pub verbs: &'a [String],
    /// The tool's name and its command, which tell the action when the kind's name does not.
    pub call: &'a str,
}

pub struct Topic<'a> {
    pub lexicon: &'a Lexicon<'a>,
    pub pattern: &'a Matcher<'a>,
    pub names: Vec<&'a str>,
    /// The payload's strings.
    pub payload: Vec<&'a str>,
    /// Whether the action is to say something.
    pub is_speech: bool,
    /// Whether it is known which words ask for the action.
    pub is_known: bool,
    pub actions: Vec<&'a ActionWords<'a>>,
    /// The kind's own verbs, and the services in its name.
    own: Table<'a>,
    takes_synonyms: bool,
    /// Whether the kind or the tool names the service on which it speaks.
    has_venue: bool,
}

impl<'a> Topic<'a> {
    pub fn new(vocabulary: Vocabulary<'a>, pattern: &'a Matcher<'a>) -> Self {
        let Vocabulary { lexicon, action, verbs, call } = vocabulary;
        let name = action.map_or("", |action| &action.kind).to_lowercase();
        let mut own_verbs: Vec<&str> = verbs.iter().map(String::as_str).collect();
        if verbs.is_empty() {
            let verb = words_of(&name).rfind(|word| lexicon.phrases.classes(word).contains(Task));
            own_verbs.extend(verb.or(words_of(&name).next_back()));
        }
        let mut actions: Vec<_> = own_verbs.iter().filter_map(|verb| action_of(lexicon, verb)).collect();
        if actions.is_empty() && verbs.is_empty() {
            actions = guessed_actions(vocabulary, pattern, &own_verbs);
        }
        let is_speech = actions.iter().any(|action| action.is_speech);
        let is_venue = |word: &&str| is_speech && lexicon.phrases.classes(&lexicon.spell(word)).contains(Elsewhere);
        let venues = words_of(&name).chain(words_of(call.split(' ').next().unwrap_or_default())).filter(is_venue);
        let mut own: Vec<(&str, Classes)> = venues.map(|venue| (venue, Place.into())).collect();
        let has_venue = !own.is_empty();
        own.extend(own_verbs.iter().map(|verb| (*verb, Verb.into())));

        let names = action.into_iter().flat_map(|action| action.place.values()).collect();
        let payload = action.into_iter().flat_map(|action| action.payload.values());
        let payload = payload.filter_map(|value| value.as_str()).collect();
        let (own, takes_synonyms) = (lexicon.table(&own), verbs.is_empty());
        let is_known = !actions.is_empty() || !takes_synonyms || pattern.has_wording();
        Self { lexicon, pattern, names, payload, is_speech, is_known, actions, own, takes_synonyms, has_venue }
    }

    pub fn continues(&self, words: &str) -> bool {
        let tables = self.actions.iter().map(|action| &action.phrases);
        tables.chain([&self.lexicon.phrases, &self.own]).any(|table| table.continues(words))
    }

    pub fn classes(&self, phrase: &str) -> Classes {
        let mut classes: Classes = self.actions.iter().map(|action| action.phrases.classes(phrase)).collect();
        if classes.contains(Filler) {
            // A reason for this action is no refusal of it.
            return classes;
        }
        if !self.takes_synonyms {
            // A synonym that the kind leaves out does not ask for the action, but can still refuse it.
            classes.set(Mention, classes.contains(Verb));
            classes.remove(Verb | LooseVerb);
        }
        classes |= self.own.classes(phrase) | self.lexicon.phrases.classes(phrase);
        if classes.contains(Place) {
            classes.remove(Elsewhere);
        } else if classes.contains(Elsewhere) && self.has_venue {
            // "Email it" asks for no reply on Slack.
            classes.remove(Verb);
        }
        classes
    }

    /// What a word is as a form of a listed one.
    pub fn inflected_classes(&self, word: &str) -> Classes {
        let mut classes = Classes::EMPTY;
        for (stem, form) in stems(word) {
            let listed = self.classes(&stem);
            if form == Form::S {
                classes |= listed & (Work | Target | Thing | Place | Elsewhere | Heading);
            }
            if listed.intersects(Verb | Mention) {
                classes |= Mention;
            }
            if form == Form::Ing && listed.contains(LooseVerb) {
                classes |= LooseVerb | Mention;
            }
            if form != Form::Ing && listed.intersects(Verb | Task | Run | Stop) {
                classes |= (listed & (Work | Stop | Action)) | Inflected;
            }
        }
        classes
    }
}

pub fn words_of(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn action_of<'a>(lexicon: &'a Lexicon<'a>, verb: &str) -> Option<&'a ActionWords<'a>> {
    let named = lexicon.actions.iter().find(|action| action.name == verb);
    named.or_else(|| lexicon.actions.iter().find(|action| action.phrases.classes(verb).contains(Verb)))
}

/// For a kind with no verb in its name: speech if a rule looks for a text, or else the action that the call spells.
fn guessed_actions<'a>(vocabulary: Vocabulary<'a>, pattern: &Matcher, own_verbs: &[&str]) -> Vec<&'a ActionWords<'a>> {
    let lexicon = vocabulary.lexicon;
    if pattern.holds.is_some() {
        return lexicon.actions.iter().filter(|action| action.is_speech).collect();
    }
    if own_verbs.iter().any(|verb| lexicon.phrases.classes(verb).contains(Task)) {
        return Vec::new();
    }
    let call = vocabulary.call.to_lowercase();
    let named = words_of(&call).find_map(|word| lexicon.actions.iter().find(|action| action.name == word));
    named.or_else(|| words_of(&call).find_map(|word| action_of(lexicon, word))).into_iter().collect()
}
