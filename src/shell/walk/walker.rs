//! The state of one walk, and its limits.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::scope::{Scope, Value};
use crate::shell::ast::Command;
use crate::shell::file_use::FilePath;
use crate::shell::line::Line;
use crate::shell::program::Programs;
use crate::shell::start::Start;
use crate::shell::word::Word;

/// How deep commands, expansions, wrappers and shell text may nest, all counted together.
const MAX_DEPTH: usize = 48;

/// How many ways one command is spelled out from lists and from variables with several values.
pub const MAX_COMBINATIONS: usize = 512;

/// Work is counted in bytes made or copied, so that time and memory stay linear in the line.
const BASE_FUEL: usize = 16 << 20;
const FUEL_PER_BYTE: usize = 16;

/// What a command prints, where the line shows it.
pub type Output = Option<Word>;

pub struct Walker<'a> {
    pub start: &'a Start<'a>,
    pub programs: &'a dyn Programs,
    pub is_folder: &'a dyn Fn(&str) -> bool,
    /// The text that calls' spans point into.
    pub top: Option<Rc<str>>,
    pub line: Line,
    pub scope: Scope,
    /// Functions not called so far. Their bodies still count, since a trap or a run-time word may call them.
    pub uncalled: Vec<Rc<Command>>,
    pub calling: Vec<Rc<Command>>,
    /// The calls in `>(…)` that wait for the call that writes to them.
    pub listeners: Vec<Range<usize>>,
    /// Each variable that was assigned to, with the values that it had before.
    pub overwritten: Vec<(String, Rc<[Value]>)>,
    /// Variables that the line does not set but looks at, as `${NAME:?}` does, so they are not empty by accident.
    pub checked_variables: BTreeSet<String>,
    /// The paths of the line's `-d` tests.
    pub tested_folders: Vec<FilePath>,
    /// The calls that print a new temporary path.
    pub temporary_paths: BTreeSet<usize>,
    pub pipes: usize,
    pub has_jobs: bool,
    pub tainted: bool,
    pub combinations: usize,
    depth: usize,
    pub fuel: usize,
    /// Text for other machines has fuel of its own, so that it cannot keep the rest of the line from being read.
    pub remote_fuel: usize,
    /// A limit was passed, and nothing more is followed.
    pub stopped: bool,
    /// Fuel for reading the words alone after that.
    pub reserve: usize,
    /// The words are being read alone, so a variable may have a value that the line spells and the walk missed.
    pub past_limit: bool,
}

impl<'a> Walker<'a> {
    pub fn new(
        start: &'a Start<'a>,
        programs: &'a dyn Programs,
        is_folder: &'a dyn Fn(&str) -> bool,
        length: usize,
    ) -> Self {
        let fuel = length.saturating_mul(FUEL_PER_BYTE).saturating_add(BASE_FUEL);
        Walker {
            start,
            programs,
            is_folder,
            top: None,
            line: Line::default(),
            scope: Scope::new(start.cwd),
            uncalled: Vec::new(),
            calling: Vec::new(),
            listeners: Vec::new(),
            overwritten: Vec::new(),
            checked_variables: BTreeSet::new(),
            tested_folders: Vec::new(),
            temporary_paths: BTreeSet::new(),
            pipes: 0,
            has_jobs: false,
            tainted: false,
            combinations: 1,
            depth: 0,
            fuel,
            remote_fuel: fuel,
            stopped: false,
            reserve: fuel,
            past_limit: false,
        }
    }

    /// `None` once a limit is passed.
    pub fn spend(&mut self, cost: usize) -> Option<()> {
        match self.fuel.checked_sub(cost) {
            Some(left) => self.fuel = left,
            None => self.stop("it expands to too much"),
        }
        (!self.stopped).then_some(())
    }

    pub fn stop(&mut self, why: &str) {
        self.stopped = true;
        self.line.unparsed.get_or_insert_with(|| why.to_owned());
    }

    pub fn nested<T>(&mut self, follow: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.stop("it nests too deep");
        }
        self.spend(64)?;
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        result
    }

    pub fn subshell<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope.clone();
        let mark = self.overwritten.len();
        let result = follow(self);
        self.overwritten.truncate(mark);
        self.scope = scope;
        result
    }
}
