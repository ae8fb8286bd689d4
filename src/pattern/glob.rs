//! Globs over plain text: `*`, `?`, `[a-z]`, `{a,b}` and `\` escapes.

use std::str::Chars;

use serde::{Deserialize, Serialize};

/// Braces multiply, so their product is capped.
const MAX_ALTERNATIVES: usize = 1024;
const MAX_GROUPS: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidGlob {
    #[error("unclosed character class at byte {0}; missing ']' (to match a literal '[', escape it as '\\[' or '[[]')")]
    UnclosedClass(usize),
    #[error("unclosed braces at byte {0}; missing '}}' (to match a literal '{{', escape it as '\\{{')")]
    UnclosedBraces(usize),
    #[error("nothing follows the last '\\' (to match a literal '\\', write it twice)")]
    DanglingEscape,
    #[error("the braces have more than {MAX_GROUPS} groups")]
    TooManyGroups,
    #[error("the braces spell more than {MAX_ALTERNATIVES} alternatives")]
    TooManyAlternatives,
}

/// A glob that must fit the whole text. `*` crosses `/`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Glob {
    source: String,
    alternatives: Vec<Wildcard>,
}

impl Glob {
    pub fn new(source: &str) -> Result<Self, String> {
        let alternatives =
            alternatives(source).map_err(|error| error.to_string())?.iter().map(|text| Wildcard::new(text)).collect();
        Ok(Self { source: source.to_owned(), alternatives })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.alternatives.iter().any(|wildcard| wildcard.is_match(text))
    }

    /// Whether the glob matches its own source and nothing else.
    pub fn is_literal(&self) -> bool {
        matches!(self.alternatives.as_slice(), [only] if only.literal() == Some(&self.source))
    }

    pub fn alternatives(&self) -> &[Wildcard] {
        &self.alternatives
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }
}

/// A glob that matches this text alone.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if r"\*?[]{},".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Checks a glob's syntax and spells out its braces.
pub fn alternatives(glob: &str) -> Result<Vec<String>, InvalidGlob> {
    validate(glob)?;
    let mut finished = Vec::new();
    let mut pending = vec![glob.to_owned()];
    while let Some(text) = pending.pop() {
        match expand_first_braces(&text) {
            Some(choices) => pending.extend(choices.into_iter().rev()),
            None => finished.push(text),
        }
        if finished.len() + pending.len() > MAX_ALTERNATIVES {
            return Err(InvalidGlob::TooManyAlternatives);
        }
    }
    Ok(finished)
}

fn validate(glob: &str) -> Result<(), InvalidGlob> {
    let mut rest = glob.chars();
    let mut open_braces = Vec::new();
    let mut groups = 0;
    loop {
        let at = glob.len() - rest.as_str().len();
        match rest.next() {
            Some('\\') if rest.next().is_none() => return Err(InvalidGlob::DanglingEscape),
            Some('[') if take_class(&mut rest).is_none() => return Err(InvalidGlob::UnclosedClass(at)),
            Some('{') if groups == MAX_GROUPS => return Err(InvalidGlob::TooManyGroups),
            Some('{') => {
                groups += 1;
                open_braces.push(at);
            }
            Some('}') => open_braces.truncate(open_braces.len().saturating_sub(1)),
            Some(_) => {}
            None => return open_braces.first().map_or(Ok(()), |at| Err(InvalidGlob::UnclosedBraces(*at))),
        }
    }
}

