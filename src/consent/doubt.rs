//! Why matching words do not grant.

use super::lexicon::*;
use super::tokens::{Token, tails};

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
    Fragment,
    Scattered,
    OtherTarget,
    OtherPlace,
    OtherText,
    TakenBack,
    Overtaken,
    Replaced,
    Spent,
    Refused,
    Qualified,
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
            Self::Fragment => "the text is only part of what was asked for",
            Self::Scattered => "the action and its target are not in one request",
            Self::OtherTarget => "it may name another target",
            Self::OtherPlace => "it names another destination",
            Self::OtherText => "it approves a different text",
            Self::TakenBack => "later words take it back",
            Self::Overtaken => "later words may take it back",
            Self::Replaced => "a later answer replaces it",
            Self::Spent => "it is no newer than the last use or revocation",
            Self::Refused => "the answer is a refusal",
            Self::Qualified => "the answer asks for a change",
            Self::NoApproval => "the answer is not a clear yes",
            Self::OtherOption => "another option was picked",
            Self::OtherQuestion => "the question did not offer this action",
        }
    }

    /// Fails with this doubt when it applies.
    pub fn when(self, applies: bool) -> Result<(), Self> {
        if applies { Err(self) } else { Ok(()) }
    }
}

/// Fails when the words negate, put off, condition or merely suppose.
pub fn unhedged(tokens: &[Token]) -> Result<(), Doubt> {
    Doubt::Negated.when(NEGATION.within(tokens))?;
    Doubt::PutOff.when(puts_off(tokens))?;
    Doubt::Conditional.when(CONDITION.within(tokens) || REVIEW.within(tokens))?;
    Doubt::Supposed.when(SUPPOSING.within(tokens))
}

pub fn puts_off(tokens: &[Token]) -> bool {
    DELAY.within(tokens) || tails(tokens).any(starts_with_time)
}

/// "5pm", "at 17:00", "in 10m".
fn starts_with_time(tokens: &[Token]) -> bool {
    let unit = |token: &Token| {
        let unit = token.text.trim_start_matches(|character: char| character.is_ascii_digit());
        (token.role.is_none() && (1..=4).contains(&(token.text.len() - unit.len()))).then(|| unit.to_owned())
    };
    match tokens {
        [first, ..] if unit(first).is_some_and(|unit| unit == "am" || unit == "pm") => true,
        [at, hour] if at.is("at") && hour.is_in(&HOURS) => true,
        [first, second, ..] if first.is("at") || first.is("around") || first.is("in") => {
            unit(second).is_some_and(|unit| matches!(unit.as_str(), "" | "m" | "min" | "h" | "s"))
        }
        _ => false,
    }
}
