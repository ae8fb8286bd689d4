//! The commands that change the shell itself.

use std::rc::Rc;

use super::scope::{Value, unknown, unknown_folder};
use super::{Context, Walker};
use crate::shell::parser::is_name;
use crate::shell::word::Word;

/// Whether the operands of this builtin are assignments.
pub fn declares(name: &str) -> bool {
    matches!(name, "export" | "local" | "declare" | "typeset" | "readonly")
}

/// The name and value of `NAME=value`.
pub fn assignment(word: &Word) -> Option<(&str, Word)> {
    let (name, _) = word.prefix().split_once('=').filter(|(name, _)| is_name(name))?;
    Some((name, word.after(name.len() + 1)))
}

impl Walker<'_> {
    /// `words` are those after the name.
    pub(super) fn builtin(&mut self, name: &str, words: &[Word], context: &Context) {
        let mut operands = words.iter().filter(|word| !word.prefix().starts_with('-') || word.literal() == Some("-"));
        match name {
            "cd" => self.change_folder(operands.next()),
            "pushd" => {
                self.spend(self.scope.pushed.len() * 8);
                Rc::make_mut(&mut self.scope.pushed).push(Rc::clone(&self.scope.cwd));
                match operands.next().filter(|word| !word.prefix().starts_with('+')) {
                    Some(folder) => self.change_folder(Some(folder)),
                    None => self.scope.cwd = unknown_folder(),
                }
            }
            "popd" => self.scope.cwd = Rc::make_mut(&mut self.scope.pushed).pop().unwrap_or_else(unknown_folder),
            _ if declares(name) => {
                self.tainted = true;
                operands
                    .filter_map(assignment)
                    .for_each(|(name, value)| self.assign(name, Value::from([value]), context));
            }
            "read" | "mapfile" | "readarray" | "getopts" => self.forget(operands, context),
            "printf" if words.first().is_some_and(|word| word.prefix().starts_with("-v")) => {
                self.tainted = true;
                self.forget(operands.take(1), context);
            }
            "unset" => operands
                .filter_map(Word::literal)
                .for_each(|name| self.assign(name, Value::from([Word::text("")]), context)),
            "alias" => {
                self.tainted = true;
                for (name, text) in operands.filter_map(assignment) {
                    self.spend(self.scope.aliases.len() * 16);
                    Rc::make_mut(&mut self.scope.aliases).insert(name.to_owned(), Rc::new(text));
                }
            }
            "set" if words.first().and_then(Word::literal) == Some("--") => self.scope.positional = Some(words.into()),
            "set" if words.first().is_some_and(|word| word.prefix().starts_with(['-', '+'])) => {}
            "shift" if words.is_empty() && !context.conditional => {
                self.spend(self.scope.positional.iter().flat_map(|words| words.iter()).map(Word::weight).sum());
                self.scope.positional =
                    self.scope.positional.as_ref().and_then(|words| words.get(1..).map(Value::from));
            }
            "set" | "shift" => self.scope.positional = None,
            "source" | "." | "eval" | "hash" | "enable" | "shopt" | "let" | "trap" => self.tainted = true,
            _ => {}
        }
    }

    fn change_folder(&mut self, folder: Option<&Word>) {
        let folder = match folder {
            Some(folder) if folder.literal() == Some("-") => Word::clone(&self.scope.previous),
            Some(folder) => folder.clone(),
            None => self.lookup("HOME").map_or_else(|| unknown("HOME"), |home| Word::join(&home, " ")),
        };
        self.scope.enter(&folder);
    }

    /// The variables now hold something from standard input.
    fn forget<'w>(&mut self, names: impl Iterator<Item = &'w Word>, context: &Context) {
        let was_tainted = self.tainted;
        let mut is_special = false;
        for name in names.filter_map(Word::literal).filter(|name| is_name(name)) {
            is_special |= name == "path" || name.contains(char::is_uppercase);
            let value = Word { sources: context.fed_by.clone(), ..unknown(name) };
            self.assign(name, Value::from([value]), &Context::default());
        }
        self.tainted = was_tainted || is_special;
    }
}
