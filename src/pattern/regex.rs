//! Regular expressions that are checked when a policy compiles and built only when a text could match.
//!
//! Building one costs about as much as the rest of an event, so each carries the literals that a match must contain.

use std::cell::OnceCell;
use std::ops::Range;

use regex::bytes::{Regex as Engine, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};
use serde::{Deserialize, Serialize};

/// The largest automaton that a policy's regex may compile to.
const SIZE_LIMIT: usize = 4 << 20;
const MOST_NEEDLES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Exact,
    CaseBlind,
    /// `^` and `$` also match at line ends.
    MultiLine,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Regex {
    source: String,
    mode: Mode,
    /// Every match holds a literal from each of these sets.
    required: Vec<Vec<String>>,
    #[serde(skip)]
    unicode: OnceCell<Option<Engine>>,
    #[serde(skip)]
    ascii: OnceCell<Option<Engine>>,
}

#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct InvalidRegex {
    pub reason: String,
    /// Where in the source, when the parser says.
    pub span: Option<Range<usize>>,
}

impl Regex {
    pub fn new(source: &str, mode: Mode) -> Result<Self, InvalidRegex> {
        let hir = regex_syntax::ParserBuilder::new()
            .case_insensitive(mode == Mode::CaseBlind)
            .multi_line(mode == Mode::MultiLine)
            .build()
            .parse(source)
            .map_err(describe)?;
        let required = required(&hir);
        let regex =
            Self { source: source.to_owned(), mode, required, unicode: OnceCell::new(), ascii: OnceCell::new() };
        match regex.build(true) {
            Ok(engine) => Ok(Self { unicode: OnceCell::from(Some(engine)), ..regex }),
            Err(error) => Err(InvalidRegex { reason: error.to_string(), span: None }),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// One of these is in the [`fold`]ed form of every text that matches. Empty when none is known.
    pub fn needles(&self) -> &[String] {
        rarest(&self.required).map(Vec::as_slice).unwrap_or_default()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.engine_for(text).is_some_and(|engine| engine.is_match(text.as_bytes()))
    }

    /// The byte ranges of all matches that do not overlap.
    pub fn find_all(&self, text: &str) -> Vec<Range<usize>> {
        let matches = self.engine_for(text).into_iter().flat_map(|engine| engine.find_iter(text.as_bytes()));
        matches.map(|found| found.range()).filter(|range| text.get(range.clone()).is_some()).collect()
    }

    /// The first group that took part in the first match, or the whole match when the regex has no groups.
    pub fn capture<'t>(&self, text: &'t str) -> Option<&'t str> {
        let groups = self.engine_for(text)?.captures(text.as_bytes())?;
        let found = if groups.len() > 1 { groups.iter().skip(1).flatten().next() } else { groups.get(0) };
        text.get(found?.range())
    }

    /// `None` when the text cannot match.
    fn engine_for(&self, text: &str) -> Option<&Engine> {
        let folded = fold(text);
        if !self.required.iter().all(|set| set.iter().any(|needle| folded.contains(needle))) {
            return None;
        }
        // On ASCII text an ASCII pattern means the same without Unicode tables, and builds five times faster.
        let plain = self.unicode.get().is_none() && text.is_ascii() && self.is_plain_ascii();
        let quick = plain.then(|| self.ascii.get_or_init(|| self.build(false).ok()).as_ref()).flatten();
        quick.or_else(|| self.unicode.get_or_init(|| self.build(true).ok()).as_ref())
    }

    fn is_plain_ascii(&self) -> bool {
        self.source.is_ascii() && !["\\x", "\\u", "\\U"].iter().any(|escape| self.source.contains(escape))
    }

    fn build(&self, unicode: bool) -> Result<Engine, regex::Error> {
        RegexBuilder::new(&self.source)
            .unicode(unicode)
            .case_insensitive(self.mode == Mode::CaseBlind)
            .multi_line(self.mode == Mode::MultiLine)
            .size_limit(SIZE_LIMIT)
            .build()
    }
}

