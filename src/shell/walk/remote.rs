//! Follows a command on another machine or in a container.

use std::rc::Rc;

use super::builtins::assignment;
use super::context::{Context, Site};
use super::scope::Scope;
use super::walker::Walker;
use crate::shell::call::Call;
use crate::shell::call_words::CallWords;
use crate::shell::program::{Language, Remote};
use crate::shell::remote::{REMOTE_HOME, RemoteCommand};
use crate::shell::word::Word;

impl Walker<'_> {
    pub(super) fn remote(&mut self, position: usize, remote: &Remote, call: &CallWords, site: Site, context: &Context) {
        let subcommand = call.arguments.operands.get(..call.arguments.subcommand_words).and_then(<[usize]>::last);
        let words = call.words.get(subcommand.copied().unwrap_or(0)..).unwrap_or_default();
        let program = call.words.first().and_then(Word::basename).unwrap_or_default();
        let Some(command) = RemoteCommand::find(remote, program, words).filter(|_| !self.stopped) else { return };
        // A `--help` among the words may be the remote command's.
        if let Some(recorded) = self.line.calls.get_mut(position).filter(|_| !command.words.is_empty()) {
            recorded.arguments.inert = None;
        }
        let settings = command.settings.iter().filter_map(assignment);
        let context = Context {
            machines: context.machines.iter().chain([&command.machine]).cloned().collect(),
            env: Rc::new(settings.map(|(name, value)| (name.to_owned(), value)).collect()),
            passes_with_line: context.passes_with_line && !command.detached,
            ..context.clone()
        };
        if self.scope.is_remote {
            self.subshell(|walker| walker.remote_command(&command, site, &context));
        } else {
            self.apart_from_line(&context, |walker| walker.remote_command(&command, site, &context));
        }
    }

    /// Whatever goes wrong in reading it, the local line reads as it would without it.
    fn apart_from_line(&mut self, context: &Context, follow: impl FnOnce(&mut Self)) {
        let unparsed = self.line.unparsed.take();
        let uncalled = std::mem::take(&mut self.uncalled);
        let (tainted, reserve, past_limit) = (self.tainted, self.reserve, self.past_limit);
        std::mem::swap(&mut self.fuel, &mut self.remote_fuel);
        self.subshell(|walker| {
            follow(walker);
            walker.uncalled_functions(context);
        });
        std::mem::swap(&mut self.fuel, &mut self.remote_fuel);
        if std::mem::take(&mut self.stopped) {
            let machines = Rc::clone(&context.machines);
            self.line.calls.push(Call { guessed: true, unread: true, machines, ..Call::default() });
        }
        self.line.unparsed = unparsed;
        self.uncalled = uncalled;
        (self.tainted, self.reserve, self.past_limit) = (tainted, reserve, past_limit);
    }

    fn remote_command(&mut self, command: &RemoteCommand, site: Site, context: &Context) {
        self.scope = Scope { is_remote: true, ..Scope::new(REMOTE_HOME) };
        if let Some(folder) = &command.folder {
            self.work_in(folder);
        }
        if command.is_shell_text && command.words.is_empty() {
            if let Some(input) = &context.input {
                self.shell_text(input, Language::Bash, &Context { input: None, ..context.clone() });
            }
            return;
        }
        let guessed = Context { guessed: true, ..context.clone() };
        for (words, context) in [(&command.guess, &guessed), (&command.words, context)] {
            if command.is_shell_text {
                self.shell_text(&Word::join(words, " "), Language::Bash, context);
            } else {
                self.nested(|walker| walker.launch(words, site.outside_shell(), context));
            }
        }
    }
}
