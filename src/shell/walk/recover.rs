//! Guesses at the calls in text that could not be followed.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Context, Walker};

const KEYWORDS: [&str; 10] = ["if", "then", "elif", "else", "while", "until", "do", "{", "}", "!"];

impl Walker<'_> {
    /// Cuts the text at every operator and follows each piece that parses. Nobody knows which quotes pair up, so that
    /// is done twice: with quotes removed, and with quotes as further cuts.
    pub(super) fn recover(&mut self, text: &str, context: &Context) {
        let context = Context { guessed: true, ..context.aside() };
        let text = text.replace("\\\n", "").replace('\\', "").replace("<<", ";").replace(">|", ">").replace(">&", ">");
        let mut seen = HashSet::new();
        for quote in ["", ";"] {
            let text = text.replace(['\'', '"'], quote);
            self.subshell(|walker| {
                for piece in text.split([';', '&', '|', '\n', '(', ')', '`']) {
                    let words = piece.split_whitespace().skip_while(|word| KEYWORDS.contains(word));
                    let piece = words.collect::<Vec<_>>().join(" ").replace("${", "$");
                    let piece: Rc<str> = piece.trim_end_matches(['$', '<', '>', ' ']).into();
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
