//! Records a call, and applies what its `[[program]]` entries say.

use std::rc::Rc;

use super::builtins::declares;
use super::context::{Context, Site};
use super::walker::{Output, Walker};
use crate::pattern::path::fold_dots;
use crate::shell::arguments::{self, Sorted};
use crate::shell::call::Call;
use crate::shell::call_words::CallWords;
use crate::shell::file_use::Access;
use crate::shell::program::{Prints, Program, program_name};
use crate::shell::word::Word;

const FUEL_PER_CALL: usize = 2048;

impl Walker<'_> {
    pub(super) fn launch(&mut self, words: &[Word], site: Site, context: &Context) -> Output {
        let (first, rest) = words.split_first()?;
        let mut call = self.written_call(words, site, context)?;
        // `$GIT push -f` most likely takes the options of `git`.
        let likely = call.program.clone().unwrap_or_else(|| first.shown().trim_matches(['$', '{', '}']).to_lowercase());
        let sorted = arguments::sort(&likely, words, self.programs);
        call.arguments = sorted.arguments.clone();

        let mut inner = Context { fed_by: call.fed_by.clone(), ..context.clone() };
        inner.wrappers.extend(call.program.clone());
        inner.guessed |= call.program.is_none();
        let position = self.line.calls.len();
        self.line.calls.push(call);
        if let Some(name) = first.literal().filter(|_| site.in_shell) {
            if let Some(body) = self.scope.functions.get(name).cloned()
                && !self.calling.iter().any(|other| Rc::ptr_eq(other, &body))
            {
                return self.function(&body, Some(words), context);
            }
            if let Some(text) = self.scope.aliases.get(name).cloned() {
                self.subshell(|walker| walker.alias(name, &text, words, context));
            } else if let Some(output) = self.builtin(name, rest, context) {
                return Some(output);
            }
        }
        self.program(position, words, &sorted, site, &inner)
    }

    fn written_call(&mut self, words: &[Word], site: Site, context: &Context) -> Option<Call> {
        let first = words.first()?;
        let span = site.span(words);
        let text = match span.clone().and_then(|span| site.command.source.get(span)) {
            Some(written) => written.to_owned(),
            None => words.iter().map(Word::quoted).collect::<Vec<_>>().join(" "),
        };
        let mut call = self.new_call(text, context)?;
        let is_top = self.top.as_ref().is_some_and(|top| Rc::ptr_eq(&site.command.source, top));
        // Bytes that are spelled out in several ways cannot be replaced with one of them.
        let varies = (self.combinations > 1 || !self.calling.is_empty() || !site.in_shell)
            && words.iter().any(|word| word.respelled);
        call.span = span.filter(|_| is_top && !context.guessed && !varies);
        call.program = match first.literal() {
            // zsh reads `=git` as the path of `git`.
            Some(path) => Some(program_name(path.strip_prefix('=').filter(|name| !name.is_empty()).unwrap_or(path))),
            None => first.basename().map(program_name),
        };
        call.fed_by.extend(words.iter().flat_map(|word| word.sources.iter().cloned()));
        if call.program.is_none() {
            call.code_from.clone_from(&first.sources);
        }
        // The shell's own declarations have no environment, and sharing it would have the next one copy the table.
        if !first.literal().is_some_and(declares) {
            self.spend(self.scope.exported.len() * 16)?;
            call.exported = Rc::clone(&self.scope.exported);
        }
        self.spend(words.iter().map(Word::weight).sum::<usize>() + words.len() * self.scope.folders.weight())?;
        // Sorting looks back over the options at each operand.
        self.spend(words.len() * words.iter().filter(|word| word.prefix().starts_with('-')).count())?;
        call.words = words.to_vec();
        Some(call)
    }

    /// A bare assignment or redirect.
    pub(super) fn wordless(&mut self, text: &str, context: &Context) {
        if let Some(call) = self.new_call(text.trim_end().to_owned(), context) {
            self.line.calls.push(call);
        }
    }

    fn new_call(&mut self, text: String, context: &Context) -> Option<Call> {
        let env: usize = context.env.iter().map(|(_, value)| value.weight()).sum();
        let input = context.input.as_ref().map_or(0, |input| input.weight() / 8);
        self.spend(FUEL_PER_CALL + text.len() + env + input + context.fed_by.len() * 16)?;
        Some(Call {
            text,
            cwd: self.scope.cwd().map(fold_dots),
            decides_exit: context.decides_exit && !context.guessed,
            passes_with_line: context.passes_with_line && !context.guessed && !self.scope.may_have_exited,
            guessed: context.guessed,
            implied: context.implied,
            background: context.background,
            in_loop: context.in_loop,
            wrappers: context.wrappers.clone(),
            env: context.env.to_vec(),
            machines: Rc::clone(&context.machines),
            input: context.input.clone(),
            input_pipe: context.input_pipe,
            destination: context.destination,
            fed_by: context.fed_by.clone(),
            tainted: self.tainted,
            ..Call::default()
        })
    }

    /// Applies the `[[program]]` entries to the call at `position`.
    fn program(&mut self, position: usize, words: &[Word], sorted: &Sorted, site: Site, context: &Context) -> Output {
        let Sorted { arguments, entries } = sorted;
        let entry = entries.last()?;
        let outer = self.scope.clone();
        for folder in entries.iter().flat_map(|entry| arguments.values(&entry.directory)) {
            self.work_in(folder);
        }
        let folders = self.scope.folders.clone();
        let call = CallWords { words, arguments, folders: &folders, input: context.input.as_deref() };
        let printed = self.files_and_output(position, entry, &call);
        let context =
            &if entry.hides_status { Context { passes_with_line: false, ..context.clone() } } else { context.clone() };
        let output = self.started(position, entry, &call, site, context).unwrap_or(printed);
        if !(site.in_shell && entry.wraps.as_ref().is_some_and(|wraps| wraps.same_shell)) {
            self.scope = outer;
        }
        output
    }

    fn files_and_output(&mut self, position: usize, entry: &Program, words: &CallWords) -> Output {
        if entry.files.iter().any(|rule| rule.from_input) {
            self.spend(words.input.map_or(0, Word::weight))?;
        }
        let call = self.line.calls.get_mut(position)?;
        call.cwd = self.scope.cwd().map(fold_dots);
        if words.arguments.inert.is_none() {
            call.files.extend(entry.files.iter().flat_map(|rule| words.files(rule)));
        }
        let reads_file = call.files.iter().any(|file| file.access == Access::Read);
        match entry.prints? {
            Prints::Input if reads_file => None,
            prints => {
                if prints == Prints::TemporaryPath {
                    self.temporary_paths.insert(position);
                }
                self.printed(prints, words)
            }
        }
    }

    /// Follows what the call starts, and gives its output. `None` when the entry describes nothing of the kind.
    fn started(
        &mut self,
        position: usize,
        entry: &Program,
        call: &CallWords,
        site: Site,
        context: &Context,
    ) -> Option<Output> {
        let mut output = None;
        if let Some(finds) = &entry.finds {
            output = Some(self.search(position, finds, call, site, context));
        }
        if let Some(script) = entry.script.as_ref().filter(|script| !call.arguments.has_any(&script.unless)) {
            output = Some(self.subshell(|walker| walker.script(position, script, call, context)));
        }
        if let Some(aliases) = &entry.aliases {
            self.subshell(|walker| walker.inline_alias(aliases, call, context));
        }
        if let Some(wraps) = entry.wraps.as_ref().filter(|_| call.arguments.command_start().is_some()) {
            output = Some(self.nested(|walker| walker.wrapped(position, wraps, call, site, context)));
        }
        if let Some(remote) = &entry.remote {
            self.remote(position, remote, call, site, context);
        }
        output
    }
}
