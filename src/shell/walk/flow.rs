//! Lists, pipelines, branches, loops and functions.

use std::rc::Rc;

use super::context::Context;
use super::output::concatenate;
use super::scope::Value;
use super::variables::{too_many, unknown};
use super::walker::{MAX_COMBINATIONS, Output, Walker};
use crate::shell::ast::{self, Arm, Command, Joint, Kind, List, Pipeline, Statement};
use crate::shell::call::Destination;
use crate::shell::folders::either;
use crate::shell::word::{Gap, Word};

impl Walker<'_> {
    pub(super) fn list(&mut self, list: &List, context: &Context) -> Output {
        let mut output = Some(Word::default());
        for (index, statement) in list.iter().enumerate() {
            let is_last = index + 1 == list.len();
            let mut context = context.clone();
            context.decides_exit &= is_last && !statement.background;
            context.passes_with_line &=
                !statement.background && (is_last || statement.pipelines.last().is_some_and(exits_on_failure));
            context.background |= statement.background;
            self.scope.ignore_status();
            let printed = if statement.background {
                self.has_jobs |= !self.scope.is_remote;
                self.subshell(|walker| walker.statement(statement, &context))
            } else {
                self.statement(statement, &context)
            };
            output = concatenate(output, printed);
        }
        output
    }

    fn statement(&mut self, statement: &Statement, context: &Context) -> Output {
        let pipelines = &statement.pipelines;
        let last_and = pipelines.iter().rposition(|pipeline| pipeline.joint == Joint::And).unwrap_or(0);
        let last_excuse = pipelines.iter().rposition(|it| it.joint == Joint::Or && !exits_on_failure(it));
        let mut output = Some(Word::default());
        let mut mark = self.overwritten.len();
        for (index, pipeline) in pipelines.iter().enumerate() {
            let mut context = context.clone();
            context.decides_exit &= index >= last_and && !pipeline.negated;
            context.passes_with_line &=
                last_excuse.is_none_or(|excuse| index > excuse) && pipeline.joint != Joint::Or && !pipeline.negated;
            context.conditional |= index > 0;
            if pipeline.timed {
                context.wrappers.push("time".to_owned());
            }
            output = match pipeline.joint {
                Joint::First => {
                    let printed = self.pipeline(pipeline, &context);
                    mark = self.overwritten.len();
                    printed
                }
                Joint::And => concatenate(output, self.after_success(pipeline, &context)),
                Joint::Or => {
                    self.keep_earlier_values(mark);
                    self.after_failure(pipeline, &context);
                    None
                }
            };
        }
        self.keep_earlier_values(mark);
        output
    }

    fn after_success(&mut self, pipeline: &Pipeline, context: &Context) -> Output {
        let skipped = self.scope.on_failure.take();
        let output = self.pipeline(pipeline, context);
        // `mkdir out && cd out` is everyday work, so making a folder is taken to succeed.
        if !self.scope.in_new_folder {
            self.scope.on_failure = either(self.scope.on_failure.take(), skipped);
        }
        output
    }

    fn after_failure(&mut self, pipeline: &Pipeline, context: &Context) {
        let succeeded = self.scope.folders.clone();
        let may_have_exited = self.scope.may_have_exited;
        self.scope.folders = self.scope.on_failure.take().unwrap_or_else(|| succeeded.unreachable());
        self.pipeline(pipeline, context);
        self.scope.folders = succeeded.union(&self.scope.folders);
        if exits_on_failure(pipeline) {
            self.scope.may_have_exited = may_have_exited;
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline, context: &Context) -> Output {
        let output = match pipeline.commands.as_slice() {
            [only] => self.command(only, context),
            stages => self.stages(stages, context),
        };
        if pipeline.negated {
            let succeeded = self.scope.folders.clone();
            self.scope.folders = self.scope.on_failure.take().unwrap_or_else(|| succeeded.unreachable());
            self.scope.on_failure = Some(succeeded);
        }
        output
    }

    fn stages(&mut self, stages: &[Command], context: &Context) -> Output {
        self.expect_failure();
        let first_call = self.line.calls.len();
        let pipefail = self.scope.options.pipefail;
        let mut output = None;
        let mut pipe = None;
        for (index, command) in stages.iter().enumerate() {
            let is_last = index + 1 == stages.len();
            let mut context = context.clone();
            context.decides_exit &= is_last && !pipefail;
            context.passes_with_line &= is_last || pipefail;
            if index > 0 {
                context.input = output.map(Rc::new);
                context.input_pipe = pipe;
                context.fed_by.push(first_call..self.line.calls.len());
            }
            if !is_last {
                pipe = Some(self.pipes);
                context.destination = Destination::Pipe(self.pipes);
                self.pipes += 1;
            }
            output = self.subshell(|walker| walker.command(command, &context));
        }
        output
    }

    /// Any command may fail, unless following it shows otherwise.
    fn expect_failure(&mut self) {
        self.scope.on_failure = Some(self.scope.folders.clone());
        self.scope.in_new_folder = false;
    }

    fn command(&mut self, command: &Command, context: &Context) -> Output {
        self.expect_failure();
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
            Kind::If { arms, otherwise } => self.conditional(arms, otherwise, context),
            Kind::Case { words, branches } => {
                self.expand_all(words, context);
                self.case(branches, context);
            }
            Kind::While { test, body } => {
                let context = Context { in_loop: true, ..context.perhaps() };
                self.list(test, &context);
                self.scope.ignore_status();
                let skipped = self.scope.folders.clone();
                let mark = self.overwritten.len();
                self.round(body, &context);
                self.keep_earlier_values(mark);
                self.scope.folders = skipped.union(&self.scope.folders);
                self.expect_failure();
            }
            Kind::For { name, values, body } => self.for_loop(name, values.as_deref(), body, context),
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
                let words = self.expand_all(words, context);
                self.test(&words);
            }
            Kind::Simple { .. } => {}
        }
        None
    }

    fn conditional(&mut self, arms: &[Arm], otherwise: &List, context: &Context) {
        let mut ends = None;
        for (index, arm) in arms.iter().enumerate() {
            self.list(&arm.test, &if index == 0 { context.aside() } else { context.perhaps() });
            let failed = self.scope.on_failure.take().unwrap_or_else(|| self.scope.folders.unreachable());
            self.branch(&arm.body, context);
            ends = either(ends, Some(std::mem::replace(&mut self.scope.folders, failed)));
        }
        self.branch(otherwise, context);
        if let Some(ends) = ends {
            self.scope.folders = ends.union(&self.scope.folders);
        }
        self.expect_failure();
    }

    fn branch(&mut self, body: &List, context: &Context) {
        let mark = self.overwritten.len();
        self.list(body, &context.perhaps());
        self.keep_earlier_values(mark);
        self.scope.ignore_status();
    }

    fn case(&mut self, branches: &[List], context: &Context) {
        let before = self.scope.folders.clone();
        let mut ends = before.clone();
        for branch in branches {
            self.branch(branch, context);
            ends = ends.union(&std::mem::replace(&mut self.scope.folders, before.clone()));
            self.limit_folders(&ends);
        }
        self.scope.folders = ends;
        self.expect_failure();
    }

    fn for_loop(&mut self, name: &str, values: Option<&[ast::Word]>, body: &List, context: &Context) {
        let mut values = match values {
            Some(words) => self.expand_all(words, context),
            None => self.lookup("@").map_or_else(|| vec![unknown(name)], |words| words.to_vec()),
        };
        if values.is_empty() {
            values = vec![Word::gap(&format!("${name}"), Gap::Operand)];
        } else if values.len() * self.combinations > MAX_COMBINATIONS {
            values = vec![too_many(name, &values)];
        }
        self.tainted |= name.is_empty() || name == "path" || name.contains(char::is_uppercase);
        let is_listed = values.iter().all(|value| value.literal().is_some());
        let context = Context { in_loop: context.in_loop || !is_listed, ..context.perhaps() };
        let before = self.scope.folders.clone();
        let outer = self.combinations;
        let mark = self.overwritten.len();
        self.combinations *= values.len();
        for value in values {
            self.bind(name, Rc::new([Value::from([value])]));
            self.round(body, &context);
        }
        self.combinations = outer;
        self.keep_earlier_values(mark);
        if !is_listed {
            self.scope.folders = before.union(&self.scope.folders);
        }
        self.expect_failure();
    }

    fn round(&mut self, body: &List, context: &Context) {
        self.list(body, context);
        self.scope.rejoin();
        self.scope.ignore_status();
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
        let mark = self.overwritten.len();
        let output = self.command(body, &context.aside());
        // The body's assignments may be local, or cut short by `return`.
        self.keep_earlier_values(mark);
        self.scope.rejoin();
        self.scope.positional = outer;
        self.calling.pop();
        output
    }
}

/// `|| exit`, `|| exit 1` or `|| { …; exit 1; }`, which hand a failure on to the line.
fn exits_on_failure(pipeline: &Pipeline) -> bool {
    let [command] = pipeline.commands.as_slice() else { return false };
    let exits = match &command.kind {
        Kind::Group(list) => {
            let last = list.last().map(|statement| statement.pipelines.as_slice());
            let Some([Pipeline { commands, .. }]) = last else { return false };
            matches!(commands.as_slice(), [only] if matches!(exit_operands(only), Some([status]) if is_failure(status)))
        }
        _ => exit_operands(command).is_some_and(|operands| operands.iter().all(is_failure)),
    };
    exits && pipeline.joint == Joint::Or
}

fn exit_operands(command: &Command) -> Option<&[ast::Word]> {
    let Kind::Simple { words, .. } = &command.kind else { return None };
    let (name, operands) = words.split_first()?;
    (name.bare() == Some("exit")).then_some(operands)
}

fn is_failure(status: &ast::Word) -> bool {
    status.bare().and_then(|text| text.parse::<u8>().ok()).is_some_and(|status| status != 0)
}
