//! Redirects: the files that they open, and what they make of a command's input and output.

use std::ops::Range;
use std::rc::Rc;

use super::context::Context;
use super::walker::{Output, Walker};
use crate::shell::ast::{self, Command, Part, Redirect, Target};
use crate::shell::call::{Destination, ScriptOrigin};
use crate::shell::file_use::{Access, FileUse};
use crate::shell::word::Word;

#[derive(Default)]
pub struct Redirects {
    files: Vec<FileUse>,
    /// Which of the files may get standard output.
    receivers: Range<usize>,
    diverts_output: bool,
}

impl Walker<'_> {
    pub(super) fn redirects(&mut self, written: &[Redirect], context: &mut Context) -> Redirects {
        let mut redirects = Redirects::default();
        for redirect in written {
            match &redirect.target {
                Target::Read(word) => self.read_from(word, &[Access::Read], &mut redirects, context),
                Target::ReadWrite(word) => {
                    self.read_from(word, &[Access::Read, Access::Write], &mut redirects, context)
                }
                Target::Duplicate(word) if word.bare().is_some_and(is_descriptor) => {
                    if is_output(redirect) && word.bare() == Some("2") {
                        context.destination = Destination::Shown;
                    }
                }
                Target::Write(word) | Target::Append(word) | Target::Duplicate(word) => {
                    self.write_to(word, redirect, &mut redirects, context);
                }
                Target::HereString(word) => self.here(&word.parts, "\n", context),
                Target::Heredoc(body) => self.here(body.get().map_or(&[], Vec::as_slice), "", context),
            }
        }
        redirects
    }

    fn read_from(&mut self, word: &ast::Word, accesses: &[Access], redirects: &mut Redirects, context: &mut Context) {
        for target in self.expand(word, context) {
            for &access in accesses {
                redirects.files.extend(self.opened(access, &target));
            }
            context.input = target.content.clone();
            context.fed_by.extend(target.sources);
        }
    }

    fn write_to(&mut self, word: &ast::Word, redirect: &Redirect, redirects: &mut Redirects, context: &mut Context) {
        let append = matches!(redirect.target, Target::Append(_));
        for target in self.expand(word, context) {
            let first = redirects.files.len();
            redirects.files.extend(self.opened(Access::Write, &target).map(|file| FileUse { append, ..file }));
            if is_output(redirect) {
                redirects.receivers = first..redirects.files.len();
                redirects.diverts_output = true;
                context.destination = match target.literal() {
                    Some("/dev/stdout" | "/dev/fd/1") => context.destination,
                    Some("/dev/stderr" | "/dev/fd/2" | "/dev/tty") => Destination::Shown,
                    _ => Destination::Taken,
                };
            }
        }
    }

    fn opened(&mut self, access: Access, target: &Word) -> impl Iterator<Item = FileUse> + use<> {
        let files = match self.spend(self.scope.folders.weight()) {
            Some(()) => FileUse::each(access, target, &self.scope.folders),
            None => Vec::new(),
        };
        files.into_iter().map(|file| FileUse { redirect: true, ..file })
    }

    fn here(&mut self, parts: &[Part], ending: &str, context: &mut Context) {
        let text = Word::join(&[self.expand_text(parts, context), Word::text(ending)], "");
        context.fed_by.extend(text.sources.iter().cloned());
        context.input = Some(Rc::new(text));
    }

    /// Redirects on a compound command become a call of their own.
    pub(super) fn compound_redirects(
        &mut self,
        command: &Command,
        redirects: Redirects,
        first_call: usize,
        output: Output,
        context: &Context,
    ) -> Output {
        let Some(first) = command.redirects.first() else { return output };
        self.feed_listeners(first_call);
        let call = self.line.calls.len();
        if !redirects.files.is_empty() {
            self.wordless(command.source.get(first.span.start..command.span.end).unwrap_or_default(), context);
        }
        self.attach(redirects, call, output)
    }

    pub(super) fn feed_listeners(&mut self, first_call: usize) {
        let writers = first_call..self.line.calls.len();
        for listeners in std::mem::take(&mut self.listeners) {
            for call in self.line.calls.get_mut(listeners).unwrap_or_default() {
                call.fed_by.push(writers.clone());
                if call.script == Some(ScriptOrigin::Input) {
                    call.code_from.push(writers.clone());
                }
            }
        }
    }

    /// Gives the files to a call, and returns what is left of the output.
    pub(super) fn attach(&mut self, mut redirects: Redirects, call: usize, output: Output) -> Output {
        if let Some(text) = output.as_ref().filter(|text| !redirects.receivers.is_empty() && !text.is_all_gaps()) {
            let text: Rc<str> = text.shown().into();
            for file in redirects.files.get_mut(redirects.receivers).unwrap_or_default() {
                file.new_text = Some(Rc::clone(&text));
            }
        }
        if let Some(call) = self.line.calls.get_mut(call) {
            call.files.extend(redirects.files);
        }
        if redirects.diverts_output { Some(Word::default()) } else { output }
    }
}

fn is_output(redirect: &Redirect) -> bool {
    matches!(redirect.descriptor, None | Some(1))
}

fn is_descriptor(text: &str) -> bool {
    text.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}
