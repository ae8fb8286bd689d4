//! A program and its leading operands, such as `git push`.

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Doubt, both};
use super::word_glob::{Flag, WordGlob};
use crate::pattern::glob::Wildcard;
use crate::shell::call::Call;
use crate::shell::program::program_name;
use crate::shell::word::{Gap, Word};

/// How many first letters a family of programs shares.
const FAMILY_LETTERS: usize = 3;

/// The key under which the index lists the globs, such as `mkfs*`, that could match this program.
pub fn program_family(program: &str) -> Option<String> {
    Some(format!("{}*", program.get(..FAMILY_LETTERS)?))
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Command {
    program: WordGlob,
    operands: Vec<WordGlob>,
    /// Options written in the command, as in `git reset --hard`. All of them must be present.
    pub flags: Vec<Flag>,
}

/// What the index knows a call by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallKey {
    /// A program, or a family of programs.
    pub program: String,
    /// A word that must be among its operands, as `push` for `git push`.
    pub operand: Option<String>,
}

pub struct Tested {
    pub answer: Answer,
    /// How many of the call's operands the command took.
    pub used: usize,
}

impl Command {
    pub fn parse(text: &str) -> Result<Command, String> {
        let mut words = text.split_whitespace();
        let program = words.next().ok_or("a command cannot be empty")?;
        if program.contains('/') {
            return Err(format!("name the program without its folder: `{program}` would never match"));
        }
        if program.starts_with('-') || program.contains('=') || text.contains(['|', ';', '&', '<', '>', '"', '\'']) {
            return Err(format!("`{text}` is not one program followed by plain words"));
        }
        let (flags, operands): (Vec<&str>, Vec<&str>) = words.partition(|word| word.len() > 1 && word.starts_with('-'));
        Ok(Command {
            program: WordGlob::new(&program.to_lowercase())?,
            operands: operands.into_iter().map(WordGlob::new).collect::<Result<_, _>>()?,
            flags: flags.into_iter().map(Flag::new).collect::<Result<_, _>>()?,
        })
    }

    /// A call that can match has one of these keys. `None` when any call could.
    pub fn index_keys(&self) -> Option<Vec<CallKey>> {
        let operands: Vec<Option<&str>> = match self.operands.first().and_then(WordGlob::literals) {
            Some(words) => words.into_iter().map(Some).collect(),
            None => vec![None],
        };
        let mut keys = Vec::new();
        for program in self.programs()? {
            for operand in &operands {
                keys.push(CallKey { program: program.clone(), operand: operand.map(str::to_owned) });
            }
        }
        Some(keys)
    }

    fn programs(&self) -> Option<Vec<String>> {
        let glob = match &self.program {
            WordGlob::Text(name) => return Some(vec![program_name(name)]),
            WordGlob::Glob(glob) => glob,
        };
        let key = |alternative: &Wildcard| match alternative.literal() {
            Some(name) => Some(program_name(name)),
            None => program_family(alternative.head()),
        };
        glob.alternatives().iter().map(key).collect()
    }

    pub fn test(&self, call: &Call) -> Tested {
        let mut answer = self.test_program(call);
        let mut used = 0;
        for glob in &self.operands {
            answer = both(answer, || next_operand(glob, call, &mut used));
        }
        for flag in &self.flags {
            answer = both(answer, || if flag.is_in(call) { Ok(true) } else { unless_hidden(call, used, false) });
        }
        Tested { answer, used }
    }

    fn test_program(&self, call: &Call) -> Answer {
        let Some(word) = call.words.first() else { return Ok(false) };
        let Some(program) = &call.program else { return Err(Doubt::about(word)) };
        // A policy may name the version too, as in `prettier@3`.
        let written = word.basename().filter(|name| !name.eq_ignore_ascii_case(program));
        Ok(self.program.is_match(program) || written.is_some_and(|name| self.program.is_match(&name.to_lowercase())))
    }

    /// How many literal words after the program belong to this command.
    pub fn clues(&self, call: &Call) -> usize {
        let leading = self.operands.iter().zip(call.operands()).filter(|(glob, word)| glob.test(word) == Ok(true));
        leading.count() + self.flags.iter().filter(|flag| flag.is_in(call)).count()
    }

    /// A variable in capitals usually names its program, so one shared word does not make `$DOTNET restore` Git's.
    pub fn clues_needed(&self, program: &Word) -> usize {
        const VAGUE_NAMES: [&str; 6] = ["cmd", "command", "prog", "tool", "bin", "exe"];
        if program.holds(Gap::Unlisted) {
            return 0;
        }
        let shown = program.shown();
        let name = shown.trim_matches(['$', '{', '}']);
        let is_capitals = name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let name = name.to_lowercase().replace('_', "-");
        let own_name = self.program.as_str().split(['*', '?', '[', '{']).next().unwrap_or_default();
        let names_this = !own_name.is_empty() && name.contains(own_name);
        if is_capitals && !names_this && !VAGUE_NAMES.contains(&name.as_str()) { 2 } else { 1 }
    }
}

/// `answer`, unless a word after the first `used` operands may turn out to be options.
pub fn unless_hidden(call: &Call, used: usize, answer: bool) -> Answer {
    match call.hidden_options(used) {
        Some(word) => Err(Doubt::about(word)),
        None => Ok(answer),
    }
}

/// Tests the next operand, passing over those that may vanish or may really be an option's value.
fn next_operand(glob: &WordGlob, call: &Call, used: &mut usize) -> Answer {
    let operand = |index: usize| call.arguments.operands.get(index).and_then(|&at| Some((at, call.words.get(at)?)));
    let mut passed_over = Ok(true);
    while let Some((position, word)) = operand(*used) {
        *used += 1;
        let answer = glob.test(word);
        let may_be_value = *used != call.arguments.subcommand_words && call.arguments.may_be_value(position);
        if word.may_split() && operand(*used).is_some_and(|(_, next)| glob.test(next) == Ok(true)) {
            passed_over = answer;
        } else if answer == Ok(false) && may_be_value {
            passed_over = Err(Doubt::UndeclaredOption);
        } else {
            return both(passed_over, || answer);
        }
    }
    Ok(false)
}
