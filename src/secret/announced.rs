//! Secrets that the text before them announces: a name, an option, a header or an address.

use std::ops::Range;

use super::found::{range_in, split_where};
use super::names::{hints_at_a_secret, is_secret_name};
use super::programs::Command;
use super::shapes::looks_random;
use super::values::{password_in_address, quoted_at, value_at};

pub struct Announced {
    pub range: Range<usize>,
    /// Whether it could as well be the rest of a sentence, as after `secret:`.
    pub may_be_prose: bool,
}

#[derive(Clone, Copy)]
enum Value<'t> {
    Certain(&'t str),
    MayBeProse(&'t str),
}

/// After these, a name is followed by its value with only a space between: `npm config set _authToken …`.
const SETTERS: &[&str] = &["set", "config", "setenv", "setx", "ENV", "--global", "--local", "-x", "-gx", "-Ux"];

/// What reads a password from its input: `echo … | docker login --password-stdin`.
const READS_A_PASSWORD: &[&str] = &["--password-stdin", "--with-token", "--passphrase-fd", "sudo -S", "chpasswd"];

/// How far after a word it is decided whether it announces anything, so that the time is linear.
const LOOK_AHEAD: usize = 1024;

pub fn find(text: &str) -> Vec<Announced> {
    let mut found = Vec::new();
    let mut command = Command::default();
    let mut previous = "";
    let mut rest = text;
    while !rest.is_empty() {
        let (gap, from_word) = split_where(rest, is_word_character);
        let (word, after) = split_where(from_word, |it| !is_word_character(it));
        if gap.contains([';', '|', '&']) || gap.contains('\n') && !gap.contains('\\') {
            command = Command::default();
        }
        let value = match command.password_at(word, from_word) {
            Some(password) => Some(Value::Certain(password)),
            None => {
                let near = after.get(..after.floor_char_boundary(LOOK_AHEAD)).unwrap_or_default();
                value_after(previous, word, near).map(|cut| value_after(previous, word, after).unwrap_or(cut))
            }
        };
        previous = word;
        rest = after;
        if let Some(value @ (Value::Certain(secret) | Value::MayBeProse(secret))) = value {
            let range = range_in(text, secret);
            rest = text.get(range.end..).unwrap_or_default();
            found.push(Announced { range, may_be_prose: matches!(value, Value::MayBeProse(_)) });
        }
    }
    found
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn value_after<'t>(previous: &str, word: &str, after: &'t str) -> Option<Value<'t>> {
    if let Some(address) = after.strip_prefix("://") {
        return password_in_address(address).map(Value::Certain);
    }
    let next = after.strip_prefix(' ').map(str::trim_start);
    match word {
        "Bearer" | "bearer" => return value_at(next?).map(Value::MayBeProse),
        "Basic" => return value_at(next?).filter(|value| looks_random(value)).map(Value::Certain),
        "BY" | "by" if previous.eq_ignore_ascii_case("identified") => return quoted_at(next?).map(Value::Certain),
        "pass" if previous.starts_with("-pass") => return value_at(after.strip_prefix(':')?).map(Value::Certain),
        "echo" | "printf" => return piped_password(next?).map(Value::Certain),
        _ => {}
    }
    if let Some(password) = password_of_login(word, after) {
        return Some(Value::Certain(password));
    }
    if !hints_at_a_secret(word) {
        return None;
    }
    let value = assigned(word, after).or_else(|| spaced(previous, word, next?))?;
    let (Value::Certain(text) | Value::MayBeProse(text)) = value;
    (!text.is_empty() && (is_secret_name(word) || is_strong(text))).then_some(value)
}

/// Enough of a secret's look to believe a weak hint.
fn is_strong(value: &str) -> bool {
    let is_mixed = value.contains(|it: char| it.is_ascii_digit()) && value.contains(char::is_alphabetic);
    value.len() >= 6 && is_mixed && !value.starts_with(['/', '.', '~']) && !value.contains(['.', ' '])
}

