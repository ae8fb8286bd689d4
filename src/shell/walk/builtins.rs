//! The commands that change the shell itself.

use std::rc::Rc;

use super::context::Context;
use super::directory::Dots;
use super::scope::Value;
use super::variables::unknown;
use super::walker::{Output, Walker};
use crate::shell::folders::either;
use crate::shell::parser::is_name;
use crate::shell::word::{Gap, Word};

/// Whether the operands of this builtin are assignments.
pub fn declares(name: &str) -> bool {
    matches!(name, "export" | "local" | "declare" | "typeset" | "readonly")
}

/// The name and value of `NAME=value`.
pub fn assignment(word: &Word) -> Option<(&str, Word)> {
    let (name, _) = word.prefix().split_once('=').filter(|(name, _)| is_name(name))?;
    Some((name, word.after(name.len() + 1)))
}

fn operands(words: &[Word]) -> impl Iterator<Item = &Word> {
    words.iter().filter(|word| !word.prefix().starts_with('-') || word.literal() == Some("-"))
}

fn has_option(words: &[Word], letter: char) -> bool {
    words.iter().filter_map(Word::literal).any(|word| word.starts_with('-') && word.contains(letter))
}

impl Walker<'_> {
    /// `words` are those after the name.
    pub(super) fn builtin(&mut self, name: &str, words: &[Word], context: &Context) -> Output {
        let first = operands(words).next();
        match name {
            "cd" | "chdir" if has_option(words, 'P') => self.change_folder(first, Dots::Followed, context),
            "cd" | "chdir" => self.change_folder(first, Dots::Folded, context),
            "pushd" => self.push_folder(first, context),
            "popd" => self.pop_folder(),
            "[" | "test" => self.test(words),
            "true" | ":" | "echo" => self.scope.on_failure = None,
            "exit" | "return" | "break" | "continue" => self.leave(name, first),
            _ if declares(name) => self.declare(name, words),
            "read" | "mapfile" | "readarray" | "getopts" => self.forget(operands(words), context),
            "printf" if words.first().is_some_and(|word| word.prefix().starts_with("-v")) => {
                self.tainted = true;
                self.forget(operands(words).take(1), context);
            }
            "unset" => {
                for name in operands(words).filter_map(Word::literal) {
                    self.assign(name, Value::from([Word::text("")]));
                    self.unexport(name);
                }
            }
            "alias" => {
                self.tainted = true;
                for (name, text) in operands(words).filter_map(assignment) {
                    self.spend(self.scope.aliases.len() * 16);
                    Rc::make_mut(&mut self.scope.aliases).insert(name.to_owned(), Rc::new(text));
                }
            }
            "set" if words.first().and_then(Word::literal) == Some("--") => self.scope.positional = Some(words.into()),
            "set" if words.first().is_some_and(|word| word.prefix().starts_with(['-', '+'])) => {
                self.set_options(words, context);
            }
            "setopt" => {
                for name in words.iter().filter_map(Word::literal) {
                    self.set_options(&[Word::text("-o"), Word::text(&name.to_lowercase().replace('_', ""))], context);
                }
            }
            "shift" if words.is_empty() && !context.conditional => {
                self.spend(self.scope.positional.iter().flat_map(|words| words.iter()).map(Word::weight).sum());
                self.scope.positional =
                    self.scope.positional.as_ref().and_then(|words| words.get(1..).map(Value::from));
            }
            "set" | "shift" => self.scope.positional = None,
            "jobs" if has_option(words, 'p') => return Some(Word::gap("${JOBS}", Gap::Job)),
            "source" | "." | "eval" | "hash" | "enable" | "shopt" | "let" | "trap" => self.tainted = true,
            _ => {}
        }
        None
    }

    /// `words` are what `test`, `[` or `[[` is given.
    pub(super) fn test(&mut self, words: &[Word]) {
        self.mark_checked(words);
        if let [option, path, end @ ..] = words
            && matches!(option.literal(), Some("-d" | "-e"))
            && end.iter().all(|word| word.literal() == Some("]"))
        {
            self.test_folder(path);
        }
    }

    fn leave(&mut self, name: &str, status: Option<&Word>) {
        if name == "exit" {
            let is_failure = status.and_then(|word| word.literal()?.parse::<u8>().ok()).is_some_and(|code| code != 0);
            self.scope.may_have_exited |= !is_failure;
        } else {
            self.scope.left_early = either(self.scope.left_early.take(), Some(self.scope.folders.clone()));
        }
        self.scope.folders = self.scope.folders.unreachable();
        self.scope.on_failure = None;
    }

    fn declare(&mut self, builtin: &str, words: &[Word]) {
        self.tainted = true;
        self.scope.on_failure = None;
        for word in operands(words) {
            let name = match assignment(word) {
                Some((name, value)) => {
                    self.assign(name, Value::from([value]));
                    name
                }
                None => word.prefix(),
            };
            if builtin == "export" && has_option(words.get(..1).unwrap_or_default(), 'n') {
                self.unexport(name);
            } else if is_name(name) && (builtin == "export" || has_option(words.get(..2).unwrap_or_default(), 'x')) {
                self.export(name);
            }
        }
    }

    /// A `set` that may not run cannot be relied on to show a failure, unless the line's success proves that it ran.
    fn set_options(&mut self, words: &[Word], context: &Context) {
        let had_pipefail = self.scope.options.pipefail;
        self.scope.options.set(words);
        if context.conditional && !context.passes_with_line {
            self.scope.options.pipefail &= had_pipefail;
        }
        self.scope.on_failure = None;
    }

    /// The variables now hold something from standard input.
    fn forget<'w>(&mut self, names: impl Iterator<Item = &'w Word>, context: &Context) {
        let was_tainted = self.tainted;
        let mut is_special = false;
        for name in names.filter_map(Word::literal).filter(|name| is_name(name)) {
            is_special |= name == "path" || name.contains(char::is_uppercase);
            let value = Word { sources: context.fed_by.clone(), ..unknown(name) };
            self.assign(name, Value::from([value]));
        }
        self.tainted = was_tainted || is_special;
    }
}
