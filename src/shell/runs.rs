//! The `runs` condition: is this call the one that a policy means?

use serde::{Deserialize, Serialize};

use super::call::{Call, Line};
use super::word::{Gap, Word};
use crate::value::text::{clip, printable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fit {
    Yes,
    No,
    /// Only running the line would tell, for this reason.
    Maybe(String),
}

impl Fit {
    fn known(holds: bool) -> Fit {
        if holds { Fit::Yes } else { Fit::No }
    }

    fn unknown(word: &Word) -> Fit {
        Fit::Maybe(format!("`{}` is known only at run time", printable(&clip(&word.shown(), 60))))
    }

    fn and(self, next: impl FnOnce() -> Fit) -> Fit {
        match self {
            Fit::No => Fit::No,
            Fit::Yes => next(),
            maybe => Some(next()).filter(|fit| *fit == Fit::No).unwrap_or(maybe),
        }
    }

    fn any(fits: impl Iterator<Item = Fit>) -> Fit {
        let mut best = Fit::No;
        for fit in fits {
            match fit {
                Fit::Yes => return Fit::Yes,
                Fit::Maybe(_) if best == Fit::No => best = fit,
                _ => {}
            }
        }
        best
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Runs {
    commands: Vec<Command>,
    flags: Vec<String>,
    without: Vec<String>,
    args: Vec<String>,
    fed_by: Vec<Command>,
}

/// Globs for a program and its leading operands.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct Command {
    program: String,
    operands: Vec<String>,
    /// Options written in the command, as in `git reset --hard`. All of them must be present.
    flags: Vec<String>,
}

impl Runs {
    pub fn new(
        commands: Vec<String>,
        flags: Vec<String>,
        without: Vec<String>,
        args: Vec<String>,
        fed_by: Vec<String>,
    ) -> Result<Runs, String> {
        if [&commands, &flags, &without, &args, &fed_by].iter().all(|list| list.is_empty()) {
            return Err("name a `command`, `flags`, `without`, `args` or `fed_by`".to_owned());
        }
        let is_flag = |flag: &&String| flag.len() > 1 && flag.starts_with(['-', '+']) && !flag.contains(' ');
        if let Some(flag) = flags.iter().chain(&without).find(|flag| !is_flag(flag)) {
            return Err(format!("`{flag}` is not one option; write each like `-f` or `--force`"));
        }
        let parse = |texts: Vec<String>| texts.iter().map(|text| Command::parse(text)).collect::<Result<_, _>>();
        Ok(Runs { commands: parse(commands)?, flags, without, args, fed_by: parse(fed_by)? })
    }

    /// The programs that can match, or `None` for any. A call with no known program must be tested regardless.
    pub fn programs(&self) -> Option<Vec<String>> {
        let names = self.commands.iter().map(|command| (!is_glob(&command.program)).then(|| command.program.clone()));
        let mut names: Vec<String> = names.collect::<Option<_>>()?;
        names.sort();
        names.dedup();
        Some(names).filter(|names| !names.is_empty())
    }

    pub fn test(&self, line: &Line, call: usize) -> Fit {
        let Some(subject) = line.calls.get(call) else { return Fit::No };
        let fit = if subject.unread {
            Fit::Yes
        } else if subject.words.is_empty() {
            Fit::No
        } else if self.commands.is_empty() {
            self.details(line, subject, 0)
        } else {
            Fit::any(self.commands.iter().map(|command| self.command(line, subject, command)))
        };
        match (&fit, subject.guessed, &line.unparsed) {
            (Fit::No, ..) | (_, false, _) => fit,
            (_, true, Some(why)) => Fit::Maybe(format!("the command could not be read: {why}")),
            (_, true, None) => Fit::Maybe("a wrapper hides where the command starts".to_owned()),
        }
    }

    fn command(&self, line: &Line, call: &Call, command: &Command) -> Fit {
        let (fit, used) = command.test(call);
        if fit == Fit::No {
            return fit;
        }
        let details = self.details(line, call, used);
        // `"$EDITOR" file` could be anything, so something literal must point at this command.
        if call.program.is_none() {
            let has_details = !(self.flags.is_empty() && self.args.is_empty() && self.fed_by.is_empty());
            let clues = command.clues(call) + usize::from(has_details && details == Fit::Yes);
            if clues < command.clues_needed(call) {
                return Fit::No;
            }
        }
        fit.and(|| details)
    }

    /// Everything but the command, which took the first `used` operands.
    fn details(&self, line: &Line, call: &Call, used: usize) -> Fit {
        let hidden = || call.hidden_options(used).map(Fit::unknown);
        let flags = if self.flags.is_empty() || self.flags.iter().any(|flag| has(call, flag)) {
            Fit::Yes
        } else {
            hidden().unwrap_or(Fit::No)
        };
        flags
            .and(|| match self.without.as_slice() {
                [] => Fit::Yes,
                without if without.iter().any(|flag| has(call, flag)) => Fit::No,
                _ => hidden().unwrap_or(Fit::Yes),
            })
            .and(|| match self.args.as_slice() {
                [] => Fit::Yes,
                globs => {
                    Fit::any(call.operands().skip(used).flat_map(|word| globs.iter().map(move |glob| fits(glob, word))))
                }
            })
            .and(|| if self.fed_by.is_empty() { Fit::Yes } else { self.feeders(line, call) })
    }

    fn feeders(&self, line: &Line, call: &Call) -> Fit {
        let feeders = call.fed_by.iter().filter_map(|range| line.calls.get(range.clone())).flatten();
        Fit::any(feeders.flat_map(|feeder| {
            let named = self.fed_by.iter().filter(move |command| feeder.program.is_some() || command.clues(feeder) > 0);
            named.map(move |command| command.test(feeder).0)
        }))
    }
}

impl Command {
    fn parse(text: &str) -> Result<Command, String> {
        let mut words = text.split_whitespace();
        let program = words.next().ok_or("a command cannot be empty")?;
        if program.contains('/') {
            return Err(format!("name the program without its folder: `{program}` would never match"));
        }
        if program.starts_with('-') || program.contains('=') || text.contains(['|', ';', '&', '<', '>', '"', '\'']) {
            return Err(format!("`{text}` is not one program followed by plain words"));
        }
        let (flags, operands) = words.map(str::to_owned).partition(|word| word.len() > 1 && word.starts_with('-'));
        Ok(Command { program: program.to_lowercase(), operands, flags })
    }

    /// The fit, and how many operands the command took.
    fn test(&self, call: &Call) -> (Fit, usize) {
        let mut fit = match (&call.program, call.words.first()) {
            (Some(program), _) => Fit::known(matches(&self.program, program)),
            (None, Some(word)) => Fit::unknown(word),
            (None, None) => Fit::No,
        };
        let mut operands =
            call.arguments.operands.iter().filter_map(|&position| Some((position, call.words.get(position)?)));
        let mut used = 0;
        for glob in &self.operands {
            fit = fit.and(|| {
                let mut doubt = None;
                for (position, word) in operands.by_ref() {
                    used += 1;
                    let fit = fits(glob, word);
                    let next = call.operands().nth(used).filter(|_| used <= MAX_SKIPPED);
                    let may_vanish = matches!(word.leading_gap(), Some(Gap::Anything | Gap::Options));
                    if may_vanish && next.is_some_and(|next| fits(glob, next) == Fit::Yes) {
                        doubt = Some(fit);
                    } else if fit == Fit::No
                        && used != call.arguments.subcommand_words
                        && call.arguments.may_be_value(position)
                    {
                        doubt = Some(Fit::Maybe("an undeclared option comes before the subcommand".to_owned()));
                    } else {
                        return doubt.unwrap_or(Fit::Yes).and(|| fit);
                    }
                }
                Fit::No
            });
        }
        for flag in &self.flags {
            fit = fit.and(|| {
                if has(call, flag) { Fit::Yes } else { call.hidden_options(used).map_or(Fit::No, Fit::unknown) }
            });
        }
        (fit, used)
    }

    /// How many literal words after the program belong to this command.
    fn clues(&self, call: &Call) -> usize {
        let leading = self.operands.iter().zip(call.operands()).filter(|(glob, word)| fits(glob, word) == Fit::Yes);
        leading.count() + self.flags.iter().filter(|flag| has(call, flag)).count()
    }

    /// A variable in capitals usually names its program, so one shared word does not make `$DOTNET restore` Git's.
    fn clues_needed(&self, call: &Call) -> usize {
        const VAGUE_NAMES: [&str; 6] = ["cmd", "command", "prog", "tool", "bin", "exe"];
        let word = call.words.first().map(Word::shown).unwrap_or_default();
        let name = word.trim_matches(['$', '{', '}']);
        let is_capitals = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let name = name.to_lowercase().replace('_', "-");
        if is_capitals && !name.contains(&self.program) && !VAGUE_NAMES.contains(&name.as_str()) { 2 } else { 1 }
    }
}

/// How far past run-time words a subcommand is looked for.
const MAX_SKIPPED: usize = 8;

/// Beyond `Call::has_flag`, a policy may write `--mode=hard` or a cluster such as `-rf`.
fn has(call: &Call, flag: &str) -> bool {
    if let Some((name, wanted)) = flag.split_once('=') {
        let values =
            call.arguments.options.iter().filter(|option| option.is(name)).filter_map(|option| option.value.as_ref());
        return values.into_iter().any(|value| matches(wanted, &value.shown()));
    }
    let is_cluster = flag.len() > 2 && !flag.starts_with("--");
    call.has_flag(flag) || is_cluster && flag.chars().skip(1).all(|letter| call.has_flag(&format!("-{letter}")))
}

fn fits(glob: &str, word: &Word) -> Fit {
    if !word.has_gap() {
        return Fit::known(matches(glob, &word.shown()));
    }
    let masked: String = word.pieces.iter().map(|piece| if piece.is_unknown() { "\0" } else { &piece.text }).collect();
    if matches(glob, &masked) {
        return Fit::Yes;
    }
    let head = glob.split(GLOB_MARKS).next().unwrap_or_default();
    let tail = glob.rsplit(GLOB_MARKS).next().unwrap_or_default();
    let (prefix, suffix) = (word.prefix(), word.suffix());
    let starts = head.starts_with(prefix) || is_glob(glob) && prefix.starts_with(head);
    let ends = tail.ends_with(suffix) || is_glob(glob) && suffix.ends_with(tail);
    // Marks such as the `+` of a forced refspec are typed, not kept in variables: `"$BRANCH"` is not `+*` or `.`.
    let is_only_marks = !glob.contains(|letter: char| letter.is_alphanumeric() || letter == '/');
    if starts && ends && !is_only_marks { Fit::unknown(word) } else { Fit::No }
}

const GLOB_MARKS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

fn is_glob(text: &str) -> bool {
    text.contains(['*', '?']) || text.contains('[') && text.contains(']') || text.contains('{') && text.contains(',')
}

/// A word is not a path, so `*` also matches `/`.
fn matches(glob: &str, text: &str) -> bool {
    if !is_glob(glob) {
        return glob == text;
    }
    // The first character keeps a leading `!` from negating the glob.
    let flatten = |text: &str| format!("^{}", text.replace('/', "\u{1}"));
    fast_glob::glob_match(flatten(glob), flatten(text))
}
