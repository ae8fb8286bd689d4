//! Hiding secrets in text that is about to be logged, in one pass and with no regex to compile.

use std::ops::Range;

use serde_json::Value;

/// A plain word, so that a masked command still parses as it did.
const MASK: &str = "MASKED";

const KEY_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "eyJ",
    "npm_",
    "pypi-",
    "hf_",
];
const SHORTEST_KEY: usize = 20;

/// Endings of a variable, option, header or field name.
const SECRET_NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "_key",
    "-key",
    "_pass",
    "_pwd",
];

pub(super) fn mask_value(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask(text),
        Value::Array(items) => items.iter_mut().for_each(mask_value),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(text) if is_secret_name(name) && !text.is_empty() => MASK.clone_into(text),
                    _ => mask_value(field),
                }
            }
        }
        _ => {}
    }
}

pub fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (gap, from_word) = split_where(rest, is_word_character);
        let (word, after) = split_where(from_word, |character| !is_word_character(character));
        masked.push_str(gap);
        rest = after;
        if is_key(word) {
            masked.push_str(MASK);
            continue;
        }
        masked.push_str(word);
        if let Some(secret) = secret_after(word, after).filter(|secret| !secret.is_empty()) {
            masked.push_str(after.get(..secret.start).unwrap_or_default());
            masked.push_str(MASK);
            rest = after.get(secret.end..).unwrap_or_default();
        }
    }
    masked
}

fn split_where(text: &str, is_stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.find(is_stop).and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""))
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn is_key(word: &str) -> bool {
    word.len() >= SHORTEST_KEY
        && KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && word.contains(|character: char| character.is_ascii_digit() || character.is_ascii_uppercase())
}

fn is_secret_name(name: &str) -> bool {
    SECRET_NAMES.iter().any(|ending| {
        let tail = name.len().checked_sub(ending.len()).and_then(|start| name.get(start..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
    })
}

/// Where in `after` the word announces a secret.
fn secret_after(word: &str, after: &str) -> Option<Range<usize>> {
    let ending_at = |rest: &str, length: usize| {
        let start = after.len() - rest.len();
        start..start + length
    };
    if let Some(address) = after.strip_prefix("://") {
        let (authority, _) = split_where(address, |character| character.is_whitespace() || "/'\"".contains(character));
        let (login, _) = authority.rsplit_once('@')?;
        let (_, password) = login.split_once(':')?;
        return Some(ending_at(address.get(login.len() - password.len()..)?, password.len()));
    }
    if word == "KEY-----" && after.starts_with(['\n', '\r', '\\']) {
        // The body of a PEM block. After the closing line, the next text is not base64.
        let body = after.trim_start();
        let length = body.find("-----END").unwrap_or_else(|| split_where(body, |character| character == ' ').0.len());
        return (length >= SHORTEST_KEY).then(|| ending_at(body, length));
    }
    let (value, length) = if matches!(word, "-u" | "--user") {
        let (login, length) = value_in(after.strip_prefix([' ', '='])?, false)?;
        let name = login.get(..length)?.find(':')? + 1;
        (login.get(name..)?, length - name)
    } else if word == "Bearer" {
        value_in(after.strip_prefix(' ')?, false)?
    } else if is_secret_name(word) {
        let assigned = after.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
        match (assigned.strip_prefix('='), assigned.strip_prefix(':')) {
            (Some(value), _) if after.starts_with('=') => value_in(value, false)?,
            (Some(value), _) => value_in(value.trim_start_matches(' '), false)?,
            (_, Some(value)) => value_in(value.trim_start_matches(' '), is_header(word))?,
            _ if word.starts_with('-') => {
                value_in(after.strip_prefix(' ').filter(|next| !next.starts_with('-'))?, false)?
            }
            _ => return None,
        }
    } else {
        return None;
    };
    Some(ending_at(value, length))
}

/// These hold several words, all of them secret.
fn is_header(name: &str) -> bool {
    ["authorization", "proxy-authorization", "cookie"].iter().any(|header| name.eq_ignore_ascii_case(header))
}

/// The text from the start of a value, past any quote, and the value's length. An expansion is not itself a secret.
fn value_in(text: &str, has_spaces: bool) -> Option<(&str, usize)> {
    let unescaped = text.strip_prefix('\\').unwrap_or(text);
    let (value, length) = match unescaped.chars().next()? {
        quote @ ('"' | '\'') => {
            let value = unescaped.get(1..)?;
            let (inside, _) = split_where(value, |character| character == quote || character == '\n');
            (value, inside.trim_end_matches('\\').len())
        }
        _ if has_spaces => (text, split_where(text, |character| "\n\"'\\".contains(character)).0.len()),
        _ => {
            let is_end = |character: char| character.is_whitespace() || "\"'\\;&|()<>".contains(character);
            (text, split_where(text, is_end).0.len())
        }
    };
    let is_expansion = value.starts_with(['$', '`']) && !unescaped.starts_with('\'');
    (!is_expansion).then_some((value, length))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn secrets_are_hidden_and_the_rest_kept() {
        let key = format!("ghp_{}", "a1".repeat(18));
        let pem = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", "Ab+/".repeat(16));
        for (text, masked) in [
            (format!("echo {key} | é").as_str(), "echo MASKED | é"),
            (&pem, "-----BEGIN PRIVATE KEY-----\nMASKED-----END PRIVATE KEY-----\n"),
            ("AWS_SECRET_ACCESS_KEY=a/b+c aws s3 ls", "AWS_SECRET_ACCESS_KEY=MASKED aws s3 ls"),
            ("export PGPASSWORD='two words'; psql", "export PGPASSWORD='MASKED'; psql"),
            ("login --password hunter2 --token=abc -v", "login --password MASKED --token=MASKED -v"),
            ("curl -H 'Authorization: Basic YTpi' x", "curl -H 'Authorization: MASKED' x"),
            ("curl -u me:pw 'https://x/?token=t&a=b'", "curl -u me:MASKED 'https://x/?token=MASKED&a=b'"),
            ("psql postgres://me:p@ss@db:5432/app", "psql postgres://me:MASKED@db:5432/app"),
            (r#"-d "{\"apiKey\": \"abc\"}""#, r#"-d "{\"apiKey\": \"MASKED\"}""#),
            ("password = \"é\"\nsecret: abc\n", "password = \"MASKED\"\nsecret: MASKED\n"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn ordinary_commands_are_untouched() {
        for text in [
            "git push -u origin main && rm -rf token/ secret",
            "TOKEN=$(cat file) KEY_FILE=a max_tokens=5 curl http://localhost:8080/a@b",
            "TOKEN= rm -rf build; cat sk-learn-notes-for-the-team.md",
            "docker login --password-stdin --token --verbose",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn fields_are_hidden_by_name_at_any_depth() {
        let mut value = json!({"input": [{"api_key": "abc", "command": "TOKEN=abc make"}], "max_tokens": 5});
        mask_value(&mut value);
        assert_eq!(value, json!({"input": [{"api_key": "MASKED", "command": "TOKEN=MASKED make"}], "max_tokens": 5}));
    }
}
