//! One `runs` table, compiled.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Doubt, any, both};
use super::command::{CallKey, Command, Tested, unless_hidden};
use super::word_glob::{Flag, WordGlob};
use crate::shell::call::Call;
use crate::shell::line::Line;

#[derive(Clone, Copy, Default)]
pub struct WrittenRuns<'a> {
    pub command: &'a [String],
    pub flags: &'a [String],
    pub without: &'a [String],
    pub args: &'a [String],
    pub fed_by: &'a [String],
    pub code_from: &'a [String],
    pub remote: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Runs {
    commands: Vec<Command>,
    flags: Vec<Flag>,
    without: Vec<Flag>,
    args: Vec<WordGlob>,
    fed_by: Vec<Command>,
    code_from: Vec<Command>,
    remote: bool,
}

impl Runs {
    pub fn new(written: WrittenRuns) -> Result<Runs, String> {
        fn each<T>(texts: &[String], parse: fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
            texts.iter().map(|text| parse(text)).collect()
        }
        let WrittenRuns { command, flags, without, args, fed_by, code_from, remote } = written;
        if !remote && [command, flags, without, args, fed_by, code_from].iter().all(|list| list.is_empty()) {
            return Err("name a `command`, `flags`, `without`, `args` or `fed_by`".to_owned());
        }
        Ok(Runs {
            flags: each(flags, Flag::new)?,
            without: each(without, Flag::new)?,
            commands: each(command, Command::parse)?,
            args: each(args, WordGlob::new)?,
            fed_by: each(fed_by, Command::parse)?,
            code_from: each(code_from, Command::parse)?,
            remote,
        })
    }

    /// The calls of which one must be in the line, or `None` for any. A line with a call of no known program must be
    /// tested regardless.
    pub fn index_keys(&self) -> Option<Vec<CallKey>> {
        let needed = [&self.commands, &self.code_from, &self.fed_by].into_iter().find(|list| !list.is_empty())?;
        let mut keys = needed.iter().map(Command::index_keys).collect::<Option<Vec<_>>>()?.concat();
        keys.sort();
        keys.dedup();
        Some(keys)
    }

    /// As [`Runs::describes`], but an inert call fits only a condition that asks for the option that makes it so.
    pub fn acts(&self, line: &Line, position: usize) -> Result<bool, Doubt> {
        let Some(call) = line.calls.get(position) else { return Ok(false) };
        let mut asked_for = self.flags.iter().chain(self.commands.iter().flat_map(|command| &command.flags));
        if call.arguments.inert.is_some() && !asked_for.any(|flag| flag.makes_inert(call)) {
            return Ok(false);
        }
        self.describes(line, position)
    }

    /// Whether the call at this position has the words that the condition asks for.
    pub fn describes(&self, line: &Line, position: usize) -> Result<bool, Doubt> {
        let Some(call) = line.calls.get(position) else { return Ok(false) };
        let answer = if call.is_remote() && !self.remote && !self.commands.is_empty() {
            Ok(false)
        } else if call.unread {
            Ok(true)
        } else if call.words.is_empty() {
            Ok(false)
        } else if self.commands.is_empty() {
            self.details(line, call, 0)
        } else {
            any(self.commands.iter().map(|command| self.command(line, call, command)))
        };
        if answer == Ok(false) || !call.guessed {
            return answer;
        }
        Err(line.unparsed.clone().map_or(Doubt::HiddenStart, Doubt::Unparsed))
    }

    fn command(&self, line: &Line, call: &Call, command: &Command) -> Answer {
        let Tested { answer, used } = command.test(call);
        if answer == Ok(false) {
            return answer;
        }
        let details = self.details(line, call, used);
        // `"$EDITOR" file` could be anything, so something literal must point at this command.
        if let (None, Some(program)) = (&call.program, call.words.first()) {
            let has_details =
                !(self.flags.is_empty() && self.args.is_empty() && self.fed_by.is_empty() && self.code_from.is_empty());
            let clues = command.clues(call) + usize::from(has_details && details == Ok(true));
            if clues < command.clues_needed(program) {
                return Ok(false);
            }
        }
        both(answer, || details)
    }

    /// Everything but the command, which took the first `used` operands.
    fn details(&self, line: &Line, call: &Call, used: usize) -> Answer {
        let mut answer = self.test_flags(call, used);
        answer = both(answer, || self.test_without(call, used));
        answer = both(answer, || self.test_args(call, used));
        answer = both(answer, || self.test_sources(&self.fed_by, &call.fed_by, line, call));
        both(answer, || self.test_sources(&self.code_from, &call.code_from, line, call))
    }

    fn test_flags(&self, call: &Call, used: usize) -> Answer {
        if self.flags.is_empty() || self.flags.iter().any(|flag| flag.is_in(call)) {
            return Ok(true);
        }
        unless_hidden(call, used, false)
    }

    fn test_without(&self, call: &Call, used: usize) -> Answer {
        if self.without.is_empty() {
            return Ok(true);
        }
        if self.without.iter().any(|flag| flag.is_in(call)) { Ok(false) } else { unless_hidden(call, used, true) }
    }

    fn test_args(&self, call: &Call, used: usize) -> Answer {
        if self.args.is_empty() {
            return Ok(true);
        }
        any(call.operands().skip(used).flat_map(|word| self.args.iter().map(move |glob| glob.test(word))))
    }

    /// Whether one of the calls at `sources` is one of the `wanted` commands.
    fn test_sources(&self, wanted: &[Command], sources: &[Range<usize>], line: &Line, call: &Call) -> Answer {
        if wanted.is_empty() {
            return Ok(true);
        }
        let direct = calls_at(sources, line);
        // In `text=$(curl …); echo "$text" | sh`, `echo` only hands the text on.
        let echoes = direct.clone().filter(|source| matches!(source.program.as_deref(), Some("echo" | "printf")));
        let sources = direct.chain(echoes.flat_map(|echo| calls_at(&echo.fed_by, line)));
        let seen = sources.filter(|source| self.remote || call.is_remote() || !source.is_remote());
        any(seen.flat_map(|source| {
            let named = wanted.iter().filter(move |command| source.program.is_some() || command.clues(source) > 0);
            named.map(move |command| command.test(source).answer)
        }))
    }
}

fn calls_at<'l>(ranges: &'l [Range<usize>], line: &'l Line) -> impl Iterator<Item = &'l Call> + Clone {
    ranges.iter().filter_map(|range| line.calls.get(range.clone())).flatten()
}
