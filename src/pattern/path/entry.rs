//! One brace-free path glob, matched name by name against paths relative to its root.

use serde::{Deserialize, Serialize};

use super::roots::Anchor;
use super::text::{fold_case, names};
use crate::pattern::glob::{self, Wildcard};

/// Whether something inside a folder matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Below {
    No,
    /// Only a listing of the folder can tell.
    Depends,
    Yes,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Segment {
    /// `**`: any number of folders.
    AnyDepth,
    Name(Wildcard),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub negated: bool,
    pub anchor: Anchor,
    segments: Vec<Segment>,
}

/// Bit `n` is set when the names read so far can use up the first `n` segments. Following all readings at once keeps
/// the work linear however many `**` a glob has.
type Positions = u64;

const MAX_SEGMENTS: usize = 60;

/// The end of a path with an unknown part: the name `head`, unknown, `tail`, and then the names in `after`.
pub struct Partial<'a> {
    pub head: &'a str,
    pub tail: &'a str,
    pub after: &'a str,
}

/// The positions reached, and those among them that known text helped to reach by meeting the glob's own text.
#[derive(Clone, Copy)]
struct Progress {
    reached: Positions,
    pointed_at: Positions,
}

impl Entry {
    pub fn new(glob: &str, negated: bool, case_blind: bool) -> Result<Self, String> {
        let (anchor, rest) = match glob {
            "" => return Err("an empty glob matches nothing".into()),
            "~" => (Anchor::Home, ""),
            _ if let Some(rest) = glob.strip_prefix("~/") => (Anchor::Home, rest),
            _ if let Some(rest) = glob.strip_prefix("//") => (Anchor::Filesystem, rest),
            _ if let Some((name, rest)) = leading_variable(glob) => (Anchor::Variable(name.to_owned()), rest),
            _ => (Anchor::Project, glob),
        };
        let rest = &fold_case(rest, case_blind);
        let bare = rest.trim_end_matches('/');
        let floats = anchor == Anchor::Project && !matches!(bare, "" | ".") && !bare.contains('/');
        let mut segments = if floats { vec![Segment::AnyDepth] } else { Vec::new() };
        for name in names(rest) {
            match name {
                ".." => return Err("`..` never matches; start with `~/` or `//` to leave the project".into()),
                "**" if segments.last() == Some(&Segment::AnyDepth) => {}
                "**" => segments.push(Segment::AnyDepth),
                _ => segments.push(Segment::Name(Wildcard::new(name))),
            }
        }
        // A folder covers all below it, so a closing `**` says no more than `*`.
        if let Some(last @ Segment::AnyDepth) = segments.last_mut() {
            *last = Segment::Name(Wildcard::new("*"));
        }
        if segments.len() > MAX_SEGMENTS {
            return Err(format!("a glob may be at most {MAX_SEGMENTS} folders deep"));
        }
        Ok(Self { negated, anchor, segments })
    }

    /// Whether the path, or a folder above it, fits.
    pub fn matches(&self, path: &str) -> bool {
        let step = |from: Positions, name: &str| Some(self.step(from, |it| it.is_match(name))).filter(|to| *to != 0);
        names(path).try_fold(self.start().reached, step).is_some_and(|reached| reached & self.end() != 0)
    }

    /// `Yes` when everything in the folder matches.
    pub fn below(&self, folder: &str) -> Below {
        let here = self.walk(self.start(), folder).reached;
        match here {
            0 => Below::No,
            _ if self.step(here, Wildcard::matches_everything) & self.end() != 0 => Below::Yes,
            _ => Below::Depends,
        }
    }

    /// Whether a partly known path in `folder` could fit, on the strength of its known text.
    pub fn fits_partly(&self, folder: &str, partial: &Partial) -> bool {
        let Partial { head, tail, after } = *partial;
        let could_be = |name: &Wildcard| name.could_match_around(head, tail);
        let shares_text = |name: &Wildcard| {
            (!head.is_empty() && !name.head().is_empty()) || (!tail.is_empty() && !name.tail().is_empty())
        };
        let here = self.walk(self.start(), folder);
        let as_one_name = self.walk(self.advance(here, could_be, shares_text), after);
        as_one_name.pointed_at & self.end() != 0 || (head.is_empty() && self.fits_after_folders(here.reached, partial))
    }

    /// The same when the unknown part may hold the root itself.
    pub fn fits_ending(&self, partial: &Partial) -> bool {
        self.fits_after_folders(self.start().reached, partial)
    }

    /// Reads the unknown part as any number of whole folders, as in `$dir/schema.lock`.
    fn fits_after_folders(&self, from: Positions, partial: &Partial) -> bool {
        if from == 0 || !partial.tail.is_empty() {
            return false;
        }
        let onwards = Positions::MAX << from.trailing_zeros();
        self.walk(Progress { reached: onwards, pointed_at: 0 }, partial.after).pointed_at & self.end() != 0
    }

