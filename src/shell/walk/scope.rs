//! What one shell process knows: its folder, variables, functions and aliases.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::shell::ast::Command;
use crate::shell::call::Exported;
use crate::shell::folders::Folders;
use crate::shell::word::Word;

/// One word, or the elements of an array.
pub type Value = Rc<[Word]>;

/// Cheap to copy, since every subshell does.
#[derive(Clone)]
pub struct Scope {
    /// Where the shell is if the last command succeeded.
    pub folders: Folders,
    /// Where it is if that command failed, unless it cannot.
    pub on_failure: Option<Folders>,
    /// Where `return`, `break` and `continue` left from.
    pub left_early: Option<Folders>,
    /// The last command entered a folder that the line itself made.
    pub in_new_folder: bool,
    pub previous: Folders,
    pub pushed: Rc<Vec<Folders>>,
    /// Each value that a variable may have.
    pub variables: Rc<BTreeMap<String, Rc<[Value]>>>,
    pub exported: Exported,
    pub functions: Rc<BTreeMap<String, Rc<Command>>>,
    pub aliases: Rc<BTreeMap<String, Rc<Word>>>,
    /// `$0`, `$1` and so on.
    pub positional: Option<Value>,
    pub options: ShellOptions,
    /// An `exit` may already have ended the shell as a success.
    pub may_have_exited: bool,
    /// The shell is on another machine, whose disk and environment cannot be seen.
    pub is_remote: bool,
}

/// `set -e` is not among them: a client runs the line inside an `&&` list, where a shell ignores it.
#[derive(Clone, Copy, Default)]
pub struct ShellOptions {
    pub pipefail: bool,
    pub nounset: bool,
    pub allexport: bool,
}

impl ShellOptions {
    /// Applies words such as `-euo pipefail` and `+a`.
    pub fn set(&mut self, words: &[Word]) {
        let mut words = words.iter().map_while(Word::literal);
        while let Some(cluster) = words.next().filter(|word| word.starts_with(['-', '+']) && *word != "--") {
            let is_on = cluster.starts_with('-');
            for letter in cluster.chars().skip(1).take_while(|letter| *letter != '-') {
                let name = if letter == 'o' { words.next() } else { None };
                match (letter, name) {
                    (_, Some("pipefail")) => self.pipefail = is_on,
                    ('u', _) | (_, Some("nounset")) => self.nounset = is_on,
                    ('a', _) | (_, Some("allexport")) => self.allexport = is_on,
                    _ => {}
                }
            }
        }
    }
}

impl Scope {
    pub fn new(cwd: &str) -> Scope {
        Scope {
            folders: if cwd.starts_with('/') { Folders::one(Word::text(cwd)) } else { Folders::unknown() },
            on_failure: None,
            left_early: None,
            in_new_folder: false,
            previous: Folders::unknown(),
            pushed: Rc::default(),
            variables: Rc::default(),
            exported: Rc::default(),
            functions: Rc::default(),
            aliases: Rc::default(),
            positional: None,
            options: ShellOptions::default(),
            may_have_exited: false,
            is_remote: false,
        }
    }

    /// Goes on whether the last command failed or not.
    pub fn ignore_status(&mut self) {
        if let Some(failed) = self.on_failure.take() {
            self.folders = self.folders.union(&failed);
        }
    }

    /// Ends a function or a round of a loop.
    pub fn rejoin(&mut self) {
        if let Some(left) = self.left_early.take() {
            self.folders = self.folders.union(&left);
            self.on_failure = Some(self.on_failure.as_ref().unwrap_or(&left).union(&left));
        }
    }

    /// The folder, when there is just one, it is known, and it is on this machine.
    pub fn cwd(&self) -> Option<&str> {
        match self.folders.paths() {
            [only] if !self.is_remote => only.literal(),
            _ => None,
        }
    }
}
