//! Follows a parsed line as a shell would, without running anything, and records each call.

mod braces;
mod builtins;
mod expand;
mod flow;
mod launch;
mod output;
mod recover;
mod scope;
mod simple;

use std::ops::Range;
use std::rc::Rc;

use super::ast::{Command, Kind, List};
use super::word::Word;
use super::{Call, Line, Programs, Start, parser};
use scope::Scope;

/// How deep commands, expansions, wrappers and shell text may nest, all counted together.
const MAX_DEPTH: usize = 48;

/// How many ways one command is spelled out from variables with several values.
const MAX_COMBINATIONS: usize = 64;

/// Work is counted in bytes made or copied, so that time and memory stay linear in the line.
const BASE_FUEL: usize = 8 << 20;
const FUEL_PER_BYTE: usize = 16;
const FUEL_PER_CALL: usize = 2048;

/// What a command prints, where the line shows it.
type Output = Option<Word>;

/// The calls of a shell tool's command line.
pub fn read(text: &str, start: &Start, programs: &dyn Programs) -> Line {
    let source = Rc::from(text);
    let mut walker = Walker::new(start, programs, text.len());
    walker.top = Some(Rc::clone(&source));
    let list = walker.line(
        &source,
        &Context { decides_exit: !start.background, background: start.background, ..Context::default() },
    );
    let mut line = walker.finish();
    let runs_once = line.unparsed.is_none() && list.is_some_and(|list| is_one_pipeline(text, &list, &line.calls));
    if let Some(first) = line.calls.first_mut() {
        first.runs_once = runs_once && !first.background && !first.words.iter().any(|word| word.respelled);
    }
    line
}

/// The calls of several lines, each in a shell of its own.
pub(super) fn read_all(texts: &[String], start: &Start, programs: &dyn Programs) -> Line {
    let mut walker = Walker::new(start, programs, texts.iter().map(String::len).sum());
    for text in texts {
        walker.subshell(|walker| walker.line(&Rc::from(text.as_str()), &Context::default()));
    }
    walker.finish()
}

/// Whether the text is nothing but its first call, piped through simple commands that start no others.
fn is_one_pipeline(text: &str, list: &List, calls: &[Call]) -> bool {
    let [statement] = list.as_slice() else { return false };
    let [pipeline] = statement.pipelines.as_slice() else { return false };
    pipeline.commands.first().is_some_and(|first| first.span.start == text.len() - text.trim_start().len())
        && !pipeline.pipes_errors
        && pipeline.commands.len() == calls.len()
        && pipeline.commands.iter().all(|command| matches!(command.kind, Kind::Simple { .. }))
        && calls.iter().all(|call| call.wrappers.is_empty())
        && calls.first().is_some_and(|first| first.fed_by.is_empty())
}

/// What a command takes over from the commands around it.
#[derive(Clone, Default)]
struct Context {
    wrappers: Vec<String>,
    env: Rc<Vec<(String, Word)>>,
    /// Standard input, where the line shows it.
    input: Option<Rc<Word>>,
    fed_by: Vec<Range<usize>>,
    decides_exit: bool,
    /// The command may not run, so a variable that it sets may keep its old value.
    conditional: bool,
    in_loop: bool,
    background: bool,
    guessed: bool,
}

impl Context {
    /// For a command whose failure the line's exit status does not show.
    fn aside(&self) -> Context {
        Context { decides_exit: false, ..self.clone() }
    }
}

struct Walker<'a> {
    start: &'a Start<'a>,
    programs: &'a dyn Programs,
    /// The text that calls' spans point into.
    top: Option<Rc<str>>,
    line: Line,
    scope: Scope,
    /// Functions not called so far. Their bodies still count, since a trap or a run-time word may call them.
    uncalled: Vec<Rc<Command>>,
    calling: Vec<Rc<Command>>,
    /// The calls in `>(…)` that wait for the call that writes to them.
    listeners: Vec<Range<usize>>,
    tainted: bool,
    combinations: usize,
    depth: usize,
    fuel: usize,
    /// A limit was passed, and nothing more is followed.
    stopped: bool,
    /// Fuel for reading the words alone after that.
    reserve: usize,
}

impl<'a> Walker<'a> {
    fn new(start: &'a Start<'a>, programs: &'a dyn Programs, length: usize) -> Self {
        let fuel = length.saturating_mul(FUEL_PER_BYTE).saturating_add(BASE_FUEL);
        Walker {
            start,
            programs,
            top: None,
            line: Line::default(),
            scope: Scope::new(start.cwd),
            uncalled: Vec::new(),
            calling: Vec::new(),
            listeners: Vec::new(),
            tainted: false,
            combinations: 1,
            depth: 0,
            fuel,
            stopped: false,
            reserve: fuel,
        }
    }

    fn line(&mut self, source: &Rc<str>, context: &Context) -> Option<List> {
        let scope = self.scope.clone();
        let list = self.parse(source, context);
        if let Some(list) = &list {
            self.list(list, context);
        }
        while let Some(body) = self.uncalled.pop() {
            self.subshell(|walker| walker.function(&body, None, &context.aside()));
        }
        if self.stopped && self.reserve > 0 {
            (self.scope, self.stopped, self.fuel) = (scope, false, std::mem::take(&mut self.reserve));
            self.recover(source, context);
        }
        list
    }

    /// Text that does not parse still gives up guesses at its calls.
    fn parse(&mut self, source: &Rc<str>, context: &Context) -> Option<List> {
        self.spend(source.len())?;
        match self.tree(source) {
            Ok(list) => return Some(list),
            Err(why) => drop(self.line.unparsed.get_or_insert(why)),
        }
        if !self.stopped {
            self.recover(source, context);
        }
        None
    }

    /// Text that is too large to parse leaves the rest of the line unread.
    fn tree(&mut self, source: &Rc<str>) -> Result<List, String> {
        parser::parse(source).inspect_err(|why| {
            if why == parser::TOO_LARGE {
                self.stop(why);
                self.reserve = 0;
            }
        })
    }

    fn finish(mut self) -> Line {
        if self.stopped {
            self.line.calls.push(Call { guessed: true, unread: true, ..Call::default() });
        }
        if let [only] = self.line.calls.as_mut_slice() {
            only.lone = self.line.unparsed.is_none();
        }
        self.line
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        match self.fuel.checked_sub(cost) {
            Some(left) => self.fuel = left,
            None => self.stop("it expands to too much"),
        }
        (!self.stopped).then_some(())
    }

    fn stop(&mut self, why: &str) {
        self.stopped = true;
        self.line.unparsed.get_or_insert_with(|| why.to_owned());
    }

    fn nested<T>(&mut self, follow: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.stop("it nests too deep");
        }
        self.spend(64)?;
        self.depth += 1;
        let result = follow(self);
        self.depth -= 1;
        result
    }

    fn subshell<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scope.clone();
        let result = follow(self);
        self.scope = scope;
        result
    }
}
