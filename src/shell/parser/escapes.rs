//! Backslash escapes.

use std::iter::Peekable;
use std::str::Chars;

/// The backslash escapes of `$'…'`, `printf` and `echo -e`.
pub fn decode_escapes(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' {
            decoded.push(character);
        } else if characters.peek().is_some_and(|next| next.is_digit(8)) {
            decoded.extend(code_point(&mut characters, 8, 3));
        } else {
            match characters.next() {
                Some('a') => decoded.push('\x07'),
                Some('b') => decoded.push('\x08'),
                Some('e' | 'E') => decoded.push('\x1b'),
                Some('f') => decoded.push('\x0c'),
                Some('n') => decoded.push('\n'),
                Some('r') => decoded.push('\r'),
                Some('t') => decoded.push('\t'),
                Some('v') => decoded.push('\x0b'),
                Some('x') => decoded.extend(code_point(&mut characters, 16, 2)),
                Some('u') => decoded.extend(code_point(&mut characters, 16, 4)),
                Some('U') => decoded.extend(code_point(&mut characters, 16, 8)),
                Some(same @ ('\\' | '\'' | '"' | '?')) => decoded.push(same),
                Some(other) => decoded.extend(['\\', other]),
                None => decoded.push('\\'),
            }
        }
    }
    decoded
}

fn code_point(characters: &mut Peekable<Chars>, radix: u32, most: usize) -> Option<char> {
    let digits: String = std::iter::from_fn(|| characters.next_if(|digit| digit.is_digit(radix))).take(most).collect();
    char::from_u32(u32::from_str_radix(&digits, radix).ok()?)
}
