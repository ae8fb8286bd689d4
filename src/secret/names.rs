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
    let mut words = words_of(name);
    while words.len() > 1 && words.last().is_some_and(|last| VARIANTS.contains(&last.as_str())) {
        words.pop();
    }
    let Some((last, earlier)) = words.split_last() else { return false };
    if SECRET_ENDINGS.iter().any(|ending| last.ends_with(ending)) {
        return true;
    }
    let is_open = last == "key" && earlier.last().is_some_and(|word| OPEN_KEYS.contains(&word.as_str()));
    SECRET_AFTER_ANOTHER_WORD.contains(&last.as_str()) && !earlier.is_empty() && !is_open
}

/// Whether any word of the name speaks of a secret, as in `GITHUB_TOKEN_READONLY` or a bare `key`. The value then decides.
pub fn hints_at_a_secret(name: &str) -> bool {
    words_of(name).iter().any(|word| {
        SECRET_ENDINGS.iter().any(|ending| word.contains(ending))
            || SECRET_AFTER_ANOTHER_WORD.contains(&word.as_str())
            || matches!(word.as_str(), "sig" | "keys" | "private")
    })
}

/// In lower case, split at anything but a letter and where a capital follows a small letter.
fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_ascii_alphabetic() {
            let continues =
                previous.is_ascii_alphabetic() && !(previous.is_ascii_lowercase() && letter.is_ascii_uppercase());
            match words.last_mut() {
                Some(word) if continues => word.push(letter.to_ascii_lowercase()),
                _ => words.push(letter.to_ascii_lowercase().to_string()),
            }
        }
        previous = letter;
    }
    words
}