/// The form of a text that needles are looked for in. The Kelvin sign and the long s are the only characters beyond
/// ASCII that match an ASCII letter case-blind.
pub fn fold(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if lower.is_ascii() { lower } else { lower.replace('\u{212a}', "k").replace('\u{17f}', "s") }
}

fn describe(error: regex_syntax::Error) -> InvalidRegex {
    let (reason, span) = match &error {
        regex_syntax::Error::Parse(error) => (error.kind().to_string(), Some(*error.span())),
        regex_syntax::Error::Translate(error) => (error.kind().to_string(), Some(*error.span())),
        other => (other.to_string(), None),
    };
    InvalidRegex { reason, span: span.map(|span| span.start.offset..span.end.offset) }
}

/// Sets of folded literals, such that every match contains one literal from each.
fn required(hir: &Hir) -> Vec<Vec<String>> {
    match hir.kind() {
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => required(&repeat.sub),
        HirKind::Alternation(branches) => {
            let each: Option<Vec<_>> = branches.iter().map(|branch| rarest(&required(branch)).cloned()).collect();
            Vec::from_iter(each.map(|sets| sets.concat()).filter(|all| all.len() <= MOST_NEEDLES))
        }
        HirKind::Concat(parts) => {
            let runs = parts.chunk_by(|left, right| literal(left).is_some() && literal(right).is_some());
            runs.flat_map(|run| match run {
                [part] => required(part),
                _ => vec![vec![run.iter().filter_map(literal).collect()]],
            })
            .collect()
        }
        _ => Vec::from_iter(literal(hir).map(|text| vec![text])),
    }
}

fn rarest(sets: &[Vec<String>]) -> Option<&Vec<String>> {
    sets.iter().max_by_key(|set| set.iter().map(String::len).min())
}

/// The one folded text that this part matches, as a case-blind letter's class does.
fn literal(hir: &Hir) -> Option<String> {
    match hir.kind() {
        HirKind::Literal(bytes) => std::str::from_utf8(&bytes.0).ok().map(fold),
        HirKind::Class(Class::Unicode(class)) => {
            let members = class.iter().flat_map(|range| range.start()..=range.end());
            let mut folded = members.map(|member| fold(member.encode_utf8(&mut [0; 4])));
            let first = folded.next()?;
            folded.all(|other| other == first).then_some(first)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn from_cache(source: &str, mode: Mode) -> Regex {
        postcard::from_bytes(&postcard::to_stdvec(&Regex::new(source, mode).unwrap()).unwrap()).unwrap()
    }

    #[test]
    fn a_text_without_the_literals_builds_nothing() {
        let regex = from_cache(r"\bdeploy\s+(prod|staging)", Mode::CaseBlind);
        assert_eq!(regex.needles(), ["deploy"]);
        assert!(!regex.is_match("cargo test") && !regex.is_match("deploy docs"));
        assert!(regex.unicode.get().is_none() && regex.ascii.get().is_none());
        assert_eq!(regex.capture("please DEPLOY  Prod"), Some("Prod"));
    }

    #[test]
    fn look_around_is_refused_with_its_place() {
        assert_eq!(Regex::new("a(?=b)", Mode::Exact).unwrap_err().span, Some(1..4));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn shortcuts_never_change_the_answer(
            source in r"([aksKé]|\\w|\\b|\\s|\.|\[\^a\]|\(a\|ks\)|\(\?i\)|\||a\?|s\+|\^){1,6}",
            text in "[aksAKSéÉ \u{212a}\u{17f}\x0b]{0,8}",
            blind: bool,
        ) {
            let plain = regex::RegexBuilder::new(&source).case_insensitive(blind).build().unwrap();
            let ours = from_cache(&source, if blind { Mode::CaseBlind } else { Mode::Exact });
            prop_assert_eq!(ours.is_match(&text), plain.is_match(&text));
        }
    }
}
