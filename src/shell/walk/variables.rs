//! Reading and setting variables.

use std::rc::Rc;

use super::context::Context;
use super::scope::Value;
use super::walker::Walker;
use crate::shell::ast::Variable;
use crate::shell::parser::is_name;
use crate::shell::remote::REMOTE_HOME;
use crate::shell::word::{Gap, Nature, Word};

/// How many values one variable may have after branches.
const MAX_VALUES: usize = 64;

/// A shell sets these itself.
const ALWAYS_SET: [&str; 12] = [
    "RANDOM",
    "UID",
    "EUID",
    "PPID",
    "USER",
    "SECONDS",
    "LINENO",
    "OSTYPE",
    "HOSTNAME",
    "BASHPID",
    "BASH_SOURCE",
    "REPLY",
];

/// The variables that stand for gaps in text that is read again as commands.
const STAND_INS: [(&str, Gap); 4] =
    [("_word", Gap::Operand), ("_words", Gap::Anything), ("_job", Gap::Job), ("_unlisted", Gap::Unlisted)];

pub fn stand_in(gap: Gap) -> &'static str {
    let wanted = match gap {
        Gap::Pipe => Gap::Operand,
        Gap::Options => Gap::Anything,
        other => other,
    };
    STAND_INS.iter().find(|(_, gap)| *gap == wanted).map_or("_words", |(name, _)| name)
}

/// A value that only running the line would tell.
pub fn unknown(name: &str) -> Word {
    Word::gap(&format!("${name}"), gap_named(name))
}

/// Stands for more values than are tried. Numbers can be neither options nor a way out of a folder.
pub fn too_many<'w>(name: &str, values: impl IntoIterator<Item = &'w Word>) -> Word {
    let is_number = |value: &Word| value.literal().is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
    let spells_nothing = |value: &Word| is_number(value) || value.is_all_gaps() && !value.holds(Gap::Unlisted);
    Word::gap(&format!("${name}"), if values.into_iter().all(spells_nothing) { Gap::Operand } else { Gap::Unlisted })
}

/// What a variable of this name is likely to hold.
fn gap_named(name: &str) -> Gap {
    const OPTIONS: [&str; 4] = ["flag", "opt", "args", "force"];
    const OPERANDS: [&str; 22] = [
        "file", "path", "dir", "folder", "branch", "name", "sha", "hash", "commit", "ref", "rev", "remote", "tag",
        "url", "id", "target", "base", "head", "tmp", "temp", "out", "log",
    ];
    if let Some((_, gap)) = STAND_INS.iter().find(|(stand_in, _)| *stand_in == name) {
        return *gap;
    }
    let name = name.to_lowercase();
    if name == "!" {
        Gap::Job
    } else if name == "@" || name == "*" || OPTIONS.iter().any(|hint| name.contains(hint)) {
        Gap::Options
    } else if name.len() == 1 || OPERANDS.iter().any(|hint| name.contains(hint)) {
        Gap::Operand
    } else {
        Gap::Anything
    }
}

/// The name under which one reading of `${name[subscript]}` is kept while a command is spelled out.
pub fn key(variable: &Variable) -> String {
    match &variable.subscript {
        Some(subscript) => format!("{}[{subscript}]", variable.name),
        None => variable.name.clone(),
    }
}

