//! The files that a call's words name, as its `[[program]]` entry says.

use std::rc::Rc;

use super::arguments::{Arguments, GivenOption};
use super::file_use::{Access, FileUse};
use super::folders::{self, Folders};
use super::program::{FileRule, Finds, Operands};
use super::word::{Gap, Nature, Word};

/// How many `-name` globs of one search are expanded.
const MAX_FOUND_NAMES: usize = 64;

/// A call's words, and what is needed to turn them into paths.
pub struct CallWords<'a> {
    pub words: &'a [Word],
    pub arguments: &'a Arguments,
    pub folders: &'a Folders,
    pub input: Option<&'a Word>,
}

impl CallWords<'_> {
    pub fn files(&self, rule: &FileRule) -> Vec<FileUse> {
        if !self.arguments.allows(&rule.when, &rule.unless) {
            return Vec::new();
        }
        let mut named = self.named(rule);
        if rule.into {
            // Only the last destination counts, so the list stays as long as the line.
            named.drain(..named.len().saturating_sub(1));
        }
        let recursive = rule.recursive || self.arguments.has_any(&rule.recursive_when);
        let append = self.arguments.has_any(&rule.append_when);
        let new_text: Option<Rc<str>> =
            self.input.filter(|text| rule.from_input && !text.is_all_gaps()).map(|text| text.shown().into());
        let landing_names = self.landing_names(rule);
        let mut files = Vec::new();
        for word in &named {
            for &access in rule.access.iter() {
                let uses = if access == Access::Remove && (recursive || word.has_wildcards()) {
                    FileUse::trees(word, self.folders)
                } else {
                    FileUse::each(access, word, self.folders)
                };
                for file in uses {
                    files.extend(landing_names.iter().map(|name| FileUse {
                        recursive,
                        append,
                        only_if_exists: rule.only_if_exists || file.only_if_exists,
                        into: name.map(str::to_owned),
                        new_text: new_text.clone(),
                        ..file.clone()
                    }));
                }
            }
        }
        files
    }

    fn named(&self, rule: &FileRule) -> Vec<Word> {
        let mut named: Vec<Word> = rule.operands.iter().flat_map(|which| self.operands(*which)).cloned().collect();
        named.extend(self.arguments.values(&rule.options).cloned());
        if named.is_empty() {
            named.extend(rule.default.as_deref().map(Word::text));
        }
        if let Some(mark) = &rule.after {
            named = named.iter().filter_map(|word| after_mark(word, mark)).collect();
        }
        if rule.url {
            named = named.iter().filter_map(saved_name).collect();
        }
        named.retain(|word| word.literal() != Some("-") && !(rule.remote && is_remote(word)));
        match self.arguments.values(&rule.inside).last() {
            Some(folder) => named.iter().map(|word| folders::join(folder, word)).collect(),
            None => named,
        }
    }

    /// The name under which each source lands in a destination folder. Never empty.
    fn landing_names(&self, rule: &FileRule) -> Vec<Option<&str>> {
        let mut names = Vec::new();
        if rule.into {
            let sources = self.operands(if rule.operands.is_some() { Operands::BeforeLast } else { Operands::All });
            names.extend(sources.map(|source| source.basename().filter(|name| !matches!(*name, "." | ".." | ""))));
        }
        if names.is_empty() { vec![None] } else { names }
    }

    fn operands(&self, which: Operands) -> impl Iterator<Item = &Word> {
        let all = self.arguments.own_operands();
        let dashes = all.partition_point(|position| self.arguments.dashes.is_none_or(|dashes| *position < dashes));
        let last = all.len().saturating_sub(1).max(1);
        let range = match which {
            Operands::All => 0..all.len(),
            Operands::First => 0..1,
            Operands::Second => 1..2,
            Operands::Last => last..all.len(),
            Operands::AfterFirst => 1..all.len(),
            Operands::BeforeLast => 0..last,
            Operands::BeforeDashes => 0..dashes,
            Operands::AfterDashes => dashes..all.len(),
        };
        all.get(range).unwrap_or_default().iter().filter_map(|position| self.words.get(*position))
    }

    /// What a search finds: all of each folder when nothing narrows the search, else something below it.
    pub fn found(&self, finds: &Finds) -> Vec<Word> {
        let is_operator = |word: &Word| matches!(word.literal(), Some("(" | ")" | "!" | ","));
        let mut operands = self.operands(Operands::All).filter(|word| !is_operator(word));
        let pattern = if finds.pattern { operands.next() } else { None };
        let mut roots: Vec<Word> = operands.cloned().collect();
        if roots.is_empty() {
            roots.push(Word::text("."));
        }
        let narrows = |option: &GivenOption| {
            ![&finds.neutral, &finds.runs, &finds.removes].iter().any(|list| option.is_any(list))
        };
        let is_narrowed = self.arguments.options.iter().any(narrows)
            || pattern.is_some_and(|pattern| !matches!(pattern.literal(), Some("" | "." | ".*" | "^")));
        let tails = match (is_narrowed, finds.pattern) {
            (true, _) => self.found_names(finds),
            (false, true) => vec![Word::new("*", Nature::Wildcards)],
            (false, false) => return roots,
        };
        let below = |root: &Word, tail: &Word| Word::join(&[root.clone(), tail.clone()], "/");
        roots.iter().flat_map(|root| tails.iter().map(move |tail| below(root, tail))).collect()
    }

    fn found_names(&self, finds: &Finds) -> Vec<Word> {
        let is_negated = self.words.iter().any(|word| matches!(word.literal(), Some("!" | "-not" | "-prune")));
        let names: Vec<&Word> = self.arguments.values(&finds.names).collect();
        if is_negated || names.is_empty() {
            return vec![Word::gap("{}", Gap::Operand)];
        }
        if names.len() > MAX_FOUND_NAMES {
            return vec![Word::gap("{}", Gap::Unlisted)];
        }
        let at_any_depth = |name: &Word| {
            let mut tail = Word::new("**/", Nature::Wildcards);
            match name.literal() {
                Some(glob) => tail.push_unquoted(glob),
                None => tail.append(name),
            }
            tail
        };
        names.into_iter().map(at_any_depth).collect()
    }
}

fn is_remote(word: &Word) -> bool {
    word.shown().split('/').next().is_some_and(|first| first.contains(':'))
}

fn after_mark(word: &Word, mark: &str) -> Option<Word> {
    let (before, _) = word.prefix().split_once(mark)?;
    (before.is_empty() || before.ends_with('=')).then(|| word.after(before.len() + mark.len()))
}

/// The last name in a URL's path.
fn saved_name(url: &Word) -> Option<Word> {
    // An unquoted `?` reads as a wildcard, so a URL with no gap is taken as it was written.
    let shown = url.shown();
    let known = if url.has_gap() { url.suffix() } else { &shown };
    let address = known.split(['?', '#']).next()?;
    let path = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (_, name) = path.rsplit_once('/')?;
    Some(Word::text(name))
}
