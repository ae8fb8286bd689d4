//! `[[wording]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::{List, Table};

/// Words by which consent is read. Entries add up. Case does not matter, any number stands for every number, and
/// `{a,b}` lists alternatives. The longest phrase wins, so an idiom hides the words inside it.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["language"]))]
pub struct Wording {
    /// The language's code, such as `"de"`.
    pub language: String,
    /// Agreement: "go ahead".
    pub yes: List<String>,
    /// Agreement only when nothing else is said: "ok".
    pub nod: List<String>,
    /// What may stand before the verb of a request: "you can".
    pub opener: List<String>,
    /// An opener that keeps a question a request: "could you".
    pub polite: List<String>,
    /// How the agent offers to act: "shall I".
    pub offer: List<String>,
    /// Words and idioms that change nothing, wherever they stand: "no rush".
    pub filler: List<String>,
    /// "not".
    pub negation: List<String>,
    /// "tomorrow".
    pub delay: List<String>,
    /// "once", "ask me".
    pub condition: List<String>,
    /// "maybe".
    pub supposition: List<String>,
    /// What brings in someone else's words: "said".
    pub report: List<String>,
    /// Withdraws a request, whatever else is said: "scratch that".
    pub take_back: List<String>,
    /// Verbs that withdraw a request unless they have another object: "cancel". Also a negation, it forbids: "do not".
    pub stop: List<String>,
    /// A wish for something else: "instead".
    pub change: List<String>,
    /// Gives new text for the request before: "make that".
    pub correction: List<String>,
    /// Bad news: "failed".
    pub fault: List<String>,
    /// What starts a question: "how".
    pub question: List<String>,
    /// Asks again without the verb: "try again".
    pub retry: List<String>,
    /// Small talk, and what starts a new subject: "by the way". Also a filler, it adds a task: "too".
    pub aside: List<String>,
    /// What else a developer talks about: "lockfile", "push notification".
    pub other_work: List<String>,
    /// Other places for a text than a conversation: "readme".
    pub elsewhere: List<String>,
    /// The standard spelling of shorthand: `pls = "please"`.
    pub respell: Table<String>,
    /// The small words that give a sentence its shape.
    pub grammar: Grammar,
    /// The words for one action each.
    pub action: List<ActionWording>,
}

/// The small words that give a sentence its shape.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Grammar {
    /// "I", "they".
    pub subject: List<String>,
    /// Verbs that make a clause a statement: "is", "will".
    pub auxiliary: List<String>,
    /// "it".
    pub pronoun: List<String>,
    /// "the", "my".
    pub article: List<String>,
    /// What leads to a target: "to".
    pub direction: List<String>,
    /// What leads to a means: "with". A word in both lists leads to a source: "from".
    pub preposition: List<String>,
    /// Joins two equal steps.
    pub and: List<String>,
    /// Joins a later step.
    pub then: List<String>,
    /// Joins a reservation.
    pub but: List<String>,
    /// Joins an alternative.
    pub or: List<String>,
    /// Joins a reason or a result.
    pub so: List<String>,
    /// Puts a step ahead of what was asked for before: "first".
    pub first: List<String>,
    /// Leaves all else out: "just".
    pub only: List<String>,
    /// Verbs of other commands: "refactor".
    pub task: List<String>,
    /// Verbs that take an action as their object: "run".
    pub run: List<String>,
    /// What a name may be the name of: "branch".
    pub target: List<String>,
    /// Words of a heading over the user's own requests: "next steps". Also a pronoun, it points ahead: "below".
    pub heading: List<String>,
}

/// The words for one action. A kind takes those of the action that its `verbs` or its name has.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, extend("required" = ["name"]))]
pub struct ActionWording {
    /// The action's main verb. Entries with one name add up.
    #[schemars(length(min = 1))]
    pub name: String,
    /// Its synonyms.
    pub verbs: List<String>,
    /// Verbs that ask for it only beside one of its places: "put" in "put it on GitHub".
    pub loose_verbs: List<String>,
    /// What it is usually done to. These name no other target, however they are described: "the typo fix".
    pub things: List<String>,
    /// Where it usually goes. These name no other target unless they are described: "the branch", not "the dev branch".
    pub places: List<String>,
    /// Reasons for it that would sound like a refusal of any other action: "I don't need it".
    pub reasons: List<String>,
    /// Whether the action is to say something, so that other quoted text is another request.
    pub speech: bool,
    /// Whether it takes its object somewhere, so that any object will do before a known destination.
    pub moves: bool,
}
