//! Records a call, and follows the commands and shell text that it starts.

use std::ops::Range;
use std::rc::Rc;
use std::slice;

use super::builtins::assignment;
use super::scope::Value;
use super::{Context, MAX_COMBINATIONS, Output, Walker};
use crate::shell::arguments::{self, Arguments};
use crate::shell::ast::Command;
use crate::shell::files::Reading;
use crate::shell::parser::is_name;
use crate::shell::program::{Aliases, Finds, Prints, Program, Script, Wraps};
use crate::shell::word::{Gap, Nature, Word};
use crate::shell::{Access, FileUse};

const PLACEHOLDER: &str = "{}";

/// Where a call's words were written.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub command: Option<&'a Command>,
    /// The shell itself looks the name up, so builtins, functions and aliases count.
    pub in_shell: bool,
}

impl Site<'_> {
    /// The bytes that are these words and nothing else.
    fn span(&self, words: &[Word]) -> Option<Range<usize>> {
        let span =
            words.first()?.start?..words.iter().rev().find(|word| word.start.is_some() || word.end.is_some())?.end?;
        (!self.command?.redirects.iter().any(|redirect| span.contains(&redirect.span.start))).then_some(span)
    }
}

impl Walker<'_> {
    pub(super) fn launch(&mut self, words: &[Word], site: &Site, context: &Context) -> Output {
        let first = words.first()?;
        let span = site.span(words);
        let written = span.clone().and_then(|span| site.command?.source.get(span)).map(str::to_owned);
        let mut call = self.new_call(
            written.unwrap_or_else(|| words.iter().map(Word::quoted).collect::<Vec<_>>().join(" ")),
            context,
        )?;
        let is_top = site.command.zip(self.top.as_ref()).is_some_and(|(command, top)| Rc::ptr_eq(&command.source, top));
        // Bytes that are spelled out in several ways cannot be replaced with one of them.
        let varies = (self.combinations > 1 || !self.calling.is_empty() || !site.in_shell)
            && words.iter().any(|word| word.respelled);
        call.span = span.filter(|_| is_top && !context.guessed && !varies);
        call.program = first.basename().map(str::to_lowercase);
        call.fed_by.extend(words.iter().flat_map(|word| word.sources.iter().cloned()));
        self.spend(words.iter().map(Word::weight).sum::<usize>() + words.len() * self.scope.cwd.weight())?;
        // Sorting looks back over the options at each operand.
        self.spend(words.len() * words.iter().filter(|word| word.prefix().starts_with('-')).count())?;
        // `$GIT push -f` most likely takes the options of `git`.
        let likely = call.program.clone().unwrap_or_else(|| first.shown().trim_matches(['$', '{', '}']).to_lowercase());
        let (arguments, entries) = arguments::sort(&likely, words, self.programs);
        (call.words, call.arguments) = (words.to_vec(), arguments.clone());

        let mut inner = Context { fed_by: call.fed_by.clone(), ..context.clone() };
        inner.wrappers.extend(call.program.clone());
        inner.guessed |= call.program.is_none();
        self.line.calls.push(call);
        if let Some(name) = first.literal().filter(|_| site.in_shell) {
            let rest = words.get(1..)?;
            if let Some(body) = self.scope.functions.get(name).cloned()
                && !self.calling.iter().any(|other| Rc::ptr_eq(other, &body))
            {
                return self.function(&body, Some(words), context);
            }
            if let Some(text) = self.scope.aliases.get(name).cloned() {
                let index = self.line.calls.len() - 1;
                self.subshell(|walker| walker.alias(name, &text, words, context));
                return self.program(index, words, &arguments, &entries, site, &inner);
            }
            self.builtin(name, rest, context);
        }
        self.program(self.line.calls.len() - 1, words, &arguments, &entries, site, &inner)
    }

    fn alias(&mut self, name: &str, text: &Word, words: &[Word], context: &Context) -> Output {
        Rc::make_mut(&mut self.scope.aliases).remove(name);
        self.scope.positional = Some(words.into());
        self.shell_text(&with_parameters(text), &context.aside())
    }

    /// Applies the `[[program]]` entries to the call at `index`.
    fn program(
        &mut self,
        index: usize,
        words: &[Word],
        arguments: &Arguments,
        entries: &[&Program],
        site: &Site,
        context: &Context,
    ) -> Output {
        let entry = entries.last()?;
        let outer = self.scope.clone();
        for folder in entries.iter().flat_map(|entry| arguments.values(&entry.directory)) {
            self.scope.enter(folder);
        }
        let cwd = Rc::clone(&self.scope.cwd);
        let reading = Reading { words, arguments, cwd: &cwd, input: context.input.as_deref() };
        if entry.files.iter().any(|rule| rule.from_input) {
            self.spend(reading.input.map_or(0, Word::weight) * words.len())?;
        }
        let call = self.line.calls.get_mut(index)?;
        call.cwd = cwd.literal().map(str::to_owned);
        call.files.extend(entry.files.iter().flat_map(|rule| reading.files(rule)));

        let reads_file = call.files.iter().any(|file| file.access == Access::Read);
        let prints = entry.prints.filter(|prints| *prints != Prints::Input || !reads_file);
        let mut output = prints.and_then(|prints| self.printed(prints, &reading));
        if let Some(finds) = &entry.finds {
            output = self.search(index, finds, &reading, site, context);
        }
        if let Some(script) = entry.script.as_ref().filter(|script| !arguments.has_any(&script.unless)) {
            output = self.subshell(|walker| walker.script(index, script, &reading, context));
        }
        if let Some(aliases) = &entry.aliases {
            self.subshell(|walker| walker.inline_alias(aliases, &reading, context));
        }
        let wraps = entry.wraps.as_ref();
        if let Some(wraps) = wraps.filter(|_| arguments.wrapped.is_some()) {
            output = self.nested(|walker| walker.wrapped(wraps, &reading, site, context));
        }
        if !(site.in_shell && wraps.is_some_and(|wraps| wraps.same_shell)) {
            self.scope = outer;
        }
        output
    }

    /// Follows a subcommand that the call itself defines.
    fn inline_alias(&mut self, aliases: &Aliases, reading: &Reading, context: &Context) -> Output {
        let used = reading.words.get(*reading.arguments.operands.first()?..)?;
        let key = format!("{}{}=", aliases.prefix, used.first()?.literal()?);
        let defines = |value: &&Word| value.prefix().get(..key.len()).is_some_and(|it| it.eq_ignore_ascii_case(&key));
        let body = reading.arguments.values(&aliases.options).filter(defines).last()?.after(key.len());
        let text = if body.prefix().starts_with('!') {
            body.after(1)
        } else {
            Word::join(&[Word::text(&reading.words.first()?.quoted()), body], " ")
        };
        self.scope.positional = Some(used.into());
        self.shell_text(&with_parameters(&text), &context.aside())
    }

    fn wrapped(&mut self, wraps: &Wraps, reading: &Reading, site: &Site, context: &Context) -> Output {
        let position = reading.arguments.wrapped?;
        let mut words = reading.words.get(position..)?;
        let mut context = context.clone();
        let site = Site { in_shell: site.in_shell && wraps.same_shell, ..*site };
        if let Some(start) = reading.arguments.values(&wraps.split).last() {
            self.scope.positional = Some([slice::from_ref(start), words].concat().into());
            return self.shell_text(&with_parameters(start), &context);
        }
        if reading.arguments.may_be_value(position) {
            let next = words.iter().skip(1).position(|word| !word.prefix().starts_with('-'));
            let rest = next.and_then(|next| words.get(next + 1..)).unwrap_or_default();
            self.subshell(|walker| walker.launch(rest, &site, &Context { guessed: true, ..context.clone() }));
        }
        while let Some((first, rest)) = words.split_first().filter(|_| !wraps.joined) {
            match assignment(first) {
                Some((name, value)) => Rc::make_mut(&mut context.env).push((name.to_owned(), value)),
                None if first.literal() == Some("--") => {}
                None => break,
            }
            words = rest;
        }
        if wraps.input {
            self.for_each_item(wraps, words, reading, &site, &Context { input: None, ..context.aside() });
            None
        } else if wraps.joined {
            self.shell_text(&Word::join(words, " "), &context)
        } else {
            self.launch(words, &site, &context)
        }
    }

    /// `xargs` and `parallel`.
    fn for_each_item(
        &mut self,
        wraps: &Wraps,
        words: &[Word],
        reading: &Reading,
        site: &Site,
        context: &Context,
    ) -> Option<()> {
        let is_mark = |word: &Word| wraps.items_after.iter().any(|mark| word.literal() == Some(mark));
        let (template, listed) = words.split_at(words.iter().position(is_mark).unwrap_or(words.len()));
        let named =
            reading.arguments.values(&wraps.placeholder).find_map(Word::literal).filter(|text| !text.is_empty());
        let has_default = reading.arguments.has_any(&wraps.placeholder)
            || wraps.joined && template.iter().any(|word| word.shown().contains(PLACEHOLDER));
        let placeholder = named.or(has_default.then_some(PLACEHOLDER));
        let by_line = placeholder.is_some() || template.is_empty();
        let mut items: Vec<Word> = listed.iter().filter(|word| !is_mark(word)).cloned().collect();
        if let Some(input) = reading.input.filter(|_| listed.is_empty()) {
            self.spend(input.weight() * 32)?;
            items = input.fields(|letter| matches!(letter, '\n' | '\0') || !by_line && letter.is_ascii_whitespace());
            items.retain(|item| !item.pieces.is_empty());
        }
        if items.is_empty() || placeholder.is_some() && items.len() > MAX_COMBINATIONS {
            items = vec![Word::new("${NAME}", Nature::Unknown(Gap::Operand))];
        }
        items.iter_mut().for_each(|item| (item.start, item.end, item.respelled) = (None, None, true));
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
                self.shell_text(&Word::join(&words, " "), context);
            }
            self.launch(&words, site, context);
        }
        Some(())
    }

    fn fill(&mut self, template: &[Word], placeholder: &str, item: &Word) -> Option<Vec<Word>> {
        let cost = |word: &Word| word.weight() + word.shown().matches(placeholder).count() * item.weight();
        self.spend(template.iter().map(cost).sum())?;
        Some(template.iter().map(|word| word.replace(placeholder, item)).collect())
    }

    fn search(&mut self, index: usize, finds: &Finds, reading: &Reading, site: &Site, context: &Context) -> Output {
        let found = reading.found(finds);
        if reading.arguments.has_any(&finds.removes) {
            let files = found.iter().filter_map(|path| FileUse::new(Access::Remove, path, reading.cwd));
            self.line.calls.get_mut(index)?.files.extend(files.map(|file| FileUse { recursive: true, ..file }));
        }
        for range in &reading.arguments.embedded {
            for path in &found {
                let words = self.fill(reading.words.get(range.clone())?, PLACEHOLDER, path)?;
                self.nested(|walker| walker.launch(&words, &Site { in_shell: false, ..*site }, &context.aside()));
            }
        }
        reading.arguments.embedded.is_empty().then(|| Word::join(&found, "\n"))
    }

    fn script(&mut self, index: usize, script: &Script, reading: &Reading, context: &Context) -> Output {
        let arguments = reading.arguments;
        let operands =
            arguments.own_operands().first().and_then(|first| reading.words.get(*first..)).unwrap_or_default();
        let is_input = |word: &Word| matches!(word.literal(), Some("-" | "/dev/stdin" | "/dev/fd/0"));
        let takes_input =
            arguments.has_any(&script.input_when) || script.input && operands.first().is_none_or(is_input);
        let (origin, text) = if let Some(text) = arguments.values(&script.options).last() {
            ("text", Some(text))
        } else if script.operand && arguments.allows(&script.when, &[]) {
            ("text", operands.first())
        } else if takes_input {
            ("input", reading.input)
        } else if script.input {
            ("file", operands.first()?.content.as_deref())
        } else {
            return None;
        };
        self.line.calls.get_mut(index)?.script = Some(origin);
        self.scope.positional = operands.get(1..).filter(|rest| origin == "text" && !rest.is_empty()).map(Value::from);
        for (name, value) in context.env.iter() {
            self.assign(name, Value::from([value.clone()]), &Context::default());
        }
        self.shell_text(text?, &Context { input: context.input.clone().filter(|_| !takes_input), ..context.clone() })
    }

    /// Reads a word as commands. Each gap in it becomes a variable that nothing is known about.
    fn shell_text(&mut self, text: &Word, context: &Context) -> Output {
        let source: String = text
            .pieces
            .iter()
            .map(|piece| match (piece.nature, piece.text.strip_prefix('$').map(|name| name.trim_matches(['{', '}']))) {
                (Nature::Text | Nature::Wildcards, _) => piece.text.clone(),
                (_, Some(name)) if is_name(name) => format!("${{{name}}}"),
                (Nature::Unknown(Gap::Operand | Gap::Pipe), _) => "${NAME}".to_owned(),
                (Nature::Unknown(_), _) => "${WORDS}".to_owned(),
            })
            .collect();
        self.nested(|walker| {
            let list = walker.parse(&Rc::from(source), context)?;
            walker.list(&list, context)
        })
    }
}

/// Shell text that hands the positional parameters on to `start`.
fn with_parameters(start: &Word) -> Word {
    Word::join(&[start.clone(), Word::text("\"$@\"")], " ")
}
