//! Simple commands: their assignments and words.

use std::rc::Rc;

use super::builtins::declares;
use super::context::{Context, Site};
use super::scope::Value;
use super::variables::{key, too_many, unknown};
use super::walker::{MAX_COMBINATIONS, Output, Walker};
use crate::shell::ast::{self, Assignment, Command, Part, Target};
use crate::shell::folders::{Folders, either};
use crate::shell::word::Word;

/// A variable that may have several values where a command uses it.
struct Choice {
    key: String,
    values: Rc<[Value]>,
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
            Target::Read(word) | Target::Write(word) | Target::Append(word) => Some(word),
            _ => None,
        });
        let values = assignments.iter().map(|assignment| &assignment.value);
        let parts = words.iter().chain(targets).chain(values).flat_map(|word| &word.parts);
        let follow = |walker: &mut Self| {
            walker.nested(|walker| walker.simple(command, assignments, words, &context.perhaps()));
        };
        let mark = self.overwritten.len();
        if self.scope.folders.paths().len() > 1 && parts.clone().any(names_the_folder) {
            self.in_each_folder(follow);
        } else if let Some(choice) = parts.clone().find_map(|part| self.choice(part, assignments)) {
            self.with_each_value(choice, follow);
        } else {
            return self.spelled_out(command, assignments, words, context);
        }
        self.keep_earlier_values(mark);
        None
    }

    /// A variable that the command itself sets is left alone, since its values are put back afterwards.
    fn choice(&self, part: &Part, assignments: &[Assignment]) -> Option<Choice> {
        let Part::Variable(variable) = part else { return None };
        let values = self.readings(variable).filter(|values| values.len() > 1)?;
        let is_assigned = assignments.iter().any(|assignment| assignment.name == variable.name);
        (!is_assigned).then(|| Choice { key: key(variable), values })
    }

    fn with_each_value(&mut self, Choice { key, values }: Choice, follow: impl Fn(&mut Self)) {
        let was_bound = self.scope.variables.contains_key(&key);
        let tried: Rc<[Value]> = if values.len() * self.combinations > MAX_COMBINATIONS {
            Rc::new([Value::from([too_many(&key, values.iter().flat_map(|value| value.iter()))])])
        } else {
            Rc::clone(&values)
        };
        let before = self.scope.folders.clone();
        let mut ends = Ends::default();
        self.combinations *= tried.len();
        for value in tried.iter() {
            self.bind(&key, Rc::new([Rc::clone(value)]));
            self.follow_from(before.clone(), &mut ends, &follow);
        }
        self.combinations /= tried.len();
        self.end_at(ends);
        if was_bound {
            self.bind(&key, values);
        } else {
            Rc::make_mut(&mut self.scope.variables).remove(&key);
        }
    }

    fn in_each_folder(&mut self, follow: impl Fn(&mut Self)) {
        let before = self.scope.folders.clone();
        let mut ends = Ends::default();
        self.combinations *= before.paths().len();
        for path in before.paths() {
            self.follow_from(before.map(|_| path.clone()), &mut ends, &follow);
        }
        self.combinations /= before.paths().len();
        self.end_at(ends);
    }

    fn follow_from(&mut self, folders: Folders, ends: &mut Ends, follow: &impl Fn(&mut Self)) {
        self.scope.on_failure = Some(folders.clone());
        self.scope.folders = folders;
        follow(self);
        ends.on_success = either(ends.on_success.take(), Some(self.scope.folders.clone()));
        ends.on_failure = either(ends.on_failure.take(), self.scope.on_failure.take());
    }

    fn end_at(&mut self, ends: Ends) {
        if let Some(folders) = ends.on_success {
            self.limit_folders(&folders);
            self.scope.folders = folders;
        }
        self.scope.on_failure = ends.on_failure;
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
                self.assign(&assignment.name, value);
            }
        }
        let redirects = self.redirects(&command.redirects, &mut context);
        let first_call = self.line.calls.len();
        let output = if words.is_empty() {
            self.wordless(command.source.get(command.span.clone()).unwrap_or_default(), &context);
            Some(Word::default())
        } else {
            self.launch(&words, Site { command, in_shell: true }, &context)
        };
        self.feed_listeners(first_call);
        self.listeners = outer_listeners;
        self.attach(redirects, first_call, output)
    }

    /// The operands of `export` and its kin are assignments, so they are not split.
    fn words(&mut self, written: &[ast::Word], context: &Context) -> Vec<Word> {
        if !written.first().and_then(ast::Word::bare).is_some_and(declares) {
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
        let is_array = matches!(assignment.value.parts.as_slice(), [Part::Array(_)]);
        // Each value so far may be the one that grows, and the longest holds what the others do.
        let earlier = self.scope.variables.get(&assignment.name).filter(|_| is_array);
        let longest = earlier.and_then(|values| values.iter().max_by_key(|value| value.len()).cloned());
        let old = longest.or_else(|| self.lookup(&assignment.name));
        let old = old.unwrap_or_else(|| Value::from([unknown(&assignment.name)]));
        self.spend(old.iter().map(Word::weight).sum());
        let both = [&*old, &*value].concat();
        if is_array { both.into() } else { Value::from([Word::join(&both, "")]) }
    }
}

/// Where the several readings of one command leave the shell.
#[derive(Default)]
struct Ends {
    on_success: Option<Folders>,
    on_failure: Option<Folders>,
}

fn names_the_folder(part: &Part) -> bool {
    match part {
        Part::Variable(variable) => variable.name == "PWD",
        Part::Substitution { shown, .. } => shown.trim_start_matches(['$', '(', '`', ' ']).starts_with("pwd"),
        _ => false,
    }
}
