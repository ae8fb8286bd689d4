//! A pattern bound to an action: its place and payload keys are replaced by their values.

use std::ops::Range;

use super::clause::Clause;
use super::regex::Regex;
use super::words;

/// Every part that is given must fit the same text. With no parts, anything matches.
#[derive(Debug, Clone, Default)]
pub struct Matcher<'a> {
    pub regex: Option<&'a Regex>,
    /// The non-empty place values, all of which must be named. An empty list never matches.
    pub names: Option<Vec<&'a str>>,
    pub holds: Option<&'a str>,
    pub clause: Option<&'a Clause>,
    /// Where a match grants, the action must be asked for even if no part is given.
    pub needs_verb: bool,
}

impl Matcher<'_> {
    /// The literal reading. The regex comes last, since it may have to be built.
    pub fn is_match(&self, text: &str) -> bool {
        let all_named = |names: &Vec<&str>| !names.is_empty() && names.iter().all(|name| words::names(text, name));
        self.names.as_ref().is_none_or(all_named)
            && self.holds.is_none_or(|term| words::holds(text, term))
            && self.clause.is_none_or(|clause| clause.is_match(text))
            && self.regex.is_none_or(|regex| regex.is_match(text))
    }

    /// Where the regex and the clause match, whether or not the other parts do, in the order of their ends.
    pub fn wording_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = self.regex.map(|regex| regex.find_all(text)).unwrap_or_default();
        found.extend(self.clause.map(|clause| clause.find_all(text)).unwrap_or_default());
        found.sort_by_key(|range| range.end);
        found
    }

    /// Where the text that must be held stands.
    pub fn held_in(&self, text: &str) -> Vec<Range<usize>> {
        self.holds.map(|term| words::find_held(text, term).collect()).unwrap_or_default()
    }

    pub fn has_wording(&self) -> bool {
        self.regex.is_some() || self.clause.is_some()
    }

    pub fn matches_anything(&self) -> bool {
        self.regex.is_none() && self.names.is_none() && self.holds.is_none() && self.clause.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::regex::Mode;

    #[test]
    fn every_part_must_fit() {
        let push = Regex::new(r"\bpush\b", Mode::CaseBlind).unwrap();
        let matcher = Matcher { regex: Some(&push), names: Some(vec!["origin", "main"]), ..Matcher::default() };
        assert!(matcher.is_match("never Push to origin main"));
        assert!(!matcher.is_match("push to main"));
        assert!(!matcher.is_match("fetch origin main"));
    }

    #[test]
    fn no_parts_match_anything_and_no_names_nothing() {
        assert!(Matcher::default().is_match(""));
        assert!(!Matcher { names: Some(Vec::new()), ..Matcher::default() }.is_match("anything"));
    }
}