impl Walker<'_> {
    pub(super) fn home(&self) -> &str {
        if self.scope.is_remote { REMOTE_HOME } else { self.start.home }
    }

    /// A variable with several values is a gap.
    pub(super) fn lookup(&self, name: &str) -> Option<Value> {
        let one = |word: Word| Some(Value::from([word]));
        if let Some(values) = self.scope.variables.get(name) {
            return if let [value] = &**values { Some(Rc::clone(value)) } else { one(unknown(name)) };
        }
        let positional = self.scope.positional.as_ref();
        if let Ok(index) = name.parse::<usize>() {
            return one(positional?.get(index).cloned().unwrap_or_else(|| Word::text("")));
        }
        match name {
            "@" | "*" => positional?.get(1..).map(Value::from),
            "PWD" => one(self.scope.folders.as_word()),
            "OLDPWD" => one(self.scope.previous.as_word()),
            "IFS" => one(Word::text(" \t\n")),
            "HOME" if !self.home().is_empty() => one(Word::text(self.home())),
            _ if self.scope.is_remote => None,
            _ => one(Word::text(&(self.start.variable)(name)?)),
        }
    }

    /// Each value that this use of a variable may have, where the line spells them.
    pub(super) fn readings(&self, variable: &Variable) -> Option<Rc<[Value]>> {
        if let Some(values) = self.scope.variables.get(&key(variable)) {
            return Some(Rc::clone(values));
        }
        let subscript = variable.subscript.as_ref()?;
        let mut elements: Vec<Value> = Vec::new();
        for array in self.scope.variables.get(&variable.name)?.iter() {
            // Bash counts from 0 and zsh from 1.
            let wanted = match subscript.parse::<usize>() {
                Ok(index) => index.saturating_sub(1)..array.len().min(index.saturating_add(1)),
                Err(_) => 0..array.len(),
            };
            elements.extend(array.get(wanted).unwrap_or_default().iter().map(|word| Value::from([word.clone()])));
        }
        (!elements.is_empty()).then(|| elements.into())
    }

    /// A variable that nothing is known about is taken to be unset if it has a fallback, since that is one way it runs.
    pub(super) fn variable(&mut self, variable: &Variable, context: &Context) -> Value {
        let fallback = variable.fallback.as_ref().map(|parts| self.expand_text(parts, context));
        // A fallback may assign, and a subscript may run what it holds.
        self.tainted |= fallback.is_some() || variable.subscript.is_some() || variable.edited;
        let value = match (&variable.subscript, self.readings(variable).as_deref()) {
            (None, _) => self.lookup(&variable.name),
            (Some(_), Some([only])) => Some(Rc::clone(only)),
            (Some(_), _) => None,
        };
        let is_empty = value.as_ref().is_none_or(|value| value.iter().all(|word| word.literal() == Some("")));
        if let Some(fallback) = fallback.filter(|fallback| is_empty && fallback.literal() != Some("")) {
            return Value::from([fallback]);
        }
        let value = value.unwrap_or_else(|| Value::from([self.absent(variable)]));
        if variable.required {
            self.mark_checked(&value);
        }
        if variable.edited {
            return Value::from([self.without_checked(&edited(&value, variable))]);
        }
        if variable.modifiers.is_empty() && value.iter().all(|word| word.unset_variables().next().is_none()) {
            return value;
        }
        value.iter().map(|word| modified(self.without_checked(word), variable)).collect()
    }

    /// The gap for a variable that the line does not set.
    fn absent(&self, variable: &Variable) -> Word {
        let name = variable.name.as_str();
        if variable.subscript.is_some() {
            return Word::gap(&variable.shown, Gap::Operand);
        }
        if self.past_limit {
            return Word::gap(&variable.shown, Gap::Unlisted);
        }
        let is_set_elsewhere = !is_name(name)
            || ALWAYS_SET.contains(&name)
            || STAND_INS.iter().any(|(stand_in, _)| *stand_in == name)
            || self.scope.is_remote;
        let stops_if_unset = self.scope.options.nounset && variable.fallback.is_none();
        let nature = if is_set_elsewhere || stops_if_unset { Nature::Unknown } else { Nature::Unset };
        Word::new(&variable.shown, nature(gap_named(name)))
    }

    pub(super) fn mark_checked(&mut self, words: &[Word]) {
        self.checked_variables.extend(words.iter().flat_map(Word::unset_variables).map(str::to_owned));
    }

    fn without_checked(&self, word: &Word) -> Word {
        let mut word = word.clone();
        for piece in &mut word.pieces {
            if let Nature::Unset(gap) = piece.nature
                && piece.unset_variable().is_some_and(|name| self.checked_variables.contains(name))
            {
                piece.nature = Nature::Unknown(gap);
            }
        }
        word
    }

    pub(super) fn assign(&mut self, name: &str, value: Value) {
        self.tainted = true;
        if let Some(earlier) = self.scope.variables.get(name) {
            self.overwritten.push((name.to_owned(), Rc::clone(earlier)));
        }
        // What came from the environment is exported already.
        if self.scope.options.allexport || !self.scope.is_remote && (self.start.variable)(name).is_some() {
            self.export(name);
        }
        self.bind(name, Rc::new([value]));
    }

    /// Ends commands that may not have run: each variable that they set may also have any value that they replaced.
    /// `mark` is how long `overwritten` was before them.
    pub(super) fn keep_earlier_values(&mut self, mark: usize) {
        let replaced = self.overwritten.get(mark..).unwrap_or_default().to_vec();
        for (name, earlier) in replaced.into_iter().rev() {
            let current = self.scope.variables.get(&name).cloned().unwrap_or_default();
            let is_new = |value: &&Value| !current.iter().any(|known| is_same(known, value));
            let mut values: Vec<Value> = earlier.iter().filter(is_new).chain(current.iter()).cloned().collect();
            if values.len() > MAX_VALUES {
                values = vec![Value::from([too_many(&name, values.iter().flat_map(|value| value.iter()))])];
            }
            if self.spend(earlier.len() * current.len()).is_none() {
                return;
            }
            self.bind(&name, values.into());
        }
    }

    pub(super) fn bind(&mut self, name: &str, values: Rc<[Value]>) {
        if self.spend(copy_cost(&self.scope.variables, self.scope.variables.len())).is_some() {
            Rc::make_mut(&mut self.scope.variables).insert(name.to_owned(), values);
        }
        if self.scope.exported.contains_key(name) {
            self.export(name);
        }
    }

    pub(super) fn export(&mut self, name: &str) {
        let value = if self.scope.variables.contains_key(name) { self.lookup(name) } else { None };
        let value = value.map(|words| Rc::new(Word::join(&words, " ")));
        let weight = value.as_ref().map_or(0, |value| value.weight());
        if self.spend(weight + copy_cost(&self.scope.exported, self.scope.exported.len())).is_some() {
            Rc::make_mut(&mut self.scope.exported).insert(name.into(), value);
        }
    }

    pub(super) fn unexport(&mut self, name: &str) {
        if self.spend(copy_cost(&self.scope.exported, self.scope.exported.len())).is_some() {
            Rc::make_mut(&mut self.scope.exported).remove(name);
        }
    }
}

