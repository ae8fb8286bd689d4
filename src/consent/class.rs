//! What a term can be.

/// The first two groups are listed in `[[wording]]`, whose fields describe them.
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
    Carrier,
    /// What the action is usually done to.
    Thing,
    /// Where the action usually goes.
    Place,

    /// A verb of any action that the wording knows.
    Action,
    /// A verb with an ending.
    Inflected,
    /// Listed only for languages of which too little is known to read a sentence.
    Foreign,
    /// Matched by the rule's regex or clause.
    Wording,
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
}

/// What may stand before the verb of a request.
pub const OPENING: &[Class] = &[Class::Opener, Class::Polite, Class::Offer, Class::Yes, Class::Nod, Class::Filler];

/// Any sign that the action is not wanted now and as it stands.
pub const OBJECTION: &[Class] = &[
    Class::Negation,
    Class::Delay,
    Class::Condition,
    Class::Supposition,
    Class::TakeBack,
    Class::Stop,
    Class::Change,
    Class::Correction,
    Class::Fault,
];

/// The ways to speak of the action in question.
pub const OWN: &[Class] = &[Class::Verb, Class::Mention, Class::Place, Class::Wording, Class::Name, Class::Payload];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Classes(pub u64);

impl Classes {
    pub fn of(classes: &[Class]) -> Self {
        Self(classes.iter().fold(0, |bits, class| bits | 1 << *class as u64))
    }

    pub fn has_any(self, classes: &[Class]) -> bool {
        self.0 & Self::of(classes).0 != 0
    }

    pub fn has(self, class: Class) -> bool {
        self.has_any(&[class])
    }

    pub fn with(self, class: Class) -> Self {
        self.union(Self::of(&[class]))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn only(self, classes: &[Class]) -> Self {
        Self(self.0 & Self::of(classes).0)
    }

    pub fn without(self, classes: &[Class]) -> Self {
        Self(self.0 & !Self::of(classes).0)
    }
}