    /// The names before the first wildcard.
    pub fn fixed_prefix(&self) -> String {
        self.fixed_names().collect::<Vec<_>>().join("/")
    }

    fn fixed_names(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().map_while(|segment| segment.name()?.literal())
    }

    /// The same glob from where its fixed part really is, if a link leads elsewhere, as `/tmp` does on macOS.
    pub fn behind_links(&self, resolve: &dyn Fn(&str) -> String, case_blind: bool) -> Option<Self> {
        if self.anchor != Anchor::Filesystem {
            return None;
        }
        let fixed: Vec<&str> = self.fixed_names().collect();
        let moved = |count: usize| {
            let written = format!("/{}", fixed.get(..count)?.join("/"));
            let real = fold_case(&resolve(&written), case_blind).into_owned();
            let leading = names(&real).map(|name| Segment::Name(Wildcard::new(&glob::escape(name))));
            let segments: Vec<Segment> = leading.chain(self.segments.iter().skip(count).cloned()).collect();
            // The index finds a glob that adds paths by its text, which the real path must therefore keep.
            let is_lost =
                |text: &str| fixed.get(..count).is_some_and(|it| it.last() == Some(&text)) && !real.contains(text);
            let is_found = self.negated || !self.needle().is_some_and(is_lost);
            (real != written && is_found && segments.len() <= MAX_SEGMENTS).then(|| Self { segments, ..self.clone() })
        };
        moved(fixed.len()).or_else(|| moved(fixed.len().checked_sub(1)?))
    }

    /// The longest text that is in every match. The folders above a fixed name may be links, so theirs does not count.
    pub fn needle(&self) -> Option<&str> {
        let folders = if self.anchor == Anchor::Filesystem { self.fixed_names().count().saturating_sub(1) } else { 0 };
        let names = self.segments.iter().skip(folders).filter_map(Segment::name);
        names.flat_map(Wildcard::texts).max_by_key(|text| text.len())
    }

    fn start(&self) -> Progress {
        Progress { reached: self.skip_any_depth(1), pointed_at: 0 }
    }

    fn end(&self) -> Positions {
        1 << self.segments.len()
    }

    fn walk(&self, from: Progress, path: &str) -> Progress {
        let has_text = |wildcard: &Wildcard| wildcard.texts().next().is_some();
        names(path).fold(from, |progress, name| self.advance(progress, |wildcard| wildcard.is_match(name), has_text))
    }

    fn advance(
        &self,
        from: Progress,
        fits: impl Fn(&Wildcard) -> bool,
        points: impl Fn(&Wildcard) -> bool,
    ) -> Progress {
        let newly = self.cross(from.reached, |name| points(name) && fits(name));
        Progress { reached: self.step(from.reached, &fits), pointed_at: self.step(from.pointed_at, &fits) | newly }
    }

    /// Reads one name. A `**` may swallow it, and a finished match stays one.
    fn step(&self, from: Positions, fits: impl Fn(&Wildcard) -> bool) -> Positions {
        self.skip_any_depth(from & (self.any_depth() | self.end())) | self.cross(from, fits)
    }

    /// The positions just past each named segment that `from` stands at and that fits.
    fn cross(&self, from: Positions, fits: impl Fn(&Wildcard) -> bool) -> Positions {
        let ahead = self.segments.iter().enumerate().filter(|(index, _)| from & (1 << index) != 0);
        let crossed = ahead.filter(|(_, segment)| segment.name().is_some_and(&fits));
        self.skip_any_depth(crossed.map(|(index, _)| 1 << (index + 1)).sum())
    }

    /// A `**` may also stand for no folder at all. Two never follow each other.
    fn skip_any_depth(&self, positions: Positions) -> Positions {
        positions | ((positions & self.any_depth()) << 1)
    }

    fn any_depth(&self) -> Positions {
        let found = self.segments.iter().enumerate().filter(|(_, segment)| **segment == Segment::AnyDepth);
        found.map(|(index, _)| 1 << index).sum()
    }
}

/// Only a whole name in capitals counts, since web frameworks have files such as `$slug.tsx`.
fn leading_variable(glob: &str) -> Option<(&str, &str)> {
    let glob = glob.strip_prefix('$')?;
    let (name, rest) = glob.split_once('/').unwrap_or((glob, ""));
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    (is_name && !name.is_empty()).then_some((name, rest))
}

impl Segment {
    fn name(&self) -> Option<&Wildcard> {
        if let Self::Name(wildcard) = self { Some(wildcard) } else { None }
    }
}
