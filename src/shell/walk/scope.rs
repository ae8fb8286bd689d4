//! What one shell process knows: its folder, variables, functions and aliases.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Context, MAX_COMBINATIONS, Walker};
use crate::shell::ast::Command;
use crate::shell::files::absolute;
use crate::shell::word::{Gap, Nature, Word};

const MAX_PATH_BYTES: usize = 4096;

/// One word, or the elements of an array.
pub type Value = Rc<[Word]>;

/// Cheap to copy, since every subshell does.
#[derive(Clone)]
pub struct Scope {
    pub cwd: Rc<Word>,
    pub previous: Rc<Word>,
    pub pushed: Rc<Vec<Rc<Word>>>,
    /// Each value that a variable may have.
    pub variables: Rc<BTreeMap<String, Rc<[Value]>>>,
    pub functions: Rc<BTreeMap<String, Rc<Command>>>,
    pub aliases: Rc<BTreeMap<String, Rc<Word>>>,
    /// `$0`, `$1` and so on.
    pub positional: Option<Value>,
}

impl Scope {
    pub fn new(cwd: &str) -> Scope {
        Scope {
            cwd: if cwd.starts_with('/') { Rc::new(Word::text(cwd)) } else { unknown_folder() },
            previous: unknown_folder(),
            pushed: Rc::default(),
            variables: Rc::default(),
            functions: Rc::default(),
            aliases: Rc::default(),
            positional: None,
        }
    }

    pub fn enter(&mut self, folder: &Word) {
        let folder = Some(absolute(folder, &self.cwd)).filter(|folder| folder.weight() <= MAX_PATH_BYTES);
        self.previous = std::mem::replace(&mut self.cwd, folder.map_or_else(unknown_folder, Rc::new));
    }
}

pub fn unknown_folder() -> Rc<Word> {
    Rc::new(Word::new("$PWD", Nature::Unknown(Gap::Operand)))
}

/// A value that only running the line would tell.
pub fn unknown(name: &str) -> Word {
    Word::new(&format!("${name}"), Nature::Unknown(gap_named(name)))
}

/// What a variable of this name is likely to hold.
fn gap_named(name: &str) -> Gap {
    const OPTIONS: [&str; 4] = ["flag", "opt", "args", "force"];
    const OPERANDS: [&str; 22] = [
        "file", "path", "dir", "folder", "branch", "name", "sha", "hash", "commit", "ref", "rev", "remote", "tag",
        "url", "id", "target", "base", "head", "tmp", "temp", "out", "log",
    ];
    let name = name.to_lowercase();
    if name == "@" || name == "*" || OPTIONS.iter().any(|hint| name.contains(hint)) {
        Gap::Options
    } else if name.len() == 1 || OPERANDS.iter().any(|hint| name.contains(hint)) {
        Gap::Operand
    } else {
        Gap::Anything
    }
}

impl Walker<'_> {
    pub(super) fn lookup(&self, name: &str) -> Option<Value> {
        let one = |word: Word| Some(Value::from([word]));
        if let Some(values) = self.scope.variables.get(name) {
            return if let [value] = &**values { Some(Rc::clone(value)) } else { one(unknown(name)) };
        }
        let positional = self.scope.positional.as_ref();
        match (name, name.parse::<usize>()) {
            (_, Ok(index)) => one(positional?.get(index).cloned().unwrap_or_else(|| Word::text(""))),
            ("@" | "*", _) => positional?.get(1..).map(Value::from),
            ("PWD", _) => one(Word::clone(&self.scope.cwd)),
            ("OLDPWD", _) => one(Word::clone(&self.scope.previous)),
            ("IFS", _) => one(Word::text(" \t\n")),
            ("HOME", _) if !self.start.home.is_empty() => one(Word::text(self.start.home)),
            _ => one(Word::text(&(self.start.variable)(name)?)),
        }
    }

    pub(super) fn assign(&mut self, name: &str, value: Value, context: &Context) {
        self.tainted = true;
        let mut values = Vec::new();
        if context.conditional {
            values.extend(self.scope.variables.get(name).into_iter().flat_map(|values| values.iter().cloned()));
        }
        values.push(value);
        if values.len() > MAX_COMBINATIONS {
            values = vec![Value::from([unknown(name)])];
        }
        self.bind(name, values.into());
    }

    pub(super) fn bind(&mut self, name: &str, values: Rc<[Value]>) {
        // A subshell may be about to copy the table.
        if self.spend(self.scope.variables.len() * 16).is_some() {
            Rc::make_mut(&mut self.scope.variables).insert(name.to_owned(), values);
        }
    }
}