/// `NAME=…`, `name := …`, `"name": …`, `env["NAME"] = …`, `${NAME:-…}` and `<name>…`.
fn assigned<'t>(name: &str, after: &'t str) -> Option<Value<'t>> {
    if let Some(value) = after.strip_prefix(":-") {
        return Some(Value::Certain(split_where(value, |it| matches!(it, '}' | '$' | '\n')).0));
    }
    if let Some(value) = after.strip_prefix('=').filter(|value| !value.starts_with(['=', '>'])) {
        return value_at(value).map(Value::Certain);
    }
    if let Some(element) = after.strip_prefix('>') {
        let (value, rest) = split_where(element, |it| matches!(it, '<' | '>' | '\n'));
        return rest.starts_with("</").then_some(Value::Certain(value));
    }
    let after = after.trim_start_matches(['"', '\'', '\\', ']']).trim_start_matches([' ', '\t']);
    if let Some(value) = after_value_key(after) {
        return value_at(value).map(Value::Certain);
    }
    let value = [":=", "=>", "==", "?=", "=", ":"].into_iter().find_map(|sign| after.strip_prefix(sign))?;
    let value = value.trim_start_matches([' ', '\t']);
    if let Some(quoted) = quoted_at(without_type(value)) {
        return Some(Value::Certain(quoted));
    }
    if ["authorization", "cookie"].iter().any(|header| name.to_ascii_lowercase().ends_with(header)) {
        // These hold several words, all of them secret.
        let (words, _) = split_where(value, |it| "\n\"'\\$".contains(it));
        return Some(Value::MayBeProse(words)).filter(|_| !words.ends_with(' '));
    }
    value_at(value).map(Value::MayBeProse)
}

/// The value of a pair that is written as `name: API_TOKEN` and then `value: …`.
fn after_value_key(text: &str) -> Option<&str> {
    let key = text.strip_prefix([',', '\n'])?.trim_start_matches([' ', '\n', '"', '\\']);
    let after = key.strip_prefix("value").or_else(|| key.strip_prefix("Value"))?;
    Some(after.trim_start_matches(['"', '\\']).strip_prefix(':')?.trim_start_matches(' '))
}

/// `"…"` in `str = "…"`.
fn without_type(text: &str) -> &str {
    let (_, after) = split_where(text, |it| !it.is_ascii_alphanumeric() && it != '&');
    after.strip_prefix(" = ").unwrap_or(text)
}

/// `--password …`, `config set token …`, `PASSWORD '…'`, `password is …`.
fn spaced<'t>(previous: &str, name: &str, next: &'t str) -> Option<Value<'t>> {
    let is_option = name.starts_with('-');
    let next = next.strip_prefix("is ").filter(|_| !is_option).unwrap_or(next);
    if next.starts_with('-') {
        return None;
    }
    let value = value_at(next)?;
    let is_quoted_password = name.eq_ignore_ascii_case("password") && quoted_at(next).is_some();
    let is_certain = is_option || SETTERS.contains(&previous) || is_quoted_password || is_strong(value);
    is_certain.then_some(Value::Certain(value))
}

/// `-u me:…`, at the end of a cluster of options too, or with the login attached.
fn password_of_login<'t>(option: &str, after: &'t str) -> Option<&'t str> {
    let is_cluster = option.starts_with('-') && !option.starts_with("--");
    if option.starts_with("-u")
        && let Some(password) = after.strip_prefix(':')
    {
        return value_at(password);
    }
    if !(is_cluster && option.ends_with(['u', 'U']) || matches!(option, "--user" | "--proxy-user" | "--auth" | "-a")) {
        return None;
    }
    let login = after.strip_prefix([' ', '=']).unwrap_or(after).trim_start_matches(' ');
    let (name, password) = value_at(login)?.split_once([':', '%'])?;
    // `docker run -u 1000:1000` names a user and a group, and `git push -u host:repo.git` a remote.
    let is_other = name.parse::<u32>().is_ok() || password.ends_with(".git") || password.starts_with(['/', '$']);
    if is_other { None } else { Some(if password.is_empty() { name } else { password }) }
}

fn piped_password(arguments: &str) -> Option<&str> {
    let arguments = ["-n ", "'%s' ", "%s "].iter().find_map(|it| arguments.strip_prefix(it)).unwrap_or(arguments);
    let value = value_at(arguments)?;
    let after = arguments.get(range_in(arguments, value).end..)?.trim_start_matches(['"', '\'', ' ']);
    let (reader, _) = split_where(after.strip_prefix('|')?, |it| matches!(it, '\n' | '|' | ';'));
    READS_A_PASSWORD.iter().any(|mark| reader.contains(mark)).then_some(value)
}
