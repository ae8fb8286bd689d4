//! What a command takes over from the commands around it.

use std::ops::Range;
use std::rc::Rc;

use crate::shell::ast::Command;
use crate::shell::call::Destination;
use crate::shell::word::Word;

#[derive(Clone, Default)]
pub struct Context {
    pub wrappers: Vec<String>,
    pub env: Rc<Vec<(String, Word)>>,
    pub machines: Rc<[Word]>,
    /// Standard input, where the line shows it.
    pub input: Option<Rc<Word>>,
    pub input_pipe: Option<usize>,
    pub destination: Destination,
    pub fed_by: Vec<Range<usize>>,
    pub decides_exit: bool,
    pub passes_with_line: bool,
    /// The command may not run.
    pub conditional: bool,
    pub in_loop: bool,
    pub background: bool,
    pub guessed: bool,
    pub implied: bool,
}

impl Context {
    /// For a command of which the line's exit status says nothing.
    pub fn aside(&self) -> Context {
        Context { decides_exit: false, passes_with_line: false, ..self.clone() }
    }

    /// For a command that may not run.
    pub fn perhaps(&self) -> Context {
        Context { conditional: true, ..self.aside() }
    }

    /// For the commands of a substitution.
    pub fn captured(&self) -> Context {
        Context { destination: Destination::Taken, input_pipe: None, ..self.aside() }
    }
}

/// Where a call's words were written.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub command: &'a Command,
    /// The shell itself looks the name up, so builtins, functions and aliases count.
    pub in_shell: bool,
}

impl Site<'_> {
    /// For a command that a program starts.
    pub fn outside_shell(self) -> Self {
        Site { in_shell: false, ..self }
    }

    /// The bytes that are these words and nothing else.
    pub fn span(&self, words: &[Word]) -> Option<Range<usize>> {
        let last_written = words.iter().rfind(|word| word.start.is_some() || word.end.is_some())?;
        let span = words.first()?.start?..last_written.end?;
        let holds_redirect = self.command.redirects.iter().any(|redirect| span.contains(&redirect.span.start));
        (!holds_redirect).then_some(span)
    }
}
