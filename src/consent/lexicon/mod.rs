//! Every English word and phrase that consent is read by.
//!
//! Entries are separated by commas and written as the tokeniser spells them: lower case, with contractions and
//! shorthand expanded ("don't" is `do not`, "pls" is `please`).

use super::tokens::List;

/// The entries are split while compiling, so that an event pays nothing for them.
macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident = $entries:literal;)*) => {
        $($(#[$doc])* pub static $name: super::List =
            super::List(&const { super::split::<{ super::count($entries) }>($entries) });)*
    };
}

mod actions;
mod answers;
mod grammar;
mod hedges;
mod places;
mod requests;
mod stances;

pub use self::actions::*;
pub use self::answers::*;
pub use self::grammar::*;
pub use self::hedges::*;
pub use self::places::*;
pub use self::requests::*;
pub use self::stances::*;

/// The standard spelling of shorthand, and of contractions typed without their apostrophe.
pub fn respell(word: &str) -> Option<&'static str> {
    Some(match word {
        "dont" | "dnt" | "doesnt" => "do not",
        "didnt" => "did not",
        "cant" | "can't" | "cannot" => "can not",
        "wont" | "won't" => "will not",
        "isnt" | "arent" | "aint" | "wasnt" => "is not",
        "hasnt" | "havent" => "have not",
        "shouldnt" | "mustnt" | "wouldnt" | "couldnt" => "should not",
        "ill" => "i will",
        "im" => "i am",
        "ive" => "i have",
        "youre" | "ur" => "you are",
        "its" | "it's" => "it is",
        "thats" | "that's" => "that is",
        "heres" | "here's" | "there's" => "here is",
        "he's" | "she's" => "he is",
        "whats" | "what's" => "what is",
        "lets" | "let's" => "let us",
        "lemme" => "let me",
        "gonna" => "going to",
        "wanna" => "want to",
        "u" | "ya" => "you",
        "em" => "them",
        "pls" | "plz" | "kindly" => "please",
        "thx" | "ty" | "cheers" => "thanks",
        "okay" | "k" | "kk" | "alright" => "ok",
        "y" | "yep" | "yeah" | "yup" | "yea" | "aye" | "👍" | "✅" | "👌" => "yes",
        "n" | "nope" | "nah" | "naw" | "negative" | "👎" | "❌" | "🛑" | "🚫" | "⛔" | "✋" => "no",
        "nein" | "nicht" | "non" | "nee" | "nej" | "nie" | "não" | "nao" | "nyet" => "no",
        "nvm" | "nevermind" => "never mind",
        "til" | "till" => "until",
        "tmrw" | "tmr" => "tomorrow",
        "tho" => "though",
        "jsut" | "jus" => "just",
        "cna" => "can",
        "msg" => "message",
        "teh" => "the",
        "yse" => "yes",
        "thred" | "thraed" | "therad" => "thread",
        "+" | "&" => "and",
        "ahed" => "ahead",
        "ot" => "to",
        "plase" | "pleae" | "pelase" | "plese" | "pleas" | "plaese" | "pleaes" => "please",
        "subagnet" | "subagents" => "subagent",
        "hes" | "shes" => "he is",
        "theyre" => "they are",
        "->" | "=>" | "→" => "then",
        _ => return None,
    })
}

/// Verbs that mean one action, each with the nouns by which a user refers to it. Speaking comes first.
pub static FAMILIES: [(&List, &List); 7] = [
    (&SPEAK, &SPEECH),
    (&PUSH, &PUSHED_TO),
    (&MERGE, &NONE),
    (&PUBLISH, &NONE),
    (&DEPLOY, &NONE),
    (&END, &NONE),
    (&DELETE, &NONE),
];

/// The first entry, and what follows its comma.
const fn first_entry(entries: &str) -> (&str, &str) {
    let mut bytes = entries.as_bytes();
    while let [byte, rest @ ..] = bytes {
        if *byte == b',' {
            let (entry, _) = entries.split_at(entries.len() - bytes.len());
            return (entry, entries.split_at(entries.len() - rest.len()).1);
        }
        bytes = rest;
    }
    (entries, "")
}

const fn count(entries: &str) -> usize {
    let (mut count, mut rest) = (0, entries);
    while !rest.is_empty() {
        (count, rest) = (count + 1, first_entry(rest).1);
    }
    count
}

const fn split<const COUNT: usize>(mut entries: &'static str) -> [&'static str; COUNT] {
    let mut phrases = [""; COUNT];
    let mut unfilled = phrases.as_mut_slice();
    while let [phrase, rest @ ..] = unfilled {
        (*phrase, entries) = first_entry(entries);
        unfilled = rest;
    }
    phrases
}
