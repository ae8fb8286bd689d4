//! A whole line, from its text to its calls.

use std::rc::Rc;

use super::context::Context;
use super::pipes;
use super::walker::Walker;
use crate::shell::ast::{Kind, List};
use crate::shell::call::Call;
use crate::shell::line::Line;
use crate::shell::parser::{self, ParseError};
use crate::shell::program::{Language, Programs};
use crate::shell::start::Start;

/// As [`read_on_disk`], taking every folder that the line names to exist.
pub fn read(text: &str, start: &Start, programs: &dyn Programs) -> Line {
    read_on_disk(text, start, programs, &|_| true)
}

/// The calls of a shell tool's command line. `is_folder` tells which `cd` will succeed.
pub fn read_on_disk(text: &str, start: &Start, programs: &dyn Programs, is_folder: &dyn Fn(&str) -> bool) -> Line {
    let source = Rc::from(text);
    let mut walker = Walker::new(start, programs, is_folder, text.len());
    walker.top = Some(Rc::clone(&source));
    let context = Context {
        decides_exit: !start.background,
        passes_with_line: !start.background,
        background: start.background,
        ..Context::default()
    };
    let list = walker.whole_line(&source, &context);
    let mut line = walker.finish();
    let runs_once = line.unparsed.is_none() && list.is_some_and(|list| is_one_pipeline(text, &list, &line));
    if let Some(first) = line.calls.first_mut() {
        first.runs_once = runs_once && !first.background && !first.words.iter().any(|word| word.respelled);
    }
    line
}

/// The calls of several lines, each in a shell of its own.
pub fn read_all(texts: &[String], start: &Start, programs: &dyn Programs, is_folder: &dyn Fn(&str) -> bool) -> Line {
    let mut walker = Walker::new(start, programs, is_folder, texts.iter().map(String::len).sum());
    for text in texts {
        walker.subshell(|walker| walker.whole_line(&Rc::from(text.as_str()), &Context::default()));
    }
    walker.finish()
}

/// Whether the text is nothing but its first call, piped through simple commands that start no others.
fn is_one_pipeline(text: &str, list: &List, line: &Line) -> bool {
    let [statement] = list.as_slice() else { return false };
    let [pipeline] = statement.pipelines.as_slice() else { return false };
    pipeline.commands.first().is_some_and(|first| first.span.start == text.len() - text.trim_start().len())
        && !pipeline.pipes_errors
        && pipeline.commands.len() == line.own_calls().count()
        && pipeline.commands.iter().all(|command| matches!(command.kind, Kind::Simple { .. }))
        && line.own_calls().all(|(_, call)| call.wrappers.is_empty())
        && line.calls.first().is_some_and(|first| first.fed_by.is_empty())
}

impl Walker<'_> {
    fn whole_line(&mut self, source: &Rc<str>, context: &Context) -> Option<List> {
        let scope = self.scope.clone();
        let list = self.parse(source, Language::Bash, context);
        if let Some(list) = &list {
            self.list(list, context);
        }
        self.uncalled_functions(context);
        if self.stopped && self.reserve > 0 {
            self.scope = scope;
            self.stopped = false;
            self.past_limit = true;
            self.fuel = std::mem::take(&mut self.reserve);
            self.recover(source, Language::Bash, context);
        }
        list
    }

    pub(super) fn uncalled_functions(&mut self, context: &Context) {
        while let Some(body) = self.uncalled.pop() {
            self.subshell(|walker| walker.function(&body, None, &context.aside()));
        }
    }

    /// Text that does not parse still gives up guesses at its calls.
    pub(super) fn parse(&mut self, source: &Rc<str>, language: Language, context: &Context) -> Option<List> {
        self.spend(source.len())?;
        let error = match self.tree(source) {
            Ok(list) => return Some(list),
            Err(error) => error,
        };
        self.line.unparsed.get_or_insert(error.to_string());
        self.past_limit |= matches!(error, ParseError::TooDeep);
        if !self.stopped {
            self.recover(source, language, context);
        }
        None
    }

    /// Text that is too large to parse leaves the rest of the line unread.
    pub(super) fn tree(&mut self, source: &Rc<str>) -> Result<List, ParseError> {
        let parsed = parser::parse(source);
        if let Err(error @ ParseError::TooLarge) = &parsed {
            self.stop(&error.to_string());
            self.reserve = 0;
        }
        parsed
    }

    fn finish(self) -> Line {
        let mut line = self.line;
        if self.stopped {
            line.calls.push(Call { guessed: true, unread: true, ..Call::default() });
        }
        let is_lone = line.unparsed.is_none() && line.own_calls().count() == 1;
        for call in &mut line.calls {
            call.lone = is_lone && call.is_own();
            call.line_has_jobs = self.has_jobs;
        }
        pipes::connect(&mut line.calls, self.pipes);
        line
    }
}
