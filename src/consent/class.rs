//! What a term can be.

use enumflags2::{BitFlags, bitflags, make_bitflags};

/// The first two groups are the lists of `[[wording]]`, whose fields describe them. There is room for 64.
#[bitflags]
#[repr(u64)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Yes,
    Nod,
    Opener,
    Polite,
    Offer,
    Filler,
    Negation,
    Delay,
    Condition,
    Supposition,
    Report,
    TakeBack,
    Stop,
    Change,
    Correction,
    Fault,
    Question,
    Retry,
    Aside,
    Work,
    Elsewhere,

    Subject,
    Auxiliary,
    Pronoun,
    Article,
    Direction,
    Preposition,
    And,
    Then,
    But,
    Or,
    So,
    First,
    Only,
    Task,
    Run,
    Target,
    Heading,

    /// A verb of the action in question, in the form that asks.
    Verb,
    /// Another form of such a verb.
    Mention,
    /// A verb that asks for the action only beside one of its places.
    LooseVerb,
    /// What the action is usually done to.
    Thing,
    /// Where the action usually goes.
    Place,

    /// Listed both as an aside and as a filler: "also".
    Additive,
    /// Listed both as a negation and as a stop: "do not".
    Prohibition,
    /// Listed both as a heading and as a pronoun: "following".
    Ahead,
    /// Listed both as a direction and as a preposition: "from".
    Source,

    /// A verb of any action that the wording knows.
    Action,
    /// A verb with an ending.
    Inflected,
    /// Listed only for languages of which too little is known to read a sentence.
    Foreign,
    /// In such a language, nothing says what it objects to.
    ForeignObjection,
    /// Matched by the rule's regex or clause.
    Matched,
    /// One of the action's place values.
    Name,
    /// The text that the action would send.
    Payload,
    /// Quoted as a whole, so its own words say nothing.
    Quote,
    Number,
    /// Written like a path, an option or a name in code.
    Code,
    Capitalised,
    Unknown,
    /// A comma or the like, which joins two clauses as `And` does.
    Pause,
    Colon,
}

pub type Classes = BitFlags<Class>;

/// One class, or several of which any will do.
pub trait AnyOf: Into<Classes> + Copy {}
impl<T: Into<Classes> + Copy> AnyOf for T {}

/// What may stand before the verb of a request.
pub const OPENING: Classes = make_bitflags!(Class::{Opener | Polite | Offer | Yes | Nod | Filler});
/// What only gives a sentence its shape, besides its opening.
pub const GRAMMAR: Classes = make_bitflags!(Class::{Pronoun | Article | Auxiliary | Subject | Direction | Preposition | Question | Run | Heading});
/// Any sign that the action is not wanted now and as it stands.
pub const OBJECTION: Classes =
    make_bitflags!(Class::{Negation | Delay | Condition | Supposition | TakeBack | Stop | Change | Correction | Fault});
/// The ways to speak of the action in question.
pub const OWN: Classes = make_bitflags!(Class::{Verb | Mention | Place | Matched | Name | Payload});
/// Those of them that are more than its place.
pub const NAMES_THE_ACT: Classes = make_bitflags!(Class::{Verb | Mention | Matched | Payload});
/// Terms that name nothing.
pub const NAMES_NOTHING: Classes = make_bitflags!(Class::{Filler | Nod | Yes | Pronoun | Article | Question});
/// What gives a clause a subject other than the action.
pub const OTHER_TOPIC: Classes = make_bitflags!(Class::{Work | Target | Code | Elsewhere});
/// What a clause may be about.
pub const SUBSTANCE: Classes = make_bitflags!(Class::{Work | Target | Code | Elsewhere | Unknown | Quote});