fn is_same(first: &Value, second: &Value) -> bool {
    first.iter().map(|word| &word.pieces).eq(second.iter().map(|word| &word.pieces))
}

/// A table is copied before a change only while a subshell or a call shares it.
fn copy_cost<T>(table: &Rc<T>, entries: usize) -> usize {
    if Rc::strong_count(table) > 1 { entries * 16 } else { 64 }
}

/// The result is not worked out, but a value that is empty, or may be, stays so.
fn edited(value: &[Word], variable: &Variable) -> Word {
    let whole = Word::join(value, " ");
    let mut result = match whole.without_unset().literal() {
        Some("") if whole.has_gap() => Word::new(&variable.shown, Nature::Unset(Gap::Operand)),
        Some("") => Word::text(""),
        _ => Word::gap(&variable.shown, if whole.holds(Gap::Unlisted) { Gap::Unlisted } else { Gap::Operand }),
    };
    result.sources = whole.sources;
    result
}

/// Applies zsh's path modifiers.
fn modified(word: Word, variable: &Variable) -> Word {
    if variable.modifiers.is_empty() {
        return word;
    }
    let Some(mut path) = word.literal() else { return Word::gap(&variable.shown, Gap::Operand) };
    for modifier in variable.modifiers.chars() {
        path = match (modifier, path.trim_end_matches('/').rsplit_once('/')) {
            ('h', Some(("", _))) => "/",
            ('h', Some((folder, _))) => folder,
            ('h', None) => ".",
            ('t', Some((_, name))) => name,
            ('r', _) => {
                path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(path, |(root, _)| root)
            }
            _ => path,
        };
    }
    Word::text(path)
}
