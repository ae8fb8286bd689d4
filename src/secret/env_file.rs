//! The secrets in a `.env` file.

use super::found::{Named, range_in, split_where};
use super::names::{hints_at_a_secret, is_secret_name};
use super::shapes::{self, looks_random};
use super::values::password_in_address;

const TEMPLATES: &[&str] = &["example", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema"];
const CODE: &[&str] = &["ts", "js", "mjs", "cjs", "md"];

/// Frameworks send variables with these prefixes to the browser.
const PUBLIC_PREFIXES: &[&str] = &["NEXT_PUBLIC_", "NUXT_PUBLIC_", "EXPO_PUBLIC_", "PUBLIC_"];
/// A random value under a name that ends so identifies something, and opens nothing.
const IDENTIFIERS: &[&str] = &["ID", "SHA", "HASH", "COMMIT", "NAME", "ADDRESS", "BUCKET", "MODEL", "VERSION", "SID"];
const SHORTEST_UNNAMED_SECRET: usize = 24;

/// Whether a file of this name holds real values, as a template does not.
pub fn is_env_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_the_name = name.ends_with(".env")
        || name == ".envrc"
        || name.starts_with(".dev.vars")
        || name.strip_prefix(".env").is_some_and(|rest| rest.starts_with(['.', '_', '-']));
    has_the_name && !name.split(['.', '_', '-']).any(|word| TEMPLATES.contains(&word) || CODE.contains(&word))
}

/// Each secret with its variable's name. A line that is commented out counts too.
pub fn secrets(text: &str) -> Vec<Named<'_>> {
    let mut found = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let line = rest.trim_start_matches(['\u{feff}', '#', ' ', '\t']);
        let line = line.strip_prefix("export ").unwrap_or(line).trim_start_matches(' ');
        let (name, after) = split_where(line, |it| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '.' | '-'));
        rest = after;
        if let Some(written) = after.trim_start_matches([' ', '\t']).strip_prefix(['=', ':']) {
            let value = value_of(written.trim_start_matches([' ', '\t']));
            found.extend(secret_in(name, value).map(|secret| Named { range: range_in(text, secret), name }));
            rest = text.get(range_in(text, value).end..).unwrap_or_default();
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next);
    }
    found
}

fn value_of(written: &str) -> &str {
    for quote in ['"', '\'', '`'] {
        if let Some(inside) = written.strip_prefix(quote)
            && let Some(value) = up_to_closing(quote, inside)
        {
            return value;
        }
    }
    let (line, _) = split_where(written, |it| it == '\n');
    line.split(" #").next().unwrap_or(line).trim_end()
}

fn up_to_closing(quote: char, inside: &str) -> Option<&str> {
    let mut candidates = inside.match_indices(quote).filter_map(|(at, _)| inside.get(..at));
    candidates.find(|value| !value.ends_with('\\'))
}

fn secret_in<'v>(name: &str, value: &'v str) -> Option<&'v str> {
    if PUBLIC_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || is_placeholder(value) {
        return None;
    }
    if let Some((_, address)) = value.split_once("://") {
        let has_secret_path = hints_at_a_secret(name) && address.split(['/', '=']).skip(1).any(looks_random);
        return password_in_address(address).or(has_secret_path.then_some(value));
    }
    let is_setting = matches!(value.to_ascii_lowercase().as_str(), "" | "true" | "false" | "0" | "1" | "none" | "null");
    let is_path = ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
        || value.starts_with('/') && value.contains('.');
    let is_reference = value.starts_with("${") || value.starts_with("$(");
    if is_setting || is_path || is_reference {
        return None;
    }
    let is_identifier = name.rsplit('_').next().is_some_and(|last| IDENTIFIERS.contains(&last));
    let is_unbroken = !value.contains([' ', '.', ',', ':']);
    let is_long = value.len() >= SHORTEST_UNNAMED_SECRET && !name.contains("PUBLI");
    let is_random = is_unbroken && !is_identifier && looks_random(value) && (is_long || hints_at_a_secret(name));
    let holds_a_password = value.to_ascii_lowercase().contains("password=");
    (is_secret_name(name) || is_random || holds_a_password || !shapes::find(value).is_empty()).then_some(value)
}

/// What a template leaves for the user to fill in.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    ["your-", "your_", "<"].iter().any(|start| value.starts_with(start))
        || ["changeme", "change-me", "change_me", "placeholder", "xxxxxx"].iter().any(|mark| value.contains(mark))
}