fn expand_first_braces(glob: &str) -> Option<Vec<String>> {
    let mut rest = glob.chars();
    let mut depth = 0_usize;
    // The positions of the outermost group's `{` and commas.
    let mut marks = Vec::new();
    loop {
        let at = glob.len() - rest.as_str().len();
        match rest.next()? {
            '\\' => {
                rest.next();
            }
            '[' => {
                take_class(&mut rest);
            }
            '{' => {
                depth += 1;
                if depth == 1 {
                    marks.push(at);
                }
            }
            ',' if depth == 1 => marks.push(at),
            '}' if depth == 1 => {
                let (before, after) = (glob.get(..*marks.first()?)?, rest.as_str());
                let ends = marks.iter().skip(1).chain([&at]);
                let choices = marks.iter().zip(ends).filter_map(|(start, end)| glob.get(start + 1..*end));
                return Some(choices.map(|choice| format!("{before}{choice}{after}")).collect());
            }
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// A glob without braces. As in a shell, an unclosed `[` stands for itself.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wildcard(Vec<Token>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Token {
    Text(String),
    Star,
    /// One character. `?` is the negated empty class.
    Class {
        negated: bool,
        ranges: Vec<(char, char)>,
    },
}

impl Wildcard {
    pub fn new(glob: &str) -> Self {
        let mut tokens = Vec::new();
        let mut rest = glob.chars();
        while let Some(character) = rest.next() {
            let token = match character {
                '*' => Token::Star,
                '?' => Token::Class { negated: true, ranges: Vec::new() },
                '[' => take_class(&mut rest).unwrap_or_else(|| Token::Text("[".to_owned())),
                '\\' => Token::Text(rest.next().unwrap_or('\\').into()),
                plain if let Some(Token::Text(text)) = tokens.last_mut() => {
                    text.push(plain);
                    continue;
                }
                plain => Token::Text(plain.into()),
            };
            match (tokens.last_mut(), token) {
                (Some(Token::Text(text)), Token::Text(more)) => text.push_str(&more),
                (Some(Token::Star), Token::Star) => {}
                (_, token) => tokens.push(token),
            }
        }
        Self(tokens)
    }

    /// Only the latest star is ever retried, so the work is at most the product of the two lengths.
    pub fn is_match(&self, text: &str) -> bool {
        let (mut tokens, mut rest) = (self.0.as_slice(), text);
        let mut retry: Option<(&[Token], Chars)> = None;
        loop {
            match tokens.split_first() {
                None if rest.is_empty() => return true,
                Some((Token::Star, [])) => return true,
                Some((Token::Star, later)) => {
                    retry = Some((later, rest.chars()));
                    tokens = later;
                }
                Some((token, later)) if let Some(after) = token.strip_from(rest) => (tokens, rest) = (later, after),
                _ => {
                    let Some((later, from)) = &mut retry else { return false };
                    if from.next().is_none() {
                        return false;
                    }
                    (tokens, rest) = (later, from.as_str());
                }
            }
        }
    }

    /// The one text that matches, when there is no wildcard.
    pub fn literal(&self) -> Option<&str> {
        match self.0.as_slice() {
            [] => Some(""),
            [Token::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether some text that starts with `prefix` and ends with `suffix` could match, going by the literal ends.
    pub fn could_match_around(&self, prefix: &str, suffix: &str) -> bool {
        if let Some(text) = self.literal() {
            return text.strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix));
        }
        (self.head().starts_with(prefix) || prefix.starts_with(self.head()))
            && (self.tail().ends_with(suffix) || suffix.ends_with(self.tail()))
    }

    pub fn matches_everything(&self) -> bool {
        self.0 == [Token::Star]
    }

    /// The runs of literal text, each of which is in every match.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Token::text)
    }

    /// The text that every match starts with.
    pub fn head(&self) -> &str {
        self.0.first().and_then(Token::text).unwrap_or_default()
    }

    /// The text that every match ends with.
    pub fn tail(&self) -> &str {
        self.0.last().and_then(Token::text).unwrap_or_default()
    }
}

impl Token {
    fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn strip_from<'a>(&self, text: &'a str) -> Option<&'a str> {
        match self {
            Self::Text(start) => text.strip_prefix(start.as_str()),
            Self::Star => Some(text),
            Self::Class { negated, ranges } => {
                text.strip_prefix(|next| ranges.iter().any(|&(low, high)| (low..=high).contains(&next)) != *negated)
            }
        }
    }
}

