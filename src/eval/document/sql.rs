//! Cutting text into SQL statements that a plain regex can judge.
//!
//! Comments go, string literals are emptied, quoted names lose their quotes and white space becomes one space.

use serde_json::Value;

/// Adds the statements of every string in the value.
pub fn collect(value: &Value, statements: &mut Vec<String>) {
    match value {
        Value::String(text) => statements.extend(split(text)),
        Value::Array(items) => {
            for item in items {
                collect(item, statements);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                collect(field, statements);
            }
        }
        _ => {}
    }
}

fn split(text: &str) -> Vec<String> {
    let mut statements = Vec::new();
    let mut current = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        rest = match first {
            ';' => {
                statements.push(std::mem::take(&mut current));
                after
            }
            // A client's own command, such as `\connect shop` or `.headers on`, ends with its line.
            '\\' | '.' if current.trim().is_empty() => past(after, "\n"),
            '-' if after.starts_with('-') => {
                current.push(' ');
                past(after, "\n")
            }
            '#' if current.trim().is_empty() => past(after, "\n"),
            '/' if after.starts_with('*') => {
                current.push(' ');
                past(after, "*/")
            }
            '\'' if let Some((_, after_literal)) = after.split_once('\'') => {
                current.push_str("''");
                after_literal
            }
            '"' | '`' if let Some((name, after_name)) = after.split_once(first) => {
                // MySQL and SQLite also take double quotes for a string, whose words must not read as keywords.
                current.extend(name.chars().map(|letter| if letter.is_whitespace() { '_' } else { letter }));
                after_name
            }
            // SQL Server ends a batch with `GO` on a line of its own.
            '\n' if after.lines().next().is_some_and(|line| line.trim().eq_ignore_ascii_case("go")) => {
                statements.push(std::mem::take(&mut current));
                past(after, "\n")
            }
            _ => {
                current.push(first);
                after
            }
        };
    }
    statements.push(current);
    let tidy = statements.iter().map(|statement| statement.split_whitespace().collect::<Vec<_>>().join(" "));
    tidy.filter(|statement| !statement.is_empty()).collect()
}

fn past<'t>(text: &'t str, end: &str) -> &'t str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn comments_and_strings_hide_nothing_and_add_nothing() {
        assert_eq!(split("-- don't\nDROP  /* ; */ TABLE \"Orders\";"), ["DROP TABLE Orders"]);
        assert_eq!(split("select 'a; drop table b', 'it''s'"), ["select '', ''''"]);
        assert_eq!(split("\\c shop\n.headers on\ndelete from a\nGO\nselect 1"), ["delete from a", "select 1"]);
        assert_eq!(split("select ' ; drop table a"), ["select '", "drop table a"]);
    }
}
