//! Cutting text into SQL statements that a plain regex can judge.
//!
//! Comments go, string literals are emptied, quoted names lose their quotes and white space becomes one space.

use std::collections::HashSet;

use serde_json::Value;

/// Giving up there keeps the time linear in a text full of comments that never end.
const DEEPEST_COMMENT: u32 = 32;

/// The text does not say which server will get it, and they disagree on where a string or a comment ends.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Standard,
    MySql,
    Postgres,
}

/// Adds the statements of every string in the value.
pub fn collect(value: &Value, statements: &mut Vec<String>) {
    match value {
        Value::String(text) => statements.extend(in_any_dialect(text)),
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

fn in_any_dialect(text: &str) -> Vec<String> {
    let mut statements = split(text, Dialect::Standard);
    for dialect in [Dialect::MySql, Dialect::Postgres] {
        let known: HashSet<String> = statements.iter().cloned().collect();
        statements.extend(split(text, dialect).into_iter().filter(|statement| !known.contains(statement)));
    }
    statements
}

fn split(text: &str, dialect: Dialect) -> Vec<String> {
    let mut statements = Vec::new();
    let mut current = String::new();
    let mut rest = text;
    let mut is_in_versioned_comment = false;
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        rest = match first {
            ';' => {
                statements.push(std::mem::take(&mut current));
                after
            }
            // A client's own command, such as `\connect shop` or `.headers on`, ends with its line.
            '\\' | '.' if current.trim().is_empty() => past(after, "\n"),
            '-' if starts_line_comment(&current, rest, dialect) => {
                current.push(' ');
                past(after, "\n")
            }
            '#' if current.trim().is_empty() => past(after, "\n"),
            // Elsewhere `#` is an operator, so it counts only where a lone quote mark after it would hide statements.
            '#' if dialect == Dialect::MySql && has_lone_quote(after.lines().next().unwrap_or_default()) => {
                past(after, "\n")
            }
            // MySQL runs what stands in `/*!50000 … */`.
            '/' if let Some(code) = after.strip_prefix("*!").filter(|_| dialect == Dialect::MySql) => {
                current.push(' ');
                is_in_versioned_comment = true;
                code.trim_start_matches(|digit: char| digit.is_ascii_digit())
            }
            '*' if let Some(after_code) = after.strip_prefix('/').filter(|_| is_in_versioned_comment) => {
                is_in_versioned_comment = false;
                after_code
            }
            '/' if let Some(inside) = after.strip_prefix('*') => {
                current.push(' ');
                past_comment(inside, dialect)
            }
            '\'' | '$' if let Some(after_literal) = past_literal(rest, dialect) => {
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
    // `'C:\'` is never closed for MySQL, which would refuse the statement.
    if dialect != Dialect::MySql || !has_lone_quote(&current) {
        statements.push(current);
    }
    let tidy = statements.iter().map(|statement| statement.split_whitespace().collect::<Vec<_>>().join(" "));
    tidy.filter(|statement| !statement.is_empty()).collect()
}

/// To MySQL, `--` with no space after it is two signs. Others write comments so, and it counts as signs only where it
/// looks like arithmetic: `1--1`, or `a--b`.
fn starts_line_comment(before: &str, text: &str, dialect: Dialect) -> bool {
    let Some(comment) = text.strip_prefix("--") else { return false };
    let joins_two_words = before.ends_with(char::is_alphanumeric) && comment.starts_with(char::is_alphanumeric);
    dialect != Dialect::MySql || !(joins_two_words || comment.starts_with(|first: char| first.is_ascii_digit()))
}

/// What follows the comment that this is the inside of. In Postgres, as in SQL Server, comments nest. One that would
/// then never end is meant for another server, as in `/* jobs/*.sql */`.
fn past_comment(inside: &str, dialect: Dialect) -> &str {
    let (mut rest, mut depth) = (inside.chars(), 1);
    while dialect == Dialect::Postgres && depth <= DEEPEST_COMMENT {
        if let Some(after) = rest.as_str().strip_prefix("*/") {
            (rest, depth) = (after.chars(), depth - 1);
        } else if let Some(after) = rest.as_str().strip_prefix("/*") {
            (rest, depth) = (after.chars(), depth + 1);
        } else if rest.next().is_none() {
            break;
        }
        if depth == 0 {
            return rest.as_str();
        }
    }
    past(inside, "*/")
}

fn has_lone_quote(text: &str) -> bool {
    !text.matches('\'').count().is_multiple_of(2)
}

/// What follows the string literal that the text starts with, if it starts with a whole one.
fn past_literal(text: &str, dialect: Dialect) -> Option<&str> {
    if let Some(inside) = text.strip_prefix('\'') {
        let mut characters = inside.chars();
        loop {
            match characters.next()? {
                '\'' => return Some(characters.as_str()),
                '\\' if dialect == Dialect::MySql => _ = characters.next(),
                _ => {}
            }
        }
    }
    let after_tag =
        text.strip_prefix('$')?.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let inside = after_tag.strip_prefix('$').filter(|_| dialect == Dialect::Postgres)?;
    Some(inside.split_once(text.strip_suffix(inside)?)?.1)
}

fn past<'t>(text: &'t str, end: &str) -> &'t str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use super::in_any_dialect as split;

    #[test]
    fn comments_and_strings_hide_nothing_and_add_nothing() {
        assert_eq!(split("-- don't\nDROP  /* ; */ TABLE \"Orders\";"), ["DROP TABLE Orders"]);
        assert_eq!(split("select 'a; drop table b', 'it''s'"), ["select '', ''''"]);
        assert_eq!(split("\\c shop\n.headers on\ndelete from a\nGO\nselect 1"), ["delete from a", "select 1"]);
        assert_eq!(split("select ' ; drop table a"), ["select '", "drop table a"]);
    }

    #[test]
    fn no_servers_own_quoting_hides_a_statement() {
        for text in [
            r"select 'it\'s'; drop table a; select 'x'",
            "select $$it's$$; drop table a; select 'x'",
            "select $q$it's$q$; drop table a; select 'x'",
            "select 1 # don't\n; drop table a; select 'x'",
            "/*!50000 drop table a */",
            "/*/ x */ drop table a",
            "/* a /* b */ c */ drop table a",
            "/* a /* b */ drop table a",
            "select 1--1; drop table a",
            "select 'it\\'s';\n--cleanup\ndrop table a; select 'x'",
            "--x\n/*!50000 drop table a */",
            "select $$it's$$; /* a/*b */ drop table a; select 'x'",
            "select 1 #don't\n; drop table a; select 'x'",
            "select $q1$it's$q1$; drop table a; select 'x'",
            "select */* don't */ from t; drop table a; select 'x'",
        ] {
            assert!(split(text).contains(&"drop table a".to_owned()), "{text}");
        }
    }

    #[test]
    fn another_servers_reading_cuts_no_statement_short() {
        for text in [
            "update a set b = c #>> '{d}' where e = $1",
            "update a set b = b # 4 where id = 1",
            "update a set b = 1 --don't touch others\nwhere c = 'x'",
            "update a set b = 1 --was 2;\nwhere id = 4",
            "update a set b = 1 /* see jobs/*.sql */ where id = 4",
            r"update a set b = replace(b, '\', '/') where c = 'd'",
            r"insert into a values ('C:\', 'b; c')",
        ] {
            let is_whole = |statement: &String| statement.contains("where") || statement.starts_with("insert");
            assert!(split(text).iter().all(is_whole), "{text}: {:?}", split(text));
        }
    }
}
