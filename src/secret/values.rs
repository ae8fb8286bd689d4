//! Reading one value out of a command, a settings file or code.

use super::found::split_where;

/// The value that the text starts with, inside its quotes if it has any. An expansion is not itself a secret.
pub fn value_at(text: &str) -> Option<&str> {
    if let Some(value) = quoted_at(text) {
        return Some(value).filter(|value| !value.is_empty());
    }
    if text.starts_with(['$', '`', '{', '[']) {
        return None;
    }
    let (value, _) = split_where(text, |it| it.is_whitespace() || "\"'`\\;&|()<>".contains(it));
    Some(value).filter(|value| !value.is_empty())
}

/// What the quotes at the start of the text hold, as far as the end of the line. It is empty for an expansion.
pub fn quoted_at(text: &str) -> Option<&str> {
    // The quotes of JSON inside a shell string are escaped, and `$'…'` is a shell's quoting too.
    let unescaped = text.trim_start_matches('\\');
    let are_escaped = unescaped.len() < text.len();
    let opened = unescaped.strip_prefix('$').unwrap_or(unescaped);
    let quote = opened.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    let inside = opened.strip_prefix("\"\"\"").or_else(|| opened.strip_prefix(quote))?;
    if quote == '"' && is_expansion(inside) {
        return inside.get(..0);
    }
    let mut previous = ' ';
    for (at, character) in inside.char_indices() {
        if character == '\n' || character == quote && (are_escaped || previous != '\\') {
            return inside.get(..at).map(|value| value.trim_end_matches('\\'));
        }
        previous = character;
    }
    Some(inside)
}

/// A password's hash starts with `$2`, which is no variable's name.
fn is_expansion(text: &str) -> bool {
    let is_variable = text.strip_prefix('$').is_some_and(|name| !name.starts_with(|it: char| it.is_ascii_digit()));
    is_variable || text.starts_with('`')
}

/// The password of the address that follows `://`, or its whole login when that is a lone token.
pub fn password_in_address(address: &str) -> Option<&str> {
    /// Accounts such as `git` and `postgres` are shorter.
    const SHORTEST_LONE_TOKEN: usize = 9;
    let (authority, _) = split_where(address, |it| it.is_whitespace() || "/'\"".contains(it));
    let (login, _) = authority.rsplit_once('@')?;
    let secret = match login.split_once(':') {
        // These say that the token is in the place of the name.
        Some((token, "" | "x-oauth-basic")) => token,
        Some((_, password)) => password,
        None if login.len() >= SHORTEST_LONE_TOKEN || login.contains(|it: char| it.is_ascii_digit()) => login,
        None => return None,
    };
    Some(secret).filter(|secret| !secret.is_empty() && !secret.starts_with(['$', '{']))
}
