//! Commands that a call starts from its own words: `sudo`, `xargs`, `find -exec` and their kin.

use std::rc::Rc;
use std::slice;

use super::builtins::assignment;
use super::context::{Context, Site};
use super::scripts::with_parameters;
use super::variables::too_many;
use super::walker::{MAX_COMBINATIONS, Output, Walker};
use crate::shell::call_words::CallWords;
use crate::shell::file_use::FileUse;
use crate::shell::program::{Finds, Language, Wraps};
use crate::shell::word::{Gap, Word};

const PLACEHOLDER: &str = "{}";

impl Walker<'_> {
    pub(super) fn wrapped(
        &mut self,
        position: usize,
        wraps: &Wraps,
        call: &CallWords,
        site: Site,
        context: &Context,
    ) -> Output {
        let start = call.arguments.command_start()?;
        let mut words = call.words.get(start..)?;
        let mut context = Context { implied: context.implied || wraps.implied, ..context.clone() };
        let site = if wraps.same_shell { site } else { site.outside_shell() };
        if let Some(first) = call.arguments.values(&wraps.split).last() {
            self.scope.positional = Some([slice::from_ref(first), words].concat().into());
            return self.shell_text(&with_parameters(first), Language::Bash, &context);
        }
        if wraps.again {
            let program = Word { start: None, end: None, ..call.words.first()?.clone() };
            return self.launch(&[&[program], words].concat(), site, &context);
        }
        if !wraps.implied && call.arguments.may_be_value(start) {
            let next = words.iter().skip(1).position(|word| !word.prefix().starts_with('-'));
            let rest = next.and_then(|next| words.get(next + 1..)).unwrap_or_default();
            self.subshell(|walker| walker.launch(rest, site, &Context { guessed: true, ..context.clone() }));
        }
        while let Some((first, rest)) = words.split_first().filter(|_| !wraps.joined) {
            match assignment(first) {
                // `twine==6.0` asks a runner for a version.
                Some((_, value))
                    if value.prefix().strip_prefix('=').is_some_and(|it| it.starts_with(char::is_numeric)) =>
                {
                    break;
                }
                Some((name, value)) => Rc::make_mut(&mut context.env).push((name.to_owned(), value)),
                None if first.literal() == Some("--") => {}
                None => break,
            }
            words = rest;
        }
        if wraps.input {
            self.for_each_item(wraps, words, call, site, &Context { input: None, ..context.aside() });
            None
        } else if wraps.joined {
            let text = Word::join(words, " ");
            self.line.calls.get_mut(position)?.code_from.extend(text.sources.iter().cloned());
            self.shell_text(&text, Language::Bash, &context)
        } else {
            self.launch(words, site, &context)
        }
    }

    /// `xargs` and `parallel`.
    fn for_each_item(&mut self, wraps: &Wraps, words: &[Word], call: &CallWords, site: Site, context: &Context) {
        let is_mark = |word: &Word| wraps.items_after.iter().any(|mark| word.literal() == Some(mark));
        let (template, listed) = words.split_at(words.iter().position(is_mark).unwrap_or(words.len()));
        let named = call.arguments.values(&wraps.placeholder).find_map(Word::literal).filter(|text| !text.is_empty());
        let has_default = call.arguments.has_any(&wraps.placeholder)
            || wraps.joined && template.iter().any(|word| word.shown().contains(PLACEHOLDER));
        let placeholder = named.or(has_default.then_some(PLACEHOLDER));
        let by_line = placeholder.is_some() || template.is_empty();
        let mut items: Vec<Word> = listed.iter().filter(|word| !is_mark(word)).cloned().collect();
        if let Some(input) = call.input.filter(|_| listed.is_empty()) {
            if self.spend(input.weight() * 32).is_none() {
                return;
            }
            items = input.fields(|letter| matches!(letter, '\n' | '\0') || !by_line && letter.is_ascii_whitespace());
            items.retain(|item| !item.pieces.is_empty());
        }
        if items.is_empty() {
            items = vec![Word::gap("${NAME}", Gap::Operand)];
        } else if placeholder.is_some() && items.len() > MAX_COMBINATIONS {
            items = vec![too_many("{NAME}", &items)];
        }
        let items: Vec<Word> =
            items.into_iter().map(|it| Word { start: None, end: None, respelled: true, ..it }).collect();
        let in_loop = context.in_loop || items.iter().any(|item| item.literal().is_none());
        let context = &Context { in_loop, ..context.clone() };
        let commands = match placeholder {
            Some(placeholder) => items.iter().map_while(|item| self.fill(template, placeholder, item)).collect(),
            None if template.is_empty() => items.into_iter().map(|item| vec![item]).collect(),
            None => vec![[template, &items].concat()],
        };
        for words in commands {
            // Joining loses quotes, which the program may have been told to keep, so both readings count.
            if wraps.joined && words.iter().any(|word| word.shown().contains([' ', ';', '|', '&', '>'])) {
                self.shell_text(&Word::join(&words, " "), Language::Bash, context);
            }
            self.launch(&words, site, context);
        }
    }

    fn fill(&mut self, template: &[Word], placeholder: &str, item: &Word) -> Option<Vec<Word>> {
        let cost = |word: &Word| word.weight() + word.shown().matches(placeholder).count() * item.weight();
        self.spend(template.iter().map(cost).sum())?;
        Some(template.iter().map(|word| word.replace(placeholder, item)).collect())
    }

    pub(super) fn search(
        &mut self,
        position: usize,
        finds: &Finds,
        call: &CallWords,
        site: Site,
        context: &Context,
    ) -> Output {
        let found = call.found(finds);
        self.spend(found.iter().map(Word::weight).sum::<usize>() * call.folders.paths().len())?;
        if call.arguments.has_any(&finds.removes) {
            let files = found.iter().flat_map(|path| FileUse::trees(path, call.folders));
            self.line.calls.get_mut(position)?.files.extend(files.map(|file| FileUse { recursive: true, ..file }));
        }
        // A command runs for each file that is found, however few paths stand for them here.
        let context = Context { in_loop: context.in_loop || finds.pattern, ..context.aside() };
        for range in &call.arguments.embedded {
            let mut template = call.words.get(range.clone())?.to_vec();
            if finds.pattern && !template.iter().any(|word| word.shown().contains('{')) {
                template.push(Word::text(PLACEHOLDER));
            }
            for path in &found {
                let words = self.fill(&template, PLACEHOLDER, path)?;
                self.nested(|walker| walker.launch(&words, site.outside_shell(), &context));
            }
        }
        call.arguments.embedded.is_empty().then(|| Word::join(&found, "\n"))
    }
}
