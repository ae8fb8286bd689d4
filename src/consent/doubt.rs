//! Why matching words do not grant.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Negated,
    PutOff,
    Conditional,
    Supposed,
    Reported,
    Question,
    Alternative,
    NoRequest,
    Borrowed,
    Unread,
    Scattered,
    OtherTarget,
    OtherText,
    TakenBack,
    Overtaken,
    Replaced,
    Spent,
    Refused,
    NoApproval,
    OtherOption,
    OtherQuestion,
}

impl Doubt {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Negated => "it is negated",
            Self::PutOff => "it puts the action off",
            Self::Conditional => "it depends on something yet to be confirmed",
            Self::Supposed => "it is tentative or hypothetical",
            Self::Reported => "it reports other words",
            Self::Question => "it only asks a question",
            Self::Alternative => "it is one of several alternatives",
            Self::NoRequest => "it does not read as a request for this action",
            Self::Borrowed => "it is inside a paste, a code block or a quoted line",
            Self::Unread => "part of it is in words that no rule reads",
            Self::Scattered => "the action and its target are not in one request",
            Self::OtherTarget => "it may name another target",
            Self::OtherText => "it approves a different text",
            Self::TakenBack => "later words take it back",
            Self::Overtaken => "later words may take it back",
            Self::Replaced => "a later answer replaces it",
            Self::Spent => "it is no newer than the last use or revocation",
            Self::Refused => "the answer is a refusal",
            Self::NoApproval => "the answer is not a clear yes",
            Self::OtherOption => "another option was picked",
            Self::OtherQuestion => "the question did not offer this action",
        }
    }

    /// Whether the user may well have meant the action, so that asking them is worth their time.
    pub fn is_near_miss(self) -> bool {
        !matches!(self, Self::Negated | Self::NoRequest | Self::Borrowed | Self::TakenBack | Self::Refused)
    }

    /// Fails with this doubt when it applies.
    pub fn when(self, applies: bool) -> Result<(), Self> {
        if applies { Err(self) } else { Ok(()) }
    }
}
