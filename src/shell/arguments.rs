//! Sorts the words of a call into options and operands, as its `[[program]]` entries say.

use std::collections::HashSet;

use super::program::{MAX_SUBCOMMAND_WORDS, Program, Programs, Style, Wraps, unversioned};
use super::word::Word;

#[derive(Clone, Debug)]
pub struct GivenOption {
    /// The name as written, then its declared spellings.
    pub names: Vec<String>,
    pub value: Option<Word>,
    pub declared: bool,
    /// Which of the call's words it stands in.
    pub position: usize,
}

impl GivenOption {
    pub fn written(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn is(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn is_any(&self, names: &[String]) -> bool {
        self.declared && names.iter().any(|name| self.is(name))
    }
}

/// Positions are indexes into the call's words.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub options: Vec<GivenOption>,
    pub operands: Vec<usize>,
    /// How many of the operands name the subcommand.
    pub subcommand_words: usize,
    /// Where `--` stands.
    pub dashes: Option<usize>,
    /// Where the wrapped command starts.
    pub wrapped: Option<usize>,
    /// Where a command starts whose words are still this call's too.
    pub implied: Option<usize>,
    /// Where an option such as `--help` stands, which keeps the call from doing anything.
    pub inert: Option<usize>,
    /// The commands of `find -exec`.
    pub embedded: Vec<std::ops::Range<usize>>,
}

impl Arguments {
    pub fn has_any(&self, names: &[String]) -> bool {
        self.options.iter().any(|option| option.is_any(names))
    }

    pub fn allows(&self, when: &[String], unless: &[String]) -> bool {
        (when.is_empty() || self.has_any(when)) && !self.has_any(unless)
    }

    pub fn values<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'a Word> {
        self.options.iter().filter(|option| option.is_any(names)).filter_map(|option| option.value.as_ref())
    }

    pub fn command_start(&self) -> Option<usize> {
        self.wrapped.or(self.implied)
    }

    /// The operands after the subcommand.
    pub fn own_operands(&self) -> &[usize] {
        self.operands.get(self.subcommand_words..).unwrap_or_default()
    }

    /// Whether the word at `position` could really be the value of an option that nobody declared.
    pub fn may_be_value(&self, position: usize) -> bool {
        let before = self.options.partition_point(|option| option.position < position);
        let last = before.checked_sub(1).and_then(|index| self.options.get(index));
        last.is_some_and(|option| option.position + 1 == position && !option.declared && option.value.is_none())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Value,
    Attached,
    Pair,
}

pub struct Sorted<'p> {
    pub arguments: Arguments,
    /// The entries of the program and its subcommands, outermost first.
    pub entries: Vec<&'p Program>,
}

pub fn sort<'p>(name: &str, words: &[Word], programs: &'p dyn Programs) -> Sorted<'p> {
    for name in [name, unversioned(name)] {
        if let Some(entry) = programs.program(name) {
            return Sorter::new(words, programs, Some(name), vec![entry]).sort();
        }
    }
    Sorter::new(words, programs, Some(name), Vec::new()).sort()
}

/// Sorts by this one entry, with no subcommands.
pub fn sort_as(entry: &Program, words: &[Word]) -> Arguments {
    struct NoSubcommands;
    impl Programs for NoSubcommands {
        fn program(&self, _name: &str) -> Option<&Program> {
            None
        }
    }
    Sorter::new(words, &NoSubcommands, None, vec![entry]).sort().arguments
}

struct Sorter<'a, 'p> {
    words: &'a [Word],
    programs: &'p dyn Programs,
    /// The program and operands so far, while they could still name a subcommand.
    path: Option<String>,
    entries: Vec<&'p Program>,
    /// The entries whose options count at this point.
    active: Vec<&'p Program>,
    next: usize,
    sorted: Arguments,
}

impl<'a, 'p> Sorter<'a, 'p> {
    fn new(words: &'a [Word], programs: &'p dyn Programs, name: Option<&str>, entries: Vec<&'p Program>) -> Self {
        let path = name.map(str::to_owned);
        Sorter { words, programs, path, active: entries.clone(), entries, next: 1, sorted: Arguments::default() }
    }

