//! Writing to stdout, for people and for other programs.

use std::fmt::Write as _;
use std::io::{ErrorKind, Write};

use chrono::{DateTime, Local, Utc};
use miette::{IntoDiagnostic, miette};
use serde::Serialize;

use crate::value::text::printable;

/// Writes the text as it is. A reader that has gone, such as `head`, is not an error.
pub fn print(text: &str) -> miette::Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(miette!("Cannot write the output: {error}.")),
        _ => Ok(()),
    }
}

pub fn line(text: &str) -> miette::Result<()> {
    print(&format!("{text}\n"))
}

/// One line on stderr, for a person. With nowhere to write it, it is dropped.
pub fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}

/// JSON on one line.
pub fn json(value: &impl Serialize) -> miette::Result<String> {
    serde_json::to_string(value).map(|text| escape_controls(&text)).into_diagnostic()
}

pub fn pretty_json(value: &impl Serialize) -> miette::Result<String> {
    serde_json::to_string_pretty(value).map(|text| escape_controls(&text)).into_diagnostic()
}

/// JSON allows raw DEL, C1 controls and direction overrides in a string, and terminals obey them.
fn escape_controls(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character > '~' && printable(character.encode_utf8(&mut [0; 4])).starts_with('\\') {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn local_time(time: DateTime<Utc>) -> String {
    time.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S").to_string()
}

/// Rows in aligned columns, with every cell made safe to print.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    // One long cell should not push every other row off the screen.
    const WIDEST_PADDED: usize = 48;
    let mut widths = [0; COLUMNS];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = printable(cell).chars().count().min(WIDEST_PADDED).max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        for (width, cell) in widths.iter().zip(row) {
            let _ = write!(text, "{:width$}  ", printable(cell));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_value_without_raw_controls() {
        assert_eq!(json(&"é\u{9b}\u{7f}\u{202e}\x1b").unwrap(), r#""é\u009b\u007f\u202e\u001b""#);
    }

    #[test]
    fn columns_line_up() {
        let rows = [["é", "b"].map(String::from), ["c\n", ""].map(String::from)];
        assert_eq!(table(&rows), "é    b\nc\\n\n");
    }
}
