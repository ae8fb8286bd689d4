//! From a command's templates and their values to the words that start it.

use serde_json::Value;

use super::bind::{Piece, Word, bind, check};
use super::programs::{self, Commands, Dialect};
use super::scan::scan;
use super::spot::{Allowed, Atom, Quoting, Spot};
use crate::shell;
use crate::value::json::as_text;

pub struct CommandLine {
    pub argv: Vec<String>,
    /// With a script's values quoted in their places. It is for people and tests, and is never run.
    pub shown: String,
}

/// An error says why a value cannot be kept as text where the template puts it.
pub fn command_line(words: &[Word]) -> Result<CommandLine, String> {
    let mut argv: Vec<String> = words.iter().map(|word| joined(word)).collect();
    let foreign = programs::foreign_code(&argv);
    for (positions, allowed) in [(foreign.programs, Allowed::PlainText), (foreign.lines, Allowed::PlainWord)] {
        for piece in positions.into_iter().filter_map(|at| words.get(at)).flatten() {
            if let Piece::Value(value) = piece {
                check(value, allowed)?;
            }
        }
    }
    let Some(Commands::Script(position, dialect)) = programs::shell_commands(&argv) else {
        return Ok(CommandLine { shown: argv.join(" "), argv });
    };
    let script = words.get(position).map_or(&[][..], Vec::as_slice);
    let mut after = argv.split_off(position).into_iter().skip(1).collect::<Vec<_>>();
    let shown = [argv.as_slice(), &[shown(script)], &after].concat().join(" ");
    let bound = bind(script, dialect)?;
    argv.push(bound.script);
    if !bound.values.is_empty() {
        argv.push(match dialect {
            Dialect::Fish => "--".to_owned(),
            // The first word after the script is its name.
            Dialect::Posix if after.is_empty() => "sh".to_owned(),
            Dialect::Posix => after.remove(0),
        });
    }
    argv.extend(bound.values);
    argv.extend(after);
    Ok(CommandLine { argv, shown })
}

fn joined(word: &[Piece]) -> String {
    let mut joined = String::new();
    for piece in word {
        match piece {
            Piece::Text(text) => joined.push_str(text),
            Piece::Value(value) => joined.push_str(&as_text(value)),
        }
    }
    joined
}

fn shown(script: &[Piece]) -> String {
    let mut shown = String::new();
    for piece in script {
        match piece {
            Piece::Text(text) => shown.push_str(text),
            Piece::Value(value) => shown += &quoted(value, spot_after(&shown).quoting),
        }
    }
    shown
}

fn spot_after(text: &str) -> Spot {
    let atoms: Vec<Atom> = text.chars().map(Atom::Char).chain([Atom::Hole(0)]).collect();
    scan(&atoms).spots.remove(&0).unwrap_or_default()
}

/// A list is one word for each item.
pub fn shell_words(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            items.iter().map(|item| shell::quote(&as_text(item)).into_owned()).collect::<Vec<_>>().join(" ")
        }
        _ => shell::quote(&as_text(value)).into_owned(),
    }
}

fn quoted(value: &Value, quoting: Quoting) -> String {
    let word = || shell::quote(&as_text(value)).into_owned();
    match quoting {
        Quoting::Single => format!("'{}'", word()),
        Quoting::Double => format!("\"{}\"", word()),
        _ => shell_words(value),
    }
}

#[derive(Clone, Copy)]
pub enum TextKind {
    /// A part of the agent's own line.
    Code,
    Data,
}

/// A value for the agent's own command line, after the text `before`. The client takes that line as one text, so here a
/// value has to be quoted, and it is refused where no quoting holds.
pub fn in_shell_text(value: &Value, before: &str, kind: TextKind) -> Result<String, String> {
    let spot = spot_after(before);
    let is_simple = spot.around.is_empty() && !spot.in_backticks && spot.allowed == Allowed::Anything;
    let outermost = spot.around.last().copied().unwrap_or(spot.quoting);
    match (outermost, kind) {
        (Quoting::None, TextKind::Code) => Ok(as_text(value).into_owned()),
        // It is code already, whichever shell gets it.
        (Quoting::Single | Quoting::Double, TextKind::Code) => Ok(quoted(value, outermost)),
        (Quoting::None | Quoting::Single | Quoting::Double, TextKind::Data) if is_simple => {
            Ok(quoted(value, outermost))
        }
        _ => check(value, spot.allowed.max(Allowed::PlainWord)).map(|()| as_text(value).into_owned()),
    }
}
