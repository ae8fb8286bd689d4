//! Shell text and code that a call runs: `sh -c`, aliases, and an interpreter's input.

use std::rc::Rc;

use super::context::Context;
use super::scope::{ShellOptions, Value};
use super::variables::stand_in;
use super::walker::{Output, Walker};
use crate::shell::call::ScriptOrigin;
use crate::shell::call_words::CallWords;
use crate::shell::parser::is_name;
use crate::shell::program::{Aliases, Language, Script};
use crate::shell::word::{Gap, Nature, Piece, Word};

impl Walker<'_> {
    pub(super) fn alias(&mut self, name: &str, text: &Word, words: &[Word], context: &Context) -> Output {
        Rc::make_mut(&mut self.scope.aliases).remove(name);
        self.scope.positional = Some(words.into());
        self.shell_text(&with_parameters(text), Language::Bash, &context.aside())
    }

    /// Follows a subcommand that the call itself defines.
    pub(super) fn inline_alias(&mut self, aliases: &Aliases, call: &CallWords, context: &Context) -> Output {
        let used = call.words.get(*call.arguments.operands.first()?..)?;
        let key = format!("{}{}=", aliases.prefix, used.first()?.literal()?);
        let defines = |value: &&Word| value.prefix().get(..key.len()).is_some_and(|it| it.eq_ignore_ascii_case(&key));
        let body = call.arguments.values(&aliases.options).filter(defines).last()?.after(key.len());
        let text = if body.prefix().starts_with('!') {
            body.after(1)
        } else {
            Word::join(&[Word::text(&call.words.first()?.quoted()), body], " ")
        };
        self.scope.positional = Some(used.into());
        self.shell_text(&with_parameters(&text), Language::Bash, &context.aside())
    }

    pub(super) fn script(&mut self, position: usize, script: &Script, call: &CallWords, context: &Context) -> Output {
        let arguments = call.arguments;
        let operands = arguments.own_operands().first().and_then(|first| call.words.get(*first..)).unwrap_or_default();
        let is_input = |word: &Word| matches!(word.literal(), Some("-" | "/dev/stdin" | "/dev/fd/0"));
        let takes_input =
            arguments.has_any(&script.input_when) || script.input && operands.first().is_none_or(is_input);
        let (origin, text) = if let Some(text) = arguments.values(&script.options).last() {
            (ScriptOrigin::Text, Some(text))
        } else if script.operand && arguments.allows(&script.when, &[]) {
            (ScriptOrigin::Text, operands.first())
        } else if takes_input {
            (ScriptOrigin::Input, call.input)
        } else if script.input {
            (ScriptOrigin::File, operands.first()?.content.as_deref())
        } else {
            return None;
        };

        let recorded = self.line.calls.get_mut(position)?;
        let source = match origin {
            // A value set into the middle of a program is most likely data.
            ScriptOrigin::Text => text.filter(|it| script.language != Language::Code || it.leading_gap().is_some()),
            ScriptOrigin::File => operands.first().filter(|path| path.leading_gap() == Some(Gap::Pipe)),
            ScriptOrigin::Input => {
                recorded.code_from.extend(context.fed_by.iter().cloned());
                None
            }
        };
        recorded.code_from.extend(source.iter().flat_map(|word| word.sources.iter().cloned()));
        if script.language == Language::Code {
            recorded.code = text.cloned();
            return None;
        }
        recorded.script = Some(origin);

        let parameters = operands.get(1..).filter(|rest| origin == ScriptOrigin::Text && !rest.is_empty());
        self.scope.positional = parameters.map(Value::from);
        self.scope.options = ShellOptions::default();
        self.scope.options.set(call.words.get(1..)?);
        for (name, value) in context.env.iter() {
            self.assign(name, Value::from([value.clone()]));
        }
        let input = if takes_input { None } else { context.input.clone() };
        self.shell_text(text?, script.language, &Context { input, ..context.clone() })
    }

    /// Reads a word as commands.
    pub(super) fn shell_text(&mut self, text: &Word, language: Language, context: &Context) -> Output {
        let source: String = text.pieces.iter().map(as_source).collect();
        self.nested(|walker| {
            let list = walker.parse(&Rc::from(source), language, context)?;
            walker.list(&list, context)
        })
    }
}

/// A gap becomes a variable that nothing is known about.
fn as_source(piece: &Piece) -> String {
    let Some(gap) = piece.gap() else { return piece.text.clone() };
    match piece.text.strip_prefix('$').map(|name| name.trim_matches(['{', '}'])) {
        // `${NAME}` is how gaps with no text of their own are shown.
        Some(name)
            if is_name(name) && gap != Gap::Unlisted && (name != "NAME" || piece.nature == Nature::Unset(gap)) =>
        {
            format!("${{{name}}}")
        }
        _ => format!("${{{}}}", stand_in(gap)),
    }
}

/// Shell text that hands the positional parameters on to `start`.
pub fn with_parameters(start: &Word) -> Word {
    Word::join(&[start.clone(), Word::text("\"$@\"")], " ")
}
