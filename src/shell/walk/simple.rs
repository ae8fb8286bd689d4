//! Simple commands: their assignments, words and redirects.

use std::rc::Rc;

use super::launch::Site;
use super::scope::{Value, unknown};
use super::{Context, FUEL_PER_CALL, MAX_COMBINATIONS, Output, Walker};
use crate::shell::ast::{self, Assignment, Command, Part, Redirect, Target};
use crate::shell::word::Word;
use crate::shell::{Access, Call, FileUse};

#[derive(Default)]
pub struct Redirects {
    files: Vec<FileUse>,
    /// Which of the files gets standard output.
    receiver: Option<usize>,
    diverts_output: bool,
}

impl Walker<'_> {
    /// Follows the command once for each value of a variable that has several.
    pub(super) fn simple(
        &mut self,
        command: &Command,
        assignments: &[Assignment],
        words: &[ast::Word],
        context: &Context,
    ) -> Output {
        let targets = command.redirects.iter().filter_map(|redirect| match &redirect.target {
            Target::Read(word) | Target::Write(word) => Some(word),
            _ => None,
        });
        let several = words.iter().chain(targets).flat_map(|word| &word.parts).find_map(|part| {
            let Part::Variable { name, .. } = part else { return None };
            let values = self.scope.variables.get(name)?;
            (values.len() > 1 && values.len() * self.combinations <= MAX_COMBINATIONS)
                .then(|| (name, Rc::clone(values)))
        });
        let Some((name, values)) = several else { return self.spelled_out(command, assignments, words, context) };
        self.combinations *= values.len();
        for value in values.iter() {
            self.bind(name, Rc::new([Rc::clone(value)]));
            self.nested(|walker| walker.simple(command, assignments, words, &context.aside()));
        }
        self.combinations /= values.len();
        self.bind(name, values);
        None
    }

    fn spelled_out(
        &mut self,
        command: &Command,
        assignments: &[Assignment],
        written: &[ast::Word],
        context: &Context,
    ) -> Output {
        let outer_listeners = std::mem::take(&mut self.listeners);
        let words = self.words(written, context);
        let mut context = context.clone();
        for assignment in assignments {
            let value = self.assigned(assignment, &context);
            self.spend(context.env.len() * 256)?;
            Rc::make_mut(&mut context.env).push((assignment.name.clone(), Word::join(&value, " ")));
            if words.is_empty() {
                self.assign(&assignment.name, value, &context);
            }
        }
        let redirects = self.redirects(&command.redirects, &mut context);
        let first_call = self.line.calls.len();
        let output = if words.is_empty() {
            self.wordless(command.source.get(command.span.clone()).unwrap_or_default(), &context);
            Some(Word::default())
        } else {
            self.launch(&words, &Site { command: Some(command), in_shell: true }, &context)
        };
        self.feed_listeners(first_call);
        self.listeners = outer_listeners;
        self.attach(redirects, first_call, output)
    }

    /// The operands of `export` and its kin are assignments, so they are not split.
    fn words(&mut self, written: &[ast::Word], context: &Context) -> Vec<Word> {
        if !written.first().and_then(ast::Word::bare).is_some_and(super::builtins::declares) {
            return self.expand_all(written, context);
        }
        let whole = |word: &ast::Word| Word {
            start: Some(word.span.start),
            end: Some(word.span.end),
            ..self.expand_text(&word.parts, context)
        };
        written.iter().map(whole).collect()
    }

    fn assigned(&mut self, assignment: &Assignment, context: &Context) -> Value {
        let value = self.expand_value(&assignment.value.parts, context);
        if !assignment.appends {
            return value;
        }
        let old = self.lookup(&assignment.name).unwrap_or_else(|| Value::from([unknown(&assignment.name)]));
        self.spend(old.iter().map(Word::weight).sum());
        let both = [&*old, &*value].concat();
        if matches!(assignment.value.parts.as_slice(), [Part::Array(_)]) {
            both.into()
        } else {
            Value::from([Word::join(&both, "")])
        }
    }

    pub(super) fn redirects(&mut self, written: &[Redirect], context: &mut Context) -> Redirects {
        let mut redirects = Redirects::default();
        for redirect in written {
            let (word, accesses): (_, &[Access]) = match &redirect.target {
                Target::Read(word) => (word, &[Access::Read]),
                Target::ReadWrite(word) => (word, &[Access::Read, Access::Write]),
                Target::Duplicate(word) if word.bare().is_some_and(is_descriptor) => continue,
                Target::Write(word) | Target::Duplicate(word) => (word, &[Access::Write]),
                Target::HereString(word) => {
                    self.here(&word.parts, "\n", context);
                    continue;
                }
                Target::Heredoc(body) => {
                    self.here(body.get().map_or(&[], Vec::as_slice), "", context);
                    continue;
                }
            };
            for target in self.expand(word, context) {
                self.spend(self.scope.cwd.weight());
                let files = accesses.iter().filter_map(|access| FileUse::new(*access, &target, &self.scope.cwd));
                let count = redirects.files.len();
                redirects.files.extend(files.map(|file| FileUse { redirect: true, ..file }));
                if accesses.contains(&Access::Read) {
                    context.input = target.content.clone();
                    context.fed_by.extend(target.sources);
                } else if matches!(redirect.descriptor, None | Some(1)) {
                    redirects.receiver = Some(count).filter(|count| *count < redirects.files.len());
                    redirects.diverts_output = true;
                }
            }
        }
        redirects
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

    fn feed_listeners(&mut self, first_call: usize) {
        let writers = first_call..self.line.calls.len();
        for listeners in std::mem::take(&mut self.listeners) {
            self.line.calls.get_mut(listeners).into_iter().flatten().for_each(|call| call.fed_by.push(writers.clone()));
        }
    }

    /// Gives the files to a call, and returns what is left of the output.
    fn attach(&mut self, mut redirects: Redirects, call: usize, output: Output) -> Output {
        if let Some(file) = redirects.receiver.and_then(|index| redirects.files.get_mut(index)) {
            file.new_text = output.as_ref().filter(|text| !text.is_all_gaps()).map(|text| text.shown().into_owned());
        }
        if let Some(call) = self.line.calls.get_mut(call) {
            call.files.extend(redirects.files);
        }
        if redirects.diverts_output { Some(Word::default()) } else { output }
    }

    fn wordless(&mut self, text: &str, context: &Context) {
        if let Some(call) = self.new_call(text.trim_end().to_owned(), context) {
            self.line.calls.push(call);
        }
    }

    pub(super) fn new_call(&mut self, text: String, context: &Context) -> Option<Call> {
        let env: usize = context.env.iter().map(|(_, value)| value.weight()).sum();
        self.spend(FUEL_PER_CALL + text.len() + env + context.fed_by.len() * 16)?;
        Some(Call {
            text,
            cwd: self.scope.cwd.literal().map(str::to_owned),
            decides_exit: context.decides_exit && !context.guessed,
            guessed: context.guessed,
            background: context.background,
            in_loop: context.in_loop,
            wrappers: context.wrappers.clone(),
            env: context.env.to_vec(),
            fed_by: context.fed_by.clone(),
            tainted: self.tainted,
            ..Call::default()
        })
    }
}

fn is_descriptor(text: &str) -> bool {
    text.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}
