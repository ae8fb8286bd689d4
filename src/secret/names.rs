//! Names of variables, options, headers and fields that say that their value is a secret.

/// Found at the end of a word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &[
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
    "sshpass",
];

/// In letters, that of `token`.
const SHORTEST_ENDING: usize = 5;

/// Everyday words, which mean a secret only after another word: `DB_PASS` and `apiKey`, but not `PWD` or `key`.
const SECRET_AFTER_ANOTHER_WORD: &[&str] =
    &["key", "pass", "pwd", "pw", "pat", "auth", "salt", "dsn", "signature", "webhook"];

/// Words that may follow without changing the meaning, less their digits: `SECRET_KEY_BASE`, `API_TOKEN_B64`.
const VARIANTS: &[&str] = &[
    "base",
    "b",
    "hex",
    "value",
    "data",
    "string",
    "str",
    "hash",
    "old",
    "new",
    "prod",
    "production",
    "staging",
    "dev",
    "test",
    "live",
    "local",
    "v",
];

/// A key with one of these is meant to be seen, or is no credential.
const OPEN_KEYS: &[&str] = &["public", "publishable", "anon", "primary", "foreign", "sort", "partition", "cache"];

pub fn is_secret_name(name: &str) -> bool {
    let mut words: Vec<&str> = words_of(name).collect();
    while words.len() > 1 && words.last().is_some_and(|last| is_among(last, VARIANTS)) {
        words.pop();
    }
    let Some((last, earlier)) = words.split_last() else { return false };
    if has_secret_ending(last) {
        return true;
    }
    let is_open = is_among(last, &["key"]) && earlier.last().is_some_and(|word| is_among(word, OPEN_KEYS));
    is_among(last, SECRET_AFTER_ANOTHER_WORD) && !earlier.is_empty() && !is_open
}

/// Whether any word of the name speaks of a secret, as in `GITHUB_TOKEN_READONLY` or a bare `key`. The value then decides.
pub fn hints_at_a_secret(name: &str) -> bool {
    words_of(name).any(|word| {
        (SHORTEST_ENDING..=word.len()).filter_map(|end| word.get(..end)).any(has_secret_ending)
            || is_among(word, SECRET_AFTER_ANOTHER_WORD)
            || is_among(word, &["sig", "keys", "private"])
    })
}

fn has_secret_ending(word: &str) -> bool {
    let tail = |length: usize| word.as_bytes().get(word.len().checked_sub(length)?..);
    SECRET_ENDINGS.iter().any(|ending| tail(ending.len()).is_some_and(|it| it.eq_ignore_ascii_case(ending.as_bytes())))
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Split at anything but a letter, and where a capital follows a small letter.
fn words_of(name: &str) -> impl Iterator<Item = &str> {
    let is_one_word = |left: &u8, right: &u8| {
        left.is_ascii_alphabetic()
            && (right.is_ascii_lowercase() || right.is_ascii_uppercase() && left.is_ascii_uppercase())
    };
    let pieces = name.as_bytes().chunk_by(is_one_word);
    pieces
        .filter(|piece| piece.first().is_some_and(u8::is_ascii_alphabetic))
        .filter_map(|word| str::from_utf8(word).ok())
}