    fn sort(mut self) -> Sorted<'p> {
        while let Some(word) = self.words.get(self.next) {
            self.next += 1;
            self.word(word, self.next - 1);
        }
        self.sorted.inert = self.sorted.options.iter().map(|option| option.position).find(|at| self.is_inert(*at));
        drop_negated(&mut self.sorted.options);
        Sorted { arguments: self.sorted, entries: self.entries }
    }

    /// Only a word of its own counts, and not where it could be another option's value.
    fn is_inert(&self, position: usize) -> bool {
        let Some(word) = self.words.get(position).and_then(Word::literal) else { return false };
        let mut spellings = self.entries.iter().flat_map(|entry| entry.inert.iter()).flat_map(|it| it.split(' '));
        spellings.any(|spelling| spelling == word) && !self.sorted.may_be_value(position)
    }

    fn word(&mut self, word: &Word, position: usize) {
        let text = word.prefix();
        let style = self.entries.first().map(|entry| entry.style).unwrap_or_default();
        let is_dashed = text.starts_with('-') || style == Style::Plus && text.starts_with('+');
        if self.sorted.dashes.is_some() {
            self.operand(word, position);
        } else if word.literal() == Some("--") {
            self.sorted.dashes = Some(position);
        } else if !is_dashed && style == Style::Dashless && position == 1 && word.literal().is_some() {
            for letter in text.chars() {
                self.option(&format!("-{letter}"), None, position);
            }
        } else if !is_dashed || word.literal() == Some("-") && self.declaration("-").is_none() {
            self.operand(word, position);
        } else if text.starts_with("--")
            || style == Style::Words
            || self.declaration(text).is_some_and(|_| word.literal().is_some())
        {
            match text.split_once('=') {
                Some((name, _)) => self.option(name, Some(word.after(name.len() + 1)), position),
                None => self.option(&word.shown(), None, position),
            }
        } else {
            self.cluster(word, position);
        }
    }

    fn cluster(&mut self, word: &Word, position: usize) {
        let text = word.prefix();
        let sign = if text.starts_with('+') { '+' } else { '-' };
        // A word after `+` is a name, as in `cargo +nightly`.
        if sign == '+' && text.len() > 4 || text.len() > 1 && text.bytes().skip(1).all(|byte| byte.is_ascii_digit()) {
            return self.option(text, None, position);
        }
        let mut seen = HashSet::new();
        for (index, letter) in text.char_indices().skip(1).filter(|(_, letter)| seen.insert(*letter)) {
            let name = format!("{sign}{letter}");
            let end = index + letter.len_utf8();
            let has_equals = text.get(end..).is_some_and(|rest| rest.starts_with('='));
            let takes_value = self.declaration(&name).is_some_and(|(_, takes)| takes != Takes::Nothing);
            if takes_value || has_equals {
                // In `cut -d=`, the sign is the value.
                let is_value = takes_value && word.literal().is_some() && text.get(end..) == Some("=");
                let rest = word.after(end + usize::from(has_equals && !is_value));
                return self.option(
                    &name,
                    Some(rest).filter(|rest| has_equals || rest.literal() != Some("")),
                    position,
                );
            }
            self.option(&name, None, position);
        }
        if word.literal().is_none() {
            self.option(&word.shown(), None, position);
        }
    }

    fn option(&mut self, name: &str, mut value: Option<Word>, position: usize) {
        let declaration = self.declaration(name).or_else(|| self.abbreviation(name));
        let mut names = vec![name.to_owned()];
        if let Some((spellings, takes)) = declaration {
            names.extend(spellings.split(' ').filter(|spelling| *spelling != name).map(str::to_owned));
            if value.is_none() && matches!(takes, Takes::Value | Takes::Pair) {
                self.next += if takes == Takes::Pair { 2 } else { 1 };
                value = self.words.get(self.next - 1).cloned();
            }
            // BSD's `sed -i ''` spells "no suffix" as an empty word.
            if value.is_none()
                && takes == Takes::Attached
                && self.words.get(self.next).and_then(Word::literal) == Some("")
            {
                self.next += 1;
            }
        }
        let option = GivenOption { names, value, declared: declaration.is_some(), position };
        if self.active.iter().filter_map(|entry| entry.finds.as_ref()).any(|finds| option.is_any(&finds.runs)) {
            self.embedded_command();
        }
        let splits =
            self.active.iter().filter_map(|entry| entry.wraps.as_ref()).any(|wraps| option.is_any(&wraps.split));
        if splits {
            self.wrap_from(self.next.min(self.words.len()));
        }
        self.sorted.options.push(option);
    }

    /// The words from `position` on belong to the wrapped command.
    fn wrap_from(&mut self, position: usize) {
        self.sorted.wrapped = Some(position);
        self.sorted.operands.extend(self.next..self.words.len());
        self.next = self.words.len();
    }

    fn embedded_command(&mut self) {
        let start = self.next;
        let literal = |index: usize| self.words.get(index).and_then(Word::literal);
        let ends = |&index: &usize| {
            literal(index) == Some(";") || literal(index) == Some("+") && literal(index - 1) == Some("{}")
        };
        let end = (start..self.words.len()).find(ends).unwrap_or(self.words.len());
        self.sorted.embedded.push(start..end);
        self.next = end + 1;
    }

    fn operand(&mut self, word: &Word, position: usize) {
        if let Some(key) = word.prefix().split_inclusive('=').next().filter(|key| key.ends_with('='))
            && self.declaration(key).is_some()
        {
            self.option(key, Some(word.after(key.len())), position);
        }
        self.sorted.operands.push(position);
        let count = self.sorted.operands.len();
        let subcommand = word.literal().filter(|_| count <= MAX_SUBCOMMAND_WORDS);
        let outer_path = self.path.take();
        self.path = outer_path.as_ref().zip(subcommand).map(|(path, word)| format!("{path} {word}"));
        if let Some(entry) = self.path.as_deref().and_then(|path| self.programs.program(path)) {
            self.active.retain(|outer| !outer.options_first);
            self.entries.push(entry);
            self.active.push(entry);
            self.sorted.subcommand_words = count;
            self.sorted.implied = None;
            return;
        }
        if count == 1 && (word.has_gap() || self.sorted.may_be_value(position)) {
            // The subcommand may be still to come.
            self.path = outer_path;
        }
        match self.entries.last().and_then(|entry| entry.wraps.as_ref()) {
            Some(wraps) if !wraps.implied && self.reaches_command(wraps) => return self.wrap_from(position),
            Some(wraps) if wraps.implied && self.starts_implied_command(wraps, word) => {
                self.sorted.implied = Some(position);
            }
            _ => {}
        }
        self.active.retain(|entry| !entry.options_first);
    }

    fn reaches_command(&self, wraps: &Wraps) -> bool {
        (!wraps.after_dashes || self.sorted.dashes.is_some())
            && self.sorted.own_operands().len() > wraps.skip
            && self.sorted.allows(&wraps.when, &wraps.unless)
    }

    fn starts_implied_command(&self, wraps: &Wraps, word: &Word) -> bool {
        let is_first = match self.sorted.dashes {
            Some(dashes) if wraps.after_dashes => self.sorted.operands.last() == Some(&(dashes + 1)),
            _ => self.sorted.own_operands().len() == wraps.skip + 1,
        };
        is_first && self.reaches_command(wraps) && !wraps.except.iter().any(|own| word.literal() == Some(own))
    }

    fn declarations(&self) -> impl Iterator<Item = (&'p str, Takes)> {
        self.active.iter().rev().flat_map(|&entry| {
            let lists = [
                (&entry.flags, Takes::Nothing),
                (&entry.values, Takes::Value),
                (&entry.attached, Takes::Attached),
                (&entry.pairs, Takes::Pair),
            ];
            lists.into_iter().flat_map(|(list, takes)| list.iter().map(move |spellings| (spellings.as_str(), takes)))
        })
    }

    fn declaration(&self, name: &str) -> Option<(&'p str, Takes)> {
        self.declarations().find(|(spellings, _)| spellings.split(' ').any(|spelling| spelling == name))
    }

    /// The one declared long option that starts with `name`.
    fn abbreviation(&self, name: &str) -> Option<(&'p str, Takes)> {
        if !name.starts_with("--") {
            return None;
        }
        let mut candidates = self.declarations().filter(|(spellings, takes)| {
            // An undeclared `--color` must not swallow a word on the strength of `--color-scheme`.
            let mut rests = spellings.split(' ').filter_map(|spelling| spelling.strip_prefix(name));
            rests.any(|rest| *takes == Takes::Nothing || !rest.starts_with('-'))
        });
        candidates.next().filter(|_| candidates.next().is_none())
    }
}

/// A later `--no-dry-run` takes back `--dry-run`.
fn drop_negated(options: &mut Vec<GivenOption>) {
    let mut negated = HashSet::new();
    options.reverse();
    options.retain(|option| {
        if let Some(name) = option.written().strip_prefix("--no-") {
            negated.insert(format!("--{name}"));
        }
        negated.is_empty() || !option.names.iter().any(|name| negated.contains(name))
    });
    options.reverse();
}
