//! Yes, no, or why only running the line would tell.

use crate::shell::word::{Gap, Word};
use crate::value::text::{clip, printable};

pub type Answer = Result<bool, Doubt>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("`{0}` is known only at run time")]
    RunTimeWord(String),
    #[error("`{0}` has more values than are tried")]
    TooManyValues(String),
    #[error("an undeclared option comes before the subcommand")]
    UndeclaredOption,
    #[error("the command could not be read: {0}")]
    Unparsed(String),
    #[error("a wrapper hides where the command starts")]
    HiddenStart,
}

impl Doubt {
    pub fn about(word: &Word) -> Doubt {
        let shown = printable(&clip(&word.shown(), 60)).into_owned();
        if word.holds(Gap::Unlisted) { Doubt::TooManyValues(shown) } else { Doubt::RunTimeWord(shown) }
    }
}

/// A no outweighs a doubt, and the first doubt is kept.
pub fn both(first: Answer, second: impl FnOnce() -> Answer) -> Answer {
    if first == Ok(false) {
        return first;
    }
    match second() {
        Ok(false) => Ok(false),
        second => first.and(second),
    }
}

/// A yes outweighs a doubt, and the first doubt is kept.
pub fn any(answers: impl Iterator<Item = Answer>) -> Answer {
    let mut best = Ok(false);
    for answer in answers {
        match answer {
            Ok(true) => return answer,
            Err(_) if best.is_ok() => best = answer,
            _ => {}
        }
    }
    best
}
