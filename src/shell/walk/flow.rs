//! Lists, pipelines, branches, loops and functions.

use std::rc::Rc;

use super::output::concatenate;
use super::scope::{Value, unknown, unknown_folder};
use super::{Context, MAX_COMBINATIONS, Output, Walker};
use crate::shell::ast::{self, Command, Joint, Kind, List, Pipeline, Statement};
use crate::shell::word::{Gap, Nature, Word};

impl Walker<'_> {
    pub(super) fn list(&mut self, list: &List, context: &Context) -> Output {
        let mut output = Some(Word::default());
        for (index, statement) in list.iter().enumerate() {
            let mut context = context.clone();
            context.decides_exit &= index + 1 == list.len() && !statement.background;
            context.background |= statement.background;
            let printed = if statement.background {
                self.subshell(|walker| walker.statement(statement, &context))
            } else {
                self.statement(statement, &context)
            };
            output = concatenate(output, printed);
        }
        output
    }

    fn statement(&mut self, statement: &Statement, context: &Context) -> Output {
        let last_and = statement.pipelines.iter().rposition(|pipeline| pipeline.joint == Joint::And).unwrap_or(0);
        let mut output = Some(Word::default());
        for (index, pipeline) in statement.pipelines.iter().enumerate() {
            let mut context = context.clone();
            context.decides_exit &= index >= last_and && !pipeline.negated;
            context.conditional |= index > 0;
            context.wrappers.extend(pipeline.timed.then(|| "time".to_owned()));
            output = if pipeline.joint == Joint::Or {
                self.perhaps(&context, |walker, context| drop(walker.pipeline(pipeline, context)));
                None
            } else {
                concatenate(output, self.pipeline(pipeline, &context))
            };
        }
        output
    }

    fn pipeline(&mut self, pipeline: &Pipeline, context: &Context) -> Output {
        if let [only] = pipeline.commands.as_slice() {
            return self.command(only, context);
        }
        let first_call = self.line.calls.len();
        let mut output = None;
        for (index, command) in pipeline.commands.iter().enumerate() {
            let mut context = context.clone();
            context.decides_exit &= index + 1 == pipeline.commands.len();
            if index > 0 {
                context.input = output.map(Rc::new);
                context.fed_by.push(first_call..self.line.calls.len());
            }
            output = self.subshell(|walker| walker.command(command, &context));
        }
        output
    }

    fn command(&mut self, command: &Command, context: &Context) -> Output {
        self.nested(|walker| match &command.kind {
            Kind::Simple { assignments, words } => walker.simple(command, assignments, words, context),
            kind => {
                let mut context = context.clone();
                let redirects = walker.redirects(&command.redirects, &mut context);
                let first_call = walker.line.calls.len();
                let output = walker.compound(kind, &context);
                walker.compound_redirects(command, redirects, first_call, output, &context)
            }
        })
    }

    fn compound(&mut self, kind: &Kind, context: &Context) -> Output {
        match kind {
            Kind::Subshell(body) => return self.subshell(|walker| walker.list(body, context)),
            Kind::Group(body) => return self.list(body, context),
            Kind::Choice { words, test, branches } => {
                self.expand_all(words, context);
                self.list(test, &context.aside());
                self.branches(branches, context);
            }
            Kind::While { test, body } => {
                self.perhaps(&Context { in_loop: true, ..context.aside() }, |walker, context| {
                    walker.list(test, context);
                    walker.list(body, context);
                })
            }
            Kind::For { name, values, body } => self.for_loop(name, values.as_deref(), body, &context.aside()),
            Kind::Function { name, body } => {
                self.tainted = true;
                self.spend((self.scope.functions.len() + self.uncalled.len()) * 16)?;
                Rc::make_mut(&mut self.scope.functions).insert(name.clone(), Rc::clone(body));
                self.uncalled.push(Rc::clone(body));
                return Some(Word::default());
            }
            Kind::Test(words) => {
                // Arithmetic can assign, and can run what a subscript holds.
                self.tainted = true;
                self.expand_all(words, context);
            }
            Kind::Simple { .. } => {}
        }
        None
    }

    /// Follows commands that may not run. If they change folder, the folder is unknown after them.
    fn perhaps(&mut self, context: &Context, follow: impl FnOnce(&mut Self, &Context)) {
        let before = Rc::clone(&self.scope.cwd);
        follow(self, &Context { conditional: true, ..context.clone() });
        if self.scope.cwd.pieces != before.pieces {
            self.scope.cwd = unknown_folder();
        }
    }

    fn branches(&mut self, branches: &[List], context: &Context) {
        let before = Rc::clone(&self.scope.cwd);
        let mut after = Rc::clone(&before);
        for branch in branches {
            self.perhaps(&context.aside(), |walker, context| drop(walker.list(branch, context)));
            let reached = std::mem::replace(&mut self.scope.cwd, Rc::clone(&before));
            if reached.pieces != before.pieces {
                after = reached;
            }
        }
        self.scope.cwd = after;
    }

    fn for_loop(&mut self, name: &str, values: Option<&[ast::Word]>, body: &List, context: &Context) {
        let mut values = match values {
            Some(words) => self.expand_all(words, context),
            None => self.lookup("@").map_or_else(|| vec![unknown(name)], |words| words.to_vec()),
        };
        if values.is_empty() || values.len() * self.combinations > MAX_COMBINATIONS {
            let has_options = values.iter().any(|value| value.prefix().starts_with('-'));
            let gap = if has_options { Gap::Options } else { Gap::Operand };
            values = vec![Word::new(&format!("${name}"), Nature::Unknown(gap))];
        }
        self.tainted |= name.is_empty() || name == "path" || name.contains(char::is_uppercase);
        let outer = self.combinations;
        self.combinations *= values.len();
        let in_loop = context.in_loop || values.iter().any(|value| value.literal().is_none());
        self.perhaps(&Context { in_loop, ..context.clone() }, |walker, context| {
            for value in values {
                walker.bind(name, Rc::new([Value::from([value])]));
                walker.list(body, context);
            }
        });
        self.combinations = outer;
    }

    /// `words` are those of the call, if there is one.
    pub(super) fn function(&mut self, body: &Rc<Command>, words: Option<&[Word]>, context: &Context) -> Output {
        self.spend(self.uncalled.len() * 16)?;
        self.uncalled.retain(|other| !Rc::ptr_eq(other, body));
        if self.calling.iter().any(|other| Rc::ptr_eq(other, body)) {
            return None;
        }
        self.calling.push(Rc::clone(body));
        let outer = std::mem::replace(&mut self.scope.positional, words.map(Value::from));
        let output = self.command(body, &context.aside());
        self.scope.positional = outer;
        self.calling.pop();
        output
    }
}
