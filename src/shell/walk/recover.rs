//! Guesses at the calls in text that could not be followed.

use std::collections::HashSet;
use std::rc::Rc;

use super::context::Context;
use super::walker::Walker;
use crate::shell::program::Language;

const OPERATORS: [char; 7] = [';', '&', '|', '\n', '(', ')', '`'];

/// Words that a command may follow.
const KEYWORDS: [&str; 10] = ["if", "then", "elif", "else", "while", "until", "do", "!", "begin", "always"];

/// Words that end one command and may start the next, as in zsh's `if [[ … ]] { … }`.
const BRACKETS: [&str; 3] = ["{", "}", "]]"];

impl Walker<'_> {
    /// Cuts the text at every operator and follows each piece that parses.
    pub(super) fn recover(&mut self, text: &str, language: Language, context: &Context) {
        let context = Context { guessed: true, ..context.aside() };
        let text = text.replace("\\\n", "");
        let readings = match language {
            Language::OtherShell => vec![cut_outside_quotes(&text)],
            // Nobody knows which quotes pair up, so they are first removed and then taken as further cuts.
            _ => vec![cut_everywhere(&text, ""), cut_everywhere(&text, ";")],
        };
        let mut seen = HashSet::new();
        for pieces in readings {
            self.subshell(|walker| {
                for piece in pieces.iter().flat_map(|piece| commands_in(piece)) {
                    if !walker.stopped
                        && seen.insert(Rc::clone(&piece))
                        && let Ok(list) = walker.tree(&piece)
                    {
                        walker.list(&list, &context);
                    }
                }
            });
        }
    }
}

fn cut_everywhere(text: &str, for_quotes: &str) -> Vec<String> {
    let text = text.replace('\\', "").replace("<<", ";").replace(">|", ">").replace(">&", ">").replace("${", "$");
    text.replace(['\'', '"'], for_quotes).split(OPERATORS).map(str::to_owned).collect()
}

/// For text that is most likely right in its own language, so that its quotes do pair up.
fn cut_outside_quotes(text: &str) -> Vec<String> {
    let mut open_quote = None;
    let mut is_escaped = false;
    let is_cut = |letter: char| {
        match open_quote {
            _ if is_escaped => is_escaped = false,
            _ if letter == '\\' => is_escaped = true,
            Some(quote) if letter == quote => open_quote = None,
            None if matches!(letter, '\'' | '"') => open_quote = Some(letter),
            None => return OPERATORS.contains(&letter),
            Some(_) => {}
        }
        false
    };
    text.split(is_cut).map(str::to_owned).collect()
}

fn commands_in(piece: &str) -> Vec<Rc<str>> {
    let words: Vec<&str> = piece.split_whitespace().collect();
    let command = |words: &[&str]| {
        let words: Vec<&str> = words.iter().copied().skip_while(|word| KEYWORDS.contains(word)).collect();
        Rc::from(words.join(" ").trim_end_matches(['$', '<', '>', '=', ' ']))
    };
    words.split(|word| BRACKETS.contains(word)).map(command).collect()
}
