//! Finding the command that a call hands to another machine or a container.

use super::arguments::{self, Arguments};
use super::program::{Program, Remote, Wraps};
use super::word::Word;

/// Stands for the home folder of another machine, where its commands are taken to start.
pub const REMOTE_HOME: &str = "/~";

pub struct RemoteCommand {
    /// The host or container.
    pub machine: Word,
    pub words: Vec<Word>,
    /// The words are joined and read by a shell there. With no words, that shell reads standard input.
    pub is_shell_text: bool,
    /// The command, should an undeclared option have taken the machine's name for its value.
    pub guess: Vec<Word>,
    /// `NAME=value` words.
    pub settings: Vec<Word>,
    pub folder: Option<Word>,
    pub detached: bool,
}

impl RemoteCommand {
    /// `words` start at the last word of the subcommand. They are sorted afresh, so that the options declared for this
    /// purpose leave the local call's operands as they are.
    pub fn find(remote: &Remote, program: &str, words: &[Word]) -> Option<RemoteCommand> {
        let named_by_option = arguments::sort_as(&grammar(remote, 0), words);
        let skip = usize::from(!remote.no_operand && named_by_option.values(&remote.name).next().is_none());
        let sorted = if skip == 0 { named_by_option } else { arguments::sort_as(&grammar(remote, skip), words) };
        let machine = match sorted.values(&remote.name).last() {
            Some(name) => name.clone(),
            None if remote.no_operand => Word::text(program),
            None => without_user(words.get(*sorted.operands.first()?)?),
        };
        let text = sorted.values(&remote.script).last();
        let operands = sorted.wrapped.and_then(|start| words.get(start..)).unwrap_or_default();
        let command = match text {
            Some(text) => vec![text.clone()],
            None => sorted.values(&remote.program).last().into_iter().chain(operands).cloned().collect(),
        };
        Some(RemoteCommand {
            machine,
            is_shell_text: remote.joined || text.is_some(),
            words: command,
            guess: after_doubtful_name(&sorted, operands).to_vec(),
            settings: sorted.values(&remote.env).cloned().collect(),
            folder: sorted.values(&remote.directory).last().cloned(),
            detached: sorted.has_any(&remote.detached),
        })
    }
}

fn grammar(remote: &Remote, skip: usize) -> Program {
    Program {
        flags: remote.flags.clone(),
        values: remote.values.clone(),
        wraps: Some(Wraps { skip, ..Wraps::default() }),
        ..Program::default()
    }
}

fn after_doubtful_name<'w>(sorted: &Arguments, command: &'w [Word]) -> &'w [Word] {
    match sorted.operands.first() {
        Some(&name) if sorted.dashes.is_none() && sorted.may_be_value(name) => command.get(1..).unwrap_or_default(),
        _ => &[],
    }
}

/// The `@` of `image@sha256:…` is no user's.
fn without_user(name: &Word) -> Word {
    match name.prefix().split_once('@') {
        Some((user, host)) if !host.contains(':') => name.after(user.len() + 1),
        _ => name.clone(),
    }
}