/// Reads a class whose `[` was just taken. `rest` moves only if the class is closed.
fn take_class(rest: &mut Chars) -> Option<Token> {
    fn member(rest: &mut Chars) -> Option<char> {
        rest.next().and_then(|next| if next == '\\' { rest.next() } else { Some(next) })
    }
    let after_negation = rest.as_str().strip_prefix(['!', '^']);
    let mut ahead = after_negation.unwrap_or(rest.as_str()).chars();
    let mut ranges = Vec::new();
    loop {
        if let Some((named, after)) = named_class(ahead.as_str()) {
            ranges.extend(named);
            ahead = after.chars();
        } else {
            let low = member(&mut ahead)?;
            let mut high = low;
            if let Some(end) = ahead.as_str().strip_prefix('-').filter(|end| !end.starts_with(']')) {
                ahead = end.chars();
                high = member(&mut ahead)?;
            }
            ranges.push((low, high));
        }
        if let Some(after) = ahead.as_str().strip_prefix(']') {
            *rest = after.chars();
            return Some(Token::Class { negated: after_negation.is_some(), ranges });
        }
    }
}

fn named_class(text: &str) -> Option<(&'static [(char, char)], &str)> {
    let (name, after) = text.strip_prefix("[:")?.split_once(":]")?;
    let ranges: &[(char, char)] = match name {
        "alnum" => &[('0', '9'), ('A', 'Z'), ('a', 'z')],
        "alpha" => &[('A', 'Z'), ('a', 'z')],
        "blank" => &[('\t', '\t'), (' ', ' ')],
        "cntrl" => &[('\0', '\x1f'), ('\x7f', '\x7f')],
        "digit" => &[('0', '9')],
        "graph" => &[('!', '~')],
        "lower" => &[('a', 'z')],
        "print" => &[(' ', '~')],
        "punct" => &[('!', '/'), (':', '@'), ('[', '`'), ('{', '~')],
        "space" => &[('\t', '\r'), (' ', ' ')],
        "upper" => &[('A', 'Z')],
        "xdigit" => &[('0', '9'), ('A', 'F'), ('a', 'f')],
        _ => return None,
    };
    Some((ranges, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_texts() {
        for (glob, text, expected) in [
            ("mcp__*", "mcp__slack__reply", true),
            ("feature/*", "feature/a/b", true),
            ("*.rs", "a.rs.bak", false),
            ("a*b*c", "abxbxc", true),
            ("caf?", "café", true),
            ("v[0-9][!a]", "v1b", true),
            ("v[0-9][!a]", "v1a", false),
            ("[]{-]", "-", true),
            ("{main,release/{1,2}.*}", "release/2.0", true),
            ("{main,release/{1,2}.*}", "release/3.0", false),
            ("a{,b}", "a", true),
            (r"\*\{a\}", "*{a}", true),
            (".[[:alpha:]_]nv", ".env", true),
            (&escape(r"a*[b]{c,d}\?"), r"a*[b]{c,d}\?", true),
            ("!a", "b", false),
            ("", "", true),
        ] {
            assert_eq!(Glob::new(glob).unwrap().is_match(text), expected, "{glob} on {text}");
        }
    }

    #[test]
    fn only_plain_text_is_literal() {
        let literal = ["Bash", "B*", "{Bash}", r"B\*"].map(|glob| Glob::new(glob).unwrap().is_literal());
        assert_eq!(literal, [true, false, false, false]);
    }

    #[test]
    fn bad_globs_are_errors() {
        for glob in ["{a", "[a", "a\\", &"{a,b,c,d}".repeat(9)] {
            assert!(Glob::new(glob).is_err(), "{glob}");
        }
    }

    #[test]
    fn many_stars_do_not_multiply() {
        assert!(!Glob::new(&format!("{}b", "a*".repeat(60))).unwrap().is_match(&"a".repeat(5000)));
    }

    proptest::proptest! {
        #[test]
        fn agrees_with_fast_glob_within_one_name(
            glob in r"([ab?]|a\*|\*b|\[ab\]|\[!a\]|\{a,bb\}){0,5}",
            text in "[abc]{0,7}",
        ) {
            proptest::prop_assume!(!glob.contains("**"));
            assert_eq!(Glob::new(&glob).unwrap().is_match(&text), fast_glob::glob_match(&glob, &text));
        }
    }
}
