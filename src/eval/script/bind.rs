//! Writing a script that reads its values from variables.

use serde_json::Value;

use super::programs::Dialect;
use super::scan::scan;
use super::spot::{Allowed, Atom, Quoting, Scanned, Spot};
use crate::value::json::as_text;

#[derive(Debug, Clone)]
pub enum Piece {
    Text(String),
    Value(Value),
}

/// A word of a command line, with its values not yet put in.
pub type Word = Vec<Piece>;

pub struct Bound {
    pub script: String,
    /// The script takes these off the front of its arguments.
    pub values: Vec<String>,
}

pub fn check(value: &Value, allowed: Allowed) -> Result<(), String> {
    let text = as_text(value);
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "_-.,:/+".contains(letter) || letter == ' ' && allowed == Allowed::PlainText
    };
    match allowed {
        Allowed::PlainText | Allowed::PlainWord if !text.chars().all(is_plain) => {
            Err("a value would become part of a program's code; give it as an argument of its own".to_owned())
        }
        Allowed::Number if text.trim().parse::<i64>().is_err() => {
            Err("a value that is no whole number would be evaluated as arithmetic".to_owned())
        }
        _ => Ok(()),
    }
}

pub fn bind(word: &[Piece], dialect: Dialect) -> Result<Bound, String> {
    let (mut atoms, mut holes) = (Vec::new(), Vec::new());
    for piece in word {
        match piece {
            Piece::Text(text) => atoms.extend(text.chars().map(Atom::Char)),
            Piece::Value(value) => {
                atoms.push(Atom::Hole(holes.len()));
                holes.push(value);
            }
        }
    }
    let Scanned { spots, literal_heredocs } = scan(&atoms);
    let (mut script, mut values) = (String::new(), Vec::new());
    for (at, atom) in atoms.iter().enumerate() {
        // Nothing is expanded in a literal heredoc, so it becomes an ordinary one with its own text escaped.
        if let Some(heredoc) = literal_heredocs.iter().find(|heredoc| heredoc.written.contains(&at)) {
            if !heredoc.delimiter.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
                return Err("a heredoc that holds a value needs a delimiter of letters, digits and `_`".to_owned());
            }
            if at == heredoc.written.start {
                script.push_str(&heredoc.delimiter);
            }
            continue;
        }
        match *atom {
            Atom::Char(letter @ ('$' | '`' | '\\'))
                if literal_heredocs.iter().any(|heredoc| heredoc.body.contains(&at)) =>
            {
                script.extend(['\\', letter]);
            }
            Atom::Char(letter) => script.push(letter),
            Atom::Hole(hole) => {
                let (Some(value), Some(spot)) = (holes.get(hole), spots.get(&hole)) else { continue };
                check(value, spot.allowed)?;
                script.push_str(&reference(value, spot, dialect, &mut values));
            }
        }
    }
    Ok(Bound { script: prelude(values.len(), dialect) + &script, values })
}

fn variable(number: usize) -> String {
    format!("CAPT_HOOK_VALUE_{number}")
}

/// They are exported, for the script's own inner shells. It takes no line of its own, so errors keep their numbers.
fn prelude(count: usize, dialect: Dialect) -> String {
    let take = |number: usize| match dialect {
        Dialect::Posix => format!("export {}=\"$1\"; shift; ", variable(number)),
        Dialect::Fish => format!("set -x {} $argv[1]; set -e argv[1]; ", variable(number)),
    };
    (1..=count).map(take).collect()
}

/// The text that reads the value in this spot. Outside quotes, a list is one word for each item.
fn reference(value: &Value, spot: &Spot, dialect: Dialect, values: &mut Vec<String>) -> String {
    let texts = match (value, spot.quoting) {
        (_, Quoting::Comment) => Vec::new(),
        (Value::Array(items), Quoting::None) => items.iter().map(as_text).collect(),
        _ => vec![as_text(value)],
    };
    let mut references = Vec::new();
    for text in texts {
        values.push(text.into_owned());
        let name = variable(values.len());
        references.push(match spot.quoting {
            Quoting::None | Quoting::Comment => format!("\"${name}\""),
            Quoting::Single => format!("'\"${name}\"'"),
            Quoting::Escaped => format!("'\"${name}\"$'"),
            Quoting::Double if dialect == Dialect::Fish => format!("${name}\"\""),
            Quoting::Double | Quoting::Heredoc | Quoting::LiteralHeredoc => format!("${{{name}}}"),
        });
    }
    spot.around.iter().fold(references.join(" "), |inner, quoting| pass_through(&inner, *quoting))
}

/// The text as a shell must be given it in this quoting, to hand it on unchanged.
fn pass_through(text: &str, quoting: Quoting) -> String {
    let in_single_quotes = || text.replace('\'', r"'\''");
    let in_heredoc = || text.replace('\\', r"\\").replace('$', r"\$");
    match quoting {
        Quoting::None => format!("'{}'", in_single_quotes()),
        Quoting::Single => in_single_quotes(),
        Quoting::Escaped => format!("''{}'$'", in_single_quotes()),
        Quoting::Double => in_heredoc().replace('"', "\\\""),
        Quoting::Heredoc => in_heredoc(),
        Quoting::LiteralHeredoc | Quoting::Comment => text.to_owned(),
    }
}
